"""The owner of each entry of one folder, or the reason why it has none."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from grader.core.texts.decoding import decode, with_plain_line_ends
from grader.core.texts.names import first_free
from grader.intake import names
from grader.intake.handin import Handin, Wanted
from grader.intake.layouts import platforms
from grader.intake.layouts.label import Label
from grader.intake.layouts.repositories import slug_prefix
from grader.intake.program import formats
from grader.intake.program.syntax import count_defined
from grader.intake.sources.archives import BadArchiveError, is_archive, is_closed_archive, unused_name
from grader.intake.sources.files import Part
from grader.intake.sources.listing import has_python, holds, is_environment
from grader.intake.sources.places import OnDisk, Place

_COURSE_FILES = {"readme", "leiame", "license", "enunciado", "statement", "index", "init", "setup"}
_OUTPUT_FILES = ("results.json", "grades.csv")


def platform_handins(entries: list[Place], wanted: Wanted) -> tuple[list[Handin], list[Place]]:
    """The handins that a platform named, and the other entries."""
    spelled = [names.readable(entry.name) + "/" * (entry.kind == "folder") for entry in entries]
    labels = next(filter(None, (read(spelled, wanted) for read in platforms())), {})
    students: defaultdict[str, list[tuple[Label, Place]]] = defaultdict(list)
    others = []
    for name, entry in zip(spelled, entries, strict=True):
        if name in labels:
            students[labels[name].id].append((labels[name], entry))
        else:
            others.append(entry)
    return [_gather(own) for own in students.values()], others


def _gather(own: list[tuple[Label, Place]]) -> Handin:
    parts: list[Part] = []
    taken: set[str] = set()
    for label, entry in own:
        if entry.kind == "folder":
            # Two downloads unpacked into one place must not hide each other's files.
            shown = label.file if label.file not in taken else names.readable(entry.name) + "/"
        else:
            shown = unused_name(label.file or names.readable(entry.name), taken)
        parts.append(Part(entry, shown, label.other_name))
        taken.add(shown)
    first = own[0][0]
    origin = replace(first.origin, late=any(label.origin.late for label, _ in own))
    instead = next((label.instead for label, _ in own if label.instead), "")
    return Handin(first.id, first.name, tuple(parts), origin=origin, instead=instead)


def plain_handins(parent: Place, work: list[Place]) -> list[tuple[Handin, str]]:
    """Each with the longer id that it takes if its own is in use."""
    folders = [entry for entry in work if entry.kind == "folder"]
    clones = [entry for entry in folders if holds(entry, ".git")]
    slugs = [names.readable(entry.name) for entry in clones or folders]
    prefix = slug_prefix(names.readable(parent.name), slugs, bool(clones))
    found = []
    for entry in sorted(work, key=lambda entry: entry.kind != "folder"):
        full = names.readable(entry.name)
        if entry.kind == "folder":
            found.append((Handin(full, full.removeprefix(prefix) or full, (Part(entry),)), full))
        else:
            parts = (Part(entry, entry.name), Part(parent, use="withheld"))
            found.append((file_handin(entry.name, parts), full))
    return found


def named_file(path: Path) -> Handin:
    neighbours = Part(OnDisk(path.parent, "folder"), use="unlisted")
    return file_handin(path.name, (Part(OnDisk(path, "file"), path.name), neighbours))


def file_handin(file: str, parts: tuple[Part, ...]) -> Handin:
    full = names.readable(file)
    has_known_suffix = names.is_python(full) or formats.by_name(full) or names.suffix(full) == ".txt"
    name = names.stem(full).removesuffix(".tar") if has_known_suffix else full
    entry = None if is_archive(file) or is_closed_archive(file) else file
    return Handin(re.sub(r"(?i)(?<=.)\.py$", "", full), name or full, parts, entry)


def with_distinct_ids(handins: list[tuple[Handin, str]]) -> tuple[Handin, ...]:
    """A folder keeps its name; a file that clashes with it keeps its extension; further twins get numbers."""
    natural = {handin.id for handin, _ in handins}
    distinct: dict[str, Handin] = {}
    for handin, full in handins:
        chosen = handin.id
        if chosen in distinct:
            chosen = first_free(full, lambda id: id in distinct or id in natural)
        distinct[chosen] = replace(handin, id=chosen)
    return tuple(distinct[key] for key in sorted(distinct))


def why_ignored(entry: Place, wanted: Wanted) -> str | None:
    name, kind = entry.name, entry.kind
    if kind == "link":
        return "symbolic-link"
    if kind == "folder":
        if is_environment(entry):
            return "environment"
        is_output = all(holds(entry, file) for file in _OUTPUT_FILES) and not has_python(entry)
        return "earlier-results" if is_output else None
    if kind == "other" or (names.letters(name) in _COURSE_FILES and names.suffix(name) != ".py"):
        return "not-student-work"
    is_support = names.is_test(name) or name in ("__init__.py", "setup.py")
    if names.is_python(name) and is_support and name not in wanted.files:
        return None if defines_functions(entry, wanted) else "test-file"
    if names.is_python(name) or formats.by_name(name) or defines_functions(entry, wanted):
        return None
    return "not-student-work"


def defines_functions(file: Place, wanted: Wanted) -> bool:
    if names.suffix(file.name) in (".md", ".json", ".csv") or file.name == "conftest.py":
        return False
    try:
        text, _ = decode(file.read(wanted.source_bytes))
    except (OSError, BadArchiveError):
        return True  # it may be someone's work: opening it reports the error in a row of its own
    return count_defined(with_plain_line_ends(text), wanted.functions) > 0

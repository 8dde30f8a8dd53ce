"""Whose work a plain folder or file is, where no platform has named it."""

from __future__ import annotations

import os
import re
from dataclasses import replace
from pathlib import Path

from grader.core.texts.decoding import decode, with_plain_line_ends
from grader.core.texts.names import first_free
from grader.intake import names
from grader.intake.handin import Handin, Wanted
from grader.intake.program import formats
from grader.intake.sources.archives import BadArchiveError, is_archive, is_closed_archive
from grader.intake.sources.files import Part
from grader.intake.sources.places import OnDisk, Place, holds, is_environment
from grader.languages.python.syntax import count_defined

_COURSE_FILES = {"readme", "leiame", "license", "enunciado", "statement", "index", "init", "setup"}
_OUTPUT_FILES = ("results.json", "grades.csv")
_CLONES_PARENT = re.compile(r"(.+)[-_]submissions(_.*)?")


def plain_handins(parent: Place, work: list[Place], wanted: Wanted) -> list[tuple[Handin, str]]:
    """Each with the longer id that it takes if its own is in use."""
    folders = [entry for entry in work if entry.kind == "folder"]
    clones = [entry for entry in folders if holds(entry, ".git")]
    slugs = [names.readable(entry.name) for entry in clones or folders]
    prefix = _slug_prefix(names.readable(parent.name), slugs, bool(clones))
    found = []
    for entry in sorted(work, key=lambda entry: entry.kind != "folder"):
        full = names.readable(entry.name)
        if entry.kind == "folder":
            found.append((Handin(full, full.removeprefix(prefix) or full, (Part(entry),)), full))
        else:
            parts = (Part(entry, entry.name), Part(parent, use="withheld"))
            found.append((file_handin(entry.name, parts, wanted), full))
    return found


def _slug_prefix(parent: str, folders: list[str], cloned: bool) -> str:
    """What to take off folders called `<assignment slug>-<login or team>`, as cloned repositories are."""
    # Logins hold hyphens too, so the parent's word comes first.
    stated = _CLONES_PARENT.fullmatch(parent)
    if stated and any(folder.startswith(stated[1] + "-") for folder in folders):
        return stated[1] + "-"
    if not cloned or len(folders) < 2:
        return ""
    common = os.path.commonprefix(folders)  # noqa: RUF071 (names, not paths)
    return common[: common.rfind("-") + 1]


def named_file(path: Path, wanted: Wanted) -> Handin:
    neighbours = Part(OnDisk(path.parent, "folder"), use="unlisted")
    return file_handin(path.name, (Part(OnDisk(path, "file"), path.name), neighbours), wanted)


def file_handin(file: str, parts: tuple[Part, ...], wanted: Wanted) -> Handin:
    full = names.readable(file)
    has_known_suffix = names.is_any_program(full) or formats.by_name(full) or names.suffix(full) == ".txt"
    name = names.stem(full).removesuffix(".tar") if has_known_suffix else full
    entry = None if is_archive(file) or is_closed_archive(file) else file
    usual = re.escape(wanted.language_for(full).suffixes[0])
    return Handin(re.sub(rf"(?i)(?<=.){usual}$", "", full), name or full, parts, entry)


def with_distinct_ids(handins: list[tuple[Handin, str]], in_use: set[str]) -> list[Handin]:
    """A folder keeps its name; a file that clashes with it keeps its extension; further twins get numbers."""
    natural = {handin.id for handin, _ in handins}
    taken = set(in_use)
    distinct = []
    for handin, full in handins:
        chosen = handin.id
        if chosen in taken:
            chosen = first_free(full, lambda id: id in taken or id in natural)
        taken.add(chosen)
        distinct.append(replace(handin, id=chosen))
    return distinct


def why_ignored(entry: Place, wanted: Wanted) -> str | None:
    name, kind = entry.name, entry.kind
    if kind == "link":
        return "symbolic-link"
    if kind == "folder":
        if is_environment(entry):
            return "environment"
        is_output = all(holds(entry, file) for file in _OUTPUT_FILES)
        is_output = is_output and not any(wanted.is_program(place.name) for place in entry.inside())
        return "earlier-results" if is_output else None
    if kind == "other" or (
        names.letters(name) in _COURSE_FILES
        and names.suffix(name) not in (one.suffixes[0] for one in wanted.languages)
    ):
        return "not-student-work"
    is_support = names.is_test(name) or name in ("__init__.py", "setup.py")
    if wanted.is_program(name) and is_support and name not in wanted.files:
        return None if defines_functions(entry, wanted) else "test-file"
    if wanted.is_program(name) or formats.by_name(name) or defines_functions(entry, wanted):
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

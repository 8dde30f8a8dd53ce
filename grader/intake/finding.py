"""A path becomes handins: whose work is there, and what is nobody's."""

from __future__ import annotations

import os
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from grader.errors import InputError
from grader.intake import formats, names
from grader.intake.decoding import decode
from grader.intake.files import Folder, LooseFile, NamedFile, is_environment
from grader.intake.handin import Handin, Intake, Wanted
from grader.intake.notes import note
from grader.intake.syntax import count_defined

_COURSE_FILES = {"readme", "leiame", "license", "enunciado", "statement", "index", "init", "setup"}
_OUTPUT_FILES = ("results.json", "grades.csv")


def find_handins(path: Path, wanted: Wanted, skip: Path | None = None) -> Intake:
    """One folder or one file a student. `skip` is the output folder, which may lie inside."""
    with _explained(path):
        if not _is_folder(path):
            return Intake((_named_file(path),))
        entries = sorted(entry for entry in path.iterdir() if not names.is_junk(entry.name))
        skip = Path(os.path.realpath(skip)) if skip else None
        handins, ignored = [], []
        for entry in entries:
            if skip and not entry.is_symlink() and _holds_only(entry, skip):
                continue
            if reason := _why_ignored(entry, wanted):
                ignored.append((names.readable(entry.name), note(reason, file=entry.name)))
            elif entry.is_dir():
                handins.append(_folder(entry, skip))
            else:
                handins.append(_file(entry, LooseFile(path, entry.name)))
    if not handins:
        raise InputError(
            f"There is nothing to grade in {_shown(path)}: "
            "it should hold one folder or one Python file for each student."
        )
    return Intake(_with_distinct_ids(handins), tuple(ignored))


def single_handin(path: Path, wanted: Wanted) -> Handin:
    """One student's work: a file, whatever its name, or a folder in which to find the entry."""
    with _explained(path):
        if not _is_folder(path):
            return _named_file(path)
        handin = _folder(path, None)
        listing = handin.files.listing()
    if not listing.names and not listing.links:
        raise InputError(f"There is nothing to check in {_shown(path)}: it should hold {wanted.files[0]}.")
    return handin


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(f"{_shown(path)} does not exist: check the path.") from None
    except OSError as problem:
        place = _shown(problem.filename or path)
        raise InputError(f"{place} cannot be read: {problem.strerror}.") from None


def _shown(path: Path | str) -> str:
    return names.readable(str(path))


def _is_folder(path: Path) -> bool:
    mode = path.stat().st_mode
    if not stat.S_ISDIR(mode) and not stat.S_ISREG(mode):
        raise InputError(f"{_shown(path)} is neither a file nor a folder: name a saved program.")
    return stat.S_ISDIR(mode)


def _folder(path: Path, skip: Path | None) -> Handin:
    name = names.readable(os.path.basename(os.path.abspath(path)))
    return Handin(name, name, Folder(path, skip))


def _named_file(path: Path) -> Handin:
    return _file(path, NamedFile(path.parent, path.name))


def _file(path: Path, files: NamedFile | LooseFile) -> Handin:
    full = names.readable(path.name)
    has_known_suffix = names.is_python(full) or formats.by_name(full) or names.suffix(full) == ".txt"
    name = names.stem(full) if has_known_suffix else full
    return Handin(re.sub(r"(?i)(?<=.)\.py$", "", full), name or full, files, entry=path.name)


def _holds_only(entry: Path, skip: Path) -> bool:
    """Whether this is the output folder, or a folder that was made only to hold it."""
    place = entry.resolve()
    if place == skip:
        return True
    if place not in skip.parents or not place.is_dir():
        return False
    inside = list(place.iterdir())
    return len(inside) == 1 and not inside[0].is_symlink() and _holds_only(inside[0], skip)


def _why_ignored(entry: Path, wanted: Wanted) -> str | None:
    if entry.is_symlink():
        return "symbolic-link"
    if entry.is_dir():
        # A student may have made an environment of the very folder that holds the program.
        if is_environment(entry) and not _has_python(entry):
            return "environment"
        is_output = all(os.path.lexists(entry / name) for name in _OUTPUT_FILES) and not _has_python(entry)
        return "earlier-results" if is_output else None
    if not entry.is_file():
        return "not-student-work"
    if names.letters(entry.name) in _COURSE_FILES and names.suffix(entry.name) != ".py":
        return "not-student-work"
    is_support = names.is_test(entry.name) or entry.name in ("__init__.py", "setup.py")
    if names.is_python(entry.name) and is_support and entry.name not in wanted.files:
        return None if _defines_functions(entry, wanted) else "test-file"
    if names.is_python(entry.name) or formats.by_name(entry.name) or _defines_functions(entry, wanted):
        return None
    return "not-student-work"


def _has_python(folder: Path) -> bool:
    return any(names.is_python(entry.name) for entry in folder.glob("*"))


def _defines_functions(file: Path, wanted: Wanted) -> bool:
    if names.suffix(file.name) in (".md", ".json", ".csv") or file.name == "conftest.py":
        return False
    try:
        with file.open("rb") as opened:
            text, _ = decode(opened.read(wanted.source_bytes))
    except OSError:
        return True  # it may be someone's work: opening it reports the error in a row of its own
    return count_defined(text, wanted.functions) > 0


def _with_distinct_ids(handins: list[Handin]) -> tuple[Handin, ...]:
    """A folder keeps its name; a file that clashes with it keeps its extension; further twins get numbers."""
    natural = {handin.id for handin in handins}
    distinct: dict[str, Handin] = {}
    for handin in sorted(handins, key=lambda handin: handin.entry is not None):
        chosen = handin.id
        if chosen in distinct:
            chosen = full = names.readable(handin.entry or handin.id)
            number = 1
            while chosen in distinct or chosen in natural:
                number += 1
                chosen = f"{full} ({number})"
        distinct[chosen] = replace(handin, id=chosen)
    return tuple(distinct[key] for key in sorted(distinct))

"""Finds and imports an assignment, and addresses its mistakes to its author."""

from __future__ import annotations

import hashlib
import io
import os
import sys
import tokenize
import traceback
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from types import ModuleType

from grader.errors import AssignmentError, InputError
from grader.judging.assignment import Assignment
from grader.results import SourceFile, Submission

DEFAULT_ASSIGNMENT = "nim"
ASSIGNMENT_FILE = "assignment.py"
_PACKAGE = Path(__file__).resolve().parent.parent


def bundled_assignments() -> dict[str, Path]:
    installed = _PACKAGE / "bundled"
    folder = installed if installed.is_dir() else _PACKAGE.parent / "reference"
    return {file.parent.name: file.parent for file in sorted(folder.glob(f"*/{ASSIGNMENT_FILE}"))}


def assignment_named_in(folder: Path, name: str) -> str:
    """A name in a settings file is a path from that file's folder, if there is such a folder."""
    return str(folder / name) if os.path.isdir(folder / name) else name


def find_assignment(name: str) -> Path:
    """A folder with an assignment in it wins over a bundled name."""
    path = Path(name)
    folder = path.parent if path.name == ASSIGNMENT_FILE else path
    if os.path.isfile(folder / ASSIGNMENT_FILE):  # unlike Path's, it never raises
        return folder.resolve()
    bundled = bundled_assignments()
    if name in bundled:
        return bundled[name]
    hint = "".join(f" (did you mean {near}?)" for near in get_close_matches(name, bundled, 1))
    raise InputError(
        f"There is no assignment '{name}'{hint}: "
        f"give -a one of {', '.join(bundled)}, or a folder with an {ASSIGNMENT_FILE}."
    )


def load_assignment(name: str) -> Assignment:
    folder = find_assignment(name)
    names, code_files = _import(folder)
    found = {id(value): value for value in names.values() if isinstance(value, Assignment)}
    if len(found) != 1:
        raise AssignmentError(f"{folder / ASSIGNMENT_FILE}:1: it must keep one Assignment(...) in a variable")
    (assignment,) = found.values()
    assignment._folder, assignment._code_files = folder, code_files
    place = "{}:{}".format(*assignment._declared_at)
    for needed in (assignment.file, *assignment.data):
        if not (folder / needed).is_file():
            raise AssignmentError(f"{place}: it names {needed}, which is not in its folder")
    if folder / assignment.file in code_files:
        raise AssignmentError(
            f"{place}: it must not import {assignment.file}, which students' kits do not hold; "
            "ask student.reference instead"
        )
    if not any(check.criterion.points for check in assignment._checks.values()):
        raise AssignmentError(f"{place}: it has no check that is worth points")
    return assignment


def _import(folder: Path) -> tuple[dict[str, object], tuple[Path, ...]]:
    """An assignment may import modules from its folder, and share those in the folder above with others."""
    file = folder / ASSIGNMENT_FILE
    module = sys.modules["_assignment"] = ModuleType("_assignment")
    module.__file__ = str(file)
    known, path = set(sys.modules), list(sys.path)
    sys.path[:] = [str(folder), *path, str(folder.parent)]
    keyboard, sys.stdin = sys.stdin, io.StringIO()  # a solution imported by mistake must not wait for keys
    try:
        exec(compile(file.read_bytes(), str(file), "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        raise AssignmentError(
            _describe(error, _own_modules(folder, known).values(), (str(file), 1), folder)
        ) from None
    finally:
        sys.path[:], sys.stdin = path, keyboard
        own = _own_modules(folder, known)
        for name in own:  # another assignment may have modules of the same names
            del sys.modules[name]
    return vars(module), (file, *sorted(own.values()))


def _own_modules(folder: Path, known: set[str]) -> dict[str, Path]:
    own = {}
    for name in sys.modules.keys() - known:
        file = Path(getattr(sys.modules[name], "__file__", None) or "")
        top = name.partition(".")[0]
        if any(file == root / f"{top}.py" or root / top in file.parents for root in (folder, folder.parent)):
            own[name] = file
    return {name: file for name, file in own.items() if name.partition(".")[0] != "grader"}


def blame_author(error: BaseException, assignment: Assignment, declared_at: tuple[str, int]) -> str:
    return _describe(error, assignment._code_files, declared_at, assignment._folder)


def _describe(error: BaseException, files: Iterable[Path], place: tuple[str, int], folder: Path) -> str:
    own = {str(file) for file in files}
    for frame, line in traceback.walk_tb(error.__traceback__):
        if frame.f_code.co_filename in own or Path(frame.f_code.co_filename).parent == folder:
            place = frame.f_code.co_filename, line
    if isinstance(error, SyntaxError) and error.filename:
        return f"{error.filename}:{error.lineno}: {type(error).__name__}: {error.msg}"
    kind = "" if isinstance(error, AssignmentError) else f"{type(error).__name__}: "
    return f"{place[0]}:{place[1]}: {kind}{error}"


def reference_of(assignment: Assignment) -> Submission:
    path = assignment._folder / assignment.file
    try:
        with tokenize.open(path) as file:
            text = file.read()
    except (OSError, SyntaxError, UnicodeError) as error:
        raise AssignmentError(f"{path}: it cannot be read ({error}); save it as UTF-8") from None
    return Submission(SourceFile(assignment.file, text, hashlib.sha256(text.encode()).hexdigest()), str(path))

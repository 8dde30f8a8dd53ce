"""Hashes of everything that a verdict depends on, so that a stale one is never served."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from grader.course.settings import FILE_NAME, OVERRIDES_FILE
from grader.grading.course import Course
from grader.grading.output import STATE
from grader.results import Submission

_PACKAGE = Path(__file__).resolve().parent.parent
_NO_BEARING = {
    FILE_NAME,
    OVERRIDES_FILE,
    "__pycache__",
    "bundled",
    "examples",
    "statement.md",
    "set-aside.json",
}
_READ_WHOLE = 5_000_000


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


def course_fingerprints(course: Course, inputs: Iterable[Path]) -> dict[str, str]:
    """By cause. `inputs` may lie inside the assignment's folder without being part of it."""
    settings, conditions, exercise = course.settings, course.conditions, course.exercise
    skipped = {path.resolve() for path in inputs}
    above = exercise.folder.parent
    shared = {file if file.parent == above else file.parent for file in exercise.code_files}
    files = {file for root in {exercise.folder, *shared} for file in _files(root, skipped)}
    return {
        "assignment": _of_files(
            files | {exercise.folder / name for name in (course.assignment.file, *course.assignment.data)}
        ),
        "grader": digest(
            conditions.grader_version, conditions.python_version, _of_files(_files(_PACKAGE, set()))
        ),
        "seed": str(settings.seed),
        "wording": digest(settings.wording, settings.free_messages),
        "limits": digest(course.limits, conditions.protections),
    }


def submission_fingerprint(submission: Submission) -> str:
    data = [(name, hashlib.sha256(content).hexdigest()) for name, content in submission.data]
    return digest([(source.name, source.sha256) for source in submission.sources], data, submission.refusal)


def _files(root: Path, skipped: set[Path]) -> Iterator[Path]:
    if root.is_file():
        yield root
    for folder, folders, names in os.walk(root):
        inside = Path(folder)
        kept = {
            name
            for name in folders + names
            if name not in _NO_BEARING and name[0] != "." and inside / name not in skipped
        }
        folders[:] = [
            name for name in folders if name in kept and not _is_report_or_environment(inside / name)
        ]
        yield from (inside / name for name in names if name in kept)


def _is_report_or_environment(folder: Path) -> bool:
    return (folder / STATE).exists() or (folder / "pyvenv.cfg").exists()


def _of_files(files: Iterable[Path]) -> str:
    hashed = hashlib.sha256()
    for file in sorted(file for file in files if file.is_file()):
        status = file.stat()
        content = file.read_bytes() if status.st_size <= _READ_WHOLE else str(status.st_mtime_ns).encode()
        hashed.update(ascii((file.name, status.st_size)).encode() + content)
    return hashed.hexdigest()[:32]

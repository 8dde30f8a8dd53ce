"""An assignment's example submissions, and the verdicts that its author expects for them."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

import grader
from grader.assignment.loader import bundled_assignments
from grader.errors import AssignmentError, did_you_mean
from grader.grading.course import Course
from grader.intake import Handin, find_handins
from grader.verify.json_files import only_keys, read_stored

FOLDER, FILE_NAME = "examples", "expected.json"
_STATUSES = ("failed", "blocked", "advice")


@dataclass(frozen=True)
class Examples:
    handins: tuple[Handin, ...] = ()
    expected: dict[str, dict[str, str]] = field(default_factory=dict)  # of the checks that do not pass
    bundled: bool = False


def read_examples(course: Course) -> Examples:
    home = course.exercise.folder
    bundled = home in bundled_assignments().values()
    folder = _bundled_examples() / home.name if bundled else home / FOLDER
    if not folder.is_dir():
        return Examples()
    path = folder / FILE_NAME
    expected = {
        id: _statuses(entry, course, f"{path}: '{id}'")
        for id, entry in read_stored(path, "submissions", dict).items()
    }
    empty = all(entry == path for entry in folder.iterdir())
    return Examples(() if empty else find_handins(folder, course.wanted).handins, expected, bundled)


def _bundled_examples() -> Path:
    package = Path(grader.__file__).resolve().parent
    installed = package / "bundled_examples"
    return installed if installed.is_dir() else package.parent / "submissions_example"


def _statuses(given: object, course: Course, place: str) -> dict[str, str]:
    entry, known = only_keys(given, ("about", *_STATUSES), place), course.assignment._checks
    statuses: dict[str, str] = {}
    for status in _STATUSES:
        checks = entry.get(status, [])
        if not isinstance(checks, list) or not all(isinstance(check, str) for check in checks):
            raise AssignmentError(f'{place} must have a list of check ids in "{status}".')
        for check in checks:
            if check not in known:
                raise AssignmentError(
                    f"{place} names '{check}', which is no check: {did_you_mean(check, known)}"
                )
            if statuses.setdefault(check, status) != status:
                raise AssignmentError(f"{place} gives {check} two verdicts; keep one.")
    return statuses

"""An assignment's example submissions, and the verdicts that its author expects for them."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from grader.checks.assignment.loader import bundled_assignments, bundled_examples
from grader.core.errors import AssignmentError, did_you_mean
from grader.core.results import prefix_of
from grader.grading.exercise import Exercise
from grader.grading.problem_set import ProblemSet
from grader.intake import Handin, Wanted, find_handins
from grader.verify.json_files import only_keys, read_stored

FOLDER, FILE_NAME = "examples", "expected.json"
MISSING = "missing"
_STATUSES = ("failed", "blocked", "advice")


@dataclass(frozen=True)
class Examples:
    handins: tuple[Handin, ...] = ()
    expected: dict[str, dict[str, str]] = field(default_factory=dict)  # of the checks that do not pass
    bundled: bool = False


def read_examples(exercise: Exercise) -> Examples:
    return _read(exercise.loaded.folder, exercise.wanted, exercise.loaded.checks)


def read_list_examples(problem_set: ProblemSet) -> Examples:
    """Each holds files for the whole list. An exercise that it leaves out has the status `MISSING`."""
    checks = [
        prefix_of(id) + check
        for id, exercise in problem_set.exercises.items()
        for check in exercise.loaded.checks
    ]
    off = [id for id in problem_set.listed.exercises if id not in problem_set.exercises]
    return _read(problem_set.listed.folder, problem_set.wanted, checks, problem_set.listed.exercises, off)


def _read(
    home: Path,
    wanted: Wanted,
    checks: Collection[str],
    exercises: Collection[str] = (),
    off: Collection[str] = (),
) -> Examples:
    bundled = home in bundled_assignments().values()
    folder = bundled_examples() / home.name if bundled else home / FOLDER
    if not folder.is_dir():
        return Examples()
    path = folder / FILE_NAME
    known = dict.fromkeys(_STATUSES, checks) | ({MISSING: exercises} if exercises else {})
    expected = {
        id: _statuses(entry, known, tuple(map(prefix_of, off)), f"{path}: '{id}'")
        for id, entry in read_stored(path, "submissions", dict).items()
    }
    empty = all(entry == path for entry in folder.iterdir())
    return Examples(() if empty else find_handins(folder, wanted).handins, expected, bundled)


def _statuses(
    given: object, names: dict[str, Collection[str]], off: tuple[str, ...], place: str
) -> dict[str, str]:
    """`names` has the ids that each status may list. Those that start with one of `off` are not looked up."""
    entry = only_keys(given, ("about", *names), place)
    statuses: dict[str, str] = {}
    for status, known in names.items():
        checks = entry.get(status, [])
        if not isinstance(checks, list) or not all(isinstance(check, str) for check in checks):
            raise AssignmentError(f'{place} must have a list of check ids in "{status}".')
        for check in checks:
            if check not in known and not check.startswith(off):
                raise AssignmentError(
                    f"{place} names '{check}', which is no check: {did_you_mean(check, known)}"
                )
            if statuses.setdefault(check, status) != status:
                raise AssignmentError(f"{place} gives {check} two verdicts; keep one.")
    return statuses

"""Reads what an author keeps beside an assignment for `verify`.

`examples/` has submissions, with their expected verdicts. `set-aside.json` has the mutants that no check should
catch, named by their text so that lines may move.
"""

from __future__ import annotations

import json
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from grader.checks.assignment.loader import bundled_assignments, bundled_examples
from grader.core.errors import AssignmentError, did_you_mean
from grader.core.results import prefix_of
from grader.grading.problem_set import Exercise, ProblemSet
from grader.intake import Handin, Wanted, find_handins
from grader.languages.language import Mutant

EXAMPLES, EXPECTED, SET_ASIDE = "examples", "expected.json", "set-aside.json"
MISSING = "missing"
_STATUSES = ("failed", "blocked", "advice")

_SET_ASIDE_KEYS = ("original", "mutated", "reason")

Name = tuple[str, str]

FORMAT = 1


@dataclass(frozen=True)
class Examples:
    handins: tuple[Handin, ...] = ()
    expected: dict[str, dict[str, str]] = field(default_factory=dict)  # of the checks that do not pass
    bundled: bool = False


def read_examples(exercise: Exercise) -> Examples:
    return _read_examples(exercise.loaded.folder, exercise.wanted, exercise.loaded.checks)


def read_list_examples(problem_set: ProblemSet) -> Examples:
    """The examples that hold files for the whole list. An exercise left out of one has the status `MISSING`."""
    checks = [
        prefix_of(id) + check
        for id, exercise in problem_set.exercises.items()
        for check in exercise.loaded.checks
    ]
    off = [id for id in problem_set.listed.exercises if id not in problem_set.exercises]
    return _read_examples(
        problem_set.listed.folder, problem_set.wanted, checks, problem_set.listed.exercises, off
    )


def _read_examples(
    home: Path,
    wanted: Wanted,
    checks: Collection[str],
    exercises: Collection[str] = (),
    off: Collection[str] = (),
) -> Examples:
    bundled = home in bundled_assignments().values()
    folder = bundled_examples() / home.name if bundled else home / EXAMPLES
    if not folder.is_dir():
        return Examples()
    path = folder / EXPECTED
    known = dict.fromkeys(_STATUSES, checks) | ({MISSING: exercises} if exercises else {})
    expected = {
        id: _statuses(entry, known, tuple(map(prefix_of, off)), f"{path}: '{id}'")
        for id, entry in _read_json(path, "submissions", dict).items()
    }
    empty = all(entry == path for entry in folder.iterdir())
    return Examples(() if empty else find_handins(folder, wanted).handins, expected, bundled)


def _statuses(
    given: object, names: dict[str, Collection[str]], off: tuple[str, ...], place: str
) -> dict[str, str]:
    """`names` has the ids that each status may list. Those that start with one of `off` are not looked up."""
    entry = _only_keys(given, ("about", *names), place)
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


def name_of(mutant: Mutant) -> Name:
    return mutant.original, mutant.mutated


def entry_for(mutant: Mutant) -> str:
    """The reason is left empty, so that the entry is refused until the author gives one."""
    return json.dumps(dict(zip(_SET_ASIDE_KEYS, (*name_of(mutant), ""), strict=True)), ensure_ascii=False)


def read_set_aside(folder: Path) -> dict[Name, str]:
    path = folder / SET_ASIDE
    reasons = {}
    for number, given in enumerate(_read_json(path, "mutants", list) if path.exists() else (), 1):
        entry = _only_keys(given, _SET_ASIDE_KEYS, f"{path}: entry {number}")
        for key in _SET_ASIDE_KEYS:
            if not isinstance(entry.get(key), str) or not entry[key].strip():
                raise AssignmentError(f'{path}: entry {number} needs some text in "{key}".')
        reasons[entry["original"].strip(), entry["mutated"].strip()] = entry["reason"]
    return reasons


def _read_json(path: Path, key: str, kind: type[list[Any] | dict[str, Any]]) -> Any:
    """What the file holds under `key`."""
    try:
        stored = json.loads(path.read_bytes())
    except OSError as error:
        raise AssignmentError(f"{path}: it cannot be read ({error.strerror}); check the file.") from None
    except json.JSONDecodeError as error:
        raise AssignmentError(f"{path}:{error.lineno}: it is not valid JSON: {error.msg}.") from None
    except (ValueError, RecursionError):
        raise AssignmentError(f"{path}: it is not valid JSON; save it as UTF-8.") from None
    if (
        not isinstance(stored, dict)
        or stored.get("format") != FORMAT
        or not isinstance(stored.get(key), kind)
    ):
        shape = json.dumps({"format": FORMAT, key: kind()})
        raise AssignmentError(f"{path}: this version of grader reads files of the form {shape}.")
    return stored[key]


def _only_keys(entry: object, known: tuple[str, ...], place: str) -> dict[str, Any]:
    if not isinstance(entry, dict):
        raise AssignmentError(f"{place} must be an object with {', '.join(known)}.")
    for key in entry:
        if key not in known:
            raise AssignmentError(f"{place} has the unknown key '{key}': {did_you_mean(key, known)}")
    return entry

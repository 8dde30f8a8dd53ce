"""Types the same keys into the student's program and the reference, and compares what they print."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from typing import TYPE_CHECKING

from grader.errors import AssignmentError
from grader.judging.outcomes import Exhibit, Failure
from grader.judging.reading import as_seen, numbers, words
from grader.judging.wording import describe_difference, wording_failure
from grader.runner.run import Run
from grader.texts import OwnCatalogue

if TYPE_CHECKING:
    from grader.judging.student import Student

say = OwnCatalogue("judging")


def compare_scripts(student: Student, cases: Iterable[Sequence[object]]) -> list[Run]:
    runs = [_compare(student, keys) for keys in sorted(cases, key=lambda keys: len(str(list(keys))))]
    if not runs:
        raise AssignmentError("there are no keys to type; give [[]] for a program that asks nothing")
    return runs


def _compare(student: Student, keys: Sequence[object]) -> Run:
    if isinstance(keys, str):
        raise AssignmentError(f"each case is a list of keys, such as [{keys!r}]")
    reference = student.reference.run(keys)
    if not _finished(reference):
        crash = reference.crash
        problem = f"{crash.kind} at {crash.file}:{crash.line}" if crash.kind else reference.ending
        raise AssignmentError(f"with the keys {list(keys)} the reference does not finish ({problem})")
    run = student.run(keys)
    # One more question at the very end, such as "press Enter", does not undo a finished job.
    if not _finished(run) and (run.ending != "waiting" or student.wording == "strict"):
        raise student.failure(run)
    if len(run.typed) < len(reference.typed):
        raise Failure(say("reads-fewer", count=len(run.typed), expected=len(reference.typed)), run)
    for expected, actual in zip(reference.screens, run.screens, strict=False):
        missing = _first_difference(as_seen(expected), as_seen(actual), student.wording)
        if missing:
            raise _failure(run, *missing)
    return run


def _finished(run: Run) -> bool:
    return run.ending == "returned" or (run.ending == "exited" and not run.value)


def _first_difference(expected: str, actual: str, mode: str) -> tuple[str, str] | None:
    if mode == "strict":
        return None if expected == actual else (expected, actual)
    lines = [line.rstrip() for line in actual.split("\n") if line.strip()]
    if mode == "loose" and _essence(expected) == _essence(actual):
        return None
    position = 0
    for wanted in (line.rstrip() for line in expected.split("\n") if line.strip()):
        if mode == "loose" and not _essence(wanted):
            continue
        rest = lines[position:]
        same = (
            i
            for i, line in enumerate(rest)
            if line == wanted or (mode == "loose" and _essence(line) == _essence(wanted))
        )
        found = next(same, None)
        if found is None:
            return wanted, max(
                rest[:50], key=lambda line: SequenceMatcher(None, wanted, line[:300]).ratio(), default=""
            )
        position += found + 1
    return None


def _essence(text: str) -> tuple[str, list[str]]:
    return "".join(words(text)), numbers(text)


def _failure(run: Run, expected: str, actual: str) -> Failure:
    if actual and numbers(expected) == numbers(actual):
        return wording_failure([Exhibit(run, expected, actual, describe_difference(expected, actual))])
    return Failure(say("wrong-output" if actual else "missing-output"), run, expected=expected, actual=actual)

"""Tries a program on variations of a check's cases. No mark depends on it."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from grader.checks.assignment.added_cases import case_in, case_text
from grader.checks.assignment.cases import Comparer
from grader.checks.assignment.student import Student
from grader.checks.assignment.variations import variations
from grader.runner.executor import NotRun
from grader.runner.frames import LIMIT_ENDINGS
from grader.runner.request import Case, as_case
from grader.runner.run import keys_of

_MOST_HANGS = 2  # of the reference
_TO_TEST_A_CAUSE = 40


@dataclass(frozen=True)
class Varied:
    text: str  # as an author would write it
    strangeness: int = 0  # see `Samples.strangeness`


def varied_cases(
    reference: Student, check: Comparer, count: int, constants: tuple[object, ...] = ()
) -> tuple[Varied, ...]:
    """Returns up to `count` variations that the reference answers, the least strange first."""
    own = check.cases(reference)
    taken = set(map(case_text, own))
    rated = [pair for pair in variations(own, count, constants) if case_text(pair[0])]
    found, hangs = [], 0
    with suppress(NotRun):
        runs = check.runs(reference, [case for case, _ in rated])
        for (case, strangeness), run in zip(rated, runs, strict=True):
            # The reference may have refused a key that was changed.
            if run.ending == "waiting" and isinstance(case, Case):
                case = replace(case, keys=[*case.keys, *own[0].keys])
                run = next(check.runs(reference, [case]))
            hangs += run.ending in LIMIT_ENDINGS
            if hangs == _MOST_HANGS:
                break
            if isinstance(case, Case):
                case = replace(case, keys=keys_of(run))  # less those that were never asked for
            if check.is_answer(run) and not run._drew and (text := case_text(case)) not in taken:
                taken.add(text)
                found.append(Varied(text, strangeness))
    return tuple(found)


def failures_on(student: Student, check: Comparer, texts: Sequence[str]) -> list[str]:
    """Returns those of these cases that the program fails. None is tried after one that hangs.

    Raises AssignmentError if the cases make no check by themselves.
    """
    if not texts:
        return []
    tried = 0
    for run in check.runs(student, list(map(in_full, texts))):
        tried += 1
        if run.ending in LIMIT_ENDINGS:
            break
    twin = student.reference.once(_with_cases, check, tuple(texts[:tried]), False)
    return [case_text(case) for case, failure in twin.failures(student) if failure]


def fails_if_added(student: Student, check: Comparer, text: str) -> bool:
    """Returns whether the program would fail the check, were that case one of its own."""
    twin = student.reference.once(_with_cases, check, (text,), True)
    return any(failure for _, failure in twin.failures(student))


def usual_variations(reference: Student, check: Comparer) -> list[str]:
    """Returns those that are like the check's own cases. A kit has them too, so they owe nothing to the source."""
    found = reference.once(varied_cases, check, _TO_TEST_A_CAUSE)
    return [varied.text for varied in found if not varied.strangeness]


def related_cases(reference: Student, check: Any) -> list[str]:
    """Returns the cases of all the checks on the same function or script that this one could have too."""
    cases = replace(check, own=getattr(check, "related", check.own)).cases(reference)
    pairs = zip(cases, check.runs(reference, cases), strict=True)
    texts = [case_text(case) for case, run in pairs if check.is_answer(run) and not run._drew]
    return [text for text in dict.fromkeys(texts) if text]


@lru_cache(maxsize=4096)
def in_full(text: str) -> Any:
    """Returns the `Case`, or the tuple of statements."""
    case = case_in(text)
    return tuple(case) if isinstance(case, list) else as_case(case)


def _with_cases(reference: Student, check: Any, texts: tuple[str, ...], keeps_own: bool) -> Comparer:
    cases = list(map(in_full, texts))
    changes: dict[str, Any] = {"partial": True}
    changes["own"] = lambda student: [*(check.own(student) if keeps_own else ()), *cases]
    if hasattr(check, "related"):
        changes["related"] = lambda student: [*check.related(student), *cases]
    twin: Comparer = replace(check, **changes)
    return twin

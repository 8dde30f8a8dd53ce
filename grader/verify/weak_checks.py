"""Checks that give their points away, or that may deny them to a right program. These are only warnings."""

from __future__ import annotations

import re
from typing import NamedTuple

from grader.checks.engine.check_session import FUNCTIONS
from grader.core.results import COMPILES
from grader.grading.exercise import Exercise
from grader.verify import sketches
from grader.verify.lazy_programs import lazy_programs
from grader.verify.outcomes import Variant, judge_variants


class Winner(NamedTuple):
    """A lazy program that earns a check's full points."""

    text: str
    is_minor: bool = False


def own_warnings(exercise: Exercise) -> list[str]:
    """What the checks noticed while they judged the reference."""
    noticed = exercise.judge.reference_warnings()
    lines = []
    for criterion in exercise.rubric:
        lines += [f"{criterion.id}: {warning}." for warning in dict.fromkeys(noticed.get(criterion.id, ()))]
    return lines


def lazy_winners(exercise: Exercise, jobs: int) -> list[Winner]:
    tried = []
    for criterion in exercise.rubric:
        if criterion.points and criterion.id not in (
            COMPILES,
            FUNCTIONS,
        ):  # these ask for no more than a stub
            check = exercise.loaded.checks[criterion.id]
            tried += [(criterion.id, lazy) for lazy in lazy_programs(exercise, check)]
    outcomes = judge_variants(exercise, [Variant(lazy.source, (id,)) for id, lazy in tried], jobs)
    won = [(id, lazy) for (id, lazy), outcome in zip(tried, outcomes, strict=True) if id in outcome.passed]
    winners = []
    for id, lazy in won:
        is_corner = _is_a_corner(exercise, id, [other for other, same in won if same.source == lazy.source])
        ending = "they are under a quarter of the function's" if is_corner else lazy.remedy
        winners.append(Winner(f"{id}: {lazy.name} earns full points; {ending}.", is_corner))
    return winners + [Winner(line) for line in _unread_files(exercise, jobs)]


def _is_a_corner(exercise: Exercise, id: str, passed: list[str]) -> bool:
    """A function's points may be split by kind of case, and for one kind a lazy answer may be the right one."""
    function = _function_of(exercise, id)
    if not function:
        return False
    family = [criterion for criterion in exercise.rubric if _function_of(exercise, criterion.id) == function]
    earned = sum(criterion.points for criterion in family if criterion.id in passed)
    return earned * 4 < sum(criterion.points for criterion in family)


def _function_of(exercise: Exercise, id: str) -> tuple[str, ...]:
    comparing = exercise.loaded.checks[id].comparing
    return comparing.subject if comparing else ()


def _unread_files(exercise: Exercise, jobs: int) -> list[str]:
    """One check may score the screen and another the file, so it is a weakness only if none misses the file."""
    solution = exercise.loaded.solution.sources
    if not any(re.search(r"open|write|dump|save|to_csv", source.text) for source in solution):
        return []
    scored = tuple(criterion.id for criterion in exercise.rubric if criterion.points)
    silent = Variant(sketches.with_writes_diverted(solution[0].text, sketches.DISCARD), scored)
    if judge_variants(exercise, [silent], jobs)[0].passed != list(scored):
        return []
    # The checks in which the reference writes are those that it fails if it is stopped there.
    stopped = sketches.with_writes_diverted(solution[0].text, sketches.STOP)
    outcomes = judge_variants(exercise, [Variant(stopped, (id,)) for id in scored], jobs)
    return [
        f"{id}: a program that writes no file earns full points; name the file in writes=."
        for id, outcome in zip(scored, outcomes, strict=True)
        if outcome.statuses[id] == "failed"
    ]

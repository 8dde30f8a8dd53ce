"""Rules about how a program is written."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from grader.checks.assignment.cases import Cases
from grader.checks.assignment.function_check import checked_cases
from grader.checks.assignment.student import Student
from grader.checks.compare.source import Uses, breaks, calls_itself, tree_of
from grader.core.texts import OwnCatalogue
from grader.feedback.diagnoses import cause
from grader.feedback.failure import Doubtful, Failure
from grader.languages.python.syntax import parses
from grader.runner.request import Request, setting_of
from grader.runner.run import Run

say = OwnCatalogue("judging")
newer = OwnCatalogue("newer")

_MOST_CALLS = 8


def forbid(student: Student, rules: Sequence[str]) -> None:
    for source in student._sources:
        for use in Uses(tree_of(source.text)).found:
            for rule in rules:
                if breaks(use, rule):
                    message = say(
                        "forbidden", rule=rule, line=student._line(source.name, use.line), file=source.name
                    )
                    failure = Failure(message, diagnosis=cause("forbidden"))
                    failure._point_at(source.name, use.line)
                    raise failure
    _require_a_tree(student)
    if student._sources and not any(tree_of(source.text).body for source in student._sources):
        raise Failure(say("no-code"))  # or handing in nothing would earn these points


def require_recursion(student: Student, function: str, cases: Cases) -> Run | None:
    """It is watched on the cases of its own checks. With none, its source is read."""
    given = list(cases(student))
    if not given:
        if not calls_itself([tree_of(source.text) for source in student._sources], function):
            _require_a_tree(student)
            raise _not_recursive(student, function, None)
        return None
    ordered = checked_cases(function, given)
    runs = []
    # From the largest, which has the most to recurse on, at even steps down to the smallest.
    for case in ordered[:: -max(len(ordered) // _MOST_CALLS, 1)]:
        keys, setting = tuple(map(str, case.keys)), replace(setting_of(case), measures_depth=True)
        run = student._ask(Request(function, tuple(case.args), keys, setting=setting))
        if run.ending == "returned" and _recurses(run):
            return run
        runs.append(run)
        if run.ending not in ("returned", "crashed"):
            break
    # A call that recursed and then failed is no proof of a loop.
    broken = [run for run in runs if run.ending != "returned"]
    if len(broken) == len(runs) or any(_recurses(run) for run in broken):
        raise student.failure(next((run for run in broken if _recurses(run)), broken[0]))
    raise _not_recursive(student, function, next(run for run in runs if run.ending == "returned"))


def _require_a_tree(student: Student) -> None:
    """The Python that compiled the program may read more than this one does."""
    if not parses(student.source):
        student.review("source-not-read", newer("not-read.review"))
        raise Doubtful(newer("not-read"))


def _recurses(run: Run) -> bool:
    return any(depth > 1 for depth in run._depths.values())


def _not_recursive(student: Student, function: str, run: Run | None) -> Failure:
    failure = Failure(say("not-recursive", name=function), run, diagnosis=cause("not-recursive"))
    for defined in student.functions:
        if defined.name == function:
            failure._point_at(defined.file, defined.line)
    return failure

"""Proves a diagnosis: undoes one slip in a copy of the student's program, and sees every case pass."""

from __future__ import annotations

import ast
from collections.abc import Callable
from contextlib import closing

from grader.checks.assignment.student import Student
from grader.checks.compare.source import tree_of
from grader.core.texts import OwnCatalogue, join
from grader.feedback.failure import Diagnosis, Doubtful, Failure
from grader.feedback.slips import slips_in
from grader.runner.executor import NotRun
from grader.runner.frames import LIMIT_ENDINGS
from grader.runner.run import Run

say = OwnCatalogue("crashes")
where = OwnCatalogue("judging")

_MOST_TRIALS = 16
_LONGEST_SOURCE = 20_000


def find_slip(
    student: Student,
    failure: Failure | None,
    function: str | None,
    retry: Callable[[Student], Run],
    passes: Callable[[Student], bool],
) -> None:
    """Gives the failure its diagnosis and line. `retry` runs the case that failed, and `passes` tries them all."""
    if not failure or failure.diagnosis or isinstance(failure, Doubtful):
        return
    if student is student.reference or len(student.source) > _LONGEST_SOURCE:
        return
    before = retry(student)
    for index, slip in enumerate(slips_in(student.tree, function)[:_MOST_TRIALS]):
        tree = tree_of(student.source)
        slips_in(tree, function)[index].undo()
        try:
            edited = student._edited(ast.unparse(ast.fix_missing_locations(tree)))
            with closing(edited._executor):
                after = retry(edited)
                if after.ending in LIMIT_ENDINGS and not after.crash.endless:
                    return  # a hint is not worth a second wait
                if _result(after) == _result(before) or after.ending != "returned" or not passes(edited):
                    continue
        except (NotRun, RecursionError):
            return
        file = student._sources[0].name
        failure.diagnosis = Diagnosis(slip.name, say(f"slip.{slip.name}"))
        failure.message = join([failure.message, where("where.cause", line=student._line(file, slip.line))])
        failure._point_at(file, slip.line)
        return


def _result(run: Run) -> object:
    return run.output, run.value, run.args_after, run.files, [step.value for step in run.steps]

"""From each case's failure, if any, to the check's, with its cause and the remarks on it."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Sequence
from contextlib import closing

from grader.checks.assignment.cases import Comparer
from grader.checks.assignment.student import Student
from grader.checks.assignment.varied import failures_on, related_cases, usual_variations
from grader.checks.compare.source import tree_of
from grader.core.errors import AssignmentError
from grader.core.results import Note
from grader.core.texts import OwnCatalogue, join
from grader.feedback.failure import Diagnosis, Doubtful, Failure
from grader.feedback.slips import slips_in
from grader.runner.executor import NotRun
from grader.runner.frames import LIMIT_ENDINGS
from grader.runner.run import Run

say = OwnCatalogue("judging")
say_of_crashes = OwnCatalogue("crashes")

OTHER_DRAWS = 3  # runs of the reference, to see whether its result hangs on the draw
_NOISY = re.compile(r"(?=[\d.]{16})\d+\.\d+")
_MOST_TRIALS = 16
_LONGEST_SOURCE = 20_000


def raise_first(failures: Sequence[Failure | None], partial: bool) -> None:
    """With `partial` there is an entry for every case, and those that passed earn their share."""
    first = next((failure for failure in failures if failure), None)
    if first is None:
        return
    if partial:
        passed = sum(failure is None for failure in failures)
        first._share = passed, len(failures)
        first.message = join([say("share", passed=passed, cases=len(failures)), first.message])
    raise first


def mind_the_draw(student: Student, failed: Iterable[Run]) -> None:
    """For a check whose expected results hang on how the reference draws its random numbers."""
    student._remarks.warnings.append(
        "what is expected depends on a random draw, so a right program that draws in another way fails; "
        "judge the rules in a check of your own"
    )
    if any(run._drew for run in failed):
        student.review("random-draw", say("review.random-draw"))


def mind_the_noise(student: Student, references: Iterable[Run]) -> None:
    """For a check that compares printed numbers character by character."""
    for run in references:
        if noisy := _NOISY.search(run.output):
            student._remarks.warnings.append(
                f"it expects {noisy[0]}, whose last digits depend on the order of the arithmetic; "
                "round it in the statement, or use compare_answers"
            )
            return


def mind_a_bare_none(student: Student, run: Run, reference: Run) -> None:
    if "None" in map(str.strip, run.screens[-1].split("\n")) and "None" not in reference.output:
        student._remarks.notes.append(Note("prints-none", say("prints-none")))


def find_slip(
    student: Student,
    failure: Failure | None,
    function: str | None,
    check: Comparer,
    case: object,
) -> None:
    """Gives the failure a diagnosis and a line, if undoing one slip in a copy of the program mends every case.

    The copy must be right on variations of the cases too, or a few cases could bear out a false cause.
    """
    if not failure or failure.diagnosis or isinstance(failure, Doubtful):
        return
    if student is student.reference or len(student.source) > _LONGEST_SOURCE:
        return
    before = next(check.runs(student, [case]))
    for index, slip in enumerate(slips_in(student.tree, function)[:_MOST_TRIALS]):
        tree = tree_of(student.source)
        slips_in(tree, function)[index].undo()
        try:
            edited = student._edited(ast.unparse(ast.fix_missing_locations(tree)))
            with closing(edited._executor):
                if edited._syntax_error:
                    return
                after = next(check.runs(edited, [case]))
                if after.ending in LIMIT_ENDINGS and not after.crash.endless:
                    return  # a hint is not worth a second wait
                if _result(after) == _result(before) or after.ending != "returned":
                    continue
                if any(failed for _, failed in check.failures(edited)):
                    continue
                if failures_on(edited, check, usual_variations(student.reference, check)):
                    continue
                related = student.reference.once(related_cases, check)
                broken = set(failures_on(edited, check, related))
                if broken and not broken <= set(failures_on(student, check, related)):
                    continue  # it mends this check and spoils another
        # A kit may lack the run, and this Python may be unable to write a newer one's f-string.
        except (NotRun, RecursionError, AssignmentError, ValueError):
            return
        file = student._sources[0].name
        failure.diagnosis = Diagnosis(slip.name, say_of_crashes(f"slip.{slip.name}"))
        failure.message = join([failure.message, say("where.cause", line=student._line(file, slip.line))])
        failure._point_at(file, slip.line)
        return


def _result(run: Run) -> object:
    return run.output, run.value, run.args_after, run.files, [step.value for step in run.steps]

"""From each case's failure, if any, to the check's."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from grader.checks.assignment.student import Student
from grader.core.results import Note
from grader.core.texts import OwnCatalogue, join
from grader.feedback.failure import Failure
from grader.runner.run import Run

say = OwnCatalogue("judging")

OTHER_DRAWS = 3  # runs of the reference, to see whether its result hangs on the draw
_NOISY = re.compile(r"(?=[\d.]{16})\d+\.\d+")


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

"""Judges the reference, the examples and the mutants, several at a time."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from grader.errors import InputError, RunnerError
from grader.gradebook.marks import mark_of
from grader.grading.course import Course
from grader.grading.pool import run_all
from grader.intake import Handin, open_handin
from grader.results import Judgement, SourceFile
from grader.verify.mutants import Mutant


@dataclass(frozen=True)
class Outcome:
    statuses: dict[str, str]  # by check, as a grade shows them
    mistake: str | None  # in the assignment, with its file and line

    @property
    def passed(self) -> list[str]:
        return [check for check, status in self.statuses.items() if status == "passed"]


def judge_reference(course: Course) -> Outcome:
    """As a student's program. Done in this process, it leaves the reference's runs for workers to inherit."""
    return _checked(_outcome(course, course.judge.judge(course.exercise.solution, _rubric(course))))


def judge_examples(course: Course, handins: Sequence[Handin], jobs: int) -> dict[str, Outcome]:
    course.judge.rest()  # each worker starts a fork server of its own
    done = run_all(partial(_judge_example, course), handins, jobs)
    outcomes = {handin.id: _checked(outcome) for handin, outcome in done}
    return {handin.id: outcomes[handin.id] for handin in handins}


def judge_mutants(
    course: Course, mutants: list[Mutant], checks: list[str], jobs: int
) -> dict[Mutant, Outcome]:
    course.judge.rest()
    done = dict(run_all(partial(_judge_mutant, course, checks), mutants, jobs))
    return {mutant: _checked(done[mutant]) for mutant in mutants}


def _checked(outcome: Outcome | str | None) -> Outcome:
    """A failure of the machinery must count neither as a catch nor against the author."""
    if not isinstance(outcome, Outcome):
        raise RunnerError(outcome or "a worker process died twice on one program")
    return outcome


def _judge_example(course: Course, handin: Handin) -> Outcome | str:
    try:
        submission = open_handin(handin, course.wanted)
    except OSError as error:
        raise InputError(f"The example '{handin.id}' cannot be read ({error}): check its files.") from None
    if submission.absent:
        raise InputError(f"The example '{handin.id}' holds no program: give it a {course.assignment.file}.")
    return _outcome(course, course.judge.judge(submission, _rubric(course)))


def _judge_mutant(course: Course, checks: list[str], mutant: Mutant) -> Outcome | str:
    submission = replace(
        course.exercise.solution, entry=SourceFile(course.assignment.file, mutant.source, "")
    )
    return _outcome(course, course.judge.judge(submission, checks, until_failure=True))


def _rubric(course: Course) -> list[str]:
    return [criterion.id for criterion in course.rubric]


def _outcome(course: Course, judgement: Judgement) -> Outcome | str:
    """Text in place of an outcome says how the machinery failed."""
    if judgement.error and not judgement.verdicts:
        return judgement.error
    criteria = {criterion.id: criterion for criterion in course.rubric}
    statuses = {v.id: str(mark_of(criteria[v.id], v).verdict.status) for v in judgement.verdicts}
    return Outcome(statuses, judgement.error)

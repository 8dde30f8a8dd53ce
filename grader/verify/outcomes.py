"""Judges the reference, the examples and programs of our own making, several at a time."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial
from hashlib import sha256
from typing import NamedTuple

from grader.core.errors import InputError, RunnerError
from grader.core.results import Judgement
from grader.grading.pool import run_all
from grader.grading.problem_set import Exercise
from grader.intake import Handin, open_handin
from grader.marking.scoring import check_score


class Variant(NamedTuple):
    """A source to put in the solution's place. It is judged up to the first of `checks` that it does not pass."""

    source: str
    checks: tuple[str, ...]


@dataclass(frozen=True)
class ProgramOutcome:
    statuses: dict[str, str]  # by check, as a grade shows them
    mistake: str | None  # in the assignment, with its file and line
    scores: dict[str, Decimal]
    printed: str  # a digest of the dialogues shown by the checks that leave wording free

    @property
    def passed(self) -> list[str]:
        return [check for check, status in self.statuses.items() if status == "passed"]


def judge_reference(exercise: Exercise) -> ProgramOutcome:
    """The reference's outcome as a student's program. It is judged here, so that workers inherit its runs."""
    judgement = exercise.judge.judge(
        exercise.loaded.solution, _rubric(exercise), whole=bool(_lenient(exercise))
    )
    return _checked(_outcome(exercise, judgement))


def judge_examples(exercise: Exercise, handins: Sequence[Handin], jobs: int) -> dict[str, ProgramOutcome]:
    exercise.judge.rest()  # each worker starts a fork server of its own
    done = run_all(partial(_judge_example, exercise), handins, jobs)
    outcomes = {handin.id: _checked(outcome) for handin, outcome in done}
    return {handin.id: outcomes[handin.id] for handin in handins}


def judge_variants(exercise: Exercise, variants: list[Variant], jobs: int) -> list[ProgramOutcome]:
    exercise.judge.rest()
    done = dict(run_all(partial(_judge_variant, exercise), variants, jobs))
    return [_checked(done[variant]) for variant in variants]


def _checked(outcome: ProgramOutcome | str | None) -> ProgramOutcome:
    """A failure of the machinery must count neither as a catch nor against the author."""
    if not isinstance(outcome, ProgramOutcome):
        raise RunnerError(outcome or "a worker process died twice on one program")
    return outcome


def _judge_example(exercise: Exercise, handin: Handin) -> ProgramOutcome | str:
    try:
        submission = open_handin(handin, exercise.wanted)
    except OSError as error:
        raise InputError(f"The example '{handin.id}' cannot be read ({error}): check its files.") from None
    if submission.absent:
        raise InputError(f"The example '{handin.id}' holds no program: give it a {exercise.assignment.file}.")
    return _outcome(exercise, exercise.judge.judge(submission, _rubric(exercise)))


def _judge_variant(exercise: Exercise, variant: Variant) -> ProgramOutcome | str:
    submission = replace(exercise.loaded.solution, entry=exercise.assignment._source(variant.source))
    judgement = exercise.judge.judge(
        submission, variant.checks, whole=bool(_lenient(exercise)), until_failure=True
    )
    return _outcome(exercise, judgement)


def _lenient(exercise: Exercise) -> list[str]:
    """The checks that leave some wording free."""
    ids = []
    for id in _rubric(exercise):
        check = exercise.loaded.checks[id]
        if check.test_files or (check.comparing and check.comparing.method == "compare_answers"):
            ids.append(id)
    return ids


def _rubric(exercise: Exercise) -> list[str]:
    return [criterion.id for criterion in exercise.rubric]


def _outcome(exercise: Exercise, judgement: Judgement) -> ProgramOutcome | str:
    """The outcome, or else a text that says how the machinery failed."""
    if judgement.error and not judgement.verdicts:
        return judgement.error
    criteria = {criterion.id: criterion for criterion in exercise.rubric}
    checks = {verdict.id: check_score(criteria[verdict.id], verdict) for verdict in judgement.verdicts}
    dialogues = []
    for id in _lenient(exercise):
        dialogues += [evidence.transcript for evidence in checks[id].verdict.evidence] if id in checks else []
    return ProgramOutcome(
        {id: str(check.verdict.status) for id, check in checks.items()},
        judgement.error,
        {id: check.score for id, check in checks.items()},
        sha256(ascii(dialogues).encode()).hexdigest(),
    )

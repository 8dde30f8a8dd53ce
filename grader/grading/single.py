"""Grades one student's file or folder, as their own check does."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from grader.checks.assignment.loader import bundled_assignments
from grader.core.errors import InputError
from grader.core.results import Answer, Answers, Criterion, Judgement, Mark, Submission, prefix_of
from grader.grading.matching import Matching, answers_of
from grader.grading.problem_set import ProblemSet
from grader.intake import Handin, open_handin
from grader.marking.sections import whole_mark


def check_handin(problem_set: ProblemSet, handin: Handin) -> tuple[Mark, Answers]:
    settings = problem_set.settings
    # Trying the solution costs a sixth of the time, and a bundled one passes unless the settings spoil it.
    if (
        problem_set.listed.folder not in bundled_assignments().values()
        or settings.limits
        or settings.free_messages
    ):
        problem_set.try_references()
    with _explained(handin):
        answers = answers_of(problem_set, handin)
    return whole_mark(handin.id, handin.name, answers, problem_set.run_info().rubric), answers


def replay_check(problem_set: ProblemSet, handin: Handin, criterion: Criterion) -> Mark:
    """Only that check runs, and all its dialogues are kept whole. A single file is taken to be its exercise."""
    id = criterion.section
    exercise = problem_set.exercises[id]
    exercise.try_reference()
    with _explained(handin):
        if handin.entry:
            submission = open_handin(handin, exercise.wanted)
        else:
            submission = Matching(problem_set, handin).chosen.get(id, Submission())
    only = [criterion.id.removeprefix(prefix_of(id))]
    judgement = Judgement() if submission.absent else exercise.judge.judge(submission, only, whole=True)
    run_info = problem_set.run_info()
    sections = tuple(section for section in run_info.rubric.sections if section.id == id)
    answers = Answers({id: Answer(submission, judgement)})
    return whole_mark(handin.id, handin.name, answers, replace(run_info.rubric, sections=sections))


@contextmanager
def _explained(handin: Handin) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        path = Path(handin.parts[0].place.path)
        raise InputError(f"'{path}' cannot be read ({error.strerror}): check its permissions.") from error

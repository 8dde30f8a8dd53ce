"""Grades one student's file or folder, as their own check does."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from grader.checks.assignment.loader import bundled_assignments
from grader.core.errors import InputError
from grader.core.results import Answer, Answers, Criterion, Grade, Judgement, Submission, prefix_of
from grader.grading.cache import Trials
from grader.grading.matching import Matching, answers_of
from grader.grading.problem_set import Homework
from grader.intake import Handin, open_handin
from grader.marking.sections import whole_grade


def check_handin(homework: Homework, handin: Handin) -> tuple[Grade, Answers]:
    settings = homework.settings
    # Trying the solution costs a sixth of the time, and a bundled one passes unless the settings spoil it.
    if (
        homework.listed.folder not in bundled_assignments().values()
        or settings.limits
        or settings.free_messages
    ):
        homework.try_references()
    with _explained(handin):
        answers = answers_of(homework, handin, Trials())
    return whole_grade(handin.id, handin.name, answers, homework.conditions()), answers


def replay_check(homework: Homework, handin: Handin, criterion: Criterion) -> Grade:
    """Only that check runs, and all its dialogues are kept whole. A single file is taken to be its exercise."""
    id = criterion.section
    course = homework.courses[id]
    course.try_reference()
    with _explained(handin):
        if handin.entry:
            submission = open_handin(handin, course.wanted)
        else:
            submission = Matching(homework, handin, Trials(), {}).chosen.get(id, Submission())
    only = [criterion.id.removeprefix(prefix_of(id))]
    judgement = Judgement() if submission.absent else course.judge.judge(submission, only, whole=True)
    conditions = homework.conditions()
    sections = tuple(section for section in conditions.sections if section.id == id)
    answers = Answers({id: Answer(submission, judgement)})
    return whole_grade(handin.id, handin.name, answers, replace(conditions, sections=sections))


@contextmanager
def _explained(handin: Handin) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        path = Path(handin.parts[0].place.path)
        raise InputError(f"'{path}' cannot be read ({error.strerror}): check its permissions.") from error

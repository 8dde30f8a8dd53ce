"""Grades one file or folder, as a student's own check does."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from grader.errors import InputError
from grader.gradebook.marks import grade_of
from grader.grading.course import Course
from grader.intake import open_handin, single_handin
from grader.results import Grade, Judgement, Submission


def check_path(course: Course, path: Path, only: Sequence[str] | None = None) -> tuple[Grade, Submission]:
    """With `only`, just those checks run, and all their dialogues are kept whole."""
    handin = single_handin(path, course.wanted)
    try:
        submission = open_handin(handin, course.wanted)
    except OSError as error:
        raise InputError(f"'{path}' cannot be read ({error.strerror}): check its permissions.") from error
    course.try_reference()
    judgement = (
        Judgement() if submission.absent else course.judge.judge(submission, only, whole=only is not None)
    )
    return grade_of(handin.id, handin.name, submission, judgement, course.conditions()), submission

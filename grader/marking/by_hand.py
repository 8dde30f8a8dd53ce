"""The lines of the rubric that the teacher marks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from grader.core.results import Grade, Mark, RunInfo, Verdict
from grader.core.texts import as_text
from grader.marking.marks import score_of
from grader.marking.overrides import Override
from grader.marking.scale import on_scale


def with_hand_marks(grade: Grade, overrides: Sequence[Override], run_info: RunInfo) -> Grade:
    """They are part of the first mark, as a check's result is, so they leave no adjustment."""
    if not overrides:
        return grade
    marks = {mark.criterion.id: mark for mark in grade.marks}
    for override in overrides:
        reason = override.signed(as_text(override.reason) if override.reason else None)
        verdict = Verdict(override.text, "marked", reason)
        marks[override.text] = Mark(marks[override.text].criterion, verdict, override.score)
    return _scored(grade, tuple(marks.values()), run_info)


def at_best(grade: Grade, run_info: RunInfo) -> Grade:
    """As if all that is still to be marked earned its full points."""
    marks = []
    for mark in grade.marks:
        marks.append(replace(mark, score=mark.criterion.points) if mark.is_unmarked else mark)
    return _scored(grade, tuple(marks), run_info)


def _scored(grade: Grade, marks: tuple[Mark, ...], run_info: RunInfo) -> Grade:
    return on_scale(replace(grade, marks=marks, score=score_of(marks, run_info)), run_info)

"""A teacher's results for single checks, and what follows for the checks that those blocked."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from grader.core.results import Adjustment, Grade, Mark, Note, RunInfo, Verdict
from grader.core.texts import OwnCatalogue, join
from grader.core.texts.names import first_few
from grader.core.texts.numbers import number_text
from grader.marking.marks import doubts, mark_of, score_of, sum_of
from grader.marking.overrides import Override
from grader.marking.scale import on_scale

say = OwnCatalogue("adjusting")


def with_appeals(grade: Grade, overrides: Sequence[Override], run_info: RunInfo) -> Grade:
    """Each of `overrides` is of a check that has a result in this grade."""
    if not overrides:
        return grade
    marks = {mark.criterion.id: mark for mark in grade.marks}
    scores = [grade.score]
    for override in overrides:
        marks[override.text] = _overridden(marks[override.text], override)
        scores.append(score_of(tuple(marks.values()), run_info))
    passed = {override.text: marks[override.text] for override in overrides if override.passed}
    stranded = [mark for mark in marks.values() if mark.verdict.blocked_by in passed]
    for mark in stranded:
        marks[mark.criterion.id] = _no_longer_waiting(mark)
    grade = on_scale(replace(grade, marks=tuple(marks.values()), score=scores[-1]), run_info)

    shown = {mark.criterion.id: mark.shown for mark in grade.marks}
    steps = []
    for override, before, after in zip(overrides, scores, scores[1:], strict=False):
        score, points = map(number_text, shown[override.text])
        criterion = marks[override.text].criterion
        key = "check" if criterion.points else "check.passed" if override.passed else "check.failed"
        text = override.told(key, title=criterion.title, score=score, points=points)
        steps.append(Adjustment("check", text, before, after))
    sections = {marks[override.text].criterion.section for override in overrides}
    review = [note for note in grade.review if note.section not in sections or _still_holds(note, grade)]
    if unjudged := [mark.criterion.id for mark in stranded if mark.criterion.points]:
        text = say("still-blocked", count=len(unjudged), checks=first_few(unjudged, 5))
        review.append(Note("still-blocked", text))
    return replace(grade, adjustments=(*grade.adjustments, *steps), review=tuple(review))


def _overridden(mark: Mark, override: Override) -> Mark:
    decided = override.told("check-decided")
    verdict = Verdict(mark.verdict.id, "passed" if override.passed else "failed", decided)
    if not override.passed and mark.verdict.status in ("failed", "advice"):  # its evidence still holds
        verdict = replace(mark.verdict, status="failed", finding=join([mark.verdict.finding, decided], "\n"))
    hidden_cause = mark.hidden_cause and not override.passed
    return replace(mark_of(mark.criterion, verdict), score=override.score, hidden_cause=hidden_cause)


def _no_longer_waiting(mark: Mark) -> Mark:
    """The program still does what blocked it, so only the teacher can give it a result."""
    return replace(mark, verdict=replace(mark.verdict, finding=say("unblocked"), is_doubtful=False))


def _still_holds(note: Note, grade: Grade) -> bool:
    own = tuple(m for m in grade.marks if m.criterion.section == note.section and not m.criterion.by_hand)
    earned = sum_of(mark.score for mark in own)
    if grade.score is not None and not note.section and not grade.hand_marks:
        earned = grade.score  # as it was rounded
    if note.code == "much-blocked":
        return any(doubt.code == note.code for doubt in doubts(own, earned))
    return note.code != "zero" or not earned

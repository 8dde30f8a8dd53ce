"""Applies the rubric's weights to a submission's verdicts."""

from __future__ import annotations

from dataclasses import replace
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_UP, Decimal

from grader.results import COMPILES, Conditions, Criterion, Grade, Judgement, Mark, Note, Submission, Verdict
from grader.texts import OwnCatalogue

say = OwnCatalogue("marking")

_ROUNDINGS = {"nearest": ROUND_HALF_UP, "up": ROUND_CEILING, "down": ROUND_FLOOR}
MUCH_BLOCKED = Decimal("0.4")  # of the rubric's points


def grade_of(
    id: str, name: str, submission: Submission, judgement: Judgement, conditions: Conditions
) -> Grade:
    marks = _marks(judgement, conditions)
    grade = Grade(
        id,
        name,
        "error" if judgement.error else "absent" if submission.absent else "graded",
        None,
        conditions.max_score,
        marks,
        (*submission.notes, *judgement.notes),
        (*submission.review, *judgement.review),
        judgement.error,
        submission.path,
        tuple((source.name, source.sha256) for source in submission.sources),
        seconds=judgement.seconds,
    )
    if grade.state == "error":
        return replace(grade, review=(*grade.review, Note("grader-error", say("grader-error"))))
    if grade.state == "absent":
        return grade
    score = score_of(marks, conditions)
    return replace(grade, score=score, review=(*grade.review, *_doubts(marks, score, submission.refusal)))


def score_of(marks: tuple[Mark, ...], conditions: Conditions) -> Decimal:
    earned = sum((mark.score for mark in marks), Decimal(0))
    total = sum(criterion.points for criterion in conditions.rubric)
    if total == conditions.max_score:
        return rounded(earned, conditions) if conditions.round_to else earned
    return rounded(earned * conditions.max_score / total, conditions)


def rounded(score: Decimal, conditions: Conditions) -> Decimal:
    """Full marks stay full, whatever the step."""
    step = conditions.round_to or Decimal("0.01")
    steps = (score / step).to_integral_value(_ROUNDINGS[conditions.rounding])
    return score if score == conditions.max_score else min(steps * step, conditions.max_score)


def _marks(judgement: Judgement, conditions: Conditions) -> tuple[Mark, ...]:
    verdicts = {verdict.id: verdict for verdict in judgement.verdicts}
    scored = {criterion.id for criterion in conditions.rubric}
    marks = []
    for criterion in conditions.rubric:
        if verdict := verdicts.get(criterion.id):
            cause = verdict.blocked_by
            if cause in verdicts and cause not in scored:  # switched off, so its failure shows here
                verdict = replace(verdicts[cause], id=verdict.id)
            marks.append(replace(mark_of(criterion, verdict), hidden_cause=cause in conditions.hidden))
    return tuple(marks)


def mark_of(criterion: Criterion, verdict: Verdict) -> Mark:
    if verdict.status == "failed" and not criterion.points and criterion.id != COMPILES:
        verdict = replace(verdict, status="advice")
    return Mark(criterion, verdict, criterion.points if verdict.status == "passed" else Decimal(0))


def _doubts(marks: tuple[Mark, ...], score: Decimal, refusal: Note | None) -> list[Note]:
    if refusal:
        return [refusal]
    blocked = [mark for mark in marks if mark.verdict.status == "blocked" and mark.criterion.points]
    total = sum(mark.criterion.points for mark in marks)
    if sum(mark.criterion.points for mark in blocked) >= MUCH_BLOCKED * total:
        causes = ", ".join(dict.fromkeys(mark.verdict.blocked_by or "" for mark in blocked))
        return [Note("much-blocked", say("much-blocked", count=len(blocked), causes=causes))]
    return [] if score else [Note("zero", say("zero"))]

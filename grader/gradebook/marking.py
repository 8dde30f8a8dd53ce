"""Applies the rubric's weights to a submission's verdicts."""

from __future__ import annotations

from dataclasses import replace
from decimal import Decimal

from grader.results import COMPILES, Conditions, Criterion, Grade, Judgement, Mark, Note, Submission, Verdict
from grader.texts import OwnCatalogue

say = OwnCatalogue("marking")

MUCH_BLOCKED = Decimal("0.4")  # of the rubric's points


def grade_of(
    id: str, name: str, submission: Submission, judgement: Judgement, conditions: Conditions
) -> Grade:
    verdicts = {verdict.id: verdict for verdict in judgement.verdicts}
    marks = tuple(mark_of(line, verdicts[line.id]) for line in conditions.rubric if line.id in verdicts)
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
    score = sum((mark.score for mark in marks), Decimal(0))
    return replace(grade, score=score, review=(*grade.review, *_doubts(marks, score, submission.refusal)))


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

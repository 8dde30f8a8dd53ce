"""Applies the rubric's weights to a submission's verdicts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_UP, Decimal

from grader.core.results import Criterion, Grade, Judgement, Mark, Note, RunInfo, Submission, Verdict
from grader.core.texts import OwnCatalogue, Text

say = OwnCatalogue("marking")

_ROUNDINGS = {"nearest": ROUND_HALF_UP, "up": ROUND_CEILING, "down": ROUND_FLOOR}
_MUCH_BLOCKED = Decimal("0.4")  # of the rubric's points
_FINEST = Decimal("0.000001")


def grade_of(id: str, name: str, submission: Submission, judgement: Judgement, run_info: RunInfo) -> Grade:
    marks = marks_of(judgement, run_info)
    grade = Grade(
        id,
        name,
        "error" if judgement.error else "absent" if submission.absent else "graded",
        None,
        run_info.max_score,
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
    score = score_of(marks, run_info)
    # With full marks, an import that failed cost nothing.
    is_full = score >= run_info.max_score or all(mark.score == mark.criterion.points for mark in marks)
    review = [note for note in grade.review if note.code != "import-failed" or not is_full]
    review += doubts(marks, score, submission.refusal, "zero.checks" if run_info.by_hand else "zero")
    return replace(grade, score=score, review=tuple(dict.fromkeys(review)))


def score_of(marks: tuple[Mark, ...], run_info: RunInfo) -> Decimal:
    earned = sum_of(mark.score for mark in marks)
    total = sum_of(criterion.points for criterion in run_info.rubric)
    if total == run_info.max_score:
        return rounded(earned, run_info) if run_info.round_to else earned
    return rounded(earned * run_info.max_score / total, run_info)


def sum_of(points: Iterable[Decimal]) -> Decimal:
    """Three checks worth 2/3 each make 2."""
    total = sum(points, Decimal(0))
    near = total.quantize(_FINEST)
    return total if near == total else Decimal(f"{near.normalize():f}")


def rounded(score: Decimal, run_info: RunInfo) -> Decimal:
    """Full marks stay full, whatever the step."""
    step = run_info.round_to or Decimal("0.01")
    steps = (score / step).to_integral_value(_ROUNDINGS[run_info.rounding])
    return score if score == run_info.max_score else min(steps * step, run_info.max_score)


def marks_of(judgement: Judgement, run_info: RunInfo) -> tuple[Mark, ...]:
    verdicts = {verdict.id: verdict for verdict in judgement.verdicts}
    scored = {criterion.id for criterion in run_info.rubric}
    marks = []
    for criterion in run_info.rubric:
        if verdict := verdicts.get(criterion.id):
            cause = verdict.blocked_by
            if cause in verdicts and cause not in scored:  # switched off, so its failure shows here
                verdict = replace(verdicts[cause], id=verdict.id, share=None)
            marks.append(replace(mark_of(criterion, verdict), hidden_cause=cause in run_info.hidden))
    return tuple(marks)


def unmarked_lines(run_info: RunInfo) -> tuple[Mark, ...]:
    return tuple(Mark(line, Verdict(line.id, "unmarked"), Decimal(0)) for line in run_info.by_hand)


def mark_of(criterion: Criterion, verdict: Verdict) -> Mark:
    if verdict.status == "failed" and not criterion.points and not criterion.is_compiles:
        verdict = replace(verdict, status="advice")
    return Mark(criterion, verdict, verdict.earned(criterion.points))


def doubts(
    marks: tuple[Mark, ...], score: Decimal, refusal: Note | None = None, zero: str = "zero"
) -> list[Note]:
    """Only what a person could change: a plain wrong answer is not a doubt, even if it leaves a zero."""
    if refusal:
        return [refusal]
    doubtful = [mark for mark in marks if mark.verdict.is_doubtful and mark.criterion.points]
    blocked = [mark for mark in doubtful if mark.verdict.status == "blocked"]
    total = sum(mark.criterion.points for mark in marks)
    if blocked and sum(mark.criterion.points for mark in blocked) >= _MUCH_BLOCKED * total:
        return [Note("much-blocked", say("much-blocked", count=len(blocked), cause=_cause(blocked, marks)))]
    return [Note("zero", say(zero, cause=_cause(doubtful, marks)))] if doubtful and not score else []


def _cause(lost: list[Mark], marks: tuple[Mark, ...]) -> Text:
    """What happened in the check that cost most of these. Of a hidden one, only that it failed."""
    id, _ = Counter(mark.verdict.blocked_by or mark.criterion.id for mark in lost).most_common(1)[0]
    cause = next((mark for mark in marks if mark.criterion.id == id), lost[0])
    if cause.criterion.hidden or cause.hidden_cause:
        return say("cause.hidden")
    if cause.criterion.is_compiles and (place := cause.verdict.location):
        return say("cause.syntax", line=place.line_name)
    return cause.verdict.finding or say("cause.check", title=cause.criterion.title)

"""Applies the rubric's weights and its scale to a submission's verdicts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_UP, Decimal

from grader.core.results import CheckScore, Criterion, Judgement, Mark, Note, Rubric, Submission, Verdict
from grader.core.texts import OwnCatalogue, Text

say = OwnCatalogue("marking")

_ROUNDINGS = {"nearest": ROUND_HALF_UP, "up": ROUND_CEILING, "down": ROUND_FLOOR}
_MUCH_BLOCKED = Decimal("0.4")  # of the rubric's points
_FINEST = Decimal("0.000001")


def mark_of(id: str, name: str, submission: Submission, judgement: Judgement, rubric: Rubric) -> Mark:
    checks = check_scores(judgement, rubric)
    mark = Mark(
        id,
        name,
        "error" if judgement.error else "absent" if submission.absent else "graded",
        None,
        rubric.max_score,
        checks,
        (*submission.notes, *judgement.notes),
        (*submission.review, *judgement.review),
        judgement.error,
        submission.path,
        tuple((source.name, source.sha256) for source in submission.sources),
        seconds=judgement.seconds,
    )
    if mark.state == "error":
        return replace(mark, review=(*mark.review, Note("grader-error", say("grader-error"))))
    if mark.state == "absent":
        return mark
    score = score_of(checks, rubric)
    # With full marks, an import that failed cost nothing.
    is_full = score >= rubric.max_score or all(check.score == check.criterion.points for check in checks)
    review = [note for note in mark.review if note.code != "import-failed" or not is_full]
    review += doubts(checks, score, submission.refusal, "zero.checks" if rubric.by_hand else "zero")
    return replace(mark, score=score, review=tuple(dict.fromkeys(review)))


def score_of(checks: tuple[CheckScore, ...], rubric: Rubric) -> Decimal:
    return score_for(sum_of(check.score for check in checks), rubric)


def score_for(earned: Decimal, rubric: Rubric) -> Decimal:
    """Returns the mark that those points come to."""
    total = sum_of(criterion.points for criterion in rubric.criteria)
    if total == rubric.max_score:
        return rounded(earned, rubric) if rubric.round_to else earned
    return rounded(earned * rubric.max_score / total, rubric)


def sum_of(points: Iterable[Decimal]) -> Decimal:
    """Three checks worth 2/3 each make 2."""
    total = sum(points, Decimal(0))
    near = total.quantize(_FINEST)
    return total if near == total else Decimal(f"{near.normalize():f}")


def rounded(score: Decimal, rubric: Rubric) -> Decimal:
    """Full marks stay full, whatever the step."""
    step = rubric.round_to or Decimal("0.01")
    steps = (score / step).to_integral_value(_ROUNDINGS[rubric.rounding])
    return score if score == rubric.max_score else min(steps * step, rubric.max_score)


def check_scores(judgement: Judgement, rubric: Rubric) -> tuple[CheckScore, ...]:
    verdicts = {verdict.id: verdict for verdict in judgement.verdicts}
    scored = {criterion.id for criterion in rubric.criteria}
    checks = []
    for criterion in rubric.criteria:
        if verdict := verdicts.get(criterion.id):
            cause = verdict.blocked_by
            if cause in verdicts and cause not in scored:  # switched off, so its failure shows here
                verdict = replace(verdicts[cause], id=verdict.id, share=None)
            checks.append(check_score(criterion, verdict, cause in rubric.hidden))
    return tuple(checks)


def unmarked_lines(rubric: Rubric) -> tuple[CheckScore, ...]:
    return tuple(CheckScore(line, Verdict(line.id, "unmarked"), Decimal(0)) for line in rubric.by_hand)


def check_score(criterion: Criterion, verdict: Verdict, hidden_cause: bool = False) -> CheckScore:
    if verdict.status == "failed" and not criterion.points and not criterion.is_compiles:
        verdict = replace(verdict, status="advice")
    return CheckScore(criterion, verdict, verdict.earned(criterion.points), hidden_cause)


def doubts(
    checks: tuple[CheckScore, ...], score: Decimal, refusal: Note | None = None, zero: str = "zero"
) -> list[Note]:
    """Only what a person could change: a plain wrong answer is not a doubt, even if it leaves a zero."""
    if refusal:
        return [refusal]
    doubtful = [check for check in checks if check.verdict.is_doubtful and check.criterion.points]
    blocked = [check for check in doubtful if check.verdict.status == "blocked"]
    total = sum(check.criterion.points for check in checks)
    if blocked and sum(check.criterion.points for check in blocked) >= _MUCH_BLOCKED * total:
        return [Note("much-blocked", say("much-blocked", count=len(blocked), cause=_cause(blocked, checks)))]
    return [Note("zero", say(zero, cause=_cause(doubtful, checks)))] if doubtful and not score else []


def _cause(lost: list[CheckScore], checks: tuple[CheckScore, ...]) -> Text:
    """What happened in the check that cost most of these. Of a hidden one, only that it failed."""
    id, _ = Counter(check.verdict.blocked_by or check.criterion.id for check in lost).most_common(1)[0]
    cause = next((check for check in checks if check.criterion.id == id), lost[0])
    if cause.criterion.hidden or cause.hidden_cause:
        return say("cause.hidden")
    if cause.criterion.is_compiles and (place := cause.verdict.location):
        return say("cause.syntax", line=place.line_name)
    return cause.verdict.finding or say("cause.check", title=cause.criterion.title)


def on_scale(mark: Mark, rubric: Rubric) -> Mark:
    """Returns the mark with each line's share of it. Equal results are shown alike, whatever else was earned."""
    total = sum_of(criterion.points for criterion in rubric.criteria)
    if total == rubric.max_score or not mark.checks:
        return mark
    unstepped = replace(rubric, round_to=None)  # that step is shown as a line of its own

    def scaled(points: Decimal) -> Decimal:
        return rounded(points * rubric.max_score / total, unstepped)

    left = rubric.max_score - sum(scaled(criterion.points) for criterion in rubric.by_hand)
    worths = _worths(left, [criterion for criterion in rubric.criteria if not criterion.by_hand])
    checks = []
    for check in mark.checks:
        score, points = check.score, check.criterion.points
        if check.criterion.by_hand:
            shown = scaled(score), scaled(points)
        else:
            worth = worths[check.criterion.id]
            shown = _shares(worth, [score, points - score])[0], worth
        checks.append(replace(check, scaled=shown))
    return replace(mark, checks=tuple(checks))


def _worths(total: Decimal, criteria: Sequence[Criterion]) -> dict[str, Decimal]:
    """Returns each check's share of `total`. Exercises get theirs first, so that none is off by several steps."""
    exercises: dict[str, list[Criterion]] = {}
    for criterion in criteria:
        exercises.setdefault(criterion.section, []).append(criterion)
    sums = [sum_of(criterion.points for criterion in own) for own in exercises.values()]
    worths = {}
    for own, share in zip(exercises.values(), _shares(total, sums), strict=True):
        for criterion, worth in zip(own, _shares(share, [line.points for line in own]), strict=True):
            worths[criterion.id] = worth
    return worths


def _shares(total: Decimal, points: list[Decimal]) -> list[Decimal]:
    return shared_out(max(total, Decimal(0)), points) if any(points) else points


def shared_out(total: Decimal, points: Sequence[Decimal]) -> list[Decimal]:
    """In proportion to `points`, as short numbers that add up to `total`: 2 among three is 0.67, 0.67, 0.66."""
    exact = [total * part / sum(points) for part in points]
    step = Decimal("0.01")
    while total % step or any(0 < share < 10 * step for share in exact):
        step /= 10
    shares = [share.quantize(step, ROUND_FLOOR) for share in exact]
    most_cut = sorted(range(len(shares)), key=lambda index: shares[index] - exact[index])
    for index in most_cut[: int((total - sum(shares)) / step)]:
        shares[index] += step
    return [Decimal(f"{share.normalize():f}") for share in shares]

"""The checks' points in the units of the mark, which is how a student reads them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import ROUND_FLOOR, Decimal

from grader.core.results import Mark, Rubric
from grader.marking.marks import rounded, sum_of


def on_scale(mark: Mark, rubric: Rubric) -> Mark:
    """Returns the mark with each line's share of it. Earned and lost points are shared apart, so both add up."""
    total = sum_of(criterion.points for criterion in rubric.criteria)
    if total == rubric.max_score or not mark.checks:
        return mark
    unstepped = replace(rubric, round_to=None)  # that step is shown as a line of its own

    def scaled(points: Iterable[Decimal]) -> Decimal:
        return rounded(sum_of(points) * rubric.max_score / total, unstepped)

    # A teacher's score is scaled by itself, so that it is the same for everyone who has it.
    shown = {
        line.criterion.id: (scaled([line.score]), scaled([line.criterion.points]))
        for line in mark.hand_checks
    }
    checks = [check for check in mark.checks if not check.criterion.by_hand]
    score = scaled(check.score for check in mark.checks) - sum(got for got, _ in shown.values())
    most = scaled(check.criterion.points for check in mark.checks) - sum(worth for _, worth in shown.values())
    score = min(score, most) if any(check.score < check.criterion.points for check in checks) else most
    earned = _shares(score, [check.score for check in checks])
    lost = _shares(most - score, [check.criterion.points - check.score for check in checks])
    for check, got, missed in zip(checks, earned, lost, strict=True):
        shown[check.criterion.id] = (got, got + missed)
    return replace(
        mark, checks=tuple(replace(check, scaled=shown[check.criterion.id]) for check in mark.checks)
    )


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

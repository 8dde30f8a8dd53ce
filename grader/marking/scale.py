"""The checks' points in the units of the mark, which is how a student reads them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from decimal import ROUND_FLOOR, Decimal

from grader.core.results import Mark, Rubric
from grader.marking.marks import rounded, sum_of


def on_scale(mark: Mark, rubric: Rubric) -> Mark:
    """What was earned and what was lost are shared out apart, so that each adds up however it rounds."""
    total = sum_of(criterion.points for criterion in rubric.criteria)
    if total == rubric.max_score or not mark.checks:
        return mark
    earned = [check.score for check in mark.checks]
    lost = [check.criterion.points - check.score for check in mark.checks]
    unstepped = replace(rubric, round_to=None)  # that step is shown as a line of its own
    score = rounded(sum_of(earned) * rubric.max_score / total, unstepped)
    most = rounded(sum_of([*earned, *lost]) * rubric.max_score / total, unstepped)
    checks = []
    for check, got, missed in zip(
        mark.checks, _shares(score, earned), _shares(most - score, lost), strict=True
    ):
        checks.append(replace(check, scaled=(got, got + missed)))
    return replace(mark, checks=tuple(checks))


def _shares(total: Decimal, points: list[Decimal]) -> list[Decimal]:
    return shared_out(total, points) if any(points) else points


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

"""Marks that fell because the checks changed, and what keeps them as they were."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any

from grader.core.results import Adjustment, Mark, Rubric
from grader.marking.overrides import Override
from grader.marking.scoring import score_for, sum_of

Earned = dict[str, Any]  # see `earned_by`
_STEP = Decimal("0.0001")


def earned_by(mark: Mark) -> Earned | None:
    """Returns what the checks gave the attempt that counts, as it is kept from one run to the next."""
    checks = [check for check in mark.checks if not check.criterion.by_hand]
    counting = mark.counting_attempt
    if mark.score is None or not checks or counting is None:
        return None
    lost = {check.criterion.id: check.criterion.points - check.score for check in checks}
    return {
        "attempt": counting.name,
        "of": str(sum_of(check.criterion.points for check in checks)),
        "lost": {id: str(points) for id, points in lost.items() if points},
    }


def points_in(earned: Earned, rubric: Rubric, appeals: Sequence[Override] = ()) -> Decimal:
    """Returns the same share of today's checks. What the teacher has decided since then is no fall."""
    worth = {line.id: line.points for line in rubric.criteria if not line.by_hand}
    lost = {id: Decimal(points) for id, points in earned["lost"].items()}
    lost |= {one.text: worth[one.text] - one.score for one in appeals if one.text in worth}
    then, now = Decimal(earned["of"]), sum_of(worth.values())
    points = max(then - sum_of(lost.values()), Decimal(0))
    return points if then == now else (points * now / then).quantize(_STEP)


def with_highest(
    kept: Mapping[str, Earned], last_run: Mapping[str, Earned | None], rubric: Rubric
) -> dict[str, Earned]:
    """Returns, for each student, the most that the checks gave to the attempt that counted in the last run."""
    highest = dict(kept)
    for id, earned in last_run.items():
        known = kept.get(id)
        if earned and not (
            known
            and known["attempt"] == earned["attempt"]
            and points_in(known, rubric) >= points_in(earned, rubric)
        ):
            highest[id] = earned
    return highest


def with_floor(mark: Mark, floors: Sequence[Override], rubric: Rubric) -> Mark:
    """Returns the mark with at least that many points from the checks."""
    earned = sum_of(check.score for check in mark.checks if not check.criterion.by_hand)
    for floor in floors:
        if mark.score is not None and earned < floor.score:
            after = score_for(sum_of(check.score for check in mark.checks) + floor.score - earned, rubric)
            step = Adjustment("kept", floor.told("at_least"), mark.score, after)
            mark = replace(mark, score=after, adjustments=(*mark.adjustments, step))
    return mark

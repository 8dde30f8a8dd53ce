"""Marks that fell because the checks changed, and what keeps them as they were."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any

from grader.core.results import Adjustment, Mark, Note, Rubric
from grader.core.texts import OwnCatalogue
from grader.marking.overrides import Override
from grader.marking.scoring import score_for, sum_of

say = OwnCatalogue("attempts")

Earned = dict[str, Any]  # see `earned_by`
_STEP = Decimal("0.0001")


def earned_by(mark: Mark) -> Earned:
    """Returns what the checks gave, as it is kept from one run to the next."""
    checks = [check for check in mark.checks if not check.criterion.by_hand]
    lost = {check.criterion.id: check.criterion.points - check.score for check in checks}
    return {
        "of": str(sum_of(check.criterion.points for check in checks)),
        "lost": {id: str(points) for id, points in lost.items() if points},
    }


def points_in(earned: Earned, rubric: Rubric, appeals: Sequence[Override] = ()) -> Decimal:
    """Returns the same share of today's checks, after those appeals."""
    worth = {line.id: line.points for line in rubric.criteria if not line.by_hand}
    lost = {id: Decimal(points) for id, points in earned["lost"].items()}
    lost |= {one.text: worth[one.text] - one.score for one in appeals if one.text in worth}
    then, now = Decimal(earned["of"]), sum_of(worth.values())
    points = max(then - sum_of(lost.values()), Decimal(0))
    return points if then == now else (points * now / then).quantize(_STEP)


def with_floor(mark: Mark, floors: Sequence[Override], rubric: Rubric) -> Mark:
    """Returns the mark with at least that many points from the checks."""
    earned = sum_of(check.score for check in mark.checks if not check.criterion.by_hand)
    for floor in floors:
        if mark.score is not None and earned < floor.score:
            after = score_for(sum_of(check.score for check in mark.checks) + floor.score - earned, rubric)
            step = Adjustment("kept", floor.told("at_least"), mark.score, after)
            appeals = [one for one in mark.adjustments if one.kind == "check"]
            is_hidden = any((one.after or 0) < (one.before or 0) for one in appeals)
            review = (*mark.review, Note("kept-hides", say("kept-hides"))) if is_hidden else mark.review
            mark = replace(mark, score=after, adjustments=(*mark.adjustments, step), review=review)
    return mark

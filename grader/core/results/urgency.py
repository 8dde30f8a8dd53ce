"""The order in which a teacher would have the failures mended."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal

from grader.core.results.verdict import COMPILES, NOT_HANDED_IN, Verdict


def by_urgency(losses: Sequence[tuple[Verdict, Decimal]]) -> list[Verdict]:
    """The failed verdicts, given every verdict with the points that it lost. Ties keep the rubric's order."""
    failed = {verdict.id: verdict for verdict, _ in losses if verdict.status == "failed"}
    costs: dict[object, Decimal] = defaultdict(Decimal)
    for verdict, lost in losses:
        if cause := failed.get(verdict.blocked_by or verdict.id):
            costs[_fault(cause)] += lost
    return sorted(failed.values(), key=lambda verdict: (_kind(verdict), -costs[_fault(verdict)]))


def _kind(verdict: Verdict) -> int:
    if verdict.diagnosis == NOT_HANDED_IN:
        return 4
    if verdict.id == COMPILES or verdict.id.endswith(f".{COMPILES}"):
        return 0
    return 1 if verdict.is_stop else 3 if verdict.is_wording else 2


def _fault(verdict: Verdict) -> object:
    """Checks that fail for one cause at one line are mended together, so their points add up."""
    place = verdict.location
    if verdict.is_wording:
        return "wording"
    return (place.file, place.line, verdict.diagnosis) if place and verdict.diagnosis else verdict.id

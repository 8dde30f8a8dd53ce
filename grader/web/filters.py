"""Which students the teacher is going through. It travels in each address, so that two tabs can differ."""

from __future__ import annotations

from collections.abc import Mapping

from grader.core.results import Mark
from grader.web.open_class import OpenClass, is_pending

NAMES = ("show", "cause", "group", "author", "share")
SHOWN = ("pending", "doubt", "unmarked")


def matching(current: OpenClass, chosen: Mapping[str, str]) -> list[str]:
    """Ids, in the class's order."""
    found = []
    title, _, value = chosen.get("group", "").partition(": ")
    groups = next((grouping.values for grouping in current.groupings if grouping.title == title), None)
    share = set(current.shares.get(current.share_of(chosen.get("share", "")), current.marks))
    for row, mark in enumerate(current.marks.values()):
        if mark.id not in share:
            continue
        if not _is_shown(mark, chosen.get("show", "")) or (groups and groups[row] != value):
            continue
        if "cause" in chosen and all(check.verdict.diagnosis != chosen["cause"] for check in mark.checks):
            continue
        if "author" in chosen and all(one.author != chosen["author"] for one in current.decisions(mark.id)):
            continue
        found.append(mark.id)
    return found


def _is_shown(mark: Mark, show: str) -> bool:
    if show == "doubt":
        return mark.needs_review
    if show == "unmarked":
        return mark.is_provisional
    return show != "pending" or is_pending(mark)


def neighbours(current: OpenClass, id: str, ids: list[str]) -> tuple[str | None, str | None]:
    """Of `ids`, the one before and the one after `id`, which a decision may just have taken out of them."""
    rows = {other: row for row, other in enumerate(current.marks)}
    before = [other for other in ids if rows[other] < rows[id]]
    after = [other for other in ids if rows[other] > rows[id]]
    return before[-1] if before else None, after[0] if after else None

"""A student's doubts, gathered by what closes them."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, replace
from decimal import Decimal

from grader.core.results import Mark, Note
from grader.core.texts import Text
from grader.marking.overrides import Override
from grader.reports.html.overview import reasons_to_review
from grader.web.notices import described
from grader.web.open_class import OpenClass

# Any other doubt is closed by keeping the mark or, if it is about whose the work is, by the roster.
_REMEDIES = {
    "mark-hides": "confirm",
    "stale-override": "confirm",
    "override-unused": "remove",
    "disagreement": "choose",
    "other-assignment": "left-aside",
    "mark-typed": "replace",
    "mark-penalised-twice": "replace",
    "mark-locked": "unlock",
    "mark-withdrawn": "clear",
    "removed": "",
    "draft": "download",
    "reopened": "download",
    "submitted-without-work": "download",
    "earlier-mark": "download",
}


@dataclass(frozen=True)
class Doubt:
    reasons: list[str]
    remedy: str  # one of `_REMEDIES`, "keep", "roster", "final-mark", or nothing if the reason tells it
    decisions: list[Override]  # that the remedy is applied to
    place: str = ""  # of the entry that it is about
    left_aside: Text | None = None  # what that entry decides, if it was made for another assignment


def doubts_of(mark: Mark, current: OpenClass, language: str) -> list[Doubt]:
    """Returns them with the one that keeping the mark closes first."""
    gathered: dict[tuple[str, str], list[Note]] = defaultdict(list)
    for note in mark.review:
        remedy = _remedy(note, mark, current)
        gathered[remedy, "" if remedy == "keep" else note.place].append(note)
    doubts = []
    for (remedy, place), notes in sorted(gathered.items(), key=lambda item: item[0][0] != "keep"):
        state = mark.state if remedy == "final-mark" else "graded"  # the grader's error is told once
        reasons = reasons_to_review(replace(mark, review=tuple(notes), state=state), language)
        subjects = [one.entry.subject for one in current.decisions(mark.id) if one.place == place]
        decisions = [one for one in current.decisions(mark.id) if one.entry.subject in subjects]
        entry = current.left_aside(place)
        told = described([("override", entry.fields | {"student": mark.id})], current) if entry else None
        doubts.append(Doubt(reasons, remedy, decisions, place, told))
    return doubts


def _remedy(note: Note, mark: Mark, current: OpenClass) -> str:
    kind = next((one.kind for one in current.decisions(mark.id) if one.place == note.place), None)
    if (note.code, kind) == ("disagreement", "bank"):
        return ""
    if note.code in _REMEDIES and (note.code, kind) != ("stale-override", "reviewed"):
        return _REMEDIES[note.code]
    if note.code in [own.code for own in current.gradebook.class_list.by_id[mark.id].review]:
        return "roster"
    if current.gradebook.record(mark.id).earlier_mark is not None:
        return "download"
    return "final-mark" if mark.state == "error" else "keep"


def platforms_mark(mark: Mark, current: OpenClass) -> Decimal | None:
    """Returns the mark that the platform holds, on our scale, if it fits there."""
    theirs, sheet = current.upload.on_platform.get(mark.id), current.gradebook.sheet
    if theirs is None or sheet is None:
        return None
    score = theirs * mark.max_score / (sheet.maximum or mark.max_score)
    # With one more decimal than an upload has, it comes back as the platform's own.
    return (
        round(score, 3 if mark.max_score >= (sheet.maximum or 0) else 5) if score <= mark.max_score else None
    )

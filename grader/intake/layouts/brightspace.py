"""Brightspace's download: `12345-67890 - Ana Lima - Mar 2, 2026 905 PM`, then `/` or ` - ep1.py`."""

from __future__ import annotations

import re

from grader.core.dates import readings
from grader.core.errors import InputError, explain
from grader.core.results import Origin, Person
from grader.intake.handin import Wanted
from grader.intake.layouts.label import Label
from grader.intake.sources.places import Place

# The numbers are the user's or the group's, and the assignment's. The time has lost its colon.
_ENTRY = re.compile(
    r"(?P<number>\d+)-\d+ - (?P<name>.+?) - (?P<date>(?:(?! - ).){0,40}?\d{4}(?:-\d\d-\d\d)?),?\s"
    r"(?P<hour>\d\d?)(?:[:_.h]| h )?(?P<minute>\d\d)(?P<half>\s?[AaPp]\.?\s?[Mm]\.?)?"
    r"(?: ?\(\d+\))?(?:/| - (?P<file>.+))"
)
_INDEX = "index.html"


def labels(entries: dict[str, Place], wanted: Wanted) -> dict[str, Label | None]:
    matches = [match for entry in entries if (match := _ENTRY.fullmatch(entry))]
    _require_order(matches)
    found: dict[str, Label | None] = {match.string: _label(match) for match in matches}
    if found and _INDEX in entries:
        found[_INDEX] = None
    return found


def _label(match: re.Match[str]) -> Label:
    name, number = match["name"], match["number"]
    owner = name.partition(" - ")[0]  # a group's name may be followed by that of whoever sent this attempt
    origin = Origin("brightspace", number, submitted=_submitted(match))
    return Label(f"{owner}_{number}", name, origin, match["file"] or "", members=(Person(name),))


def _stated_time(match: re.Match[str]) -> str:
    return f"{match['date']} {match['hour']}:{match['minute']}{match['half'] or ''}"


def _submitted(match: re.Match[str]) -> str:
    """As ISO 8601, or empty if it is unreadable or ambiguous."""
    times = readings(_stated_time(match))
    return times[0].isoformat() if len(times) == 1 else ""


def _require_order(matches: list[re.Match[str]]) -> None:
    """Raises InputError if a student has several attempts and the time of one is unknown."""
    unknown = {match["number"]: match for match in matches if not _submitted(match)}
    for match in matches:
        other = unknown.get(match["number"])
        if other and _stated_time(other) != _stated_time(match):
            raise InputError(explain("brightspace.dates", name=match["name"], string=other.string))

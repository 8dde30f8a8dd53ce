"""Moodle's "Download all submissions": `Ana Lima_101_assignsubmission_file`, then `/`, `_/` or `_ep1.py`."""

from __future__ import annotations

import re

from grader.core.results import Origin
from grader.intake.handin import Wanted
from grader.intake.layouts.label import Label
from grader.intake.sources.places import Place

# The default group has no number.
_ENTRY = re.compile(r"(?P<name>.+?)(_(?P<number>\d+))?_assignsubmission_(?P<plugin>[a-z0-9]+)_?(?P<file>.*)")


def labels(entries: dict[str, Place], wanted: Wanted) -> dict[str, Label]:
    return {entry: _label(match) for entry in entries if (match := _ENTRY.fullmatch(entry))}


def _label(match: re.Match[str]) -> Label:
    name, number, plugin = match["name"], match["number"] or "", match["plugin"]
    file = match["file"].lstrip("/")
    return Label(
        f"{name}_{number}" if number else name,
        name,
        Origin("moodle", number),
        file if plugin == "file" else f"{plugin}/{file}",
        instead="online-text" if plugin == "onlinetext" else "",
    )

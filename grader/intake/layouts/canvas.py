"""Canvas's flat download: `limaana[_LATE]_<user id>_<attachment id>_ep1.py`."""

from __future__ import annotations

import re

from grader.core.results import Origin
from grader.intake import names
from grader.intake.handin import Wanted
from grader.intake.layouts.label import Label
from grader.intake.sources.places import Place

TRIED_LAST = True  # no word in these names says that they are Canvas's

_REST = r"_(\d+_(?P<file>[^/]+)|(?P<typed>text|link)\.html)"
# In Hindi or Thai a name holds combining marks, which \w leaves out.
_NAMED = re.compile(
    r"(?P<name>[\w\u0300-\u1dff\u3099\u309a]*?)(?P<late>_LATE|_late)?_(?P<number>\d+)" + _REST
)
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<name>anon_[A-Za-z0-9]{5})(?P<number>)" + _REST)
_REPEAT_MARK = re.compile(r"-\d+(?=\.\w+$)")  # added when the student has used a file name before


def labels(entries: dict[str, Place], wanted: Wanted) -> dict[str, Label]:
    tried = (_ANONYMOUS.fullmatch(entry) or _NAMED.fullmatch(entry) for entry in entries)
    matches = [match for match in tried if match and (not match["number"] or _is_lower(match["name"]))]
    found = {match.string: _label(match, wanted) for match in matches}
    # A teacher's own names, such as `ep1_2026_03_ana.py`, fit the pattern too, and must not become one student.
    owners = {(label.origin.number or label.id): label.id for label in found.values()}
    if len(owners) < len({label.id for label in found.values()}):
        return {}
    is_asked_for = (
        names.likeness(label.file, wanted.files) < names.Likeness.OTHER for label in found.values()
    )
    has_names_of_people = len({label.name for label in found.values()}) > 1 or len(found) == 1
    return found if has_names_of_people or any(is_asked_for) else {}


def _is_lower(name: str) -> bool:
    return name == name.lower()


def _label(match: re.Match[str], wanted: Wanted) -> Label:
    name, number = match["name"], match["number"]
    id, origin = f"{name}_{number}" if number else name, Origin("canvas", number, bool(match["late"]))
    if typed := match["typed"]:
        return Label(
            id, name or id, origin, f"{typed}.html", instead="link" if typed == "link" else "online-text"
        )
    file, unmarked = match["file"], _REPEAT_MARK.sub("", match["file"])
    if file not in wanted.files and unmarked in wanted.files:
        file, unmarked = unmarked, file
    return Label(id, name or id, origin, file, unmarked)

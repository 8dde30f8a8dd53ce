"""Canvas's flat download: `limaana[_LATE]_<user id>_<attachment id>_ep1.py`."""

from __future__ import annotations

import re

from grader.core.results import Origin
from grader.intake import names
from grader.intake.handin import Wanted
from grader.intake.layouts.label import Label
from grader.intake.sources.places import Place

TRIED_LAST = True  # no word in these names says that they are Canvas's

_REST = r"_((?P<attachment>\d+)_(?P<file>[^/]+)|(?P<typed>text|link)\.html)"
# In Hindi or Thai a name holds combining marks, which \w leaves out.
_NAME = r"[\w\u0300-\u1dff\u3099\u309a]*?"
_NAMED = re.compile(rf"(?P<name>{_NAME})(?P<late>_LATE|_late)?_(?P<number>\d+){_REST}")
# Canvas takes the underscores from around a number inside a name, but leaves a final one, as in Team_1.
_GROUP = re.compile(rf"(?P<name>{_NAME}_\d\d?)(?P<late>)_(?P<number>\d+){_REST}")
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<name>anon_[A-Za-z0-9]{5})(?P<number>)" + _REST)
_REPEAT_MARK = re.compile(r"-\d+(?=\.\w+$)")  # added when the student has used a file name before


def labels(entries: dict[str, Place], wanted: Wanted) -> dict[str, Label]:
    found = {match.string: _label(match, wanted) for match in _matches(entries, wanted)}
    # A teacher's own names, such as `ep1_2026_03_ana.py`, fit the pattern too, and must not become one student.
    owners = {(label.origin.number or label.id): label.id for label in found.values()}
    if len(owners) < len({label.id for label in found.values()}):
        return {}
    is_asked_for = (
        names.likeness(label.file, wanted.files) < names.Likeness.OTHER for label in found.values()
    )
    has_names_of_people = len({label.name for label in found.values()}) > 1 or len(found) == 1
    return found if has_names_of_people or any(is_asked_for) else {}


def _matches(entries: dict[str, Place], wanted: Wanted) -> list[re.Match[str]]:
    """The likeliest reading of each name that fits."""
    matches = []
    for entry in entries:
        if anonymous := _ANONYMOUS.fullmatch(entry):
            matches.append(anonymous)
        elif (named := _NAMED.fullmatch(entry)) and named["name"] == named["name"].lower():
            matches.append(named)
    as_group = [_as_group(match, wanted) for match in matches]
    # One file that can only be a person's shows that their other files are too.
    people = {
        match.group("name", "number") for match, group in zip(matches, as_group, strict=True) if not group
    }
    return [
        group if group and match.group("name", "number") not in people else match
        for match, group in zip(matches, as_group, strict=True)
    ]


def _as_group(match: re.Match[str], wanted: Wanted) -> re.Match[str] | None:
    """`team_1_4521_99001_x.py` read as Team_1's, or None where the third number starts the file's name.

    Of three numbers in a row two are Canvas's ids, and the smaller end is the one that a person chose.
    """
    group = _GROUP.fullmatch(match.string)
    if (
        group is None
        or group["name"] != f"{match['name']}_{match['number']}"
        or match["file"] in wanted.files
    ):
        return None
    return group if int(match["number"]) < int(group["attachment"] or group["number"]) else None


def _label(match: re.Match[str], wanted: Wanted) -> Label:
    name, number = match["name"], match["number"]
    id = f"{name}_{number}" if number else name
    attachment = match["attachment"] or ""
    origin = Origin("canvas", number, bool(match["late"]), attachment=attachment, is_anonymous=not number)
    if typed := match["typed"]:
        return Label(
            id, name or id, origin, f"{typed}.html", instead="link" if typed == "link" else "online-text"
        )
    file, unmarked = match["file"], _REPEAT_MARK.sub("", match["file"])
    if file not in wanted.files and unmarked in wanted.files:
        file, unmarked = unmarked, file
    return Label(id, name or id, origin, file, unmarked)

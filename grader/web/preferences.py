"""The settings that the start page offers, read from `grader.toml` and written back into it."""

from __future__ import annotations

import re
from collections.abc import Mapping
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

import tomlkit

from grader.core.deadline import read_deadline
from grader.core.digests import checksum
from grader.core.errors import InputError
from grader.core.files import write_whole
from grader.core.results import RunInfo
from grader.core.settings import ATTEMPTS, FORMAT, parse_toml, read_toml, settings_in
from grader.core.texts import Text
from grader.core.texts.names import first_free, folded
from grader.core.texts.numbers import typed_number
from grader.grading import own_file
from grader.web.open_class import OpenClass
from grader.web.refusals import Conflict, Refusal, say
from grader.web.toml_editing import document_in, set_value

_BLANK_CRITERIA = 2
_LEAST_POINTS, _MOST_POINTS = Decimal("0.0001"), Decimal(10**6)


def shown(file: Path, language: str) -> dict[str, Any]:
    """Returns what the form is filled with."""
    table = read_toml(file) if file.is_file() else {}
    by_hand = settings_in(table, file).by_hand
    deadline = table.get("deadline", {})
    criteria = [(line.id, line.title.get(language), line.points) for line in by_hand]
    return {
        "seen": checksum(own_file.bytes_of(file)),
        "language": table.get("language", ""),
        "attempts": table.get("attempts", ATTEMPTS[0]),
        "seed": table.get("seed", ""),
        "scale": table.get("scale", ""),
        "criteria": [*criteria, *[("", "", "")] * _BLANK_CRITERIA],
        "due": _minute(deadline["due"]) if deadline else "",
        "time_zone": deadline.get("time_zone", ""),
        "penalty": deadline.get("penalty", ""),
        "per": deadline.get("per", "day"),
    }


def is_in_one_language(run_info: RunInfo) -> bool:
    """Returns whether the assignment's author left a title untranslated."""
    titles = [line.title for line in run_info.rubric.criteria if not line.by_hand]
    titles += [run_info.title] if run_info.title.get("en") != run_info.assignment else []
    return any(title.get("pt") == title.get("en") for title in titles)


def save(
    file: Path, form: Mapping[str, str], assignment: str, is_another: bool, current: OpenClass | None
) -> None:
    """Only what the teacher changed is touched."""
    raw = own_file.bytes_of(file)
    if "seen" not in form:
        return
    if form["seen"] != checksum(raw):
        raise Conflict("file-changed", file=file.name)
    document = document_in(raw, file)
    if not raw:
        document["format"] = FORMAT
    if not raw or is_another:
        document["assignment"] = assignment
    if "language" in form:
        set_value(document, "language", form["language"] or None)
    if "attempts" in form and form["attempts"] != document.get("attempts", ATTEMPTS[0]):
        document["attempts"] = form["attempts"]
    if "seed" in form:
        seed = form["seed"].strip()
        if not re.fullmatch(r"(-?[0-9]{1,30})?", seed):
            raise Refusal("seed", "seed")
        set_value(document, "seed", int(seed) if seed else None)
    set_value(
        document,
        "scale",
        _points(form, "scale", say("field.scale")) if form.get("scale", "").strip() else None,
    )
    _set_criteria(document, form)
    _set_deadline(document, form)
    text = tomlkit.dumps(document)
    settings = settings_in(parse_toml(text), file)
    if current:
        current.require_room(settings)
    if text != own_file.text_of(raw):
        write_whole(file, own_file.saved_like(raw, text), is_precious=True)


def _set_criteria(document: Any, form: Mapping[str, str]) -> None:
    for row in (name.removeprefix("title") for name in form if re.fullmatch(r"title\d+", name)):
        id, title = form.get(f"id{row}", ""), form[f"title{row}"].strip()
        if not title and not id and form.get(f"points{row}", "").strip():
            raise Refusal("no-title", f"title{row}", label=say("start.criterion", number=row))
        if not title:
            document.get("by_hand", {}).pop(id, None)
            continue
        criteria = document.setdefault("by_hand", tomlkit.table(is_super_table=True))
        if id not in criteria:
            id = first_free(
                re.sub("[^a-z0-9]+", "-", folded(title)).strip("-") or "c", criteria.__contains__, "-{}"
            )
            criteria[id] = tomlkit.table()
        known = criteria[id].get("title", "")
        wordings = known.values() if isinstance(known, dict) else [known]  # it may have one for each language
        if all(wording.split() != title.split() for wording in wordings):
            criteria[id]["title"] = title
        set_value(criteria[id], "points", _points(form, f"points{row}", say("field.points-of", title=title)))
    if not document.get("by_hand", True):
        del document["by_hand"]


def _set_deadline(document: Any, form: Mapping[str, str]) -> None:
    if not form.get("due"):
        if form.get("penalty", "").strip():
            raise Refusal("no-due", "due")
        if "extensions" in document.get("deadline", {}):
            raise Refusal("extensions", "due")
        document.pop("deadline", None)
        return
    deadline = document.setdefault("deadline", tomlkit.table())
    if "due" not in deadline or _minute(deadline["due"]) != form["due"]:
        try:
            deadline["due"] = datetime.fromisoformat(form["due"])
        except ValueError:
            raise Refusal("due", "due", typed=form["due"]) from None
    zone, typed = form.get("time_zone", "").strip(), form.get("penalty", "").strip()
    penalty = typed_number(typed) if typed_number(typed) is not None else typed or None
    _require_deadline("time_zone", zone, time_zone=zone)
    _require_deadline("due", form["due"], due=deadline["due"])
    if typed:
        _require_deadline("penalty", typed, penalty=penalty, per="day")
    set_value(deadline, "time_zone", zone)
    set_value(deadline, "penalty", penalty)
    set_value(deadline, "per", form.get("per") if typed else None)


def _require_deadline(field: str, typed: str, **settings: object) -> None:
    """Tries one field's settings in a deadline that is otherwise sound, so that a refusal can name the field."""
    try:
        read_deadline({"due": datetime(2000, 1, 1), "time_zone": "UTC"} | settings)
    except InputError:
        raise Refusal(field, field, typed=typed) from None


def _minute(due: object) -> str:
    return str(due).replace(" ", "T")[:16]


def _points(form: Mapping[str, str], name: str, label: Text) -> Decimal:
    points = typed_number(form.get(name, ""))
    if points is None or not _LEAST_POINTS <= points <= _MOST_POINTS:
        raise Refusal("points", name, label=label)
    return points

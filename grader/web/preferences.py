"""The settings that the start page offers, read from `grader.toml` and written back into it."""

from __future__ import annotations

import re
from collections.abc import Mapping
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from grader.core.files import write_whole
from grader.core.settings import FORMAT, not_toml, parse_toml, read_toml, settings_in
from grader.core.texts.names import first_free, folded
from grader.grading.fingerprints import checksum
from grader.web import own_file
from grader.web.decisions import number_in
from grader.web.open_class import OpenClass
from grader.web.refusals import Conflict, Refusal

_BLANK_CRITERIA = 2
_MOST_POINTS = Decimal(10**6)


def shown(file: Path, language: str) -> dict[str, Any]:
    """Returns what the form is filled with."""
    table = read_toml(file) if file.is_file() else {}
    by_hand = settings_in(table, file).by_hand
    deadline = table.get("deadline", {})
    criteria = [(line.id, line.title.get(language), line.points) for line in by_hand]
    return {
        "seen": checksum(own_file.bytes_of(file)),
        "seed": table.get("seed", ""),
        "scale": table.get("scale", ""),
        "criteria": [*criteria, *[("", "", "")] * _BLANK_CRITERIA],
        "due": _minute(deadline["due"]) if deadline else "",
        "time_zone": deadline.get("time_zone", ""),
        "penalty": deadline.get("penalty", ""),
        "per": deadline.get("per", "day"),
    }


def save(
    file: Path, form: Mapping[str, str], assignment: str, is_another: bool, current: OpenClass | None
) -> None:
    """Only what the teacher changed is touched."""
    raw = own_file.bytes_of(file)
    if "seen" not in form:
        return
    if form["seen"] != checksum(raw):
        raise Conflict("file-changed", file=file.name)
    try:
        document = tomlkit.parse(own_file.text_of(raw))
    except TOMLKitError as error:
        raise not_toml(file, error) from None
    if not raw:
        document["format"] = FORMAT
    if not raw or is_another:
        document["assignment"] = assignment
    if "seed" in form:
        seed = form["seed"].strip()
        if not re.fullmatch(r"(-?[0-9]{1,30})?", seed):
            raise Refusal("seed")
        _set(document, "seed", int(seed) if seed else None)
    _set(document, "scale", _number(form.get("scale", "")))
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
        _set(criteria[id], "points", number_in(form.get(f"points{row}", ""), _MOST_POINTS))
    if not document.get("by_hand", True):
        del document["by_hand"]


def _set_deadline(document: Any, form: Mapping[str, str]) -> None:
    if not form.get("due"):
        if "extensions" not in document.get("deadline", {}):
            document.pop("deadline", None)
        return
    deadline = document.setdefault("deadline", tomlkit.table())
    if "due" not in deadline or _minute(deadline["due"]) != form["due"]:
        try:
            deadline["due"] = datetime.fromisoformat(form["due"])
        except ValueError:
            raise Refusal("form") from None
    _set(deadline, "time_zone", form.get("time_zone", "").strip())
    penalty = form.get("penalty", "").strip()
    _set(deadline, "penalty", penalty if penalty.endswith("%") else _number(penalty))
    _set(deadline, "per", form.get("per") if penalty else None)


def _minute(due: object) -> str:
    return str(due).replace(" ", "T")[:16]


def _number(typed: str) -> Decimal | None:
    return number_in(typed, _MOST_POINTS) if typed.strip() else None


def _set(table: Any, key: str, value: object) -> None:
    if value is None:
        table.pop(key, None)
    elif key not in table or table[key] != (float(value) if isinstance(value, Decimal) else value):
        table[key] = own_file.toml_value(value)

"""A list: a folder whose sub-folders are assignments, and its optional `list.toml`."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from decimal import Decimal
from pathlib import Path
from typing import Any

from grader.checks.assignment.loader import ASSIGNMENT_FILE, LIST_FILE, find_assignment, sub_assignments
from grader.core.errors import AssignmentError, InputError, explain, suggestion
from grader.core.settings import read_toml, read_weights
from grader.core.texts import LANGUAGES, Text, as_text
from grader.core.texts.names import folded

FORMAT = 1
ALONE = ""  # the id of an assignment that is in no list
_KEYS = ("format", "title", "order", "weights")


@dataclass(frozen=True)
class ExerciseList:
    """Where each exercise is. A single assignment is a list of one, whose id is `ALONE`."""

    folder: Path
    exercises: dict[str, Path]  # by id, in order
    title: Text | None = None
    weights: dict[str, Decimal] = field(default_factory=dict)  # the points of an exercise, or of one check


def find_list(name: str) -> ExerciseList:
    folder = find_assignment(name)
    if (folder / ASSIGNMENT_FILE).is_file():
        return ExerciseList(folder, {ALONE: folder})
    found = sorted(sub_assignments(folder), key=lambda inner: _in_natural_order(inner.name))
    if not found:
        raise AssignmentError(f"{folder} has no exercise: give each a folder with an {ASSIGNMENT_FILE}.")
    plain = ExerciseList(folder, {inner.name: inner for inner in found}, as_text(folder.name))
    if not (folder / LIST_FILE).is_file():
        return plain
    table = read_toml(folder / LIST_FILE)
    try:
        return _as_described(plain, table)
    except InputError as error:
        raise AssignmentError(error.at(folder / LIST_FILE).text) from None


def exercise_of(id: str, exercises: dict[str, Path]) -> str:
    """The exercise that `id` names, or whose check it names."""
    for exercise in sorted(exercises, key=len, reverse=True):
        if exercise in (ALONE, id) or id.startswith(f"{exercise}."):
            return exercise
    name = id.partition(".")[0]
    raise InputError(explain("list.no-exercise", id=id, hint=suggestion(name, exercises)))


def _in_natural_order(name: str) -> list[str]:
    """`ex2` comes before `ex10`."""
    return [re.sub(r"\d+", lambda number: number[0].zfill(20), folded(name)), name]


def _as_described(plain: ExerciseList, table: dict[str, Any]) -> ExerciseList:
    version = table.get("format", FORMAT)
    if type(version) is not int or version != FORMAT:
        raise InputError(explain("other-format", version=repr(version), format=FORMAT))
    for key in table:
        if key in plain.exercises and key not in _KEYS:
            raise InputError(explain("list.weight", key=key))
        if key not in _KEYS:
            raise InputError(explain("no-setting", key=key, hint=suggestion(key, _KEYS)))
    given = table.get("weights", {})
    for key in _KEYS:
        if isinstance(given, dict) and key in given and key not in plain.exercises:
            raise InputError(explain("list.under-weights", key=key))
    weights = read_weights("weights", given)
    for id in weights:
        exercise_of(id, plain.exercises)
    title = _title(table["title"]) if "title" in table else plain.title
    exercises = _ordered(plain.exercises, table.get("order", []))
    return replace(plain, exercises=exercises, title=title, weights=weights)


def _title(given: object) -> Text:
    titles = given if isinstance(given, dict) else dict.fromkeys(LANGUAGES, given)
    is_text = all(isinstance(title, str) and title.strip() for title in titles.values())
    if not titles or not is_text or not set(titles) <= set(LANGUAGES):
        raise InputError(explain("list.title"))
    return Text(**titles)


def _ordered(exercises: dict[str, Path], order: object) -> dict[str, Path]:
    """Those that `order` leaves out come last."""
    if not isinstance(order, list) or not all(type(id) in (str, int) for id in order):
        raise InputError(explain("list.order"))
    first: dict[str, Path] = {}
    for given in order:
        id = str(given).rstrip("/\\")
        if id not in exercises:
            raise InputError(
                explain(
                    "list.order-unknown",
                    id=id,
                    assignment_file=ASSIGNMENT_FILE,
                    hint=suggestion(id, exercises),
                )
            )
        if id in first:
            raise InputError(explain("list.order-twice", id=id))
        first[id] = exercises[id]
    return first | exercises

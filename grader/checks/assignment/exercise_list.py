"""A list: a folder whose sub-folders are assignments, and its optional `list.toml`."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from decimal import Decimal
from pathlib import Path
from typing import Any

from grader.checks.assignment.loader import ASSIGNMENT_FILE, LIST_FILE, find_assignment, sub_assignments
from grader.core.errors import AssignmentError, InputError, did_you_mean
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
        raise AssignmentError(f"{folder / LIST_FILE}: {error}") from None


def exercise_of(id: str, exercises: dict[str, Path]) -> str:
    """The exercise that `id` names, or whose check it names."""
    for exercise in sorted(exercises, key=len, reverse=True):
        if exercise in (ALONE, id) or id.startswith(f"{exercise}."):
            return exercise
    name = id.partition(".")[0]
    raise InputError(f"'{id}' starts with no exercise of the list: {did_you_mean(name, exercises)}")


def _in_natural_order(name: str) -> list[str]:
    """`ex2` comes before `ex10`."""
    return [re.sub(r"\d+", lambda number: number[0].zfill(20), folded(name)), name]


def _as_described(plain: ExerciseList, table: dict[str, Any]) -> ExerciseList:
    version = table.get("format", FORMAT)
    if type(version) is not int or version != FORMAT:
        raise InputError(f"format {version!r} is not one that this version reads: write format = {FORMAT}.")
    for key in table:
        if key in plain.exercises and key not in _KEYS:
            raise InputError(f"'{key}' is an exercise: give its points under a line [weights].")
        if key not in _KEYS:
            raise InputError(f"there is no setting '{key}': {did_you_mean(key, _KEYS)}")
    given = table.get("weights", {})
    for key in _KEYS:
        if isinstance(given, dict) and key in given and key not in plain.exercises:
            raise InputError(f"'{key}' is under [weights]: move it to the top of the file.")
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
        raise InputError('title must be text, as in title = "Lista 1" or title = { pt = "…", en = "…" }.')
    return Text(**titles)


def _ordered(exercises: dict[str, Path], order: object) -> dict[str, Path]:
    """Those that `order` leaves out come last."""
    if not isinstance(order, list) or not all(type(id) in (str, int) for id in order):
        raise InputError('order must be a list of sub-folders, as in order = ["a", "b"].')
    first: dict[str, Path] = {}
    for given in order:
        id = str(given).rstrip("/\\")
        if id not in exercises:
            raise InputError(
                f"order names '{id}', which is no folder with an {ASSIGNMENT_FILE}: {did_you_mean(id, exercises)}"
            )
        if id in first:
            raise InputError(f"order names '{id}' twice: keep one.")
        first[id] = exercises[id]
    return first | exercises

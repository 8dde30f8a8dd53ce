"""`course.toml`: a course's roster, and what each of its assignments is worth."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any

from grader.core.errors import InputError, explain, require_known_keys, suggestion
from grader.core.settings import number_setting, read_toml
from grader.core.texts import LANGUAGES, OwnCatalogue

say = OwnCatalogue("term")

FILE_NAME = "course.toml"
FORMAT = 1
OUTPUT = "term"
FULL_MARKS = Decimal(10)
_KEYS = ("format", "title", "language", "roster", "pass_mark", "groups", "identities", "excused")
_GROUP_KEYS = ("assignments", "weight", "drop_lowest")


@dataclass(frozen=True)
class Group:
    name: str  # empty for the one group of a course that declares none
    assignments: tuple[str, ...]  # the names of their folders
    weight: Decimal = Decimal(1)
    drop_lowest: int = 0


@dataclass(frozen=True)
class Course:
    folder: Path
    title: str
    language: str | None = None
    roster: Path | None = None
    pass_mark: Decimal = Decimal(5)
    groups: tuple[Group, ...] = ()
    identities: dict[str, str] = field(default_factory=dict)  # whose work is, by `id` or `assignment/id`
    excused: dict[str, list[str]] = field(default_factory=dict)  # the assignments, by student


def read_course(folder: Path) -> Course:
    """Returns the folder's course. Without the file, it has no roster and its assignments count equally."""
    file = folder / FILE_NAME
    return course_in(read_toml(file) if os.path.lexists(file) else {}, file)


def course_in(table: dict[str, Any], file: Path) -> Course:
    try:
        return _course(table, file.parent)
    except InputError as error:
        raise error.at(file) from None


def _course(table: dict[str, Any], folder: Path) -> Course:
    if (version := table.get("format", FORMAT)) != FORMAT:
        key = "settings.later-format" if type(version) is int else "other-format"
        raise InputError(explain(key, version=repr(version), format=FORMAT))
    require_known_keys(table, _KEYS)
    language = table.get("language")
    if language not in (None, *LANGUAGES):
        hint = suggestion(str(language), LANGUAGES)
        raise InputError(explain("settings.one-of", key="language", value=repr(language), hint=hint))
    pass_mark = number_setting("pass_mark", table.get("pass_mark", 5), "0")
    if pass_mark > FULL_MARKS:
        raise InputError(say("wrong.pass-mark"))
    roster, identities = _text(table, "roster").replace("\\", "/"), table.get("identities", {})
    if not isinstance(identities, dict) or any(type(who) not in (str, int) for who in identities.values()):
        raise InputError(say("wrong.identities"))
    return Course(
        folder,
        _text(table, "title") or folder.resolve().name,
        language,
        folder / roster if roster else None,
        pass_mark,
        _groups(table.get("groups", {})),
        {work: str(who).strip() for work, who in identities.items()},
        _excused(table.get("excused", {})),
    )


def _excused(table: object) -> dict[str, list[str]]:
    if not isinstance(table, dict):
        raise InputError(say("wrong.excused"))
    for names in table.values():
        if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
            raise InputError(say("wrong.excused"))
    return table


def _text(table: dict[str, Any], key: str) -> str:
    if not isinstance(value := table.get(key, ""), str):
        raise InputError(explain("entry.needs-text", key=key))
    return value.strip()


def _groups(tables: object) -> tuple[Group, ...]:
    if not isinstance(tables, dict) or not all(isinstance(table, dict) for table in tables.values()):
        raise InputError(say("wrong.groups"))
    groups, seen = [], set()
    for name, table in tables.items():
        try:
            groups.append(_group(name, table, is_alone=len(tables) == 1))
        except InputError as error:
            raise error.at(f"[groups.{name}]") from None
        for assignment in groups[-1].assignments:
            if assignment.casefold() in seen:
                raise InputError(say("wrong.twice", name=assignment))
            seen.add(assignment.casefold())
    if groups and not any(group.weight for group in groups):
        raise InputError(say("wrong.no-weight"))
    return tuple(groups)


def _group(name: str, table: dict[str, Any], is_alone: bool) -> Group:
    require_known_keys(table, _GROUP_KEYS, _KEYS)
    names, dropped = table.get("assignments"), table.get("drop_lowest", 0)
    if not isinstance(names, list) or not all(isinstance(one, str) for one in names):
        raise InputError(explain("settings.names", key="assignments"))
    folders = tuple(one.strip().rstrip("/\\").removeprefix("./") for one in names)
    for folder in folders:
        if folder in ("", ".", "..") or set(folder) & set("/\\\0"):
            raise InputError(say("wrong.folder", name=folder))
    if type(dropped) is not int or dropped < 0:
        raise InputError(say("wrong.drop"))
    if "weight" not in table and not is_alone:
        raise InputError(say("wrong.weight"))
    return Group(name, folders, number_setting("weight", table.get("weight", 1), "0"), dropped)

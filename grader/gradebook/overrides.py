"""`overrides.toml`: a teacher's decisions, each with its reason."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal

from grader.errors import InputError, did_you_mean
from grader.results import Criterion
from grader.texts import OwnCatalogue, Text, join
from grader.texts.names import first_few

say = OwnCatalogue("adjusting")

FORMAT = 1
Kind = Literal["check", "mark", "comment", "entry", "file", "reviewed", "waive_lateness"]
_KINDS: tuple[Kind, ...] = ("check", "mark", "comment", "entry", "file", "reviewed", "waive_lateness")
_KEYS = ("student", "reason", "author", *_KINDS, "score", "status", "exercise", "sha256", "replaces")
_SETTINGS = ("format", "author", "override", "dismissal")
_STATUSES = ("passed", "failed")


@dataclass(frozen=True)
class Override:
    position: int = field(compare=False)  # in the file, from 1
    student: str
    kind: Kind
    reason: str
    text: str = ""  # the check's id, the comment, or the name of the entry or the file
    score: Decimal = Decimal(0)  # of the check, or the mark
    passed: bool = False
    sha256: str = ""
    exercise: str = ""  # of a list, whose entry this sets
    author: str = ""
    source: Path | None = None  # the file that it was read from
    repair: Path | None = None  # the file to grade
    replaces: Decimal | None = None  # the mark that its author saw and set aside

    @property
    def label(self) -> str:
        return f"override {self.position} ({self.student})"

    @property
    def full_label(self) -> str:
        return (
            self.label
            + (f" of {self.source}" if self.source else "")
            + (self.author and f" by {self.author}")
        )

    @property
    def place(self) -> str:
        return f"{self.position} ({self.source.name})" if self.source else str(self.position)

    @property
    def subject(self) -> tuple[str, str]:
        """What it decides. A student can have only one decision on each subject."""
        if self.kind in ("entry", "file"):
            return "entry", self.exercise
        return ("mark" if self.kind == "reviewed" else self.kind), self.text

    def agrees_with(self, other: Override) -> bool:
        if self.repair and other.repair:
            return self.repair.samefile(other.repair)
        return self.key == other.key

    def told(self, key: str, **slots: object) -> Text:
        """As the student reads it: the decision, its reason and who made it."""
        text = say(key, reason=self.reason, **slots)
        return join([text, say("author", author=self.author)]) if self.author else text

    @property
    def key(self) -> str:
        """Of the decision alone: moving the entry or rewording its reason does not make it a new one."""
        decision = f"{self.kind}\n{self.text}\n{self.score.normalize():f}\n{self.passed}"
        decision += self.exercise and f"\n{self.exercise}"
        return f"{self.kind}-{hashlib.sha256(decision.encode()).hexdigest()[:12]}"


def read_overrides(
    table: dict[str, Any], rubric: Sequence[Criterion], max_score: Decimal, source: Path | None = None
) -> list[Override]:
    """One for each student of each entry. `source` is the file that `table` was read from."""
    version = table.get("format", FORMAT)
    if type(version) is not int or version != FORMAT:
        raise InputError(f"format {version!r} is not one that this version reads: write format = {FORMAT}.")
    for key in table:
        if key in _KEYS and key not in _SETTINGS:
            raise InputError(f"'{key}' is outside any entry: put a line [[override]] above it.")
        if key not in _SETTINGS:
            raise InputError(f"there is no setting '{key}': {did_you_mean(key, _SETTINGS)}")
    points = {criterion.id: criterion.points for criterion in rubric}
    signature = {"author": _text(table, "author")} if "author" in table else {}
    read = []
    for position, entry in enumerate(_entries(table, "override"), 1):
        try:
            override = _with_exercise(
                _override(position, signature | entry, points, max_score), entry, rubric
            )
            override = replace(override, source=source, repair=_repair(override, source))
            read += [replace(override, student=student) for student in _students(entry)]
        except InputError as error:
            who = f" ({first_few([str(name) for name in _listed(entry)], 3)})" if entry.get("student") else ""
            raise InputError(f"override {position}{who}: {error}") from None
    return read


def read_dismissals(table: dict[str, Any]) -> dict[str, str]:
    """The reason for each group of similar programs that the teacher has set aside."""
    reasons = {}
    for position, entry in enumerate(_entries(table, "dismissal"), 1):
        try:
            _require_known(entry, ("group", "reason", "author"))
            group = _text(entry, "group").lower()
            if not re.fullmatch("[0-9a-f]{12}", group):
                raise InputError("group must be 12 hexadecimal digits: copy it from the class page.")
            reasons[group] = _text(entry, "reason")
        except InputError as error:
            raise InputError(f"dismissal {position}: {error}") from None
    return reasons


def _entries(table: dict[str, Any], name: str) -> list[dict[str, Any]]:
    entries = table.get(name, [])
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise InputError(f"start each entry with [[{name}]], in double brackets.")
    return entries


def _require_known(entry: dict[str, Any], keys: Sequence[str]) -> None:
    for key in entry:
        if key not in keys:
            raise InputError(f"there is no key '{key}': {did_you_mean(key, keys)}")


def _override(position: int, entry: dict[str, Any], points: dict[str, Decimal], most: Decimal) -> Override:
    _require_known(entry, _KEYS)
    kinds = [kind for kind in _KINDS if kind in entry]
    if "check" not in entry and ("score" in entry or "status" in entry):
        raise InputError("score and status belong to a check: add check, or set the final mark with mark.")
    if len(kinds) != 1:
        raise InputError(f"give exactly one of {', '.join(_KINDS)}; each takes its own [[override]].")
    if "replaces" in entry and "mark" not in entry:
        raise InputError("replaces goes only with mark: take it out.")
    digest = _text(entry, "sha256").lower() if "sha256" in entry else ""
    if digest and not re.fullmatch("[0-9a-f]{6,64}", digest):
        raise InputError(
            "sha256 must be 6 to 64 hexadecimal digits: copy it from the foot of the student's page."
        )
    author = _text(entry, "author") if "author" in entry else ""
    override = Override(position, "", kinds[0], _text(entry, "reason"), sha256=digest, author=author)
    if override.kind == "mark":
        replaces = _points(entry, "replaces", most) if "replaces" in entry else None
        return replace(override, score=_points(entry, "mark", most), replaces=replaces)
    if override.kind in ("reviewed", "waive_lateness"):
        if entry[override.kind] is not True:
            raise InputError(f"write {override.kind} = true, without quotes, or remove the entry.")
        return override
    text = _text(entry, override.kind)
    if override.kind == "check":
        return _of_check(replace(override, text=text), entry, points)
    return replace(override, text=text.replace("\\", "/") if override.kind != "comment" else text)


def _listed(entry: dict[str, Any]) -> list[object]:
    named = entry.get("student")
    return named if isinstance(named, list) and named else [named]


def _students(entry: dict[str, Any]) -> list[str]:
    return [
        str(name) if type(name) is int else _text({"student": name}, "student") for name in _listed(entry)
    ]


def _repair(override: Override, source: Path | None) -> Path | None:
    if override.kind != "file":
        return None
    file = (source.parent if source else Path()) / override.text
    if not os.path.isfile(file):
        raise InputError(f"there is no file '{file}': give its path from the folder of the overrides file.")
    return file


def _with_exercise(override: Override, entry: dict[str, Any], rubric: Sequence[Criterion]) -> Override:
    exercises = dict.fromkeys(criterion.section for criterion in rubric if criterion.section)
    if override.kind not in ("entry", "file") or not exercises:
        if "exercise" in entry:
            raise InputError(
                "exercise goes only with the entry or the file of a list's exercise: take it out."
            )
        return override
    if "exercise" not in entry:
        raise InputError(
            f'say which exercise this is the entry of, as in exercise = "{next(iter(exercises))}".'
        )
    exercise = str(entry["exercise"]) if type(entry["exercise"]) is int else _text(entry, "exercise")
    if exercise not in exercises:
        raise InputError(f"there is no exercise '{exercise}': {did_you_mean(exercise, exercises)}")
    return replace(override, exercise=exercise)


def _of_check(override: Override, entry: dict[str, Any], points: dict[str, Decimal]) -> Override:
    if override.text not in points:
        raise InputError(f"there is no check '{override.text}': {did_you_mean(override.text, points)}")
    most = points[override.text]
    if ("score" in entry) == ("status" in entry):
        raise InputError('give the check either a score or a status ("passed" or "failed").')
    if "score" in entry:
        if not most:
            raise InputError(f"{override.text} carries no points: give it a status instead of a score.")
        score = _points(entry, "score", most)
        return replace(override, score=score, passed=score == most)
    status = str(entry["status"])
    if status not in _STATUSES:
        raise InputError(f"status cannot be '{status}': {did_you_mean(status, _STATUSES)}")
    return replace(override, score=most, passed=True) if status == "passed" else override


def _text(entry: dict[str, Any], key: str) -> str:
    value = entry.get(key)
    if not isinstance(value, str) or not value.strip():
        raise InputError(f'{key} needs some text, in quotes: write {key} = "...".')
    return value.strip()


def _points(entry: dict[str, Any], key: str, most: Decimal) -> Decimal:
    value = entry[key]
    if type(value) not in (int, Decimal) or not Decimal(value).is_finite() or not 0 <= value <= most:
        raise InputError(f"{key} must be a number from 0 to {most}, without quotes, not {value}.")
    return Decimal(value)

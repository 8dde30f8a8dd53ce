"""`overrides.toml`: a teacher's decisions, each with its reason."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal, get_args

from grader.core.errors import InputError, did_you_mean
from grader.core.results import Criterion
from grader.core.texts import OwnCatalogue, Text, join
from grader.core.texts.names import first_few

say = OwnCatalogue("adjusting")

FORMAT = 1
Kind = Literal["check", "mark", "comment", "bank", "entry", "file", "reviewed", "waive_lateness"]
_KINDS: tuple[Kind, ...] = get_args(Kind)
_KEYS = (
    "student", "reason", "author", *_KINDS, "score", "status", "exercise", "sha256", "replaces", "line", "source",
)  # fmt: skip
_SETTINGS = ("format", "author", "override", "dismissal", "bank")
_MOST_LINES = 10**7
_STATUSES = ("passed", "failed")


@dataclass(frozen=True)
class BankComment:
    """A comment that is written once and given to many."""

    id: str
    text: str
    deduction: Decimal  # in the units of the mark
    source: Path = field(compare=False)  # the file that it was read from


@dataclass(frozen=True)
class Override:
    position: int = field(compare=False)  # in the file, from 1
    student: str
    kind: Kind
    reason: str
    text: str = ""  # the id of the check or in the bank, the comment, or the name of the entry or the file
    score: Decimal = Decimal(0)  # of the check, or the mark
    passed: bool = False
    sha256: str = ""
    exercise: str = ""  # of a list, whose entry this sets or whose line it is on
    author: str = ""
    source: Path | None = None  # the file that it was read from
    repair: Path | None = None  # the file to grade
    replaces: Decimal | None = None  # the mark that its author saw and set aside
    line: int = 0  # that a comment is on
    file_name: str = ""  # that has that line; empty for the entry
    bank_text: str = ""  # this and the deduction are what the bank says now
    deduction: Decimal = Decimal(0)

    @property
    def is_about_the_work(self) -> bool:
        """Then it reaches all who share that work."""
        return self.kind in ("check", "bank", "entry", "file", "waive_lateness") or bool(self.line)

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
        if self.line:
            return self.kind, f"{self.text}\n{self.exercise}\n{self.file_name}\n{self.line}"
        return ("mark" if self.kind == "reviewed" else self.kind), self.text

    def agrees_with(self, other: Override) -> bool:
        if self.repair and other.repair:
            return self.repair.samefile(other.repair)
        return self.key == other.key

    def told(self, key: str, **slots: object) -> Text:
        """As the student reads it: the decision, its reason and who made it."""
        return join([say(key, reason=self.reason, **slots), self.signed(None)])

    def signed(self, text: Text | None) -> Text | None:
        return join([text, say("author", author=self.author)]) if self.author else text

    @property
    def key(self) -> str:
        """Of the decision alone: moving the entry or rewording its reason does not make it a new one."""
        decision = f"{self.kind}\n{self.text}\n{self.score.normalize():f}\n{self.passed}"
        decision += self.exercise and f"\n{self.exercise}"
        decision += f"\n{self.file_name}\n{self.line}" if self.line else ""
        return f"{self.kind}-{hashlib.sha256(decision.encode()).hexdigest()[:12]}"


def read_overrides(
    table: dict[str, Any],
    rubric: Sequence[Criterion],
    max_score: Decimal,
    source: Path | None = None,
    bank: Mapping[str, BankComment] | None = None,
) -> list[Override]:
    """One for each student of each entry. `source` is the file that `table` was read from."""
    _require_layout(table)
    criteria = {criterion.id: criterion for criterion in rubric}
    exercises = list(dict.fromkeys(criterion.section for criterion in rubric if criterion.section))
    signature = {"author": _text(table, "author")} if "author" in table else {}
    read = []
    for position, entry in enumerate(_entries(table, "override"), 1):
        try:
            fields = _decision(signature | entry, criteria, max_score, bank or {})
            fields |= _place(entry, fields["kind"], exercises)
            if fields["kind"] == "file":
                fields["repair"] = _repair(fields["text"], source)
            for student in _students(entry):
                read.append(Override(position, student, source=source, **fields))
        except InputError as error:
            who = f" ({first_few([str(name) for name in _listed(entry)], 3)})" if entry.get("student") else ""
            raise InputError(f"override {position}{who}: {error}") from None
    return read


def read_bank(table: dict[str, Any], max_score: Decimal, source: Path) -> list[BankComment]:
    _require_layout(table)
    comments = []
    for position, entry in enumerate(_entries(table, "bank"), 1):
        try:
            _require_known(entry, ("id", "text", "deduction"))
            deduction = _points(entry, "deduction", max_score) if "deduction" in entry else Decimal(0)
            comments.append(BankComment(_name(entry, "id"), _text(entry, "text"), deduction, source))
        except InputError as error:
            raise InputError(f"bank {position}: {error}") from None
    return comments


def _require_layout(table: dict[str, Any]) -> None:
    version = table.get("format", FORMAT)
    if type(version) is not int or version != FORMAT:
        raise InputError(f"format {version!r} is not one that this version reads: write format = {FORMAT}.")
    for key, value in table.items():
        if (key in _KEYS and key not in _SETTINGS) or (key == "bank" and isinstance(value, str)):
            raise InputError(f"'{key}' is outside any entry: put a line [[override]] above it.")
        if key not in _SETTINGS:
            raise InputError(f"there is no setting '{key}': {did_you_mean(key, _SETTINGS)}")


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


def _decision(
    entry: dict[str, Any], criteria: dict[str, Criterion], most: Decimal, bank: Mapping[str, BankComment]
) -> dict[str, Any]:
    """The fields of an `Override` that say what was decided, why and by whom."""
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
    kind = kinds[0]
    fields: dict[str, Any] = {"kind": kind, "sha256": digest, "author": _optional(entry, "author")}
    if kind == "mark":
        fields["replaces"] = _points(entry, "replaces", most) if "replaces" in entry else None
        fields["score"] = _points(entry, "mark", most)
    elif kind in ("reviewed", "waive_lateness"):
        if entry[kind] is not True:
            raise InputError(f"write {kind} = true, without quotes, or remove the entry.")
    elif kind == "check":
        fields |= _of_check(entry, criteria)
    elif kind == "bank":
        fields |= _of_bank(entry, bank)
    elif kind == "comment":
        fields["text"] = _text(entry, kind)
    else:
        fields["text"] = _text(entry, kind).replace("\\", "/")
    speaks_for_itself = kind in ("comment", "bank") or (kind == "check" and criteria[fields["text"]].by_hand)
    if speaks_for_itself and not str(entry.get("reason", "")).strip():
        return fields | {"reason": ""}
    return fields | {"reason": _text(entry, "reason")}


def _listed(entry: dict[str, Any]) -> list[object]:
    named = entry.get("student")
    return named if isinstance(named, list) and named else [named]


def _students(entry: dict[str, Any]) -> list[str]:
    return [_name({"student": name}, "student") for name in _listed(entry)]


def _repair(name: str, source: Path | None) -> Path:
    file = (source.parent if source else Path()) / name
    if not os.path.isfile(file):
        raise InputError(f"there is no file '{file}': give its path from the folder of the overrides file.")
    return file


def _place(entry: dict[str, Any], kind: Kind, exercises: list[str]) -> dict[str, Any]:
    """The fields that say which exercise, file and line it is about."""
    fields: dict[str, Any] = {}
    if "line" in entry:
        if kind not in ("comment", "bank"):
            raise InputError("line goes only with comment or bank: take it out.")
        if type(entry["line"]) is not int or not 1 <= entry["line"] <= _MOST_LINES:
            raise InputError(
                f"line must be one line's number, from 1 and without quotes, not {entry['line']}."
            )
        fields = {"line": entry["line"], "file_name": _optional(entry, "source").replace("\\", "/")}
    elif "source" in entry:
        raise InputError("source names the file that has a comment's line: add line, or take it out.")
    if not exercises or not (fields or kind in ("entry", "file")):
        if "exercise" in entry:
            raise InputError(
                "exercise goes only with the entry or the file of a list's exercise, or with a line of it: "
                "take it out."
            )
        return fields
    if "exercise" not in entry:
        what = "a line" if fields else "the entry"
        raise InputError(f'say which exercise this is {what} of, as in exercise = "{exercises[0]}".')
    exercise = _name(entry, "exercise")
    if exercise not in exercises:
        raise InputError(f"there is no exercise '{exercise}': {did_you_mean(exercise, exercises)}")
    return fields | {"exercise": exercise}


def _of_check(entry: dict[str, Any], criteria: dict[str, Criterion]) -> dict[str, Any]:
    id = _text(entry, "check")
    if id not in criteria:
        raise InputError(f"there is no check '{id}': {did_you_mean(id, criteria)}")
    most = criteria[id].points
    if ("score" in entry) == ("status" in entry):
        raise InputError('give the check either a score or a status ("passed" or "failed").')
    if "score" in entry:
        if not most:
            raise InputError(f"{id} carries no points: give it a status instead of a score.")
        score = _points(entry, "score", most)
        return {"text": id, "score": score, "passed": score == most}
    status = str(entry["status"])
    if status not in _STATUSES:
        raise InputError(f"status cannot be '{status}': {did_you_mean(status, _STATUSES)}")
    return {"text": id, "score": most, "passed": True} if status == "passed" else {"text": id}


def _of_bank(entry: dict[str, Any], bank: Mapping[str, BankComment]) -> dict[str, Any]:
    id = _name(entry, "bank")
    if id not in bank:
        hint = did_you_mean(id, bank) if bank else "write it in a [[bank]] entry, with an id and a text."
        raise InputError(f"the bank has no comment '{id}': {hint}")
    return {"text": id, "bank_text": bank[id].text, "deduction": bank[id].deduction}


def _name(entry: dict[str, Any], key: str) -> str:
    """One that is a number may be written without quotes."""
    return str(entry[key]) if type(entry.get(key)) is int else _text(entry, key)


def _optional(entry: dict[str, Any], key: str) -> str:
    return _text(entry, key) if key in entry else ""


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

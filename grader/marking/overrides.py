"""An entry of an overrides file, checked against the rubric."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any

from grader.core.errors import InputError, explain, suggestion
from grader.core.results import Criterion, Rubric
from grader.core.texts import OwnCatalogue, Text, join
from grader.marking.entries import Entry, Kind
from grader.marking.scoring import sum_of

say = OwnCatalogue("adjusting")

_MOST_LINES = 10**7
_MOST_POINTS = Decimal(10**9)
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
    entry: Entry = field(compare=False)
    place: str  # of the entry, for a message
    kind: Kind
    reason: str = ""
    text: str = ""  # the id of the check or in the bank, the comment, or the name of a file or an attempt
    score: Decimal = Decimal(0)  # of the check, of all the checks, or the mark
    passed: bool = False
    submission: str = ""  # the start of the digest of the attempt that it was made for
    sha256: str = ""  # or of the file's, which a person can copy from a page
    exercise: str = ""  # of a list, whose entry this sets or whose line it is on
    author: str = ""
    repair: Path | None = None  # the file to grade
    replaces: Decimal | None = None  # the mark that its author saw and set aside
    line: int = 0  # that a comment is on
    file_name: str = ""  # that has that line; empty for the entry
    bank_text: str = ""  # this and the deduction are what the bank says now
    deduction: Decimal = Decimal(0)
    title: Text | None = None  # of the check

    def agrees_with(self, other: Override) -> bool:
        if self.repair and other.repair:
            return self.repair.samefile(other.repair)
        return self.key == other.key

    def told(self, key: str, **slots: object) -> Text:
        """Returns what the student reads: the decision, its reason and who made it."""
        return join([say(key, reason=self.reason, **slots), self.signed(None)])

    def signed(self, text: Text | None) -> Text | None:
        return join([text, say("author", author=self.author)]) if self.author else text

    @property
    def key(self) -> str:
        """A name for the decision alone: moving the entry or rewording its reason does not make a new one."""
        decision = f"{self.kind}\n{self.text}\n{self.score.normalize():f}\n{self.passed}"
        decision += self.exercise and f"\n{self.exercise}"
        decision += f"\n{self.file_name}\n{self.line}" if self.line else ""
        return f"{self.kind}-{hashlib.sha256(decision.encode()).hexdigest()[:12]}"


def read_override(entry: Entry, rubric: Rubric, bank: Mapping[str, BankComment]) -> Override:
    """Returns what the entry decides. Raises InputError if the rubric has no room for it."""
    criteria, kind = {criterion.id: criterion for criterion in rubric.criteria}, entry.kind
    if "replaces" in entry.fields and kind != "mark":
        raise InputError(explain("override.replaces"))
    sha256 = entry.optional("sha256").lower()
    if sha256 and not re.fullmatch("[0-9a-f]{6,64}", sha256):
        raise InputError(explain("override.sha256"))
    fields = _decision(entry, criteria, rubric.max_score, bank)
    speaks_for_itself = kind in ("comment", "bank") or (kind == "check" and criteria[fields["text"]].by_hand)
    if not speaks_for_itself or str(entry.fields.get("reason", "")).strip():
        fields["reason"] = entry.text("reason")
    fields |= _place(entry, [section.id for section in rubric.sections])
    return Override(
        entry,
        entry.place,
        kind,
        submission=entry.optional("submission"),
        sha256=sha256,
        author=entry.optional("author"),
        **fields,
    )


def read_wording(entry: Entry, rubric: Rubric) -> Override:
    """Returns the decision on the check of each student who used the wording."""
    fields = _of_check(entry, {criterion.id: criterion for criterion in rubric.criteria})
    return Override(
        entry, entry.place, "check", entry.text("reason"), author=entry.optional("author"), **fields
    )


def read_bank_comment(entry: Entry, max_score: Decimal) -> BankComment:
    deduction = _points(entry, "deduction", max_score) if "deduction" in entry.fields else Decimal(0)
    return BankComment(entry.name("id"), entry.text("text"), deduction, entry.source)


def _decision(
    entry: Entry, criteria: Mapping[str, Criterion], most: Decimal, bank: Mapping[str, BankComment]
) -> dict[str, Any]:
    """Returns the fields of an `Override` that say what was decided."""
    kind = entry.kind
    if kind == "mark":
        replaces = _points(entry, "replaces", most) if "replaces" in entry.fields else None
        return {"score": _points(entry, "mark", most), "replaces": replaces}
    if kind in ("reviewed", "waive_lateness"):
        if entry.fields[kind] is not True:
            raise InputError(explain("override.true", kind=kind))
        return {}
    if kind == "check":
        return _of_check(entry, criteria)
    if kind == "attempt":
        return {"text": entry.name(kind)}
    if kind == "at_least":
        return {
            "score": _kept_points(
                entry, sum_of(line.points for line in criteria.values() if not line.by_hand)
            )
        }
    if kind == "bank":
        return _of_bank(entry, bank)
    if kind == "comment":
        return {"text": entry.text(kind)}
    name = entry.text(kind).replace("\\", "/")
    if kind == "entry":
        return {"text": name}
    file = entry.source.parent / name
    if not os.path.isfile(file):
        raise InputError(explain("override.no-file", file=file))
    return {"text": name, "repair": file}


def _place(entry: Entry, exercises: list[str]) -> dict[str, Any]:
    """Returns the fields that say which exercise, file and line it is about."""
    fields: dict[str, Any] = {}
    if "line" in entry.fields:
        line = entry.fields["line"]
        if entry.kind not in ("comment", "bank"):
            raise InputError(explain("override.line-alone"))
        if type(line) is not int or not 1 <= line <= _MOST_LINES:
            raise InputError(explain("override.line", line=line))
        fields = {"line": line, "file_name": entry.optional("source").replace("\\", "/")}
    elif "source" in entry.fields:
        raise InputError(explain("override.source"))
    if not exercises or not (fields or entry.kind in ("entry", "file")):
        if "exercise" in entry.fields:
            raise InputError(explain("override.exercise-alone"))
        return fields
    if "exercise" not in entry.fields:
        what = explain("override.a-line" if fields else "override.the-entry")
        raise InputError(explain("override.which-exercise", what=what, example=exercises[0]))
    exercise = entry.name("exercise")
    if exercise not in exercises:
        raise InputError(
            explain("override.no-exercise", exercise=exercise, hint=suggestion(exercise, exercises))
        )
    return fields | {"exercise": exercise}


def _of_check(entry: Entry, criteria: Mapping[str, Criterion]) -> dict[str, Any]:
    id = entry.text("check")
    if id not in criteria:
        raise InputError(explain("override.no-check", id=id, hint=suggestion(id, criteria)))
    most, named = criteria[id].points, {"text": id, "title": criteria[id].title}
    if ("score" in entry.fields) == ("status" in entry.fields):
        raise InputError(explain("override.score-or-status"))
    if "score" in entry.fields:
        if not most:
            raise InputError(explain("override.no-points", id=id))
        score = _points(entry, "score", most)
        return named | {"score": score, "passed": score == most}
    status = str(entry.fields["status"])
    if status not in _STATUSES:
        raise InputError(explain("override.status", status=status, hint=suggestion(status, _STATUSES)))
    return named | {"score": most, "passed": True} if status == "passed" else named


def _kept_points(entry: Entry, total: Decimal) -> Decimal:
    """Returns the same share of the checks' `total`, if the entry says that they were worth another."""
    then = _points(entry, "out_of", _MOST_POINTS) if "out_of" in entry.fields else total
    points = _points(entry, "at_least", then)
    return points * total / then if then not in (0, total) else points


def _of_bank(entry: Entry, bank: Mapping[str, BankComment]) -> dict[str, Any]:
    id = entry.name("bank")
    if id not in bank:
        hint = suggestion(id, bank) if bank else explain("override.empty-bank")
        raise InputError(explain("override.no-comment", id=id, hint=hint))
    return {"text": id, "bank_text": bank[id].text, "deduction": bank[id].deduction}


def _points(entry: Entry, key: str, most: Decimal) -> Decimal:
    value = entry.fields[key]
    if type(value) not in (int, Decimal) or not Decimal(value).is_finite() or not 0 <= value <= most:
        raise InputError(explain("override.points", key=key, most=most, value=value))
    return Decimal(value)

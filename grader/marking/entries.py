"""The entries of an overrides file, before anything is known of the class or the rubric."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, get_args

from grader.core.errors import InputError, explain, require_known_keys, suggestion
from grader.core.texts.names import first_few

FORMAT = 1
Kind = Literal[
    "check", "mark", "comment", "bank", "entry", "file", "reviewed", "waive_lateness", "attempt", "at_least"
]
KINDS: tuple[Kind, ...] = get_args(Kind)
Table = dict[str, Any]
_SHARED = ("author", "assignment")  # given at the top of a file, they hold for each entry
_OF_ANY = (*_SHARED, "at", "withdrawn")
_KEYS = {
    "override": (
        "student", "reason", *KINDS, "score", "status", "exercise", "sha256", "submission", "replaces", "line",
        "source", "settles", "out_of", *_OF_ANY,
    ),
    "bank": ("id", "text", "deduction", *_OF_ANY),
    "wording": ("check", "words", "status", "reason", *_OF_ANY),
    "dismissal": ("group", "reason", *_OF_ANY),
    "share": ("assistant", "student", *_OF_ANY),
    "undo": ("of", *_OF_ANY),
}  # fmt: skip
# Their digests are stored, so this list never changes.
_ALWAYS_DIGESTED = (
    "student", "check", "mark", "comment", "bank", "entry", "file", "reviewed", "waive_lateness", "score", "status",
    "exercise", "line",
)  # fmt: skip
_SETTINGS = ("format", *_SHARED, *_KEYS)


@dataclass(frozen=True, eq=False)
class Entry:
    section: str  # "override", "bank", "wording", "dismissal", "share" or "undo"
    position: int  # among those of its section in its file, from 1
    source: Path
    fields: Table

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Puts the entry's place before any message about it."""
        try:
            yield
        except InputError as error:
            names = [str(name) for name in self._listed() if name]
            who = f" ({first_few(names, 3)})" if names else ""
            raise error.at(f"{self.source}: {self.section} {self.position}{who}") from None

    def text(self, key: str) -> str:
        value = self.fields.get(key)
        if not isinstance(value, str) or not value.strip():
            raise InputError(explain("entry.needs-text", key=key))
        return value.strip()

    def optional(self, key: str) -> str:
        return self.text(key) if key in self.fields else ""

    def name(self, key: str) -> str:
        """Returns its text. One that is a number may be written without quotes."""
        return str(self.fields[key]) if type(self.fields.get(key)) is int else self.text(key)

    @property
    def students(self) -> list[str]:
        names = self._listed()
        if not all(type(name) is int or (isinstance(name, str) and name.strip()) for name in names):
            raise InputError(explain("entry.needs-student"))
        return [str(name).strip() for name in names]

    def _listed(self) -> list[object]:
        named = self.fields.get("student")
        return named if isinstance(named, list) and named else [named]

    @property
    def place(self) -> str:
        return f"{self.position} ({self.source.name})"

    @property
    def is_withdrawn(self) -> bool:
        return self.fields.get("withdrawn") is True

    @cached_property
    def kind(self) -> Kind:
        kinds = [kind for kind in KINDS if kind in self.fields]
        if "check" not in self.fields and ("score" in self.fields or "status" in self.fields):
            raise InputError(explain("entry.score-without-check"))
        if len(kinds) != 1:
            raise InputError(explain("entry.one-kind", kinds=", ".join(KINDS)))
        return kinds[0]

    @property
    def subject(self) -> tuple[str, ...]:
        """What it decides. A student has at most one decision on each subject."""
        kind, place = self.kind, [str(self.fields.get(key, "")) for key in ("exercise", "source", "line")]
        if kind in ("entry", "file"):
            return "entry", place[0]
        if kind in ("mark", "reviewed"):
            return ("mark",)
        if kind in ("attempt", "at_least"):
            return (kind,)
        return kind, str(self.fields[kind]).strip(), *place

    @property
    def is_about_the_work(self) -> bool:
        """Whether it reaches all who share that work."""
        return self.kind not in ("mark", "reviewed", "comment") or "line" in self.fields

    @cached_property
    def digest(self) -> str:
        """A name for these very words, wherever they stand."""
        return hashlib.sha256(ascii(sorted(self.fields.items())).encode()).hexdigest()[:12]

    @cached_property
    def decision(self) -> str:
        """A name for whom it is about and what it decides, however it is signed, explained or confirmed."""
        said = [(key, self.fields.get(key)) for key in _ALWAYS_DIGESTED]
        said += [(key, self.fields[key]) for key in ("words", "attempt", "at_least") if key in self.fields]
        return hashlib.sha256(ascii(said).encode()).hexdigest()[:12]


def entries_of(table: Table, source: Path) -> list[Entry]:
    """Returns the entries that have not been undone, each section's in the file's order."""
    try:
        _require_layout(table)
    except InputError as error:
        raise error.at(source) from None
    shared = {key: table[key] for key in _SHARED if key in table}
    entries = []
    for section, keys in _KEYS.items():
        for position, fields in enumerate(table.get(section, []), 1):
            entries.append(entry := Entry(section, position, source, shared | fields))
            with entry.blamed():
                _require_known(fields, keys)
    undone = {str(entry.fields.get("of")) for entry in entries if entry.section == "undo"}
    standing = [entry for entry in entries if entry.section != "undo"]
    return [entry for entry in standing if "at" not in entry.fields or str(entry.fields["at"]) not in undone]


def _require_layout(table: Table) -> None:
    version = table.get("format", FORMAT)
    if type(version) is not int or version != FORMAT:
        raise InputError(explain("other-format", version=repr(version), format=FORMAT))
    for key, value in table.items():
        if (key in _KEYS["override"] and key not in _SETTINGS) or (key == "bank" and isinstance(value, str)):
            raise InputError(explain("entry.outside", key=key))
        if key not in _SETTINGS:
            raise InputError(explain("no-setting", key=key, hint=suggestion(key, _SETTINGS)))
        if key in _KEYS and not (isinstance(value, list) and all(isinstance(one, dict) for one in value)):
            raise InputError(explain("entry.brackets", key=key))


def _require_known(fields: Table, keys: Sequence[str]) -> None:
    require_known_keys(fields, keys)
    if type(fields.get("withdrawn", True)) is not bool:
        raise InputError(explain("entry.withdrawn"))
    if not isinstance(fields.get("settles", []), list):
        raise InputError(explain("entry.settles"))

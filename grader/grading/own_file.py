"""Adding to an overrides file. It is only ever at the end, so what a person typed is never changed."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from pathlib import Path

import tomlkit

from grader.core.errors import InputError, explain, os_reason
from grader.core.files import require_writable, write_whole
from grader.core.settings import parse_toml
from grader.core.texts.decoding import decode, with_plain_line_ends
from grader.marking.entries import FORMAT, Table

NewEntry = tuple[str, Table]  # with the name of its section
Action = tuple[datetime | None, Sequence[NewEntry]]  # the entries that were saved at one time


class FileChanged(InputError):
    """Someone else wrote in it since it was read."""


def bytes_of(file: Path) -> bytes:
    """Returns nothing for a file that is missing."""
    try:
        return file.read_bytes() if os.path.lexists(file) else b""
    except OSError as error:
        raise InputError(explain("own-file.cannot-read", file=file, reason=os_reason(error))) from None


def text_of(raw: bytes) -> str:
    return with_plain_line_ends(decode(raw)[0])


def saved_like(raw: bytes, text: str) -> bytes:
    """Returns the text as UTF-8, with the line ends that `raw` has."""
    return (text.replace("\n", "\r\n") if b"\r" in raw else text).encode(errors="backslashreplace")


def toml_value(value: object) -> object:
    return tomlkit.value(f"{value.normalize():f}") if isinstance(value, Decimal) else value


def addition_for(raw: bytes, entries: Sequence[NewEntry]) -> str:
    """Returns the text that adds the entries to a file with that content."""
    text = text_of(raw)
    pieces = [f"format = {FORMAT}\n" if not text else "" if text.endswith("\n") else "\n"]
    for section, fields in entries:
        pieces.append(
            f"\n[[{section}]]\n" + tomlkit.dumps({key: toml_value(value) for key, value in fields.items()})
        )
    return "".join(pieces)


def table_with(raw: bytes, table: Table, addition: str) -> Table:
    """Returns the file's `table` with the addition, which alone is parsed: a large class's file takes a while."""
    if re.search(r"(?m)^\s*\W?(override|bank|wording|dismissal|share|undo)\W?\s*=\s*\[", text_of(raw)):
        try:
            return parse_toml(text_of(raw) + addition)
        except ValueError:  # a list written like that takes no more
            raise InputError(explain("own-file.inline")) from None
    added = parse_toml(addition).items()
    return table | {
        key: table.get(key, []) + value if isinstance(value, list) else value for key, value in added
    }


def append(file: Path, expected: bytes, addition: str) -> bytes:
    """Returns what the file then holds. It gains all of the addition or none, and only if nobody has changed it."""
    if bytes_of(file) != expected:
        raise FileChanged(explain("own-file.changed", file=file.name))
    try:
        require_writable(file)
        if expected.decode(errors="replace").encode() != expected or b"\0" in expected:
            expected = saved_like(
                expected, text_of(expected)
            )  # the same text, in an encoding that can be added to
            write_whole(file, expected, is_precious=True)
        added = saved_like(expected, addition)
        with file.open("ab", buffering=0) as stream:
            size = stream.tell()
            try:
                if stream.write(added) != len(added):
                    raise OSError(0, "there is no room")
                os.fsync(stream.fileno())
            except OSError:
                stream.truncate(size)
                raise
    except (OSError, InputError) as error:
        reason = os_reason(error) if isinstance(error, OSError) else error.text
        raise InputError(explain("own-file.cannot-write", file=file, reason=reason)) from None
    return expected + added


def new_time(table: Table) -> datetime:
    """Returns the time for one action's entries. It is the file's latest, so an undo can name them by it."""
    now = datetime.now().astimezone().replace(microsecond=0)
    return max([now, *(entry["at"] + timedelta(milliseconds=1) for _, entry in _timed(table))])


@dataclass(frozen=True)
class History:
    last: Action = (None, ())  # that an undo would take back
    undone: Action = (None, ())  # that a redo would make again


def history(table: Table, assignment: str) -> History:
    """Returns what can be undone and redone, of the actions about the assignment. A new action ends all redoing."""
    actions: dict[datetime, list[NewEntry]] = {}
    for section, entry in _timed(table):
        if entry.get("assignment") == assignment:
            actions.setdefault(entry["at"], []).append((section, entry | {"at": None}))
    taken_back = {entry.get("of") for section, entry in _timed(table) if section == "undo"}
    last, undone = None, []
    for time in sorted(actions):
        section, first = actions[time][0]
        if section == "undo":
            undone += [first["of"]] if first.get("of") in actions else []
            continue
        is_redo = undone and actions[undone[-1]] == actions[time]
        undone = undone[:-1] if is_redo else []
        last = last if time in taken_back else time
    return History(
        (last, actions[last]) if last else (None, ()),
        (undone[-1], actions[undone[-1]]) if undone else (None, ()),
    )


def _timed(table: Table) -> list[NewEntry]:
    entries = [(section, entry) for section, own in table.items() if isinstance(own, list) for entry in own]
    return [
        pair for pair in entries if isinstance(pair[1], dict) and getattr(pair[1].get("at"), "tzinfo", None)
    ]

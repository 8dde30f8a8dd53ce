"""Edits an overrides file one entry at a time, leaving the teacher's comments and order as they are."""

from __future__ import annotations

import errno
import os
import re
import shutil
import stat
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import tomlkit
from tomlkit.items import Comment, Table

from grader.core.settings import parse_toml
from grader.core.texts.decoding import decode, with_plain_line_ends
from grader.web.refusals import Conflict, Refusal

Entry = dict[str, Any]
_HEADER = re.compile(r"(?m)^(?=[ \t]*\[\[)")


class Change(NamedTuple):
    section: str  # override, bank or dismissal
    before: Entry | None
    after: Entry | None

    def reversed(self) -> Change:
        return Change(self.section, self.after, self.before)


def text_of(raw: bytes) -> str:
    return with_plain_line_ends(decode(raw)[0])


def changed(raw: bytes, changes: Sequence[Change]) -> bytes:
    """tomlkit is given only the entries that change, since it takes seconds over a large class's file."""
    blocks = _blocks(text_of(raw))
    for section, before, after in changes:
        if before is None:
            blocks[-1] = blocks[-1].rstrip("\n") + "\n"
            blocks.append("\n" + _edited(f"[[{section}]]\n", section, {}, after or {}))
            continue
        place = next((n for n, block in enumerate(blocks) if _table(block) == {section: [before]}), None)
        if place is None:
            raise Conflict("entry-changed")
        blocks[place] = _edited(blocks[place], section, before, after)
    return saved_like(raw, "".join(blocks))


def saved_like(raw: bytes, text: str) -> bytes:
    """With the same line ends."""
    return (text.replace("\n", "\r\n") if b"\r" in raw else text).encode(errors="backslashreplace")


def table_of(raw: bytes) -> dict[str, Any]:
    """As `read_toml` gives it, but only the entries that are new are parsed."""
    head, *blocks = _blocks(text_of(raw))
    table = parse_toml(head)
    written_inline = set(table)
    for block in blocks:
        for section, entries in (_table(block) or parse_toml(block)).items():
            if section in written_inline:
                raise Refusal("inline")
            table.setdefault(section, []).extend(entries if isinstance(entries, list) else [entries])
    return table


def _blocks(text: str) -> list[str]:
    """What comes before the first entry, and then each entry with what follows it."""
    blocks: list[str] = []
    for piece in _HEADER.split(text):
        if blocks and _table(blocks[-1]) is None:  # that line is inside a text
            blocks[-1] += piece
        else:
            blocks.append(piece)
    return blocks


@lru_cache(maxsize=50_000)
def _table(block: str) -> dict[str, Any] | None:
    try:
        return parse_toml(block)
    except ValueError:
        return None


def _edited(block: str, section: str, before: Entry, after: Entry | None) -> str:
    lines, rest = re.findall(r".*\n|.+", block), ""
    while _table("".join(lines[:-1])) == _table(block):  # comments at the end are about the next entry
        rest = lines.pop() + rest
    document: Any = tomlkit.parse("".join(lines))
    table: Table = document[section][0]
    if after is None:
        return _comments_of(table) + rest.lstrip("\n")
    for key in before.keys() - after.keys():
        del table[key]
    for key, value in after.items():
        if before.get(key) != value:
            table[key] = toml_value(value)
    return tomlkit.dumps(document) + rest


def _comments_of(table: Table) -> str:
    """They outlive their entry."""
    items = [table, *(item for key, item in table.value.body if key or isinstance(item, Comment))]
    return "".join(f"{item.trivia.comment}\n" for item in items if item.trivia.comment)


def toml_value(value: object) -> object:
    return tomlkit.value(f"{value.normalize():f}") if isinstance(value, Decimal) else value


def replace_file(file: Path, expected: bytes, content: bytes) -> None:
    """All or nothing, even in a power cut, and only if nobody has changed it. A missing file counts as empty."""
    file = file.resolve()  # a link stays a link
    draft = file.with_name(f".{file.name}.{os.getpid()}.part")
    try:
        if file.exists() and not file.stat().st_mode & stat.S_IWUSR:  # a rename would not mind
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        with draft.open("wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        if file.exists():
            shutil.copymode(file, draft)
        if bytes_of(file) != expected:
            raise Conflict("file-changed", file=file.name)
        draft.replace(file)
    except OSError as error:
        raise Refusal("cannot-write", file=file, reason=error.strerror) from None
    finally:
        draft.unlink(missing_ok=True)


def bytes_of(file: Path) -> bytes:
    return file.read_bytes() if file.is_file() else b""

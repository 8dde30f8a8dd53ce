"""Rewrites the syntax of Python 3.11 to 3.14 so that 3.10 can parse it. Each statement keeps its lines.

The result is for reading, as `forbid` does, and never for a mark: a t-string becomes an f-string.
"""

from __future__ import annotations

import ast
import re
import sys
from contextlib import suppress
from dataclasses import dataclass

Version = tuple[int, int]

_PREFIX = r"(?:\b(?i:[rbuft]|[bft]r|r[bft]))?"
_STRING = rf"""(?P<prefix>{_PREFIX})(?P<quote>'''|\"\"\"|'|")"""
_IN_CODE = re.compile(rf"#.*|{_STRING}")
_IN_A_FIELD = re.compile(rf"#.*|{_STRING}|[(\[{{}}\])]|[=!<>]=|[=!:]")
_AFTER_A_FIELD = re.compile(r"(=\s*)?(![rsa])?\s*(?=[:}])")
_NAMED_CHARACTER = re.compile(r"\\N\{[^}\n]*\}")
_START = r"(?m)(?:^|(?<=[;:]))[ \t]*"
_PARAMETERS = r"\[\s*\**[^\W\d](?:[^][]|\[(?:[^][]|\[[^][]*\])*\])*\]"
# The version, the name, and a pattern whose groups are left out.
_LEFT_OUT = (
    ((3, 11), "except-star", r"\bexcept *(\*)"),
    ((3, 11), "starred-index", r"(?<=[\w)\]])\[(?:[^][()\n]*,)? *(\*)(?=[\w(\[])"),
    ((3, 12), "type-parameters", rf"\bdef +\w+ *({_PARAMETERS})(?= *\()"),
    ((3, 12), "type-parameters", rf"\bclass +\w+ *({_PARAMETERS})(?= *[(:])"),
    ((3, 12), "type-statement", rf"{_START}type +[^\W\d]\w* *({_PARAMETERS}|)(?= *=[^=])"),
)
_TYPE_KEYWORD = re.compile(r"([ \t]*)type( +)(\w+)")
_EXCEPTIONS = re.compile(r"\bexcept[ *]+((?:[\w.]+ *, *)+([\w.]*)) *(?=:)")


@dataclass(frozen=True)
class Novelty:
    """Something in a program that the Pythons before `version` do not have."""

    version: Version
    line: int
    kind: str
    name: str = ""
    file: str = ""

    @property
    def is_syntax(self) -> bool:
        return self.kind not in ("name", "annotation")


class _Unreadable(Exception):
    """No Python can read the string."""


class Rewriting:
    def __init__(self, text: str) -> None:
        self.novelties: list[Novelty] = []  # only those that this Python lacks
        self.fields: dict[str, tuple[int, str]] = {}  # by the name in its place: a line and an expression
        self._original = text
        self._edits: dict[int, tuple[int, str]] = {}  # by where each starts: its end, and its new text
        self._rewrite_statements(self._rewrite_strings())
        parts, at = [], 0
        for start, (end, new) in sorted(self._edits.items()):
            if start >= at:
                parts += [text[at:start], new]
                at = end
        self.text = "".join(parts) + text[at:]

    def _line(self, at: int) -> int:
        return self._original.count("\n", 0, at) + 1

    def _note(self, version: Version, kind: str, at: int) -> None:
        if version > sys.version_info[:2] and all(kind != earlier.kind for earlier in self.novelties):
            self.novelties.append(Novelty(version, self._line(at), kind))

    def _rewrite_strings(self) -> str:
        """Returns the code with blanks for its strings and comments, up to a string that cannot be read."""
        text, code, at = self._original, [], 0
        while found := _IN_CODE.search(text, at):
            code.append(text[at : found.start()])
            fields: list[tuple[int, int, int]] = []
            try:
                at = self._end_of_string(found, fields) if found["quote"] else found.end()
            except (_Unreadable, RecursionError):
                return "".join(code)
            if found["prefix"] and not _is_expression(text[found.start() : at]):
                self._rewrite_string(found, at, fields)
            code.append(re.sub(".", " ", text[found.start() : at]))
        return "".join(code) + text[at:]

    def _rewrite_string(self, opening: re.Match[str], end: int, fields: list[tuple[int, int, int]]) -> None:
        """Each expression gives way to a name. A string that is wrong in every Python is left as it is."""
        text, at = self._original, opening.end()
        new = opening[0].lower().replace("t", "f")
        for start, stop, after in fields:
            name = f"_{len(self.fields)}_"
            self.fields[name] = self._line(start), text[start:stop]
            new += text[at:start] + name.ljust(len(text[start:stop].encode(errors="replace")))
            new += "".join(text[stop:after].split())
            at = after
        new += text[at:end]
        expressions = [Rewriting(text[start:stop]).text for start, stop, _ in fields]
        if not all(map(_is_expression, [new, *expressions])):
            return
        if "t" in opening["prefix"].lower():
            self._note((3, 14), "t-string", opening.start())
        else:
            self._note((3, 12), "f-string", opening.start())
        lost_lines = text.count("\n", opening.start(), end) - new.count("\n")
        self._edits[opening.start()] = end, new + '\\\n""' * lost_lines

    def _end_of_string(self, opening: re.Match[str], fields: list[tuple[int, int, int]]) -> int:
        """Adds to `fields` where each expression starts and ends, and where its `=` and `!r` end."""
        text, at = self._original, opening.end()
        prefix, quote = opening["prefix"].lower(), opening["quote"]
        has_fields, open_fields = "f" in prefix or "t" in prefix, 0
        while not text.startswith(quote, at):
            pair = text[at : at + 2]
            if not pair or (pair[0] == "\n" and len(quote) == 1):
                raise _Unreadable
            if "r" not in prefix and (named := _NAMED_CHARACTER.match(text, at)):
                at = named.end()
            elif pair[0] == "\\":
                at += 1 if pair[1:] in "{}" else 2
            elif pair in ("{{", "}}") and not open_fields:
                at += 2
            elif has_fields and pair[0] == "{":
                end = self._end_of_expression(at + 1)
                if not (after := _AFTER_A_FIELD.match(text, end)):
                    raise _Unreadable
                fields.append((at + 1, end, after.end()))
                at, open_fields = after.end(), open_fields + 1
            else:
                open_fields -= has_fields and pair[0] == "}"
                at += 1
        if open_fields:
            raise _Unreadable
        return at + len(quote)

    def _end_of_expression(self, at: int) -> int:
        depth = 0
        while found := _IN_A_FIELD.search(self._original, at):
            if not depth and found[0] in ("=", "!", ":", "}"):
                return found.start()
            depth += (found[0] in ("(", "[", "{")) - (found[0] in (")", "]", "}"))
            at = self._end_of_string(found, []) if found["quote"] else found.end()
        raise _Unreadable

    def _rewrite_statements(self, code: str) -> None:
        for version, kind, pattern in _LEFT_OUT:
            for found in re.finditer(pattern, code):
                self._note((3, 13) if "=" in found[1] else version, kind, found.start())
                self._edits[found.start(1)] = found.end(1), re.sub(".", " ", found[1]).replace("\n", "\\\n")
                if kind == "type-statement" and (words := _TYPE_KEYWORD.match(code, found.start())):
                    self._edits[words.end(1)] = words.end(), f"{words[3]}    {words[2]}"
        for found in _EXCEPTIONS.finditer(code):
            self._edits[found.start(1)] = found.end(1), f"({found[1]})"
            if not (found[2].isidentifier() and found[2].islower()):  # `except ValueError, e` is Python 2's
                self._note((3, 14), "except-list", found.start())


def _is_expression(text: str) -> bool:
    with suppress(SyntaxError, ValueError, MemoryError):
        ast.parse(f"[{text}\n][0]" if text.strip() else "(")
        return True
    return False

"""A student's files as numbered, highlighted lines, within a fixed share of the page."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from html import escape

from markupsafe import Markup
from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, String, _TokenType

from grader.core.results import SourceFile
from grader.reports.html.environment import shortened

ROOM = 900_000  # bytes of markup for all the files together
MOST_FILES = 20
LONGEST_LINE = 2_000
# Some of the lexer's patterns are quadratic in a line's length, and no beginner writes this much.
_MOST_TO_HIGHLIGHT = 60_000
_LONGEST_TO_HIGHLIGHT = 500

_CLASSES = (
    (Comment, "c"),
    (String, "s"),
    (Number, "n"),
    (Keyword, "k"),
    (Operator.Word, "k"),
    (Name.Builtin, "b"),
    (Name.Function, "f"),
    (Name.Class, "f"),
)


@dataclass(frozen=True)
class Citation:
    status: str  # `failed` or `advice`
    link: Markup  # to the card that points at the line


@dataclass(frozen=True)
class SourceListing:
    name: str
    prefix: str  # of its lines' anchors
    markup: Markup
    shown: int
    total: int


def listings(
    sources: Sequence[SourceFile],
    cited: Mapping[tuple[str, int], Citation],
    part: int = 0,
    parts: int = 1,
    remarks: Mapping[tuple[str, int], Markup] | None = None,
) -> list[SourceListing]:
    """`cited` is by file and line, as are the `remarks` that follow a line. A list's `parts` share the room."""
    result = []
    room, to_highlight = ROOM // parts, _MOST_TO_HIGHLIGHT // parts
    for index, source in enumerate(sources[:MOST_FILES]):
        lines = source.text.removesuffix("\n").split("\n")
        prefix = f"f{part * MOST_FILES + index}-L"
        if len(source.text) <= to_highlight and max(map(len, lines)) <= _LONGEST_TO_HIGHLIGHT:
            to_highlight -= len(source.text)
            contents = _highlighted(lines)
        else:
            contents = (escape(_readable(line), quote=False) for line in lines)
        rows = []
        for number, content in enumerate(contents, 1):
            citation = cited.get((source.name, number))
            flag, link = (f' class="cited {citation.status}"', citation.link) if citation else ("", "")
            if (cell := source.cell_of(number)) and cell[1] == 1:
                flag += f' data-cell="{cell[0]}"'
            row = f'<span id="{prefix}{number}"{flag}>{link}{content}\n</span>'
            if (size := len(row.encode())) > room:
                break
            room -= size
            rows.append(row + str(remarks.get((source.name, number), "")) if remarks else row)
        result.append(SourceListing(source.name, prefix, Markup("".join(rows)), len(rows), len(lines)))
    return result


def _readable(line: str) -> str:
    # Lines of nothing but spaces would also make the lexer quadratic.
    return shortened(line.rstrip(" \t").expandtabs(4), LONGEST_LINE)


def _highlighted(lines: list[str]) -> Iterator[str]:
    pieces: list[str] = []
    for _, token, text in _lexer().get_tokens_unprocessed("".join(_readable(line) + "\n" for line in lines)):
        name = _class_of(token)
        for index, part in enumerate(escape(text, quote=False).split("\n")):
            if index:
                yield "".join(pieces)
                pieces.clear()
            pieces.append(f'<span class="{name}">{part}</span>' if name and part else part)


@cache
def _lexer() -> PythonLexer:
    return PythonLexer()


@cache
def _class_of(token: _TokenType) -> str:
    return next((name for family, name in _CLASSES if token[: len(family)] == family), "")

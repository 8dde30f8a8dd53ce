"""A student's files and dialogues as lines of HTML, within a fixed share of the page."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from html import escape

from markupsafe import Markup
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Keyword, Name, Number, Operator, String, _TokenType

from grader.core.results import Event, SourceFile
from grader.reports.html.environment import say, shortened
from grader.reports.visible import key_text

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
FIRST_LINES = 60
LAST_LINES = 90  # more, because a dialogue stops where it went wrong
LONGEST_PRINTED_LINE = 400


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
            contents = _highlighted(lines, source.language)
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


def _highlighted(lines: list[str], language: str) -> Iterator[str]:
    pieces: list[str] = []
    for _, token, text in _lexer(language).get_tokens_unprocessed(
        "".join(_readable(line) + "\n" for line in lines)
    ):
        name = _class_of(token)
        for index, part in enumerate(escape(text, quote=False).split("\n")):
            if index:
                yield "".join(pieces)
                pieces.clear()
            pieces.append(f'<span class="{name}">{part}</span>' if name and part else part)


@cache
def _lexer(language: str) -> Lexer:
    return get_lexer_by_name(language)


@cache
def _class_of(token: _TokenType) -> str:
    return next((name for family, name in _CLASSES if token[: len(family)] == family), "")


def dialogue_lines(transcript: Sequence[Event], language: str) -> list[str]:
    """Each one is already escaped."""
    lines = _lines(transcript)
    if len(lines) > FIRST_LINES + LAST_LINES + 1:
        lines[FIRST_LINES:-LAST_LINES] = [("", Event("gap", ""))]
    return [_text(printed[: LONGEST_PRINTED_LINE + 1]) + _ending(event, language) for printed, event in lines]


def _lines(transcript: Sequence[Event]) -> list[tuple[str, Event | None]]:
    """What was printed on each line, and the event that ended it unless that was a printed line break."""
    lines: list[tuple[str, Event | None]] = []
    unfinished = ""
    for event in transcript:
        if event.kind == "output":
            *finished, unfinished = (unfinished[: LONGEST_PRINTED_LINE + 1] + event.text).split("\n")
            lines += [(line, None) for line in finished]
            continue
        if event.kind != "typed" and unfinished:
            lines.append((unfinished, None))
            unfinished = ""
        lines.append((unfinished, event))
        unfinished = ""
    return [*lines, (unfinished, None)] if unfinished else lines


def _ending(event: Event | None, language: str) -> str:
    if event is None:
        return ""
    if event.kind == "typed":
        return f"<kbd>{_text(key_text(event.text))}</kbd>"
    label = escape(say(f"evidence.{event.kind}").get(language))
    if event.kind == "gap":
        return f'<i class="aside">{label}</i>'
    return f'<i class="aside">{label} {_text(event.text.strip())}</i>'


@lru_cache(maxsize=2048)  # a game prints the same few lines again and again
def _text(text: str) -> str:
    return escape(shortened(text[: LONGEST_PRINTED_LINE + 1].expandtabs(), LONGEST_PRINTED_LINE), quote=False)

"""A program's text as its author saw it, and what plain Python would make of the same bytes."""

from __future__ import annotations

import re
import tokenize

from grader.core.results import Note
from grader.core.texts.decoding import decode, with_plain_line_ends
from grader.intake.notes import note

_CODING_LINE = re.compile(r"\A(?:[ \t\f]*(?:#.*)?\n)??[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)", re.ASCII)


def program_text(raw: bytes, file: str) -> tuple[str, list[Note]]:
    """With a note if plain Python would refuse or garble it."""
    text, encoding = decode(raw)
    text = with_plain_line_ends(text)
    line = _CODING_LINE.match(text)
    advice = None
    if encoding in ("UTF-16", "UTF-32"):
        advice = "saved-as-utf-16"
    elif line:
        declared = _as_declared(raw)
        # Text in another encoding is hardly ever valid UTF-8, so only such bytes outrank the coding line.
        if encoding != "UTF-8" and _CODING_LINE.match(declared):
            text = declared
        if text != declared:
            advice = "wrong-coding-line"
    elif encoding != "UTF-8":
        advice = "saved-as-cp1252"
    return _declaring_utf8(text), [note(advice, file=file, encoding=encoding)] if advice else []


def _as_declared(raw: bytes) -> str:
    """Empty if Python would refuse it."""
    # tokenize, unlike Python itself, stumbles on an accent beside the coding line.
    lines = (line.decode(errors="replace").encode() for line in raw.splitlines())
    try:
        text = raw.decode(tokenize.detect_encoding(lines.__next__)[0])
        text.encode()  # an escaping codec can make half a character
    except (SyntaxError, LookupError, ValueError):
        return ""
    return with_plain_line_ends(text).rstrip("\x1a")


def _declaring_utf8(text: str) -> str:
    """So that the text means the same when it is saved again."""
    line = _CODING_LINE.match(text)
    if line and line[1].lower() != "utf-8":
        return text[: line.start(1)] + "utf-8" + text[line.end(1) :]
    return text

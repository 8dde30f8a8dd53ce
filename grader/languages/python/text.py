"""A Python file's text as its author saw it, whatever its coding line and its tabs."""

from __future__ import annotations

import ast
import re
import tokenize

from grader.core.results import Note
from grader.core.texts import OwnCatalogue
from grader.core.texts.decoding import decode, with_plain_line_ends
from grader.core.texts.parsing import parse

say = OwnCatalogue("intake")

_TAB_WIDTHS = (8, 4)
_CODING_LINE = re.compile(r"\A(?:[ \t\f]*(?:#.*)?\n)??[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)", re.ASCII)


def as_written(raw: bytes, file: str) -> tuple[str, list[Note], list[Note]]:
    """Returns it with notes for the student and for the teacher."""
    text, notes = _program_text(raw, file)
    review = []
    if readings := _tab_readings(text):
        width, text = readings[0]
        notes.append(_note("mixed-tabs", file=file, width=width))
        if len(readings) > 1:
            review.append(_note("ambiguous-tabs", file=file, width=width, other=readings[1][0]))
    return text, notes, review


def _note(code: str, **slots: object) -> Note:
    return Note(code, say(code, **slots))


def _program_text(raw: bytes, file: str) -> tuple[str, list[Note]]:
    """The text as its author saw it, with a note if plain Python would refuse or garble it."""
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
    return _declaring_utf8(text), [_note(advice, file=file, encoding=encoding)] if advice else []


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


def _tab_readings(text: str) -> list[tuple[int, str]]:
    """Each different program that a tab width makes of a text whose indentation Python refuses."""
    if "\t" not in text or not isinstance(parse(text), IndentationError):
        return []
    lines = text.split("\n")
    found: list[tuple[int, str]] = []
    shapes = []
    for width in _TAB_WIDTHS:
        expanded = [_expand(line, width) for line in lines]
        tree = parse("\n".join(expanded))
        if isinstance(tree, Exception) or _shape(tree) in shapes:
            continue
        shapes.append(_shape(tree))
        for node in ast.walk(tree):
            # Inside a string of several lines a tab is content, not indentation.
            if isinstance(node, ast.Constant | ast.JoinedStr):
                expanded[node.lineno : node.end_lineno] = lines[node.lineno : node.end_lineno]
        found.append((width, "\n".join(expanded)))
    return found


def _expand(line: str, width: int) -> str:
    code = line.lstrip(" \t")
    return line[: len(line) - len(code)].expandtabs(width) + code


def _shape(tree: ast.Module) -> set[tuple[int, int]]:
    """The line of each statement with the line of the one that holds it."""
    return {
        (child.lineno, getattr(parent, "lineno", 0))
        for parent in ast.walk(tree)
        for child in ast.iter_child_nodes(parent)
        if isinstance(child, ast.stmt)
    }

"""A Python program as the tokens that a disguise leaves alone. One pattern reads it, so it need not parse."""

from __future__ import annotations

import builtins
import keyword
import re

from grader.languages.language import TEXT, Reading

_PIECE = re.compile(
    r"""(?P<comment>\#[^\n]*)
    |(?P<string>[rRbBfFuU]{0,2}(?:"{3}(?:[^\\]|\\.?)*?(?:"{3}|\Z)|'{3}(?:[^\\]|\\.?)*?(?:'{3}|\Z)
        |"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?))
    |(?P<name>[^\W\d]\w*)
    |(?P<number>\d[\w.]*)
    |(?P<newline>\\?\n)
    |(?P<sign>[-+*/%<>=!]=|\*\*|//|[^\s\\])""",
    re.VERBOSE | re.DOTALL,
)
_FIXED_NAMES = frozenset({*keyword.kwlist, *dir(builtins)})
_ONLY_AT_START = frozenset({"def", "class", "while", "return", "elif", "import"})
_LAYOUT = frozenset("(),:;")  # a formatter adds and removes these


def read(text: str) -> Reading:
    """The program's tokens. `print` calls are left out of the words, since the statement dictates them."""
    reading = Reading()
    line, depth, previous, printing_at = 1, 0, "\n", None
    for match in _PIECE.finditer(text):
        kind, piece = match.lastgroup, match[0]
        if kind == "newline":
            line += 1
            if piece == "\n" and not depth:
                previous, printing_at = piece, None
            continue
        if kind == "comment" or (kind == "string" and previous == "\n"):
            for offset, part in enumerate(piece.split("\n")):
                reading.comments.append((part.strip("#\"' \t"), line + offset))
            line += piece.count("\n")
            continue
        if piece in _ONLY_AT_START:  # so a bracket that was never closed spoils only its own statement
            depth, printing_at = 0, None
        if piece == "print" and printing_at is None:
            printing_at = depth
        if kind == "string":
            reading.strings.append((piece.lstrip("rRbBfFuU").strip("\"'"), line))
        if printing_at is None and piece not in _LAYOUT:
            is_own = kind == "name" and piece not in _FIXED_NAMES and previous != "."
            if kind != "string" or reading.words[-1:] != [TEXT]:
                reading.add(TEXT if kind == "string" else piece, line, is_own)
        if piece in "([{":
            depth += 1
        elif piece in ")]}":
            depth = max(depth - 1, 0)
            printing_at = None if printing_at == depth else printing_at
        line += piece.count("\n")
        previous = piece
    return reading

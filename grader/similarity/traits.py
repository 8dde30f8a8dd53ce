"""What two programs may have in common: runs of code, and oddities that a person would notice.

A program is read as the tokens that a disguise leaves alone. One pattern reads it, so it need not parse.
"""

from __future__ import annotations

import builtins
import keyword
import re
import zlib
from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field

from grader.core.texts.printed import fold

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
FIXED_NAMES = frozenset({*keyword.kwlist, *dir(builtins)})
_ONLY_AT_START = frozenset({"def", "class", "while", "return", "elif", "import"})
_LAYOUT = frozenset("(),:;")  # a formatter adds and removes these
TEXT = '""'

RUN = 8  # tokens, not counting brackets, commas and colons
_SHORTEST_NAME = 3
_SHORTEST_PHRASE = 10  # letters
_FENCED = re.compile(r"^ *```[^\n]*\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
_BY_EDITOR = re.compile(r"^!/|coding[:=]|^Created on |^Spyder Editor|Automatically generated|PyCharm")

Oddity = tuple[str, str]  # its kind (name, comment, string or bug) and its text


@dataclass
class Reading:
    words: list[str] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)  # of each word
    is_own: list[bool] = field(default_factory=list)  # whether it is a name that its author chose
    starts: list[int] = field(default_factory=lambda: [0])  # the first word of each function
    comments: list[tuple[str, int]] = field(default_factory=list)  # docstrings too, each with its line
    strings: list[tuple[str, int]] = field(default_factory=list)

    def add(self, word: str, line: int, is_own: bool = False) -> None:
        if word == "def":
            self.starts.append(len(self.words))
        self.words.append(word)
        self.lines.append(line)
        self.is_own.append(is_own)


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
            is_own = kind == "name" and piece not in FIXED_NAMES and previous != "."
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


class Given:
    """What the teacher gave to everyone, and so tells nothing about anyone."""

    def __init__(
        self, statement: str = "", starters: Iterable[str] = (), solution: str = "", asked: Sequence[str] = ()
    ) -> None:
        """Of the `solution` only the messages count: its code is not given, and a leak of it should show."""
        self.asked = asked  # the functions that students are to write
        statement = " ".join([statement, *asked])
        code = [*starters, *_FENCED.findall(statement)]
        self.runs = {run for text in code for run, _ in runs_of(read(text))}
        self.names = set(re.findall(r"\w+", " ".join([statement, *code])))
        messages = [text for text, _ in read(solution).strings]
        self.phrases = _plain(" ".join([statement, *code, *messages]))
        self.words = set(self.phrases.split())
        self.oddities: set[int] = set()

    def plus(self, traits: set[int]) -> Given:
        """Returns one in which these runs and oddities are given too."""
        more = copy(self)
        more.runs, more.oddities = self.runs | traits, self.oddities | traits
        return more


@dataclass(frozen=True)
class Traits:
    """Small, since those of a whole class are held at once."""

    runs: Sequence[int]
    oddities: Sequence[int]
    asked: Sequence[int] = ()  # those of the runs that are in the functions asked for


def traits_of(text: str, given: Given, bugs: Iterable[str] = ()) -> Traits:
    reading = read(text)
    runs, asked = set(), set()
    for run, start in runs_of(reading):
        if run not in given.runs:
            runs.add(run)
            if reading.words[reading.starts[bisect_right(reading.starts, start) - 1] + 1] in given.asked:
                asked.add(run)
    return Traits(array("q", runs), array("q", oddities_of(reading, given, bugs)), array("q", asked))


def runs_of(reading: Reading) -> Iterator[tuple[int, int]]:
    """A hash of each run of tokens within a function, and where it starts.

    A variable stands as the distance to its last use in the run, so renaming changes nothing.
    """
    codes, last_seen = [], dict[str, int]()
    for place, word in enumerate(reading.words):
        if reading.is_own[place]:
            codes.append(place - last_seen.get(word, -RUN))
            last_seen[word] = place
        else:
            codes.append(-zlib.crc32(word.encode(errors="replace")))
    for first, end in zip(reading.starts, [*reading.starts[1:], len(codes)], strict=True):
        for start in range(first, end - RUN + 1):
            run = [0 if code > offset else code for offset, code in enumerate(codes[start : start + RUN])]
            yield hash(tuple(run)), start


def oddities_of(reading: Reading, given: Given, bugs: Iterable[str] = ()) -> dict[int, Oddity]:
    found = [("bug", bug, bug) for bug in bugs]
    for word in dict.fromkeys(word for word, own in zip(reading.words, reading.is_own, strict=True) if own):
        if len(word) >= _SHORTEST_NAME and word not in given.names:
            found.append(("name", word, word))
    for kind, texts in (("comment", reading.comments), ("string", reading.strings)):
        for text, _ in texts:
            plain = _plain(text)
            if len(plain) >= _SHORTEST_PHRASE and plain not in given.phrases and not _BY_EDITOR.search(text):
                found.append((kind, plain, text))
    oddities = {}
    for kind, plain, text in found:
        oddities[zlib.crc32(plain.encode(errors="replace")) << 8 | ord(kind[0])] = (kind, text)
    return {trait: oddity for trait, oddity in oddities.items() if trait not in given.oddities}


def kind_of(oddity: int) -> str:
    """Its kind's first letter."""
    return chr(oddity & 255)


def _plain(text: str) -> str:
    """Only its words: without accents, escapes or the slots of a format."""
    return " ".join(re.findall(r"[a-z]+", fold(re.sub(r"\\[nt]|\{[^{}]*\}|%[dsi]", " ", text))))

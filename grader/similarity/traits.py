"""What two programs may have in common: runs of code, and oddities that a person would notice."""

from __future__ import annotations

import re
import zlib
from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass

from grader.core.texts.printed import fold
from grader.languages import PYTHON
from grader.languages.language import Language, Reading

RUN = 8  # tokens, not counting brackets, commas and colons
_SHORTEST_NAME = 3
_SHORTEST_PHRASE = 10  # letters
_FENCED = re.compile(r"^ *```[^\n]*\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
_BY_EDITOR = re.compile(r"^!/|coding[:=]|^Created on |^Spyder Editor|Automatically generated|PyCharm")

Oddity = tuple[str, str]  # its kind (name, comment, string or bug) and its text


class Given:
    """What the teacher gave to everyone, and so tells nothing about anyone."""

    def __init__(
        self,
        statement: str = "",
        starters: Iterable[str] = (),
        solution: str = "",
        asked: Sequence[str] = (),
        language: Language = PYTHON,
    ) -> None:
        """Of the `solution` only the messages count: its code is not given, and a leak of it should show."""
        self.read = read = language.tokens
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
    reading = given.read(text)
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
    return " ".join(re.findall(r"[a-z]+", fold(re.sub(r"\\[nt]|\{[^{}]*\}|%[-\d.l]*[dsifc]", " ", text))))

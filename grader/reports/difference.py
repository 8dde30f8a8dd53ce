"""Where two strings differ, cut and drawn so that a person can see it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import groupby

from grader.core.results import Evidence
from grader.core.texts.printed import first_difference, fold
from grader.reports.visible import visible

Pieces = list[tuple[str, bool]]

LONGEST = 400  # characters kept of each string; this also bounds the time of the comparison
CONTEXT = 60  # of which this many come before the first difference
_CUT = ("…", False)
_DRAWN = str.maketrans({" ": "␣", "\t": "→", "\n": "↵\n", "\xa0": "⍽"})
_TOKEN = re.compile(r"\d+\.\d+(?!\w)|\w+|.", re.DOTALL)
_VALUE = re.compile(r"(?<![\w.])(?<!\d,)-?\d+(?:[.,]\d+)*(?![\dºª])")
_WORD = re.compile(r"\w+")
_HALF_A_HUNDREDTH = 0.005001
_ALIKE = 0.5


def sides_of(evidence: Evidence) -> dict[str, Pieces]:
    """Returns its `expected` and `actual` texts, if it has them, with what is wrong marked."""
    expected, actual = evidence.expected, evidence.actual
    if expected is None or actual is None:
        sides = {"expected": expected, "actual": actual}
        return {side: _drawn([(text, False)]) for side, text in sides.items() if text is not None}
    # A drawing has no words that could be free.
    if evidence.words_are_free and not _is_a_drawing(expected):
        left, right = _wrong_values(expected, actual, [*(evidence.arguments or ()), *evidence.typed])
        return {"expected": _drawn(left), "actual": _drawn(right)}
    return dict(zip(("expected", "actual"), marked(expected, actual), strict=True))


def marked(expected: str, actual: str) -> tuple[Pieces, Pieces]:
    """Each string as `(text, differs)` pieces that have been through `visible`.

    Differing blanks are drawn, and a drawn line break still breaks the line. `…` stands for what was cut.
    """
    start = 0
    if max(len(expected), len(actual)) > LONGEST:
        start = max(0, first_difference(expected, actual) - CONTEXT)
    end = start + LONGEST
    left, right = _compare_words(expected[start:end], actual[start:end])
    return _drawn(left, start > 0, len(expected) > end), _drawn(right, start > 0, len(actual) > end)


def _is_a_drawing(text: str) -> bool:
    letters = set(filter(str.isalnum, text))
    return not letters or (len(letters) == 1 and "\n" in text)


def _wrong_values(expected: str, actual: str, given: Sequence[str]) -> tuple[Pieces, Pieces]:
    """Marks the wrong numbers or, with none, the only word that differs. If that is not clear, it marks nothing."""
    lacking, spare = [], list(_VALUE.finditer(actual))
    if _VALUE.split(expected) == _VALUE.split(actual):  # as in two dates, where each number has its place
        pairs = zip(_VALUE.finditer(expected), spare, strict=True)
        wrong = [(one, other) for one, other in pairs if not _is_same_number(one[0], other[0])]
        return _cut_at(expected, [one for one, _ in wrong]), _cut_at(actual, [other for _, other in wrong])
    for wanted in _VALUE.finditer(expected):
        if same := [found for found in spare if _is_same_number(found[0], wanted[0])]:
            spare.remove(same[0])
        else:
            lacking.append(wanted)
    if not lacking:
        return _only_other_word(expected, actual)
    if len(spare) > len(lacking):  # a program may repeat what it was given
        echoes = _VALUE.findall(" ".join(given))
        spare = [found for found in spare if not any(_is_same_number(found[0], echo) for echo in echoes)]
    return _cut_at(expected, lacking), _cut_at(actual, spare if len(spare) <= len(lacking) else [])


def _is_same_number(one: str, other: str) -> bool:
    """In any format, and rounded to hundredths."""
    return any(abs(a - b) < _HALF_A_HUNDREDTH for a in _readings(one) for b in _readings(other))


def _readings(number: str) -> list[float]:
    """`1.234,5` and `1,234.5` are one number, and `1,234` may be either of two."""
    readings = []
    for thousands, point in (",.", ".,"):
        plain = re.sub(rf"[{thousands}](?=\d{{3}}(?!\d))", "", number).replace(point, ".")
        if re.fullmatch(r"-?\d+(\.\d+)?", plain):
            readings.append(float(plain))
    return readings or [float(re.sub("[.,]", "", number))]


def _only_other_word(expected: str, actual: str) -> tuple[Pieces, Pieces]:
    ours, theirs = (list(_WORD.finditer(text)) for text in (expected, actual))
    folded = ([fold(word[0]) for word in words] for words in (ours, theirs))
    matcher = SequenceMatcher(None, next(folded), next(folded), autojunk=False)
    places = [place for tag, *place in matcher.get_opcodes() if tag != "equal"]
    i, i_end, j, j_end = places[0] if len(places) == 1 else (0, 0, 0, 0)
    if j_end - j > 1 or (j_end > j and i_end == i):  # a word more may be free
        i_end, j_end = i, j
    return _cut_at(expected, ours[i:i_end]), _cut_at(actual, theirs[j:j_end])


def _cut_at(text: str, wrong: Sequence[re.Match[str]]) -> Pieces:
    pieces, start = [], 0
    for match in wrong:
        pieces += [(text[start : match.start()], False), (match[0], True)]
        start = match.end()
    return [*pieces, (text[start:], False)]


def _compare_words(expected: str, actual: str) -> tuple[Pieces, Pieces]:
    """Words first: letter by letter, two unrelated sentences share a confetti of vowels."""
    ours, theirs = _TOKEN.findall(expected), _TOKEN.findall(actual)
    left: Pieces = []
    right: Pieces = []
    for tag, i, i_end, j, j_end in SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes():
        old, new = "".join(ours[i:i_end]), "".join(theirs[j:j_end])
        if tag == "replace" and (letters := _compare_letters(old, new)):
            left += letters[0]
            right += letters[1]
        else:
            left.append((old, tag != "equal"))
            right.append((new, tag != "equal"))
    return left, right


def _compare_letters(old: str, new: str) -> tuple[Pieces, Pieces] | None:
    matcher = SequenceMatcher(None, old, new, autojunk=False)
    if any(character.isdigit() for character in old + new) or matcher.ratio() < _ALIKE:
        return None  # another number or another word reads better whole
    steps = matcher.get_opcodes()
    return (
        [(old[i:end], tag != "equal") for tag, i, end, _, _ in steps],
        [(new[j:end], tag != "equal") for tag, _, _, j, end in steps],
    )


def file_lines(text: str) -> list[str]:
    """Returns a file's lines, with the blanks at their ends drawn."""
    lines = []
    for line in text.removesuffix("\n").split("\n"):
        filled = line.rstrip()
        lines.append(visible(filled.replace("\t", "→") + line[len(filled) :].translate(_DRAWN)))
    return lines


def _drawn(pieces: Pieces, cut_before: bool = False, cut_after: bool = False) -> Pieces:
    kept = [_CUT] * cut_before + [piece for piece in pieces if piece[0]] + [_CUT] * cut_after
    drawn = []
    for differs, run in groupby(kept, key=lambda piece: piece[1]):
        text = "".join(text for text, _ in run)
        drawn.append((visible(text.translate(_DRAWN) if differs else text), differs))
    return drawn

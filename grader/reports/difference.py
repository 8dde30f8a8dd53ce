"""Where two strings differ, cut and drawn so that a person can see it."""

from __future__ import annotations

import re
from difflib import SequenceMatcher
from itertools import groupby

from grader.core.texts.printed import first_difference
from grader.reports.visible import visible

Pieces = list[tuple[str, bool]]

LONGEST = 400  # characters kept of each string; this also bounds the time of the comparison
CONTEXT = 60  # of which this many come before the first difference
_CUT = ("…", False)
_DRAWN = str.maketrans({" ": "␣", "\t": "→", "\n": "↵\n", "\xa0": "⍽"})
_TOKEN = re.compile(r"\w+|.", re.DOTALL)
_ALIKE = 0.5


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


def _drawn(pieces: Pieces, cut_before: bool, cut_after: bool) -> Pieces:
    kept = [_CUT] * cut_before + [piece for piece in pieces if piece[0]] + [_CUT] * cut_after
    drawn = []
    for differs, run in groupby(kept, key=lambda piece: piece[1]):
        text = "".join(text for text, _ in run)
        drawn.append((visible(text.translate(_DRAWN) if differs else text), differs))
    return drawn

"""Reads a diagram of sticks, however it is drawn."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from grader import fold

_WORDS = re.compile(
    r"fileira|linha|fila|row|palitos?(?:\(s\))?|vazia|\b(?:tem|com)\b|\b[fl](?=\s?\d)|(?<=\d)[ao]\b"
)
_STICK_LETTERS = set("ilxo")
_LONGEST_ROW = 24  # more of one symbol, with no label, is a ruler
_MOST_SYMBOLS = 40  # each costs a reading of the whole screen


@dataclass(frozen=True)
class Row:
    line: int
    label: int | None
    sticks: int


def _row(index: int, line: str, stick: str) -> Row | None:
    if re.fullmatch(r"\W*(?:palitos\W*\d+|\d+ palitos?)\W*", fold(line)) and stick not in fold(line):
        return None  # a total
    text = _WORDS.sub(" ", fold(line))
    if any(letter.isalpha() and letter != stick for letter in text):
        return None
    number = re.search(r"\d{1,4}", text.split(stick)[0])
    if number and not re.fullmatch(r"\W*[(\[]\s*0\s*[)\]]\W*", text):
        return Row(index, int(number[0]), text.count(stick))
    return Row(index, None, text.count(stick)) if 0 < text.count(stick) <= _LONGEST_ROW else None


def _starts_over(rows: list[Row], row: Row) -> bool:
    """A repeated number starts another diagram, unless it may be the row's count of sticks."""
    if not rows or row.label is None:
        return False
    if row.label == row.sticks:
        return rows[0].label == row.label == 1 and any(seen.label != seen.sticks for seen in rows)
    return row.label in [seen.label for seen in rows]


def diagrams(lines: Sequence[str], stick: str) -> list[list[Row]]:
    """Each run of rows, with no words between them."""
    found: list[list[Row]] = [[]]
    for index, line in enumerate(lines if stick else ()):
        row = _row(index, line, stick)
        if _starts_over(found[-1], row) if row else any(map(str.isalpha, line)):
            found.append([])
        if row:
            found[-1].append(row)
    labelled = [[row for row in rows if row.label is not None] for rows in found]
    return [own if len(own) > 1 else rows for own, rows in zip(labelled, found, strict=True) if rows]


def stick_symbol(lines: Sequence[str]) -> str:
    """The symbol whose number changes most from line to line of an opening diagram, if there is one."""

    def variety(symbol: str) -> int:
        return max((len({row.sticks for row in rows} - {0}) for rows in diagrams(lines, symbol)), default=0)

    text = fold("".join(lines))
    symbols = Counter(c for c in text if c in _STICK_LETTERS or not (c.isalnum() or c.isspace()))
    best = max(
        sorted(symbol for symbol, _ in symbols.most_common(_MOST_SYMBOLS)),
        key=lambda s: (variety(s) > 1 and s == "|", variety(s), s not in "'\",._-"),
        default="",
    )
    return best if variety(best) > 1 else ""


def _without_repeats(rows: list[Row], size: int) -> list[Row]:
    """A diagram that is drawn twice in a row counts once."""
    half = len(rows) // 2
    drawn = [(row.label, row.sticks) for row in rows]
    return rows[half:] if len(rows) > size and drawn[:half] == drawn[half:] else rows


def shows(rows: list[Row], board: Sequence[int], first_label: int) -> bool:
    """Whether the sticks drawn are the board's. Empty rows may be left out."""
    wanted = [(label, sticks) for label, sticks in enumerate(board, first_label) if sticks]
    full = _without_repeats([row for row in rows if row.sticks], len(wanted))
    unlabelled = all(row.label in (None, row.sticks) for row in rows)  # or with counts in the labels' place
    if unlabelled and [row.sticks for row in full] == [sticks for _, sticks in wanted]:
        return True
    return sorted((row.label or 0, row.sticks) for row in full) == wanted


def keeps_empty_rows(rows: list[Row], board: Sequence[int], first_label: int) -> bool | None:
    """None when the drawing cannot tell: with no labels, only a gap between two rows shows."""
    if 0 not in board:
        return None
    if any(row.label not in (None, row.sticks) for row in rows):
        return {row.label for row in rows} >= set(range(first_label, first_label + len(board)))
    places = [place for place, sticks in enumerate(board) if sticks]
    lines = [row.line for row in rows if row.sticks][-len(places) :]
    pairs = zip(pairwise(places), pairwise(lines), strict=False)
    gaps = [below - above >= last - first for (first, last), (above, below) in pairs if last - first > 1]
    return all(gaps) if gaps else None

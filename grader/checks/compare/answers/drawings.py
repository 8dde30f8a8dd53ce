"""Compares drawings, cell by cell."""

from __future__ import annotations

from collections.abc import Sequence

from grader.checks.compare.answers.sheets import AnswerSheet, Fault


def ink_of(sheets: Sequence[AnswerSheet]) -> frozenset[str]:
    """The characters that the reference draws with: none, if its only rows of symbols are fixed rules."""
    rows = [tuple(line for line in sheet.lines if _is_row(line)) for sheet in sheets]
    is_all_there_is = all(_is_row(line) or not line for sheet in sheets for line in sheet.lines)
    if len(set(rows)) == 1 and not is_all_there_is:
        return frozenset()
    ink = frozenset("".join(line for drawing in rows for line in drawing)) - {" "}
    # One letter a line, as in `S` or `N`, is a word.
    is_letters = all(map(str.isalpha, ink)) and (len(ink) > 2 or all(len(drawing) < 2 for drawing in rows))
    return frozenset() if is_letters else ink


def _is_row(line: str) -> bool:
    marks = set(line) - {" "}
    is_one_letter = len(marks) == 1 and line.strip()[0].isalpha()
    return is_one_letter or (bool(marks) and not any(map(str.isalnum, marks)))


def is_drawn(line: str, ink: frozenset[str]) -> bool:
    return _is_row(line) and not ink.isdisjoint(line)


def drawing_in(sheet: AnswerSheet, ink: frozenset[str]) -> list[str]:
    """From its first row to its last, with whatever lies between."""
    rows = [at for at, line in enumerate(sheet.lines) if is_drawn(line, ink)]
    lines = sheet.lines[rows[0] : rows[-1] + 1] if rows else ()
    return [line.expandtabs() for line in lines if not line or _is_row(line)]


def drawing_fault(ink: frozenset[str], sheet: AnswerSheet, reference: AnswerSheet) -> Fault | None:
    return None if drawing_in(sheet, ink) == drawing_in(reference, ink) else Fault.WRONG

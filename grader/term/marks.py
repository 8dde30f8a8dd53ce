"""A student's mark for the term so far, from their marks in its assignments. It reads no file."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from typing import Literal

from grader.grading.class_summary import Row
from grader.term.assignments import Column
from grader.term.course import FULL_MARKS, Group
from grader.term.people import Doubt, Student

_HUNDREDTH = Decimal("0.01")
# Beside a row's own: why a mark may change, or why there is none.
Why = Literal["", "by-hand", "held-back", "typed", "elsewhere", "error", "excused", "whose", "regrade"]


@dataclass
class Cell:
    column: Column
    score: Decimal | None = None  # out of 10, not rounded; None if it does not count
    why: Why = ""
    row: Row | None = None
    is_missing: bool = False  # nothing was handed in, which counts 0
    is_dropped: bool = False

    @property
    def is_provisional(self) -> bool:
        return self.why not in ("", "excused")

    @property
    def needs_review(self) -> bool:
        return self.why == "whose" or bool(self.row and self.row.needs_review)

    @property
    def remarks(self) -> tuple[str, ...]:
        """The keys of the sentences that say what its number does not."""
        holding = {"missing": self.is_missing, "dropped": self.is_dropped, f"why.{self.why}": self.why}
        return tuple(key for key, holds in (holding | {"review": self.needs_review}).items() if holds)


@dataclass(frozen=True)
class TermMark:
    student: Student
    cells: Mapping[str, Cell]  # by assignment, in the order of time
    means: Mapping[str, Decimal]  # by group, of those in which something counts; not rounded
    score: Decimal | None
    is_provisional: bool


def rounded(score: Decimal) -> Decimal:
    # A mean of thirds may fall short of an exact half by its last digit.
    return score.quantize(Decimal("1e-12")).quantize(_HUNDREDTH, ROUND_HALF_UP)


def term_marks(
    students: Sequence[Student],
    columns: Sequence[Column],
    groups: Sequence[Group],
    doubts: Sequence[Doubt],
    excused: Collection[tuple[Student, str]] = (),
) -> list[TermMark]:
    claimed, unowned = set(), set()
    for doubt in doubts:
        for assignment, row in doubt.places:
            claimed |= {(student, assignment) for student in doubt.candidates}
            if not doubt.candidates and (not row.keys or doubt.written):  # it could be any absentee's
                unowned.add(assignment)
    marks = []
    for student in students:
        cells = {one.name: _cell(student, one, (student, one.name) in claimed, unowned) for one in columns}
        for name in [name for name in cells if (student, name) in excused]:
            cells[name] = Cell(cells[name].column, why="excused", row=cells[name].row)
        marks.append(_term_mark(student, cells, groups))
    return marks


def _cell(student: Student, column: Column, is_claimed: bool, unowned: Collection[str]) -> Cell:
    if not column.rows:
        return Cell(column, why="regrade" if column.problem else "")
    rows, stale = student.rows.get(column.name, ()), _why_if(bool(column.problem), "regrade")
    works = student.works(column.name)
    if works[1:] or (is_claimed and not works):
        return Cell(column, why="whose")
    row = next(iter(works or rows), None)
    if row and (row.pending == "excused" or (row.pending and row.score is None)):
        return Cell(column, why=row.pending, row=row)
    if row and row.score is not None:
        score = Decimal(row.score) * FULL_MARKS / column.max_score
        return Cell(column, score, _why_if(student.is_stray, "whose") or row.pending or stale, row)
    if student.is_stray:
        return Cell(column)
    return Cell(column, Decimal(0), _why_if(column.name in unowned, "whose") or stale, row, is_missing=True)


def _why_if(holds: bool, why: Why) -> Why:
    return why if holds else ""


def _term_mark(student: Student, cells: Mapping[str, Cell], groups: Sequence[Group]) -> TermMark:
    """Groups with nothing graded are left out, and the others' weights are shared among the rest."""
    if student.is_stray:
        return TermMark(student, cells, {}, None, is_provisional=True)
    means, weighed, weights, is_provisional = {}, Decimal(0), Decimal(0), False
    for group in groups:
        own = [cells[name] for name in group.assignments]
        is_provisional |= bool(group.weight) and any(cell.is_provisional for cell in own)
        counted = sorted((cell for cell in own if cell.score is not None), key=lambda cell: cell.score or 0)
        for cell in counted[: max(0, min(group.drop_lowest, len(counted) - 1))]:
            cell.is_dropped = True
        if kept := [cell.score or Decimal(0) for cell in counted if not cell.is_dropped]:
            means[group.name] = sum(kept, Decimal(0)) / len(kept)
            weighed += group.weight * means[group.name]
            weights += group.weight
    score = rounded(weighed / weights) if weights else None
    return TermMark(student, cells, means, score, is_provisional)

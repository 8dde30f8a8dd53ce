"""What only several assignments show: who is falling behind, and what keeps happening."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import combinations

from grader.core.texts import Text
from grader.term.assignments import Column
from grader.term.marks import Cell, TermMark, rounded

LATELY = 2  # assignments
FALL = Decimal(3)  # points out of 10, below the student's own earlier mean


@dataclass(frozen=True)
class Fell:
    mark: TermMark
    cell: Cell
    before: Decimal  # their mean until then
    now: Decimal


@dataclass(frozen=True)
class Together:
    """Students whose programs were similar in each of several assignments."""

    marks: Sequence[TermMark]
    columns: Sequence[Column]


def latest(columns: Sequence[Column]) -> list[str]:
    return [column.name for column in columns if column.rows][-LATELY:]


def missed(marks: Sequence[TermMark], recent: Sequence[str]) -> list[tuple[TermMark, list[str]]]:
    """Returns those who missed a recent assignment, with all that they missed; whoever missed most comes first."""
    found = []
    for mark in marks:
        if any(mark.cells[name].is_missing for name in recent):
            found.append((mark, [name for name, cell in mark.cells.items() if cell.is_missing]))
    return sorted(found, key=lambda pair: -len(pair[1]))


def fell(marks: Sequence[TermMark], recent: Sequence[str]) -> list[Fell]:
    """Returns those whose last work is recent and well below their earlier work, the largest fall first."""
    found = []
    for mark in marks:
        # Points that are still to be given by hand would look like a fall.
        cells = [cell for cell in mark.cells.values() if not cell.is_missing and cell.why != "by-hand"]
        scored = [(cell, cell.score) for cell in cells if cell.score is not None]
        if len(scored) < 2 or scored[-1][0].column.name not in recent or mark.student.is_stray:
            continue
        *earlier, (cell, now) = scored
        before = sum(score for _, score in earlier) / Decimal(len(earlier))
        if before - now >= FALL:
            found.append(Fell(mark, cell, rounded(before), rounded(now)))
    return sorted(found, key=lambda one: one.now - one.before)


def repeated_mistakes(mark: TermMark) -> list[tuple[Text, list[str]]]:
    """Returns each cause that cost them points in more than one assignment, with those; the commonest first."""
    columns = defaultdict(list)
    for cell in mark.cells.values():
        for cause in cell.row.causes if cell.row else ():
            columns[cause].append(cell.column)
    found = [(own[-1].labels[cause], [one.name for one in own]) for cause, own in columns.items() if own[1:]]
    return sorted(found, key=lambda pair: -len(pair[1]))


def similar_again(marks: Sequence[TermMark], columns: Sequence[Column]) -> list[Together]:
    """Returns those who were in one group in two assignments or more, leaving out members of one team."""
    groups: dict[tuple[str, str], list[int]] = defaultdict(list)  # by assignment and id
    for column in columns:
        for number, ids in enumerate(column.similar):
            for id in ids:
                groups[column.name, id].append(number)
    # A large group has too many pairs to list, so students are gathered by the two groups that they share.
    sharing = defaultdict(list)
    for index, mark in enumerate(marks):
        rows = [(name, cell.row.id) for name, cell in mark.cells.items() if cell.row]
        own = [(name, number) for name, id in rows for number in groups.get((name, id), ())]
        for one, other in combinations(own, 2):
            if one[0] != other[0]:
                sharing[one, other].append(index)
    names: dict[tuple[int, ...], set[str]] = defaultdict(set)
    for shared, indexes in sharing.items():
        both = {name for name, _ in shared}
        works = [{row.work for i in indexes if (row := marks[i].cells[name].row)} for name in both]
        if all(len(own) > 1 for own in works):
            names[tuple(indexes)] |= both
    found = [
        Together([marks[index] for index in indexes], [column for column in columns if column.name in own])
        for indexes, own in names.items()
    ]
    return sorted(found, key=lambda together: (-len(together.columns), len(together.marks)))

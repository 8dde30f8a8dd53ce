"""How the class page tells students apart, finds them and groups them."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from grader.core.results import Mark
from grader.reports.html.environment import shortened

LONGEST_NAME = 200


@dataclass(frozen=True)
class Grouping:
    """A column of the roster that splits the class, such as Turma."""

    title: str
    values: list[str]  # each student's, which may be blank

    @property
    def sizes(self) -> list[tuple[str, int]]:
        return list(Counter(self.values).items())


def names(marks: Sequence[Mark]) -> dict[str, str]:
    """By id. A namesake's is followed by their first key or, if that does not settle it, by their id."""
    bearers = Counter(_plain(mark.name or mark.id) for mark in marks)
    holders = Counter(_first_key(mark) for mark in marks)
    found = {}
    for mark in marks:
        name = mark.name or mark.id
        detail = _first_key(mark) if holders[_first_key(mark)] == 1 else mark.id
        found[mark.id] = shortened(name, LONGEST_NAME)
        if bearers[_plain(name)] > 1 and detail != name:
            found[mark.id] += f" ({shortened(detail, LONGEST_NAME)})"
    return found


def keys(mark: Mark) -> str:
    """What a search finds, beside the name and the team."""
    known = (*mark.person.keys, mark.person.number) if mark.person else ()
    return " ".join(shortened(key, LONGEST_NAME) for key in (mark.id, *known) if key)


def groupings(marks: Sequence[Mark]) -> list[Grouping]:
    """A column whose values are mostly one person's, such as a phone number, stays off the page."""
    columns: dict[str, list[str]] = {}
    spellings: dict[tuple[str, str], str] = {}
    for row, mark in enumerate(marks):
        for title, cell in mark.person.columns if mark.person else ():
            if title not in columns:
                columns[title] = [""] * len(marks)
            columns[title][row] = spellings.setdefault((title, _plain(cell)), shortened(cell, LONGEST_NAME))
    found = []
    for title, values in columns.items():
        sizes = Counter(value for value in values if value)
        alone = sum(size == 1 for size in sizes.values())
        if len(set(values)) > 1 and 2 * alone <= sizes.total():
            found.append(Grouping(shortened(title, LONGEST_NAME), values))
    return found


def _first_key(mark: Mark) -> str:
    return mark.person.keys[0] if mark.person and mark.person.keys else mark.id


def _plain(text: str) -> str:
    """Without case, Latin accents or extra spaces."""
    letters = unicodedata.normalize("NFD", " ".join(text.casefold().split()))
    return "".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f")

"""Canvas's gradebook export, cut down to who is who and one assignment."""

from __future__ import annotations

import re

from grader.core.errors import InputError, explain
from grader.core.results import Mark, Person, Sheet
from grader.core.texts import Text
from grader.core.texts.names import letters
from grader.lms._table import Table, tidy
from grader.lms._uploads import plain_names, say

_KEYS = ("SIS User ID", "SIS Login ID", "Integration ID")
# The importer finds these by position, so they are written back in this order.
_IDENTITY = ("Student", "LastName", "FirstName", "ID", *_KEYS, "Root Account", "Section")
_ASSIGNMENT = re.compile(r"(.*\S) ?\(([0-9]+)\)")
_NOT_A_STUDENT = re.compile(r"(muted|manualposting.*)?")
KEEPS_NUMBERS = True  # a person has the same one in every assignment
# Canvas gives a comment's file the name of the student's own, so it may open in an editor.
PAGE_OPENING = f"<!-- {say('canvas.open').pt}\n     {say('canvas.open').en} -->\n"


def is_header(row: list[str]) -> bool:
    labels = set(map(letters, row))
    return "id" in labels and ("student" in labels or {"lastname", "firstname"} <= labels)


def read(table: Table, column: str | None) -> Sheet:
    at = _identity_columns(table)
    chosen = _assignment_column(table, column)
    kept = [*at.values(), chosen]
    rows = [(*at, table.header[chosen])]
    people, numbers, maximum = [], [], None
    for number, cells in table.body:
        row = [cells[index].strip() for index in kept]
        value = table.number(number, row[-1], ".")
        row[-1] = row[-1] if value is None else format(value, "f")
        if letters(row[0]) == "pointspossible":
            if not value:
                raise table.error(
                    number, "canvas.points", label=repr(table.header[chosen]), cell=repr(row[-1])
                )
            maximum, row[0] = value, "    Points Possible"
        elif all(_NOT_A_STUDENT.fullmatch(letters(cell)) for cell in cells):
            continue
        else:
            person = _person(table, number, dict(zip(at, map(tidy, row), strict=False)))
            people.append((len(rows), person))
            numbers.append((number, person.number))
        rows.append(tuple(row))
    table.require_distinct(numbers)
    if maximum is None:
        raise table.error(table.header_row, "canvas.maximum")
    return Sheet(
        "canvas",
        tuple(rows),
        tuple(people),
        len(at),
        maximum=maximum,
        assignment=table.header[chosen].rpartition("(")[2].rstrip(")"),
        groups_under_a_member=True,
    )


def _identity_columns(table: Table) -> dict[str, int]:
    labels = [letters(label) for label in table.header]
    at = {label: labels.index(letters(label)) for label in _IDENTITY if letters(label) in labels}
    for label in at:
        if labels.count(letters(label)) > 1:
            raise table.error(table.header_row, "two-columns", label=repr(label))
    needed = {"Section"}
    if "SIS User ID" in at:
        needed.add("SIS Login ID")
    if at.keys() & {"Integration ID", "Root Account"}:
        needed.add("SIS User ID")
    if missing := sorted(needed - at.keys()):
        raise table.error(table.header_row, "canvas.missing", label=repr(missing[0]))
    return at


def _assignment_column(table: Table, wanted: str | None) -> int:
    """By its whole header, its title or its id. Totals and notes have no id."""
    found = {i: match for i, label in enumerate(table.header) if (match := _ASSIGNMENT.fullmatch(label))}
    if not found:
        raise table.error(table.header_row, "canvas.no-assignment")
    name = tidy(wanted or "").casefold()
    fitting = [i for i, m in found.items() if not name or name in (m[0].casefold(), m[1].casefold(), m[2])]
    if len(fitting) == 1:
        return fitting[0]
    cause = "several assignments" if fitting else "no assignment"
    cause = f"{cause} called {wanted!r}" if name else cause
    choices = ", ".join(repr(table.header[index]) for index in fitting or found)
    raise InputError(
        explain("sheet.canvas.column", path=table.path, choices=choices),
        in_terminal=f"{table.path}, row {table.header_row}: the gradebook has {cause}; give --column one of {choices}.",
    )


def _person(table: Table, row: int, cells: dict[str, str]) -> Person:
    if not re.fullmatch("[0-9]+", cells["ID"]):
        raise table.error(row, "canvas.id", cell=repr(cells["ID"]))
    name = cells["Student"] if "Student" in cells else f"{cells['LastName']}, {cells['FirstName']}"
    keys = tuple(cells[label] for label in _KEYS if cells.get(label))
    number = cells["ID"].lstrip("0") or "0"
    return Person(name, keys, number=number, id=re.sub(r"\W", "", name.lower()) + f"_{number}")


def page_names(marks: tuple[Mark, ...]) -> dict[str, Mark]:
    """Returns each page by its name. Canvas makes it a comment on the user and the file of its first two numbers."""
    named = plain_names(tuple(mark for mark in marks if not mark.origin.attachment))
    for mark in sorted(marks, key=lambda mark: (len(mark.adjustments), mark.id)):
        if mark.origin.attachment:  # a group's comment reaches all its members, so one page is enough
            named.setdefault(f"feedback_{mark.origin.number}_{mark.origin.attachment}_page.html", mark)
    return named


def upload_steps(sheet: Sheet) -> list[Text]:
    return [say("canvas.sheet"), say("canvas.feedback")]

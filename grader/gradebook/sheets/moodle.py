"""Moodle's offline grading worksheet."""

from __future__ import annotations

import re
from dataclasses import replace
from decimal import Decimal

from grader.errors import InputError
from grader.gradebook.sheets.table import Table, tidy
from grader.results import Person, Sheet
from grader.texts.names import letters

# The importer compares these byte for byte, so they are written back in Moodle's own spelling.
_IMPORTED = {
    "id": {"en": "Identifier", "pt": "Identificador"},
    "grade": {"en": "Grade", "pt": "Nota"},
    "modified": {"en": "Last modified (grade)", "pt": "Última modificação (nota)"},
    "comment": {"en": "Feedback comments", "pt": "Comentários de feedback"},
}
_READ = {
    "name": ("Full name", "Nome completo"),
    "status": ("Status",),
    "team": ("Group", "Grupo"),
    "maximum": ("Maximum grade", "Nota máxima"),
    "scale": ("Scale", "Escala"),
    "submitted": ("Last modified (submission)", "Última modificação (envio)"),
}
_ROLES = {
    **{letters(label): role for role, labels in _IMPORTED.items() for label in labels.values()},
    **{letters(label): role for role, labels in _READ.items() for label in labels},
}
# Sites also show fields such as the city or the department, which identify nobody.
_IDENTITY = re.compile(
    r"email|username|idnumber|identificacao|nomedeusuario|login|matricula|studentnumber|studentid|^n.{0,5}usp$"
)
_PREFIX = {"en": "Participant ", "pt": "Participante"}
_IDENTIFIER = re.compile(r"(?:participante?)? ?0*([0-9]+)", re.IGNORECASE)
_AGAIN = "download the grading worksheet again"


def is_header(row: list[str]) -> bool:
    roles = {_ROLES.get(letters(cell)) for cell in row} - {None}
    return "id" in roles and len(roles) > 1


def read(table: Table, assignment: str | None) -> Sheet:
    if assignment is not None:
        raise InputError(f"{table.path} is a Moodle worksheet, with one assignment: leave out --column.")
    language = "pt" if "identificador" in map(letters, table.header) else "en"
    mark = "," if language == "pt" else "."
    if _ROLES.get(letters(table.header[0])) == "comment":  # the importer ignores comments in first place
        body = [(number, cells[1:] + cells[:1]) for number, cells in table.body]
        table = replace(table, header=table.header[1:] + table.header[:1], body=body)
    at = _columns(table, language)
    header = list(table.header)
    for role in _IMPORTED.keys() & at.keys():
        header[at[role]] = _IMPORTED[role][language]
    identities = [column for column, label in enumerate(header) if _IDENTITY.search(letters(label))]
    rows, people = [tuple(header)], []
    for number, cells in table.body:
        person = _person(table, number, cells, at, identities, language)
        row = list(cells)
        row[at["id"]] = _PREFIX[language] + person.number
        row[at["grade"]] = _existing_grade(table, number, cells[at["grade"]], mark)
        people.append((len(rows), person))
        rows.append(tuple(row))
    table.require_distinct([(row, p.number) for (row, _), (_, p) in zip(table.body, people, strict=True)])
    maximum = _maximum(table, at["maximum"], mark)
    return Sheet(
        "moodle", tuple(rows), tuple(people), at["grade"], at.get("comment"), maximum, mark, language
    )


def _columns(table: Table, language: str) -> dict[str, int]:
    at: dict[str, int] = {}
    for column, label in enumerate(table.header):
        role = _ROLES.get(letters(label))
        if role and at.setdefault(role, column) != column:
            raise table.error(table.header_row, f"two columns are called {label!r}; keep one of them")
    if "scale" in at:
        cause = "the assignment is graded on a scale; set its grade type to points and"
        raise table.error(table.header_row, f"{cause} {_AGAIN}")
    required = {role: _IMPORTED[role][language] for role in ("grade", "modified")}
    for role, label in {**required, "maximum": _READ["maximum"][language == "pt"]}.items():
        if role not in at:
            raise table.error(table.header_row, f"the column {label!r} is missing; {_AGAIN}")
    return at


def _person(
    table: Table, row: int, cells: list[str], at: dict[str, int], identities: list[int], language: str
) -> Person:
    def cell(role: str) -> str:
        text = tidy(cells[at[role]]) if role in at else ""
        return "" if text == "-" else text

    identifier = _IDENTIFIER.fullmatch(cell("id"))
    if not identifier:
        cause = f"{cell('id')!r} is not an identifier such as '{_PREFIX[language]}101'"
        raise table.error(row, f"{cause}; remove the row or {_AGAIN}")
    number = identifier[1]
    keys = tuple(key for column in identities if (key := tidy(cells[column])) not in ("", "-"))
    name = cell("name") or f"{_PREFIX[language].strip()} {number}"  # blind marking
    return Person(name, keys, cell("team"), number, cell("submitted"), cell("status"))


def _existing_grade(table: Table, row: int, cell: str, mark: str) -> str:
    """Spelled so that Moodle reads it back unchanged: in English it takes `8,5` for 8, and `-` for 0."""
    if cell.strip() in ("", "-"):
        return ""
    value = table.number(row, cell, mark)
    if value is None:
        raise table.error(row, f"Moodle would misread the grade {cell!r}; write a number or clear the cell")
    return format(value, "f").replace(".", mark)


def _maximum(table: Table, column: int, mark: str) -> Decimal:
    first_row, first = table.body[0]
    maximum = table.number(first_row, first[column], mark)
    if not maximum:
        raise table.error(first_row, f"the maximum grade {first[column]!r} is not above zero; {_AGAIN}")
    for row, cells in table.body:
        if table.number(row, cells[column], mark) != maximum:
            cause = f"the maximum grade is {cells[column]!r}, but {first[column]!r} in row {first_row}"
            raise table.error(row, f"{cause}; {_AGAIN}")
    return maximum

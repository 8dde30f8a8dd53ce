"""Moodle: its offline grading worksheet, and the zip of feedback files that it hands to students."""

from __future__ import annotations

import re
from dataclasses import replace
from decimal import Decimal

from grader.core.errors import InputError, explain
from grader.core.results import Mark, Person, Sheet
from grader.core.texts import Text
from grader.core.texts.names import letters
from grader.lms._table import Table, tidy
from grader.lms._uploads import plain_csv, safe_name, say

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
    "due": ("Due date", "Data de entrega"),
    "open": ("Grade can be changed", "Nota pode ser alterada", "A nota pode ser alterada"),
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
_EXTENSION = re.compile(
    r"(?:extension granted until|prorroga\w+ concedida at\w+):? (.+?)(?: - |$)", re.IGNORECASE
)


def is_header(row: list[str]) -> bool:
    roles = {_ROLES.get(letters(cell)) for cell in row} - {None}
    return "id" in roles and len(roles) > 1


def read(table: Table, assignment: str | None) -> Sheet:
    if assignment is not None:
        raise InputError(
            explain("sheet.column-in-moodle", path=table.path),
            in_terminal=f"{table.path} is a Moodle worksheet, with one assignment: leave out --column.",
        )
    language = "pt" if "identificador" in map(letters, table.header) else "en"
    separator = "," if language == "pt" else "."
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
        row[at["grade"]] = _existing_grade(table, number, cells[at["grade"]], separator)
        people.append((len(rows), person))
        rows.append(tuple(row))
    table.require_distinct([(row, p.number) for (row, _), (_, p) in zip(table.body, people, strict=True)])
    maximum = _maximum(table, at["maximum"], separator)
    # Moodle rounds marks as it does the maximum. A spreadsheet may since have dropped zeros from either.
    numbers = [cells[at[role]].strip() for _, cells in table.body for role in ("grade", "maximum")]
    return Sheet(
        "moodle",
        tuple(rows),
        tuple(people),
        at["grade"],
        at.get("comment"),
        maximum,
        separator,
        language,
        decimals=max(len(number.replace(",", ".").partition(".")[2][:5]) for number in numbers),
    )


def _columns(table: Table, language: str) -> dict[str, int]:
    at: dict[str, int] = {}
    for column, label in enumerate(table.header):
        role = _ROLES.get(letters(label))
        if role and at.setdefault(role, column) != column:
            raise table.error(table.header_row, "two-columns", label=repr(label))
    if "scale" in at:
        raise table.error(table.header_row, "moodle.scale")
    required = {role: _IMPORTED[role][language] for role in ("grade", "modified")}
    for role, label in {**required, "maximum": _READ["maximum"][language == "pt"]}.items():
        if role not in at:
            raise table.error(table.header_row, "moodle.missing", label=repr(label))
    return at


def _person(
    table: Table, row: int, cells: list[str], at: dict[str, int], identities: list[int], language: str
) -> Person:
    def cell(role: str) -> str:
        text = tidy(cells[at[role]]) if role in at else ""
        return "" if text == "-" else text

    identifier = _IDENTIFIER.fullmatch(cell("id"))
    if not identifier:
        raise table.error(row, "moodle.identifier", cell=repr(cell("id")), prefix=_PREFIX[language])
    number = identifier[1]
    keys = tuple(key for column in identities if (key := tidy(cells[column])) not in ("", "-"))
    name = cell("name") or f"{_PREFIX[language].strip()} {number}"  # blind marking
    extension = _EXTENSION.search(cell("status"))
    return Person(
        name,
        keys,
        cell("team"),
        number,
        cell("submitted"),
        cell("status"),
        due=cell("due"),
        extension=extension[1] if extension else "",
        is_locked=letters(cell("open")) in ("no", "nao", "false", "falso"),
        is_late=bool(re.search(r"\b(late|atrasado)\b", cell("status"), re.IGNORECASE)),
        id=f"{name.replace('_', ' ')}_{number}",
    )


def _existing_grade(table: Table, row: int, cell: str, separator: str) -> str:
    """Spelled so that Moodle reads it back unchanged: in English it takes `8,5` for 8, and `-` for 0."""
    if cell.strip() in ("", "-"):
        return ""
    value = table.number(row, cell, separator)
    if value is None:
        raise table.error(row, "moodle.grade", cell=repr(cell))
    return format(value, "f").replace(".", separator)


def _maximum(table: Table, column: int, separator: str) -> Decimal:
    first_row, first = table.body[0]
    maximum = table.number(first_row, first[column], separator)
    if not maximum:
        raise table.error(first_row, "moodle.maximum", cell=repr(first[column]))
    for row, cells in table.body:
        if table.number(row, cells[column], separator) != maximum:
            cell, other = repr(cells[column]), repr(first[column])
            raise table.error(row, "moodle.maximums", cell=cell, other=other, first=first_row)
    return maximum


def csv_text(rows: list[list[str]]) -> str:
    # PHP reads a backslash before a quote as an escape, and then runs into the next rows.
    rows = [[cell.replace("\\", "&#92;") for cell in row] for row in rows]
    return "\ufeff" + plain_csv(rows)  # Moodle drops a BOM, which keeps Excel from garbling the accents


def page_names(marks: tuple[Mark, ...]) -> dict[str, Mark]:
    """The flat form, which the importers before and after Moodle 4.1 both take."""
    groups = _group_numbers(marks)
    chosen: dict[str, tuple[str, Mark]] = {}
    # A whole group reads one page, so it is that of the member with the least that is personal.
    for mark in sorted(marks, key=lambda mark: (len(mark.adjustments), mark.id)):
        if groups:
            # The importer would take a participant's number for a group's, and tell the wrong people.
            number = mark.origin.number if mark.origin.number in groups else ""
            name = mark.team
        else:
            number, name = (mark.person.number if mark.person else "") or mark.origin.number, ""
        if number:
            chosen.setdefault(number, (safe_name(name or mark.name), mark))
    return {f"{name}_{n}_assignsubmission_file_feedback.html": mark for n, (name, mark) in chosen.items()}


def _group_numbers(marks: tuple[Mark, ...]) -> set[str]:
    """Handins whose number is no member's own: not those that one student sent for a roster's team."""
    enrolled = [
        (mark.origin.number, mark.person.number)
        for mark in marks
        if mark.person and mark.person.number and mark.origin.number
    ]
    groups = {handin for handin, _ in enrolled} - {handin for handin, own in enrolled if handin == own}
    # An assignment is by groups or it is not, so a group that has a member's number is still a group.
    return {handin for handin, _ in enrolled} if groups else set()


def upload_steps(sheet: Sheet) -> list[Text]:
    """Moodle's labels are quoted in the language in which the teacher sees them."""
    labels = {name: say(f"label.{name}").get(sheet.language) for name in ("sheet", "again", "feedback")}
    return [say("moodle.sheet", **labels), say("moodle.feedback", **labels)]

"""Small models of the platforms' importers, with their quirks. No real server is involved."""

import csv
import io
import re
import zipfile
from decimal import Decimal

MOODLE = {
    "en": ("Participant ", "Identifier", "Grade", "Last modified (grade)", "Feedback comments"),
    "pt": ("Participante", "Identificador", "Nota", "Última modificação (nota)", "Comentários de feedback"),
}
# Inside quotes, PHP keeps a backslash and whatever follows it, even a quote.
_PHP_CELL = re.compile(r'(?:"((?:\\.|""|[^"\\])*)")?([^,\r\n]*)(,|\r\n|\r|\n|\Z)', re.DOTALL)


def php_rows(text):
    rows, row = [], []
    for quoted, bare, end in _PHP_CELL.findall(text.rstrip("\r\n")):
        row.append(quoted.replace('""', '"') + bare)
        if end != ",":
            rows.append(row)
            row = []
    return [row for row in rows if row != [""]]


def moodle_worksheet(data, participants, maximum, language="pt", existing=None, ignore_modified=False):
    """`{number: (grade, comment)}` after uploading these bytes over `existing`, which has the same shape.

    An existing record counts as newer than the sheet, as it always does in Portuguese.
    """
    prefix, identifier, grade_label, modified, comment_label = MOODLE[language]
    header, *rows = php_rows(data.decode("utf-8-sig"))
    assert {identifier, grade_label, modified} <= set(header), "Moodle cannot read the worksheet"
    assert all(len(row) == len(header) for row in rows), "a row is not as wide as the header"
    records = dict(existing or {})
    for row in rows:
        cells = dict(zip(header, row, strict=True))
        number = cells[identifier][len(prefix) :]
        if number not in participants or (number in records and not ignore_modified):
            continue
        grade, comment = records.get(number, (None, ""))
        if text := cells[grade_label].replace(" ", ""):
            start = re.match(r"-?\d+(\.\d+)?", text.replace(",", ".") if language == "pt" else text)
            value = Decimal(start[0] if start else 0)
            grade = value if 0 <= value <= maximum else grade
        if comment_label in header[1:]:
            comment = cells[comment_label]
        if grade is not None or comment or number in records:
            records[number] = (grade, comment)
    return records


def moodle_feedback(data, participants, groups=None, old=False):
    """`{number: {file name: bytes}}`. A group assignment reads numbers as keys of `groups` (to members).

    The `old` importer wants five parts in a name, and knows no groups.
    """
    owners = groups if groups and not old else {number: [number] for number in participants}
    received = {}
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for path in archive.namelist():
            parts = path.split("/")
            if not parts[-1] or parts[-1][0] in ".~":
                continue
            for depth, part in enumerate(parts):
                fields = part.split("_", 4)
                if len(fields) < (5 if old else 4) or fields[1] not in owners:
                    continue
                if fields[2] in ("assignsubmission", "assignfeedback") and fields[3] == "file":
                    name = "/".join(filter(None, fields[4:] + parts[depth + 1 :]))
                    for member in owners[fields[1]]:
                        received.setdefault(member, {})[name] = archive.read(path)
                    break
    return received


def canvas_gradebook(data, students):
    """`{assignment id: {user id: grade}}`: a number, `EX`, or None, which clears the grade."""
    header, *rows = csv.reader(io.StringIO(data.decode("utf-8"), newline=""))
    names = 2 if header[:2] == ["LastName", "FirstName"] else 1
    assert (names == 2 or "Student" in header[0]) and "ID" in header[names], "invalid header"
    section = names + 1
    if header[section] == "SIS Login ID":
        section += 1
    elif header[section : section + 2] == ["SIS User ID", "SIS Login ID"]:
        section += 2
        for optional in ("Integration ID", "Root Account"):
            section += header[section] == optional
    assert "Section" in header[section] and header[section + 1 :], "invalid header"
    grades = {}
    for column, title in enumerate(header[section + 1 :], section + 1):
        if re.search("(Current|Final) (Score|Points|Grade)", title):
            continue
        assignment = re.search(r"\((\d+)\)$", title)
        assert assignment, f"Canvas would propose a new assignment, {title}"
        grades[assignment[1]] = given = {}
        for row in rows:
            if "Points Possible" in row[0] or set(row) <= {"", "Muted", "Manual Posting"}:
                continue
            assert row[names] in students, f"Canvas would ask who {row[0]} is"
            cell = re.sub(r"[.,](?=.*[.,])", "", row[column].strip()).replace(",", ".")
            given[row[names]] = "EX" if cell.upper() == "EX" else Decimal(cell) if cell else None
    return grades

"""A roster or a worksheet is read, or refused with a reason."""

import io
import zipfile
from functools import cache

import openpyxl
from hypothesis import given
from hypothesis import strategies as st

from grader.core.dates import readings
from grader.core.tables import read_rows
from tests.marking.records import read_roster, read_sheet
from tests.properties.inputs import (
    damaged,
    file_of,
    memory_under,
    odd_text,
    perhaps_damaged,
    result_or_none,
    saved,
)

ROSTERS = (
    "Nome;E-mail;Equipe\nAna Lima;ana@example.org;A\nJoão Sá;joao@example.org;A\nBia;;-\nTotal;3;\n",
    "Grupo;Nome 1;RA 1;Nome 2;RA 2\n1;Ana;12345;Bia;12346\n2;Caio;12347;;\n",
    "Equipe;Integrantes\nA;Ana e Bia\nB;Caio / Davi\n",
    "Turma 1\n1. Ana Lima;123456\n2. João Sá;joao@example.org\n",
)
SHEETS = (
    "Identificador;Nome completo;Grupo;Nota;Nota máxima;Última modificação (nota);Comentários de feedback\n"
    "Participante101;João Sá;A;;10,00;-;\nParticipante102;Ana;;8,5;10;-;Bom\n",
    "Student;ID;SIS User ID;SIS Login ID;Section;EP1 (77)\n    Points Possible;;;;;10,00\n"
    "Lima, Ana;4521;;alima;T1;8,50\nBia;4522;7;bia;T1;EX\n",
)
DATES = (
    "segunda-feira, 2 mar. 2026, 21:05",
    "Monday, 2 March 2026, 9:05 PM",
    "02/03/26 21:05:09",
    "46083,87",
)


@st.composite
def tables(draw, samples):
    rows = [line.split(";") for line in draw(st.sampled_from(samples)).splitlines()]
    cells = st.sampled_from([cell for row in rows for cell in row]) | odd_text
    row_numbers = st.integers(0, len(rows) - 1)
    edits = st.tuples(row_numbers, st.integers(0, 6), st.sampled_from([0, 1, 9]), cells)
    for row, at, replaced, cell in draw(st.lists(edits, max_size=3)):
        rows[row][at : at + replaced] = [cell]
    if draw(st.booleans()):
        rows.insert(draw(row_numbers), draw(st.lists(odd_text, max_size=2)))
    text = "\n".join(map(draw(st.sampled_from(";\t,")).join, rows))
    return draw(saved(draw(perhaps_damaged(text))))


@given(tables(ROSTERS))
def test_rosters(data):
    with file_of(data, "roster.csv") as path:
        people = result_or_none(read_roster, path)
    assert people is None or (people and all(person.name for person in people))


@given(tables(SHEETS))
def test_worksheets(data):
    with file_of(data, "sheet.csv") as path:
        sheet = result_or_none(read_sheet, path)
    if sheet:
        assert sheet.maximum > 0
        assert {len(row) for row in sheet.rows} == {len(sheet.rows[0])}
        assert len({person.number for _, person in sheet.people}) == len(sheet.people) > 0


@cache
def workbook_parts():
    book, packed = openpyxl.Workbook(), io.BytesIO()
    for row in (("Nome", "RA"), ("Ana", 12345), ("Bia", 1.5)):
        book.active.append(row)
    book.save(packed)
    with zipfile.ZipFile(packed) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


@st.composite
def damaged_workbooks(draw):
    parts = dict(workbook_parts())
    chosen = draw(st.just("xl/worksheets/sheet1.xml") | st.sampled_from(list(parts)))
    parts[chosen] = draw(damaged(parts[chosen]))
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return packed.getvalue()


@given(damaged_workbooks())
def test_workbooks_with_a_damaged_part(data):
    with file_of(data, "roster.xlsx") as path, memory_under(80):
        rows = result_or_none(read_rows, path)
    assert rows is None or len({len(row) for row in rows}) == 1


@given(st.sampled_from(DATES).flatmap(damaged))
def test_dates(text):
    found = readings(text)
    assert len(found) <= 2
    assert all(1970 < moment.year < 9999 for moment in found)

"""A roster or a worksheet is read, or refused with a reason."""

import io
import zipfile

import openpyxl

from grader.gradebook.dates import readings
from grader.gradebook.roster import read_roster
from grader.gradebook.sheets import read_sheet
from grader.gradebook.tables import read_rows
from tests.fuzz.fuzzing import ODD, fuzz, memory_under, mutated, result_or_none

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


def any_table(chance, samples):
    rows = [line.split(";") for line in chance.choice(samples).splitlines()]
    cells = [cell for row in rows for cell in row]
    for _ in range(chance.randrange(4)):
        row, at = chance.choice(rows), chance.randrange(7)
        row[at : at + chance.choice((0, 1, 1, 9))] = [chance.choice(chance.choice((cells, ODD)))]
    if chance.random() < 0.3:
        rows.insert(chance.randrange(len(rows)), [chance.choice(ODD) for _ in range(chance.randrange(3))])
    text = "\n".join(map(chance.choice(";;\t,").join, rows))
    text = mutated(chance, text) if chance.random() < 0.4 else text
    data = text.encode(chance.choice(("utf-8", "utf-8", "utf-8-sig", "utf-16", "cp1252")), "replace")
    return mutated(chance, data) if chance.random() < 0.15 else data


def test_rosters(tmp_path):
    path = tmp_path / "roster.csv"

    def attempt(chance):
        path.write_bytes(any_table(chance, ROSTERS))
        people = result_or_none(read_roster, path)
        assert people is None or (people and all(person.name for person in people))

    fuzz(300, attempt)


def test_worksheets(tmp_path):
    path = tmp_path / "sheet.csv"

    def attempt(chance):
        path.write_bytes(any_table(chance, SHEETS))
        if sheet := result_or_none(read_sheet, path):
            assert sheet.maximum > 0
            assert {len(row) for row in sheet.rows} == {len(sheet.rows[0])}
            assert len({person.number for _, person in sheet.people}) == len(sheet.people) > 0

    fuzz(300, attempt)


def test_workbooks_with_a_damaged_part(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "roster.xlsx"
    for row in (("Nome", "RA"), ("Ana", 12345), ("Bia", 1.5)):
        book.active.append(row)
    book.save(path)
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}

    def attempt(chance):
        damaged = chance.choice(("xl/worksheets/sheet1.xml", chance.choice(list(parts))))
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for name, text in parts.items():
                archive.writestr(name, mutated(chance, text) if name == damaged else text)
        path.write_bytes(packed.getvalue())
        rows = result_or_none(read_rows, path)
        assert rows is None or len({len(row) for row in rows}) == 1

    with memory_under(80):
        fuzz(10, attempt)


def test_dates():
    def attempt(chance):
        found = readings(mutated(chance, chance.choice(DATES)))
        assert len(found) <= 2
        assert all(1970 < moment.year < 9999 for moment in found)

    fuzz(1500, attempt)

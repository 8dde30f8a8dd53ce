"""An invented class of 120 goes from Moodle's download to the upload files, and again after an appeal."""

import csv
import io
import zipfile
from itertools import product

import pytest

from tests.importers import moodle_feedback, moodle_worksheet
from tests.nim.beginner import program
from tests.programs import grader, results_in

FIRST = [
    "Ana",
    "João",
    "Conceição",
    "Tomás",
    "Luíza",
    "Caio",
    "Inês",
    "Otávio",
    "Débora",
    "Iuri",
    "Flávia",
    "Zé",
]
LAST = ["Lima", "Gonçalves", "Araújo", "Simões", "Brandão", "D'Ávila", "Sá", "Nóbrega", "Falcão", "Peçanha"]
NAMES = [f"{first} {last}" for first, last in product(FIRST, LAST)]
NAMES[1] = NAMES[0]
ABSENT, LATE, EXTENDED, NESTED, RAR, APPEALS = range(110, 120), (2, 3), 3, 4, 5, 6
PARTICIPANTS = [str(100 + index) for index in range(120)]
TEAMS = {index: f"Equipe {index // 3}" for index in range(30, 110)}
RIGHT, FLAWED = program(), program(" or m\n", "\n")
SETTINGS = """
[deadline]
due = 2026-03-02T23:59:00
time_zone = "America/Sao_Paulo"
penalty = "10%"
per = "day"

[deadline.extensions]
"aluno3@example.edu" = 2026-03-09T23:59:00
"""
APPEAL = """
format = 1

[[override]]
student = "aluno6@example.edu"
check = "computer.losing"
status = "passed"
reason = "Recurso aceito: em aula, foi dito que esse caso não seria cobrado."
"""


def handed_in(index):
    return index not in ABSENT and (index not in TEAMS or index % 3 == 0)


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def write_class(folder, size=120):
    files = {}
    for index in filter(handed_in, range(size)):
        own = {"jogo_nim.py": FLAWED if index in (1, APPEALS, 33) else RIGHT}
        own = {"ep1.zip": zipped({"ep1/código.zip": zipped(own)})} if index == NESTED else own
        own = {"ep1.rar": b"Rar!\x1a\x07\x00"} if index == RAR else own
        files |= {
            f"{NAMES[index]}_{100 + index}_assignsubmission_file/{name}": text for name, text in own.items()
        }
    (folder / "envios.zip").write_bytes(zipped(files))
    with (folder / "Notas.csv").open("w", encoding="utf-8-sig", newline="") as file:
        table = csv.writer(file)
        table.writerow(
            [
                "Identificador",
                "Nome completo",
                "Endereço de email",
                "Status",
                "Nota",
                "Nota máxima",
                "Nota pode ser alterada",
                "Última modificação (envio)",
                "Última modificação (nota)",
                "Comentários de feedback",
            ]
        )
        for index, name in enumerate(NAMES[:size]):
            when = (
                "quarta-feira, 4 mar. 2026, 10:00" if index in LATE else "segunda-feira, 2 mar. 2026, 21:05"
            )
            status, when = ("Enviado para avaliação", when) if handed_in(index) else ("Nenhum envio", "-")
            table.writerow(
                [
                    f"Participante{100 + index}",
                    name,
                    f"aluno{index}@example.edu",
                    status,
                    "",
                    "100,00",
                    "Sim",
                    when,
                    "-",
                    "",
                ]
            )
    rows = "".join(
        f"{name};aluno{index}@example.edu;{TEAMS.get(index, '')}\r\n" for index, name in enumerate(NAMES)
    )
    (folder / "turma.csv").write_bytes(f"Turma 2026\r\n\r\nNOME;E-mail;Equipe\r\n{rows}".encode("cp1252"))
    (folder / "grader.toml").write_text(SETTINGS)


def grade(folder):
    done = grader("grade", "envios.zip", "--worksheet", "Notas.csv", "--roster", "turma.csv", cwd=folder)
    assert done.returncode == 0, done.stderr
    imported = moodle_worksheet((folder / "report/worksheet.csv").read_bytes(), PARTICIPANTS, 100)
    marks = {int(number) - 100: mark for number, (mark, _) in imported.items() if mark is not None}
    return " ".join(done.stdout.split()), marks


@pytest.mark.slow
def test_from_the_download_to_the_upload_and_again_after_an_appeal(tmp_path):
    write_class(tmp_path)
    inputs = {path: path.read_bytes() for path in tmp_path.iterdir()}
    printed, marks = grade(tmp_path)
    expected = {index: 100 for index in range(120) if index not in ABSENT and index != RAR}
    expected |= {1: 97, 2: 80, APPEALS: 97, 33: 97, 34: 97, 35: 97}
    assert marks == expected
    assert "worksheet.csv" in printed and "feedback.zip" in printed
    assert '"scale = 100"' in printed
    rows = results_in(tmp_path / "report")
    assert (len(rows), sum(row["state"] == "absent" for row in rows.values())) == (120, 10)
    received = moodle_feedback((tmp_path / "report/feedback.zip").read_bytes(), PARTICIPANTS)
    pages = {int(number) - 100: b"".join(files.values()).decode() for number, files in received.items()}
    assert set(expected) <= set(pages)
    assert (NAMES[34] in pages[34], NAMES[36] in pages[34], "computer.losing" in pages[1]) == (
        True,
        False,
        True,
    )

    (tmp_path / "overrides.toml").write_text(APPEAL, encoding="utf-8")
    printed, marks = grade(tmp_path)
    assert marks == {**expected, APPEALS: 100}
    assert f"anterior: {sum(map(handed_in, range(120)))}" in printed
    assert "Notas que mudaram (1)" in printed and "9,7 → 10 (ajuste do professor" in printed
    assert all(path.read_bytes() == content for path, content in inputs.items())

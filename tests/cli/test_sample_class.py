"""The sample class shows what a teacher meets. `python -m tests.cli.test_sample_class` writes it again."""

import json
import zipfile
from collections import defaultdict

import pytest

from tests.cli.test_moodle_round_trip import APPEAL, SETTINGS
from tests.programs import EXAMPLES, changed, grader

SAMPLE = EXAMPLES / "sample-class"
MONITORS = {"A": "Renata", "B": "Caio"}
WORKSHEET_HEADER = (
    'Identificador,"Nome completo","Endereço de email",Status,Nota,"Nota máxima","Nota pode ser alterada",'
    '"Última modificação (envio)","Última modificação (nota)","Comentários de feedback"\n'
)


def example(name, *edits):
    loose = EXAMPLES / f"nim/{name}.py"
    path = loose if loose.exists() else EXAMPLES / f"nim/{name}/jogo_nim.py"
    return changed(path.read_text(encoding="utf-8"), *edits).encode()


def works():
    """Each student's files, by name."""
    renamed = ("pontos_pc", "maquina", "pontos_eu", "jogador", "\t", "    ", "#jogo do nim", "# EP1")
    takes_one = ("if aux<m:\n         aux=aux+1", "if aux==m:\n         return 1\n      aux=aux+1")
    return {
        "Ana Beatriz Lima": {"jogo_nim.py": example("ana")},
        "Bruno Carvalho": {"jogo_nim.py": example("bruno")},
        "Camila Araújo": {"jogo_nim.py": example("camila")},
        "Diego Fontes": {"jogo_nim.py": example("camila", *renamed)},
        "Elisa Nóbrega": {"ep1.rar": b"Rar!\x1a\x07\x00"},
        "Felipe Gonçalves": {"jogo_nim.py": example("felipe")},
        "Gabriela Simões": {"jogo_nim.py": example("gabriela")},
        "Heitor Brandão": {"jogo_nim.py": example("heitor")},
        "Isabela Falcão": {
            "jogo_nim.py": example("isabela", "pecas_retiradas = m\n", "pecas_retiradas = 1\n")
        },
        "Joaquim Peçanha": {
            "nim.py": example("joaquim"),
            "nim_final.py": example("joaquim", "range(1, 3)", "range(1, 4)"),
        },
        "Larissa Teixeira": {},
        "Natália Rocha": {"jogo_nim.py": example("natalia")},
        "Otávio Mendes": {"jogo_nim.py": example("otavio")},
        "Paula Siqueira": {"jogo_nim.py": example("paula")},
        "Rafael Sá": {"jogo_nim.py": example("rafael")},
        "Tiago Moura": {"jogo_nim.py": example("tiago", *takes_one)},
    }


def write_sample(folder):
    worksheet, roster = WORKSHEET_HEADER, "Nome,E-mail,Turma,Monitor\n"
    with zipfile.ZipFile(folder / "envios.zip", "w") as download:
        for index, (name, files) in enumerate(works().items()):
            number, section = 101 + index, "AB"[index % 2]
            email = f"aluno{index + 1}@example.edu"
            day, weekday = (3, "terça") if name == "Heitor Brandão" else (2, "segunda")
            hour, minute = 8 + index, index * 17 % 60
            for file, content in files.items():
                path = f"{name}_{number}_assignsubmission_file/{file}"
                entry = zipfile.ZipInfo(path, (2026, 3, day, hour, minute, 0))
                download.writestr(entry, content, zipfile.ZIP_DEFLATED)
            status = "Enviado para avaliação" if files else "Nenhum envio"
            if day == 3:
                status += " - 16 horas atrasado"
            when = f'"{weekday}-feira, {day} mar. 2026, {hour:02}:{minute:02}"' if files else "-"
            worksheet += f'Participante{number},"{name}",{email},"{status}",,"10,00",Sim,{when},-,\n'
            roster += f"{name},{email},{section},{MONITORS[section]}\n"
    (folder / "Notas.csv").write_bytes(worksheet.encode("utf-8-sig"))
    (folder / "turma.csv").write_bytes(roster.encode("utf-8-sig"))


def contents(folder):
    # The entries, since two versions of zlib may pack the same files differently.
    with zipfile.ZipFile(folder / "envios.zip") as download:
        entries = {name: download.read(name) for name in download.namelist()}
    return entries, (folder / "Notas.csv").read_bytes(), (folder / "turma.csv").read_bytes()


@pytest.mark.slow
def test_the_sample_class_shows_what_a_teacher_meets(tmp_path):
    write_sample(tmp_path)
    assert contents(tmp_path) == contents(SAMPLE)
    (tmp_path / "grader.toml").write_text(SETTINGS)  # the files of docs/grade.md, as they are printed there
    command = ("grade", "envios.zip", "--worksheet", "Notas.csv", "--roster", "turma.csv")
    done = grader(*command, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    results = json.loads((tmp_path / "report/results.json").read_text(encoding="utf-8"))
    rows = {row["name"].split()[0]: row for row in results["submissions"]}
    assert len(rows) == 16
    assert [name for name, row in rows.items() if row["state"] != "graded"] == ["Larissa"]
    assert rows["Larissa"]["state"] == "absent"
    assert {(name, note["code"]) for name, row in rows.items() for note in row["review"]} == {
        ("Elisa", "closed-archive"),
        ("Joaquim", "ambiguous-entry"),
        ("Paula", "much-blocked"),
    }
    assert rows["Paula"]["checks"][0]["diagnosis"] == "assignment-in-condition"
    assert [(name, step["kind"]) for name, row in rows.items() for step in row["adjustments"]] == [
        ("Heitor", "late")
    ]
    assert {0, 6.3, 7, 7.8, 8.7, 9.3, 10} <= {row["score"] for row in rows.values()}
    sharing = defaultdict(set)
    for name, row in rows.items():
        for check in row["checks"]:
            sharing[check["diagnosis"]].add(name)
    assert sharing["takes-one-when-losing"] == {"Felipe", "Isabela", "Tiago"}
    assert [group["ids"] for group in results["copies"]] == [["Camila Araújo_103", "Diego Fontes_104"]]
    assert "Atenção" not in done.stdout
    assert "Monitor" in (tmp_path / "report/index.html").read_text(encoding="utf-8")

    (tmp_path / "overrides.toml").write_text(APPEAL, encoding="utf-8")
    printed = " ".join(grader(*command, cwd=tmp_path).stdout.split())
    assert "Notas que mudaram (1)" in printed and "Felipe Gonçalves" in printed and "9,3 → 9,6" in printed


if __name__ == "__main__":
    write_sample(SAMPLE)

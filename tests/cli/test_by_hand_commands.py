"""Criteria that the teacher marks, through the real commands."""

import csv
import json
import shutil
import subprocess
import sys

import pytest

from tests.programs import EXAMPLES, ROOT, grader, results_in
from tests.test_manual import blocks

CRITERION, MARK, COMMENTS = blocks("docs/decisions.md", "toml")[1:4]
LIST = ROOT / "reference/lista-exemplo"


@pytest.mark.slow
def test_the_manuals_files_mark_a_student_and_run_no_program_again(tmp_path):
    shutil.copytree(EXAMPLES / "nim/ana", tmp_path / "turma/ana")
    assert grader("grade", "turma", cwd=tmp_path).returncode == 0
    (tmp_path / "grader.toml").write_text(CRITERION, encoding="utf-8")
    waiting = grader("grade", "turma", "--min-score", "12", cwd=tmp_path)
    assert waiting.returncode == 0 and "anterior: 1" in waiting.stdout and "provisórias" in waiting.stdout
    (tmp_path / "overrides.toml").write_text(MARK + COMMENTS, encoding="utf-8")
    assert grader("grade", "turma", "--min-score", "12", cwd=tmp_path).returncode == 1
    ana = results_in(tmp_path / "report")["ana"]
    assert (ana["score"], ana["max_score"], ana["provisional"]) == (11, 12, False)
    assert [comment["line"] for comment in ana["comments"]] == [12, 20]
    (tmp_path / "overrides.toml").write_text(MARK.replace("Bons", "Ótimos") + COMMENTS, encoding="utf-8")
    grader("grade", "turma", cwd=tmp_path)
    assert "Ótimos nomes" in (tmp_path / "report" / ana["page"]).read_text(encoding="utf-8")


@pytest.mark.slow
def test_where_no_teacher_marks_the_criterion_is_named_and_left_out(tmp_path):
    (tmp_path / "grader.toml").write_text("scale = 6\nround_to = 2\n" + CRITERION, encoding="utf-8")
    shutil.copy(EXAMPLES / "nim/ana/jogo_nim.py", tmp_path)
    told = "fora deste total: Clareza do código (vale 1)."

    def python(*args):
        command = [sys.executable, "-X", "utf8", *args]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", input="")

    assert grader("kit", "-o", "kit.pyz", cwd=tmp_path).returncode == 0
    checked = grader("check", "jogo_nim.py", "--page", "page.html", "--junit", "junit.xml", cwd=tmp_path)
    for done in (checked, python("kit.pyz", "jogo_nim.py")):
        assert done.returncode == 0 and "verificações: 5 de 5" in done.stdout and told in done.stdout
    for name in ("page.html", "junit.xml"):
        assert told in (tmp_path / name).read_text(encoding="utf-8")
    assert "points to 5." in grader("bundle", "gradescope", "-o", "bundle.zip", cwd=tmp_path).stdout
    shutil.unpack_archive(tmp_path / "bundle.zip", tmp_path / "bundle")
    hosted = json.loads(python("bundle/kit.pyz", "jogo_nim.py", "--format", "gradescope").stdout)
    assert hosted["score"] == 5 and told in hosted["output"]
    assert told in python("bundle/kit.pyz", "jogo_nim.py", "--format", "vpl").stdout
    assert "avaliado pelo professor" in grader("replay", "jogo_nim.py", "estilo", cwd=tmp_path).stderr
    tested = python("-m", "pytest", "-o", f"pythonpath={ROOT}", "-rs", "--grader", "nim", "jogo_nim.py")
    assert tested.returncode == 0 and told in tested.stdout, tested.stdout


@pytest.mark.slow
def test_the_worksheet_gets_only_the_marks_that_are_final(tmp_path):
    shutil.copytree(EXAMPLES / "sample-class", tmp_path, dirs_exist_ok=True)
    (tmp_path / "grader.toml").write_text("scale = 10\nround_to = 0.1\n" + CRITERION, encoding="utf-8")
    overrides = (MARK + COMMENTS).replace('"ana"', '["Ana Beatriz Lima", "Elisa Nóbrega"]')
    (tmp_path / "overrides.toml").write_text(overrides, encoding="utf-8")
    assert grader("grade", "envios.zip", "--worksheet", "Notas.csv", cwd=tmp_path).returncode == 0
    _, *rows = csv.reader((tmp_path / "report/worksheet.csv").read_text(encoding="utf-8").splitlines())
    assert {row[1]: row[4] for row in rows if row[4]} == {"Ana Beatriz Lima": "9,10"}
    comments = {row[1].split()[0]: row[-1] for row in rows}
    assert "Bons nomes" in comments["Ana"] and "Nota de 9,6 para 9,1" in comments["Ana"]
    assert list(comments) == ["Ana"]


@pytest.mark.slow
def test_a_list_has_its_criteria_once_and_its_comments_by_exercise(tmp_path):
    (tmp_path / "grader.toml").write_text(f"assignment = '{LIST}'\n{CRITERION}", encoding="utf-8")
    (tmp_path / "turma/ana").mkdir(parents=True)
    shutil.copy(LIST / "bissexto/bissexto.py", tmp_path / "turma/ana")
    comment = '\n[[override]]\nstudent = "ana"\ncomment = "Sobre {0}"\nline = 1\nexercise = "{0}"\n'
    overrides = MARK + comment.format("bissexto") + comment.format("escada")
    (tmp_path / "overrides.toml").write_text(overrides, encoding="utf-8")
    assert grader("grade", "turma", cwd=tmp_path).returncode == 0
    ana = results_in(tmp_path / "report")["ana"]
    assert ana["score"] == sum(exercise["score"] for exercise in ana["exercises"]) + 1.5
    page = (tmp_path / "report" / ana["page"]).read_text(encoding="utf-8")
    assert [page.count(text) for text in ("Sobre bissexto", "Sobre escada", "não aparece", "Bons nomes")] == [
        1
    ] * 4
    assert grader("statement", cwd=tmp_path).stdout.count("Clareza do código (avaliado pelo professor)") == 1
    verified = grader("verify", "-a", LIST / "bissexto", cwd=tmp_path)
    assert verified.returncode == 0 and "Marked by the teacher" in verified.stdout

"""A list through the real commands."""

import csv
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import zipfile

import pytest

from tests.intake.handing import write
from tests.lists.weekly import FACTORIAL, LARGEST, PARITY, RIGHT, SECRET, VOWEL, without, write_list
from tests.programs import ROOT, grader, results_in

TOML = 'format = 1\ntitle = "Lista 1"\norder = ["paridade"]\n[weights]\nmaior = 6\nvogal = 2\n'
BIA = {"ex1.py": PARITY, "ex2.py": FACTORIAL.replace("(f)", "(f % 100)"), "maior.py": LARGEST}
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(ROOT)}


@pytest.fixture
def course(tmp_path):
    write_list(tmp_path, TOML)
    write(tmp_path / "bia", BIA)
    return write(tmp_path, {"grader.toml": 'assignment = "lista"\n'})


@pytest.mark.slow
def test_a_moodle_download_is_graded_settled_and_graded_again(course):
    students = {"Ana_1": RIGHT, "Bia_2": BIA, "Caio_3": {**without("vogal.py"), "q.py": "def vogais(c): 1"}}
    for who, files in students.items():
        write(course / f"class/{who}_assignsubmission_file", files)
    (course / "class/Duda_4_assignsubmission_file").mkdir()
    assert grader("grade", "class", "-j", 1, cwd=course).returncode == 0
    rows = results_in(course / "report")
    marks = {id: (row["state"], row["score"], row["needs_review"]) for id, row in rows.items()}
    assert marks == {
        "Ana_1": ("graded", 12, False),
        "Bia_2": ("graded", 9.5, False),
        "Caio_3": ("graded", 10, True),
        "Duda_4": ("absent", None, False),
    }
    subtotals = [(part["id"], part["handed_in"], part["score"]) for part in rows["Bia_2"]["exercises"]]
    assert subtotals == [
        ("paridade", True, 2),
        ("fatorial", True, 1.5),
        ("maior", True, 6),
        ("vogal", False, 0),
    ]
    sheet = list(csv.DictReader((course / "report/grades.csv").read_text("utf-8-sig").splitlines()))
    assert [row["fatorial (total)"] for row in sheet] == ["2", "1.5", "2", ""]
    page = (course / "report" / rows["Bia_2"]["page"]).read_text("utf-8")
    assert (page.count('class="exercise"'), page.count('class="card file"')) == (4, 3)
    assert "não foi entregue" in page and "1,5 de 2" in page and "ex2.py fatorial.saida" in page
    anchors = re.findall(r' id="([^"]+)"', page)
    assert len(anchors) == len(set(anchors))

    override = '[[override]]\nstudent = "Caio"\nreason = "Vale."\n'
    settled = (
        f'{override}exercise = "vogal"\nentry = "q.py"\n{override}check = "vogal.minusculas"\nscore = 0.5\n'
    )
    write(course, {"overrides.toml": settled})
    before = results_in(course / "report")
    again = grader("grade", "class", "-j", 1, "--lang", "en", cwd=course)
    caio = results_in(course / "report")["Caio_3"]
    assert (caio["score"], caio["needs_review"]) == (11.16, False), again.stdout
    for id, row in results_in(course / "report").items():  # nobody else's programs ran again
        assert id == "Caio_3" or row["seconds"] == before[id]["seconds"]


@pytest.mark.slow
def test_a_canvas_download_fills_its_gradebook(course):
    write(course / "class", {f"limabia_22_{n}_{name}": text for n, (name, text) in enumerate(BIA.items())})
    write(course / "class", {"souzaana_11_9_vogal-1.py": VOWEL})
    header = "Student,ID,SIS User ID,SIS Login ID,Section,Lista (7)\n    Points Possible,,,,,12\n"
    write(course, {"book.csv": header + '"Souza, Ana",11,,ana,T,\n"Lima, Bia",22,,bia,T,\n'})
    assert grader("grade", "class", "--worksheet", "book.csv", "-j", 1, cwd=course).returncode == 0
    rows = list(csv.reader((course / "report/worksheet.csv").read_text("utf-8-sig").splitlines()))
    assert [row[-1] for row in rows[-2:]] == ["2.00", "9.50"]
    assert '"pppfppp----"' in (course / "report/index.html").read_text("utf-8")


@pytest.mark.slow
def test_check_annotates_each_exercise_s_own_file(course):
    shutil.make_archive(course / "bia", "zip", course / "bia")
    assert (
        json.loads(grader("check", "bia.zip", "--format", "json", cwd=course).stdout)["submissions"][0][
            "score"
        ]
        == 9.5
    )
    done = grader("check", "bia", "--junit", "j.xml", cwd=course, env={"GITHUB_ACTIONS": "true"})
    assert done.returncode == 1
    assert "Vogal: não entregue  0/2" in done.stdout and "Nota: 9,5 de 12" in done.stdout
    assert "::error file=bia/ex2.py" in done.stdout and "::error title=Vogal%3A não entregue" in done.stdout
    assert 'failures="2"' in (course / "j.xml").read_text("utf-8")
    replayed = grader("replay", "bia/ex2.py", "fatorial.saida", cwd=course)
    assert replayed.returncode == 1 and "1,5/2" in replayed.stdout


def test_the_statement_and_play(course):
    text = grader("statement", cwd=course).stdout
    assert re.findall(r"^#{1,2} (.*)", text, re.MULTILINE)[:4] == [
        "Lista 1",
        "Paridade",
        "um comentário",
        "Fatorial",
    ]
    assert "### Detalhes" in text and "| Maior | 6 |" in text and "**12**" in text
    assert grader("play", "fatorial", cwd=course, input="4\n").stdout == "n: 24\n"


@pytest.mark.slow
def test_the_kit_holds_no_hidden_check_and_runs_no_stranger(course):
    assert grader("kit", "-o", "bia/kit.pyz", cwd=course).returncode == 0
    with zipfile.ZipFile(course / "bia/kit.pyz") as kit:
        held = b"".join(kit.read(name) for name in kit.namelist() if name.startswith(("assign", "kit.json")))
    assert str(SECRET).encode() not in held and b"aeiou" not in held

    def score():
        done = subprocess.run(
            [sys.executable, "-I", "bia/kit.pyz", "--format", "json"], cwd=course, capture_output=True
        )
        row = json.loads(done.stdout)["submissions"][0]
        return row["score"], row["max_score"]

    assert score() == (7.5, 10)
    write(course / "bia", {"baixado.py": "print(1)", "funcoes.py": VOWEL})
    assert score() == (6, 10)


@pytest.mark.slow
def test_a_shared_module_does_not_carry_one_exercise_s_hidden_cases_in_another(course):
    with (course / "lista/maior/assignment.py").open("a") as file:
        file.write('from comum import CASOS\nt.compare_function("mais", "maior", CASOS, hidden=True)\n')
    with (course / "lista/vogal/assignment.py").open("a") as file:
        file.write('from comum import CASOS\nt.check("usa")(lambda student: CASOS and None)\n')
    write(course, {"lista/comum.py": "CASOS = [(880088, 1)]\n"})
    done = grader("kit", cwd=course)
    assert done.returncode == 2
    assert "the open check 'usa' is written in code" in done.stderr


@pytest.mark.slow
def test_pytest_hangs_each_exercise_on_its_file(course):
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "--grader", "lista", "-rA", "bia"]
    output = subprocess.run(command, cwd=course, env=ENVIRONMENT, capture_output=True, text=True).stdout
    assert "PASSED bia/ex1.py::paridade.saida" in output and "FAILED bia/ex2.py::fatorial.saida" in output
    assert re.search(r"FAILED bia/\S+::vogal.minusculas", output) and "5 failed, 6 passed" in output


@pytest.mark.slow
def test_both_bundles(course):
    for platform in ("gradescope", "vpl"):
        assert grader("bundle", platform, cwd=course).returncode == 0
    course.chmod(0o755)
    shutil.unpack_archive(course / "gradescope.zip", course / "source")
    shutil.copytree(course / "bia", course / "submission")
    (course / "results").mkdir()
    environment = {**os.environ, "AUTOGRADER_ROOT": str(course)}
    subprocess.run(["bash", "source/run_autograder"], cwd=course, env=environment, check=True)
    results = json.loads((course / "results/results.json").read_text())
    assert results["score"] == sum(test["score"] for test in results["tests"]) == 9.5
    assert "Vogal: não entregue" in [test["name"] for test in results["tests"]]

    shutil.unpack_archive(course / "vpl.zip", course / "bia")
    write(course / "bia", {"vpl_environment.sh": "VPL_SUBFILES='{}'".format("\n".join(BIA))})
    done = subprocess.run(
        "bash vpl_evaluate.sh && ./vpl_execution", shell=True, cwd=course / "bia", capture_output=True
    )
    assert done.stdout.decode().endswith("Grade :=>>9.5\n") and b"[1,5/2]" in done.stdout


@pytest.mark.slow
def test_verify_shares_out_the_list_s_examples(course):
    shutil.copytree(course / "bia", course / "lista/examples/bia")
    write(course / "lista/examples/ana", RIGHT)

    def verify(**bia):
        expected = {"format": 1, "submissions": {"ana": {}, "bia": bia}}
        write(course, {"lista/examples/expected.json": json.dumps(expected)})
        return grader("verify", "--seeds", 0, "--min-caught", 0, cwd=course)

    done = verify(failed=["fatorial.saida"], missing=["vogal"])
    assert done.returncode == 0 and "fatorial: Examples: 2 of 2" in done.stdout
    done = verify()
    assert done.returncode == 1 and "no file was found for vogal" in done.stdout
    assert "bia/ex2.py: saida was expected to be passed" in done.stdout


@pytest.mark.slow
def test_watch_sees_a_new_file(course):
    command = [sys.executable, "-m", "grader", "check", "bia", "--watch"]
    with subprocess.Popen(command, cwd=course, env=ENVIRONMENT, stdout=subprocess.PIPE, text=True) as watcher:
        marks = (line.strip() for line in watcher.stdout if line.startswith("Nota"))
        try:
            assert next(marks) == "Nota: 9,5 de 12"
            write(course / "bia", {"ex4.py": VOWEL})
            assert next(marks) == "Nota: 11,5 de 12"
        finally:
            watcher.send_signal(signal.SIGINT)

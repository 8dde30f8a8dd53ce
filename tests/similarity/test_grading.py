"""Similar programs, through the real command."""

import json
import zipfile

import pytest

from tests.programs import grader, results_in
from tests.similarity.invented import program

ASSIGNMENT = """from grader import Assignment
task = Assignment("conta", file="conta.py", language="en")
task.compare_function("dobro", "dobro", [1, 2])
"""
RIGHT = "def dobro(n):\n    return 2 * n\n"


@pytest.fixture
def course(tmp_path):
    files = {"conta/assignment.py": ASSIGNMENT, "conta/conta.py": RIGHT}
    twin = program(1) + "# <script>alert('sempre funciona')</script>\ndef dobro(n):\n    return 77\n"
    files |= {"class/ana.py": twin, "class/bia.py": twin, "class/caio.py": program(2) + RIGHT}
    files["class/duda.py"] = program(3) + RIGHT
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    return tmp_path


def grade(course, *flags, **options):
    done = grader("grade", "class", "-a", "conta", *flags, cwd=course, **options)
    assert done.returncode == 0, done.stderr
    return json.loads((course / "report/results.json").read_text())["copies"], done


@pytest.mark.slow
def test_only_the_teacher_is_told_and_a_flag_turns_it_off(course):
    ci = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(course / "summary")}
    (group,), done = grade(course, env=ci)
    assert (group["ids"], group["reason"]) == (["ana", "bia"], "The files are identical.")
    page = course / "report" / group["pairs"][0]["page"]
    assert "the same wrong result in" in page.read_text(encoding="utf-8")
    assert "<script>" not in page.read_text(encoding="utf-8")
    assert group["pairs"][0]["page"] in (course / "report/index.html").read_text(encoding="utf-8")
    log = done.stdout + done.stderr + (course / "summary").read_text(encoding="utf-8")
    assert "similar" not in log.replace(str(course), "").lower()

    def for_students():
        files = [
            *(course / "report/students").iterdir(),
            course / "report/junit.xml",
            course / "report/grades.csv",
        ]
        return {file.name: file.read_bytes() for file in files}, results_in(course / "report")

    before = for_students()
    assert grade(course, "--no-copies")[0] == []
    assert for_students() == before
    assert not page.exists()
    assert "Similar programs" not in (course / "report/index.html").read_text(encoding="utf-8")


@pytest.mark.slow
def test_the_folder_remembers_no_copies(course):
    grade(course, "--no-copies")
    assert grade(course)[0] == []
    assert len(grade(course, "--copies")[0]) == 1


@pytest.mark.slow
def test_a_dismissal_lasts_until_a_file_changes(course):
    (group,), _ = grade(course)
    (course / "overrides.toml").write_text(f'[[dismissal]]\ngroup = "{group["group"]}"\nreason = "Twins."\n')
    assert grade(course)[0][0]["dismissed"]
    assert not any(
        "Twins" in page.read_text(encoding="utf-8") for page in (course / "report/students").iterdir()
    )
    with (course / "class/bia.py").open("a") as file:
        file.write("# again\n")
    assert not grade(course)[0][0]["dismissed"]


@pytest.mark.slow
def test_other_sources_are_read_and_never_run_or_graded(course):
    with zipfile.ZipFile(course / "2025.zip", "w") as archive:
        archive.writestr(
            "edu/conta.py", (f"open({str(course / 'ran')!r}, 'w')\n# é\n" + program(2)).encode("cp1252")
        )
        archive.writestr("fabi/conta.py", program(8))
    groups, _ = grade(course, "--compare-with", "2025.zip", "--starter", "class/ana.py", "--no-confinement")
    assert [(group["ids"], group["sources"]) for group in groups] == [(["caio"], ["2025.zip/edu/conta.py"])]
    assert list(results_in(course / "report")) == ["ana", "bia", "caio", "duda"]
    assert not (course / "ran").exists()


@pytest.mark.slow
def test_a_wrong_path_or_dismissal_is_named_before_any_grading(course):
    done = grader("grade", "class", "-a", "conta", "--compare-with", "nowhere", cwd=course)
    assert (done.returncode, "--compare-with nowhere" in done.stderr) == (2, True)
    (course / "overrides.toml").write_text('[[dismissal]]\ngroup = "ana"\nreason = "x"\n')
    done = grader("grade", "class", "-a", "conta", cwd=course)
    assert (done.returncode, "dismissal 1: group must be" in done.stderr) == (2, True)
    assert not (course / "report").exists()


@pytest.mark.slow
def test_each_exercise_of_a_list_is_compared_on_its_own_and_teams_are_spared(course):
    (course / "list").mkdir()
    (course / "conta").rename(course / "list/conta")
    (course / "list/curta").mkdir()
    (course / "list/curta/assignment.py").write_text(ASSIGNMENT.replace("conta", "curta"))
    (course / "list/curta/curta.py").write_text(RIGHT)
    for file in list((course / "class").iterdir()):
        file.with_suffix("").mkdir()
        (file.with_suffix("") / "curta.py").write_text(RIGHT)
        file.rename(file.with_suffix("") / "conta.py")
    (group,), _ = grade(course, "-a", "list")
    assert (group["exercise"], group["ids"]) == ("conta", ["ana", "bia"])
    assert "Too short to compare" in (course / "report/index.html").read_text(encoding="utf-8")
    (course / "roster.csv").write_text("name,team\nana,A\nbia,A\ncaio,B\nduda,C\n")
    assert grade(course, "-a", "list", "--roster", "roster.csv")[0] == []


@pytest.mark.slow
def test_the_assignments_starter_is_no_sign_of_copying_and_must_be_there(course):
    (course / "conta/assignment.py").write_text(ASSIGNMENT.replace('"en"', '"en", starter="dado.ipynb"'))
    done = grader("grade", "class", "-a", "conta", cwd=course)
    assert done.returncode == 2
    assert "it names dado.ipynb, which is not in its folder" in done.stderr
    cells = [{"cell_type": "code", "source": program(1)}]
    (course / "conta/dado.ipynb").write_text(json.dumps({"cells": cells}))
    assert grade(course)[0] == []

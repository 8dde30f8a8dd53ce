import copy
import json
import os
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing

import pytest

from tests.programs import ROOT, grader, results_in

ASSIGNMENT = """
from pathlib import Path
from grader import Assignment
a = Assignment("a", file="s.py", language="en")
a.compare_function("small", "f", [1, 2])
a.compare_function("large", "f", [int(Path(__file__).with_name("case.txt").read_text())])
"""
RIGHT, HALF = "def f(x):\n    return x\n", "def f(x):\n    return min(x, 5)\n"


class Folder:
    def __init__(self, root):
        self.root = root
        files = {
            "a/assignment.py": ASSIGNMENT,
            "a/s.py": RIGHT,
            "a/case.txt": "9",
            "class/ana.py": RIGHT,
            "class/bia.py": HALF,
        }
        for name, text in files.items():
            self.write(name, text)
        self.grade()

    def write(self, name, text):
        (self.root / name).parent.mkdir(exist_ok=True)
        (self.root / name).write_text(text)

    def grade(self, *flags):
        done = grader("grade", "class", "-a", "a", *flags, cwd=self.root)
        assert done.returncode == 0, done.stderr
        self.printed = " ".join(done.stdout.split())
        self.rows = results_in(self.root / "report")
        reused = re.search(r"Reused from the run before: (\d+)", self.printed)
        return int(reused[1]) if reused else 0


@pytest.fixture(scope="module")
def graded_once(tmp_path_factory):
    return Folder(tmp_path_factory.mktemp("regrade"))


@pytest.fixture
def folder(graded_once, tmp_path):
    own = copy.copy(graded_once)
    own.root = shutil.copytree(graded_once.root, tmp_path, dirs_exist_ok=True)
    return own


def change_store(folder, script):
    with closing(sqlite3.connect(folder.root / "report/grader.db")) as store:
        store.executescript(script)


def test_with_nothing_changed_nothing_runs_and_nothing_differs(folder):
    rows, page = folder.rows, folder.root / "report/students/bia.html"
    written = page.stat().st_mtime_ns
    assert (folder.grade(), folder.rows, page.stat().st_mtime_ns) == (2, rows, written)
    assert "Marks that changed" not in folder.printed


def test_new_weights_run_nothing_but_reach_the_pages(folder):
    folder.write("grader.toml", "[weights]\nsmall = 7.25")
    assert (folder.grade(), folder.rows["bia"]["score"]) == (2, 7.25)
    assert "bia: 1 → 7.25 (the weights or the scale changed)" in folder.printed
    assert "7.25" in (folder.root / "report/students/bia.html").read_text(encoding="utf-8")


@pytest.mark.slow
def test_a_changed_submission_alone_is_run_again(folder):
    folder.write("class/bia.py", RIGHT)
    assert folder.grade() == 1
    assert "bia: 1 → 2 (the submission changed; checks that changed: large)" in folder.printed


@pytest.mark.parametrize(
    ("name", "text"),
    [("a/case.txt", "3"), ("a/s.py", HALF), ("a/assignment.py", ASSIGNMENT.replace("[int", "[-int"))],
)
def test_a_changed_assignment_is_never_served_stale(folder, name, text):
    folder.write(name, text)
    assert (folder.grade(), folder.rows["bia"]["score"]) == (0, 2)
    assert "the assignment changed" in folder.printed


@pytest.mark.slow
@pytest.mark.parametrize(
    "flags", [["--seed", "2"], ["--limit", "prompts=9"], ["--wording", "loose"], ["--no-confinement"]]
)
def test_changed_terms_are_never_served_stale(folder, flags):
    assert folder.grade(*flags) == 0


@pytest.mark.slow
def test_another_version_of_the_grader_runs_everything_again(folder, tmp_path):
    folder.write("site/sitecustomize.py", "import grader.version\ngrader.version.__version__ = '99'")
    env = {"PYTHONPATH": f"{tmp_path / 'site'}:{ROOT}"}
    assert "Reused" not in grader("grade", "class", "-a", "a", cwd=tmp_path, env=env).stdout
    assert json.loads((tmp_path / "report/results.json").read_text())["versions"]["grader"] == "99"


@pytest.mark.slow
def test_an_interrupted_run_resumes_and_a_damaged_entry_is_run_again(folder):
    (folder.root / "report/results.json").unlink()
    change_store(
        folder, "UPDATE judgement SET brief = substr(brief, 2), whole = x'00' WHERE subject = '\"2\"'"
    )
    assert (folder.grade(), folder.rows["bia"]["score"]) == (1, 1)


@pytest.mark.slow
def test_an_override_survives_a_forgotten_flag_and_is_flagged_when_the_file_changes(folder):
    folder.write("appeals.toml", 'format = 1\n[[override]]\nstudent = "bia"\nmark = 1.5\nreason = "appeal"')
    assert folder.grade("--overrides", "appeals.toml") == 2
    assert "bia: 1 → 1.5 (the teacher's override)" in folder.printed
    folder.write("class/bia.py", HALF + "# again")
    for _ in range(2):
        folder.grade()
        assert (folder.rows["bia"]["score"], [note["code"] for note in folder.rows["bia"]["review"]]) == (
            1.5,
            ["stale-override"],
        )


READ = "int(Path(__file__).parent.joinpath({!r}).read_text())"
ON_FAILURE = """
from pathlib import Path
from grader import Assignment, Failure
a = Assignment("a", file="s.py", language="en")

@a.check("large", points=2)
def large(student):
    if student.call("f", 9).value != 9 and not excused():
        raise Failure("wrong")

def excused():
    try:
        return {}
    except FileNotFoundError:
        return False
"""


def with_case(expression, start=""):
    return start + ASSIGNMENT.replace('int(Path(__file__).with_name("case.txt").read_text())', expression)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("assignment", "name", "before", "after"),
    [
        (with_case(READ.format("../cases.json")), "cases.json", "9", "3"),
        (with_case(READ.format("examples/cases.json")), "a/examples/cases.json", "9", "3"),
        (with_case("above.CASE", "import above"), "above.py", "CASE = 9", "CASE = +3"),
        (with_case("3 if Path('new').exists() and Path('new').read_text() else 9"), "new", None, "yes"),
        (ON_FAILURE.format("'yes' in open('ROOT/excuse').read()"), "excuse", "no", "yes"),
        (ON_FAILURE.format("open('excuse').read()"), "excuse", None, "yes"),
        (ON_FAILURE.format("any(Path('a').glob('*.excuse'))"), "a/bia.excuse", None, ""),
        (ON_FAILURE.format("Path('excuse').exists()"), "excuse", None, ""),
        (with_case("3 if isfile('new') else 9", "from os.path import isfile"), "new", None, ""),
    ],
    ids=["above", "examples", "module", "appears", "absolute", "missing", "listed", "exists", "isfile"],
)
def test_whatever_the_checks_read_counts(folder, assignment, name, before, after):
    folder.write("a/assignment.py", assignment.replace("ROOT", folder.root.as_posix()))
    if before:
        folder.write(name, before)
    folder.grade()
    assert (folder.grade(), folder.rows["bia"]["score"] < 2) == (2, True)
    folder.write(name, after)
    folder.grade()
    assert (folder.rows["bia"]["score"], "→ 2 (the assignment changed" in folder.printed) == (2, True)


@pytest.mark.slow
def test_the_solutions_own_modules_count_and_unread_files_do_not(folder):
    folder.write("a/s.py", "from helper import f\n")
    folder.write("a/helper.py", RIGHT)
    folder.grade()
    folder.write("a/notes.txt", "to do")
    assert folder.grade() == 2
    folder.write("a/helper.py", HALF)
    assert (folder.grade(), folder.rows["bia"]["score"]) == (0, 2)


@pytest.mark.slow
def test_a_copied_course_reads_its_own_files(folder, tmp_path_factory):
    folder.write("a/assignment.py", ON_FAILURE.format(READ.format("case.txt") + " == 3"))
    folder.grade()
    folder.root = shutil.copytree(folder.root, tmp_path_factory.mktemp("copy"), dirs_exist_ok=True)
    folder.write("a/case.txt", "3")
    folder.grade()
    assert folder.rows["bia"]["score"] == 2


@pytest.mark.parametrize(
    ("change", "told"),
    [
        ("UPDATE person SET enrolment = '{'", "is damaged"),
        ("UPDATE blob SET bytes = x'00'; DELETE FROM judgement", "is damaged"),
        ("PRAGMA user_version = 99", "a later version"),
    ],
)
def test_a_store_that_cannot_be_used_is_named_for_what_it_is(folder, change, told):
    change_store(folder, change)
    done = grader("grade", "class", "-a", "a", cwd=folder.root)
    assert done.returncode == 2
    assert told in done.stderr


@pytest.mark.parametrize(
    ("content", "told"), [(b"x" * 5000, "is damaged"), (b"", "is missing"), (None, "is missing")]
)
def test_a_lost_store_is_not_taken_for_a_new_folder(folder, content, told):
    file = folder.root / "report/grader.db"
    file.unlink() if content is None else file.write_bytes(content)
    done = grader("grade", "class", "-a", "a", cwd=folder.root)
    assert done.returncode == 2
    assert f"grader.db' {told}" in done.stderr
    assert results_in(folder.root / "report") == folder.rows


@pytest.mark.skipif(sys.platform != "linux", reason="only there are workers forked")
@pytest.mark.slow
def test_a_folder_in_use_is_refused_until_that_run_is_killed(folder):
    """The worker stops itself, so it outlives the run."""
    stop = (
        "os.path.exists('stop') and (print(os.getpid(), flush=True) or os.kill(os.getpid(), signal.SIGSTOP))"
    )
    folder.write("a/assignment.py", "import os, signal" + ON_FAILURE.format(stop))
    folder.write("stop", "")
    command = [sys.executable, "-m", "grader", "grade", "class", "-a", "a"]
    env = {**os.environ, "PYTHONPATH": str(ROOT)}
    with subprocess.Popen(command, cwd=folder.root, env=env, stdout=subprocess.PIPE) as first:
        worker = int(first.stdout.readline())
        try:
            (folder.root / "stop").unlink()
            done = grader("grade", "class", "-a", "a", cwd=folder.root)
            assert (done.returncode, "Another run is using 'report'" in done.stderr) == (2, True)
            first.kill()
            first.wait()
            folder.grade()
            assert folder.rows["ana"]["score"] == 2
        finally:
            first.kill()
            os.kill(worker, signal.SIGKILL)


@pytest.mark.slow
def test_an_edited_page_is_written_again_and_never_handed_out(folder):
    rows = ["Student,ID,Section,EP (1)", "Points Possible,,,2", "ana,1,A,", "bia,2,A,"]
    folder.write("sheet.csv", "\n".join(rows))
    page = folder.root / "report/students/bia.html"
    whole = page.read_bytes()
    page.write_bytes(whole.replace(b"<main>", b"<main>edited"))
    assert folder.grade("--worksheet", "sheet.csv") == 2
    with zipfile.ZipFile(folder.root / "report/feedback.zip") as handed:
        assert handed.read("bia 2.html").endswith(page.read_bytes())
    page.write_bytes(page.read_bytes().replace(b"<main>", b"<main>edited"))
    folder.grade("--worksheet", "sheet.csv")
    assert b"edited" not in page.read_bytes()


@pytest.mark.slow
def test_the_seed_reaches_the_teacher_and_no_page_of_a_students(folder):
    seed = "730194825561"
    folder.grade("--seed", seed)
    done = grader("check", "class/bia.py", "-a", "a", "--seed", seed, "--page", "own.html", cwd=folder.root)
    assert f"--seed {seed}" in done.stdout
    for name in ("report/index.html", "report/results.json"):
        assert seed in (folder.root / name).read_text(encoding="utf-8")
    assert (
        f"--seed {seed}"
        in json.loads((folder.root / "report/results.json").read_text())["replays"][0]["command"]
    )
    for name, command in (
        ("report/students/bia.html", "py kit.pyz replay bia.py large"),
        ("own.html", "grader replay class/bia.py large"),
    ):
        page = (folder.root / name).read_text(encoding="utf-8")
        assert (command in page, seed in page, "--seed" in page) == (True, False, False)

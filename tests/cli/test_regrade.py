import copy
import json
import re
import shutil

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


@pytest.mark.parametrize(
    "flags", [["--seed", "2"], ["--limit", "prompts=9"], ["--wording", "loose"], ["--no-confinement"]]
)
def test_changed_terms_are_never_served_stale(folder, flags):
    assert folder.grade(*flags) == 0


def test_another_version_of_the_grader_runs_everything_again(folder, tmp_path):
    folder.write("site/sitecustomize.py", "import grader.version\ngrader.version.__version__ = '99'")
    env = {"PYTHONPATH": f"{tmp_path / 'site'}:{ROOT}"}
    assert "Reused" not in grader("grade", "class", "-a", "a", cwd=tmp_path, env=env).stdout
    assert json.loads((tmp_path / "report/results.json").read_text())["versions"]["grader"] == "99"


def test_an_interrupted_run_resumes_and_a_damaged_entry_is_run_again(folder):
    (folder.root / "report/results.json").unlink()
    damaged = next((folder.root / "report/.grader/judgements").iterdir())
    damaged.write_bytes(damaged.read_bytes()[:50])
    assert (folder.grade(), folder.rows["bia"]["score"]) == (1, 1)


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

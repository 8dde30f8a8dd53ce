"""A format or a platform is one file, dropped into a copy of the package."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import grader
from grader.checks.assignment.loader import load_assignment
from grader.checks.assignment.scaffold import write_scaffold
from grader.intake import Wanted, find_handins
from grader.languages import PYTHON
from tests.kit.kits import run_kit

NEW_FILES = {
    "reports/formats/brief.py": """
def render(results):
    return f"brief: {results.marks[0].state}"
""",
    "reports/formats/names.py": """
FILE = "names.txt"

def render(results):
    return " ".join(mark.name for mark in results.marks)
""",
    "intake/layouts/lousa.py": """
from grader.intake.layouts.label import Label
from grader.core.results import Origin

def labels(entries, wanted):
    parts = {entry: entry.split("+") for entry in entries if entry.startswith("lousa+")}
    return {
        entry: Label(number, name, Origin("lousa", number), file)
        for entry, (_, number, name, file) in parts.items()
    }
""",
    "lms/lousa.py": """
from decimal import Decimal
from grader.core.results import Person, Sheet

def is_header(row):
    return row == ["Lousa", "Who", "Points"]

def read(table, column):
    rows = [tuple(cells) for _, cells in table.body]
    people = tuple((index, Person(row[1], number=row[0])) for index, row in enumerate(rows, 1))
    return Sheet("lousa", (tuple(table.header), *rows), people, 2, maximum=Decimal(100))

def upload_steps(sheet):
    return []
""",
    "ci/hosted/lousa.py": """
NEXT_STEP = "Give it to Lousa."

def files(run_info, kit):
    return {"lousa.pyz": kit}

def render(results):
    return str(results.marks[0].score)
""",
}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("extended")
    shutil.copytree(Path(grader.__file__).parent, folder / "grader")
    for name, text in NEW_FILES.items():
        (folder / "grader" / name).write_text(text)
    list(write_scaffold(folder / "week", PYTHON))
    return folder


@pytest.fixture(scope="module")
def solution(home):
    return home / "week" / load_assignment(str(home / "week")).assignment.file


def run_copy(home, *args, python=("-m", "grader")):
    """The working folder comes first on the path, so the copy is what runs."""
    command = [sys.executable, *python, *args, "-a", "week"]
    done = subprocess.run(command, cwd=home, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done


def test_a_new_format_is_printed(home, solution):
    assert run_copy(home, "check", solution, "--format", "brief").stdout == "brief: graded\n"


@pytest.mark.slow
def test_a_new_format_is_found_inside_a_kit(home, solution):
    run_copy(home, "kit", "-o", "kit.pyz")
    done = run_kit(home / "kit.pyz", solution, "--format", "brief")
    assert done.stdout.strip() == b"brief: graded", done.stderr


@pytest.mark.slow
def test_a_new_lms_and_a_new_report_are_used(home, solution):
    (home / "class").mkdir()
    for who in ("7+Ana", "8+Rui"):
        shutil.copy(solution, home / "class" / f"lousa+{who}+{solution.name}")
    (home / "sheet.csv").write_text("Lousa,Who,Points\n7,Ana,\n8,Rui,\n")
    done = run_copy(home, "grade", "class", "--worksheet", "sheet.csv", "-j", "1")
    assert (home / "report/names.txt").read_text() == "Ana Rui"
    filled = (home / "report/worksheet.csv").read_text()
    assert filled.splitlines() == ["Lousa,Who,Points", "7,Ana,100.00", "8,Rui,100.00"]
    assert "Moodle" not in done.stdout


def test_a_new_hosted_grader_is_bundled(home):
    assert "Give it to Lousa." in run_copy(home, "bundle", "lousa").stdout
    with zipfile.ZipFile(home / "lousa.zip") as bundle:
        assert bundle.namelist() == ["lousa.pyz"]


def test_check_imports_only_the_format_that_it_prints(home, solution):
    listing = (
        "import atexit, sys, grader.cli; atexit.register(lambda: print(*sys.modules)); grader.cli.main()"
    )
    imported = run_copy(home, "check", solution, "--format", "brief", python=("-c", listing)).stdout.split()
    added = {"grader." + name.removesuffix(".py").replace("/", ".") for name in NEW_FILES}
    assert added.intersection(imported) == {"grader.reports.formats.brief"}


def test_a_name_that_fits_two_platforms_goes_to_the_one_that_it_names(tmp_path):
    (tmp_path / "ana_101_assignsubmission_file_1_2_ep.py").write_text("print(1)")
    (handin,) = find_handins(tmp_path, Wanted(("ep.py",), (), 1000)).handins
    assert (handin.origin.platform, handin.origin.number) == ("moodle", "101")

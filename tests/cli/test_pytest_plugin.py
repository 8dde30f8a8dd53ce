"""The plugin, as installed, through real pytest processes."""

import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest

ASSIGNMENT = """
from grader import Assignment
assignment = Assignment("double", file="double.py", language="en")
assignment.compare_function("small", "double", [2])
assignment.compare_function("large", "double", [50], needs=["small"])
assignment.compare_function("negative", "double", [-3], points=0)
"""
RIGHT = "def double(n):\n    return 2 * n\n"
SQUARES = "# mine\n\ndef double(n):\n    return n * n\n"


@pytest.fixture
def project(tmp_path):
    (tmp_path / "task").mkdir()
    (tmp_path / "task/assignment.py").write_text(ASSIGNMENT)
    (tmp_path / "task/double.py").write_text(RIGHT)
    folder = tmp_path / "work"
    folder.mkdir()
    (folder / "double.py").write_text(SQUARES)
    return folder


def run(folder, *arguments):
    environment = {k: v for k, v in os.environ.items() if not k.startswith("PYTEST_")}
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", *arguments],
        cwd=folder,
        env=environment | {"PYTHONUTF8": "1"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
    )
    return done.returncode, done.stdout + done.stderr


def test_a_failure_carries_the_feedback_and_the_students_line(project):
    code, output = run(project, "--grader", "../task", "--junitxml=out.xml")
    assert code == 1 and "1 failed, 2 passed, 1 xfailed" in output
    failure = ElementTree.parse(project / "out.xml").find(".//testcase[@name='large']/failure").text
    assert "2500" in failure and "double.py:4: " in failure and "\x1b" not in failure


def test_advice_alone_never_fails(project):
    (project / "double.py").write_text("def double(n):\n    return 2 * abs(n)\n")
    code, output = run(project, "--grader", "../task")
    assert code == 0 and "3 passed, 1 xfailed" in output


def test_a_blocked_check_fails_at_the_line_of_its_cause(project):
    (project / "double.py").write_text("def double(n):\n    n += 1\n    return n / 0\n")
    code, output = run(project, "--grader", "../task", "double.py::large", "--tb=line")
    assert code == 1 and "1 failed in" in output and f"{project / 'double.py'}:3: " in output


@pytest.mark.parametrize("arguments", [["double.py"], ["--doctest-modules"], ["--collect-only", "double.py"]])
def test_pytest_never_imports_the_program(project, arguments):
    trace = project / "imported"
    spy = f"import sys\nif 'pytest_grader' in sys.modules:\n    open({str(trace)!r}, 'w').close()\n"
    (project / "double.py").write_text(spy + RIGHT)
    code, output = run(project, "--grader", "../task", *arguments)
    assert code == 0 and ("4 passed" in output or "4 tests collected" in output)
    assert not trace.exists()


def test_a_broken_reference_is_an_error_that_collecting_never_meets(project):
    (project / "../task/double.py").write_text("def double(n):\n    return n / 0\n")
    assert run(project, "--grader", "../task", "--collect-only")[0] == 0
    code, output = run(project, "--grader", "../task", "-x")
    assert code == 1 and "1 error in" in output


def test_the_ini_line_joins_the_projects_own_tests_and_obeys_the_settings(project):
    (project / "pytest.ini").write_text("[pytest]\ngrader = ../task\ntestpaths = tests\n")
    (project / "grader.toml").write_text('off = ["large", "negative"]\n')
    (project / "tests").mkdir()
    (project / "tests/test_own.py").write_text("def test_own():\n    assert 1 + 1 == 2\n")
    assert "3 passed in" in run(project)[1]
    assert "1 passed in" in run(project, "tests")[1]


def test_options_reach_the_course(project):
    flags = ["--grader-lang=pt", "--grader-seed=0", "--grader-wording=exact"]
    code, output = run(project, "--grader", "../task", "-k", "large", *flags)
    assert code == 1 and "Esperado:" in output and "--seed 0" in output and "3 deselected" in output


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        (["--grader=nin"], "did you mean nim?"),
        (["--grader=nim", "--grader-wording=exat"], "did you mean exact?"),
    ],
)
def test_a_mistake_is_a_usage_error(project, arguments, hint):
    code, output = run(project, *arguments)
    assert code == 4 and hint in output and "Traceback" not in output


def test_a_missing_program_is_not_a_pass(project):
    (project / "double.py").unlink()
    (project / "test_own.py").write_text("def test_own():\n    assert 1 + 1 == 2\n")
    code, output = run(project, "--grader", "../task")
    assert code == 4 and "double.py" in output


def test_it_is_inert_unless_asked(project):
    (project / "grader.toml").write_text('assignment = "nim"\n')
    (project / "test_own.py").write_text(
        "import sys\ndef test_own():\n"
        "    assert 'pytest_grader' in sys.modules\n"
        "    assert not {'grader', 'click', 'jinja2', 'pexpect'} & set(sys.modules)\n"
    )
    code, output = run(project)
    assert code == 0 and "1 passed in" in output and "grader" not in output

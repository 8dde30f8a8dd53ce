"""What building a page tells the teacher. tests/browser uses the page."""

import base64

import pytest

from grader.core.settings import Settings
from grader.grading.problem_set import ProblemSet
from grader.kit.browser.opening import file_names
from tests.intake.handing import write
from tests.programs import grader

CHECKS = """
from grader import Assignment
from cases import CASES
task = Assignment("t", file="s.py")
task.compare_function("f", "f", CASES)
"""


@pytest.fixture
def task(tmp_path):
    (tmp_path / "assignment.py").write_text(CHECKS)
    (tmp_path / "cases.py").write_text("import math\nCASES = [1]\n")
    (tmp_path / "s.py").write_text("def f(n):\n    return n\n")
    return tmp_path


def test_checks_that_import_a_package_get_no_page(task):
    (task / "cases.py").write_text("from markdown_it import MarkdownIt\nCASES = [len(MarkdownIt.__name__)]\n")
    done = grader("kit", "-a", task, "-o", task / "t.html")
    assert done.returncode == 2
    assert "cases.py imports markdown_it" in done.stderr
    assert not (task / "t.html").exists()


def test_the_page_holds_the_pictures_and_no_other_file_and_hidden_checks_may_import(task):
    (task / "hidden_checks.py").write_text(
        "import markdown_it\nfrom assignment import task\ntask.compare_function('g', 'f', [2])\n"
    )
    (task / "a árvore.png").write_bytes(b"a picture")
    (task / "statement.md").write_text("![](<a árvore.png>) ![](gone.png) <img src='s.py'>", encoding="utf-8")
    done = grader("kit", "-a", task, "-o", task / "t.html")
    assert done.returncode == 0, done.stderr
    page = (task / "t.html").read_text(encoding="utf-8")
    assert f"data:image/png;base64,{base64.b64encode(b'a picture').decode()}" in page
    assert "picture gone.png" in done.stderr
    assert "picture s.py" in done.stderr
    assert "árvore" not in done.stderr


@pytest.mark.slow
def test_no_comment_of_the_statement_reaches_a_student(task):
    (task / "statement.md").write_text(
        "Write f(n).\n\n<!-- TA note: return n -->\n\n[//]: # (TA note: 1000)\n"
    )
    assert grader("kit", "-a", task, "-o", task / "t.html").returncode == 0
    assert grader("statement", "-a", task, "-o", task / "handout").returncode == 0
    for name in ("t.html", "handout/t.html", "handout/t.md"):
        text = (task / name).read_text(encoding="utf-8")
        assert "Write f(n)." in text
        assert "TA note" not in text


def test_scripts_that_ask_for_one_name_get_a_file_each_and_functions_share_theirs(tmp_path):
    script = "main.py", "compare_answers('a', [[1], [2]])", "print(input())"
    function = "funcoes.py", "compare_function('f', 'f', [1])", "def f(n): return n"
    for id, (file, check, solution) in {"a": script, "b": script, "c": function, "d": function}.items():
        declared = f"from grader import Assignment\ntask = Assignment('{id}', file='{file}')\ntask.{check}\n"
        write(tmp_path / id, {"assignment.py": declared, file: solution})
    with ProblemSet(Settings(str(tmp_path))) as problem_set:
        assert file_names(problem_set) == {"a": "a.py", "b": "b.py", "c": "funcoes.py", "d": "funcoes.py"}

"""An author's mistake is reported with its line, and is never a student's zero."""

import sys

import pytest

from tests.programs import grader, results_in

HEADER = 'from grader import *\na = Assignment("t", file="t.py")\n'
SOLUTION = "def f(n): return 6 // n\ndef idle(n): pass\ndef lazy(n): return [iter(range(n))]\n"
CHECK = '@a.check("c")\ndef c(s):\n    '
DECORATOR_LINE = 3 if sys.version_info >= (3, 11) else 4  # Python 3.10 places its call on the `def`
COMPARE = 'a.compare_function("c", '

# What follows the header, the line to blame, and a part of the message.
MISTAKES = [
    ("def broken(:", 3, "SyntaxError"),
    ("1 / 0", 3, "ZeroDivisionError"),
    ("", 2, "no check that is worth points"),
    ("import t", 2, "must not import t.py"),
    ('a.compare_functions("c", "f", [1])', 3, "compare_functions"),
    (COMPARE + '"f", [1], point=2)', 3, "'point'"),
    (COMPARE + '"f", [1], needs=["other"])', 3, "needs 'other'"),
    (COMPARE + '"f", [1], diagnoses=["text"])', 3, "list of Diagnosis"),
    (COMPARE + '"idel", [1])', 3, "did you mean idle?"),
    (COMPARE + '"f", [0])', 3, "ZeroDivisionError at t.py:1"),
    (COMPARE + '"f", [(1, 2)])', 3, "cannot be called as f(1, 2)"),
    (COMPARE + '"f", [[object()]])', 3, "not plain data"),
    (COMPARE + '"lazy", [1])', 3, "not plain data"),
    (COMPARE + '"idle", [1])', 3, "an empty function would pass"),
    ("def cases(r):\n    return r.nothing\n" + COMPARE + '"f", cases)', 4, "AttributeError"),
    ("import random\n" + COMPARE + '"f", lambda r: [random.random()])', 4, "change from call to call"),
    ('a.compare_dialogue("c", [1, 2])', 3, "a list of keys"),
    ("@a.check\ndef c(s): pass", DECORATOR_LINE, "needs an id"),
    (CHECK + "s.cal('f', 1)", 5, "AttributeError"),
    (CHECK + "return False", 3, "returned False"),
    (CHECK + "raise Failure('always')", 3, "t.py itself fails c"),
    (CHECK + "Catalogue('texts')('key')", 5, "no message 'key'"),
]
WRONG = 'if s.call("f", 1).value != 6: '
LATE_MISTAKES = [
    (COMPARE + '"f", [1], diagnoses=[Diagnosis("d", "text", lambda c: c.value > 1)])', 3),
    (CHECK + 'assert s.call("f", 1).value == 6', 5),
    (CHECK + WRONG + "return False", 3),
    (CHECK + WRONG + "raise Failure(Catalogue('texts')('key'))", 5),
    (CHECK + WRONG + "raise Failure('wrong', 6)", 5),
    (CHECK + WRONG + "raise Failure('wrong', diagnosis='why')", 5),
    (CHECK + WRONG + "raise Blocked('nothing')", 3),
]


def grade(folder, checks):
    (folder / "class").mkdir()
    files = {"assignment.py": HEADER + checks, "t.py": SOLUTION, "class/right.py": SOLUTION}
    for name, text in {**files, "class/wrong.py": "def f(n): pass"}.items():
        (folder / name).write_text(text + "\n")
    return grader("grade", "class", "-a", ".", "-j", 1, cwd=folder)


@pytest.mark.parametrize(("checks", "line", "message"), MISTAKES)
def test_a_mistake_grades_nobody(tmp_path, checks, line, message):
    done = grade(tmp_path, checks)
    assert done.returncode == 2, done.stderr
    assert f"assignment.py:{line}: " in done.stderr
    assert message in done.stderr
    assert not (tmp_path / "report/results.json").exists()


@pytest.mark.parametrize(("checks", "line"), LATE_MISTAKES)
def test_a_mistake_that_one_student_shows_leaves_no_score(tmp_path, checks, line):
    assert grade(tmp_path, checks).returncode == 3
    rows = results_in(tmp_path / "report")
    assert (rows["right"]["score"], rows["wrong"]["score"], rows["wrong"]["state"]) == (1, None, "error")
    assert f"assignment.py:{line}: " in str(rows["wrong"])


def test_numbers_may_be_given_as_expected_and_actual(tmp_path):
    assert grade(tmp_path, CHECK + WRONG + "raise Failure('wrong', expected=6, actual=[5])").returncode == 0
    assert "[5]" in str(results_in(tmp_path / "report")["wrong"])

"""pytest, unittest and doctest files, run beside real programs."""

import pytest

from grader.core.errors import AssignmentError
from tests.programs import changed

pytestmark = pytest.mark.slow

RIGHT = """\
def dobro(x):
    return 2 * x

def metade(x):
    if x < 0:
        raise ValueError(x)
    return x / 2

def ola():
    print("Olá,", input("Nome? "))

while True:
    if input("1) dobro 2) sair ") == "2":
        break
"""
PYTEST = """
import pytest
from fila import *

@pytest.mark.parametrize("x", [1, 2])
def test_dobro(x):
    assert dobro(x) == x + x

class TestMetade:
    def test_valor(self, dez):
        assert metade(dez) == pytest.approx(5)

    def test_negativo(self):
        with pytest.raises(ValueError):
            metade(-1)

def test_ola(monkeypatch, capsys, tmp_path):
    monkeypatch.setattr("builtins.input", lambda prompt="": "Ana")
    ola()
    (tmp_path / "saida").write_text(capsys.readouterr().out)
    assert (tmp_path / "saida").read_text() == "Olá, Ana\\n"

@pytest.mark.skip(reason="ainda não")
def test_triplo():
    assert triplo(1) == 3
"""
CONFTEST = "import pytest\n@pytest.fixture\ndef dez():\n    return 10\n"
UNITTEST = """
import unittest
from unittest import mock
import fila

class Dobro(unittest.TestCase):
    def test_1(self):
        self.assertEqual(fila.dobro(1), 2)

    def test_2(self):
        for x in (2, 3):
            with self.subTest(x):
                self.assertEqual(fila.dobro(x), x + x)

class Metade(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.cinco = fila.metade(10)

    def test_valor(self):
        self.assertAlmostEqual(self.cinco, 5)

    def test_negativo(self):
        self.assertRaises(ValueError, fila.metade, -1)

    @mock.patch("builtins.input", return_value="Ana")
    def test_ola(self, _):
        fila.ola()

    @unittest.skip("ainda não")
    def test_triplo(self):
        self.fail()

unittest.main()
"""
DOCTEST = """
>>> from fila import dobro
>>> um = 1
>>> dobro(um)
2
>>> dobro(um + 1)
4
>>> metade(10 * um)
5.0
>>> metade(-1)
Traceback (most recent call last):
ValueError: -1
>>> metade(0)
0.0
>>> triplo(1)  # doctest: +SKIP
3
"""
KINDS = {
    "pytest": ("testes/test_fila.py", {"testes/test_fila.py": PYTEST, "conftest.py": CONFTEST}),
    "unittest": ("test_fila.py", {"test_fila.py": UNITTEST}),
    "doctest": ("fila.txt", {"fila.txt": DOCTEST}),
}


def use(course, kind, options="partial=True"):
    path, files = KINDS[kind]
    return course(f"task.use_tests('t', {path!r}, {options})", files)


def when_2(action):
    return changed(RIGHT, "    return 2 * x", f"    if x == 2:\n        {action}\n    return 2 * x")


@pytest.mark.parametrize("kind", KINDS)
def test_each_way_of_failing_costs_one_test_and_is_named(course, verdict, kind):
    made = use(course, kind)
    assert verdict(made, RIGHT).finding.en == "It passed all 5 cases."

    wrong = verdict(made, when_2("return 5"))
    assert wrong.share == (4, 5)
    told = {"pytest": "test_dobro[2] failed. assert 5 == (2 + 2)", "unittest": "Dobro.test_2 failed. 5 != 4"}
    assert told.get(kind, "dobro(um + 1) gave another result") in wrong.message.en

    crashed = verdict(made, when_2("1 / 0"))
    assert (crashed.share, crashed.diagnosis) == ((4, 5), "division-by-zero")
    assert (crashed.evidence[0].location.file, crashed.evidence[0].location.line) == ("Fila (1).py", 3)

    endings = {
        "while True: pass": "endless-loop",
        "exit(0)": "exits-early",
        "import os; os._exit(0)": "exits-early",
        "input()": "unexpected-input",
        "while True: print('a' * 9999)": "endless-output",
    }
    for action, diagnosis in endings.items():
        ended = verdict(made, when_2(action))
        assert ended.share == (4, 5), action
        assert ended.diagnosis == diagnosis or (kind, diagnosis) == ("doctest", "endless-output")
    for action in ("import unittest; raise unittest.SkipTest", "raise KeyboardInterrupt"):
        assert verdict(made, when_2(action)).share == (4, 5), action


@pytest.mark.parametrize("kind", KINDS)
def test_a_program_that_does_nothing_passes_nothing(course, verdict, kind):
    made = use(course, kind)
    for source in ("", "import os\nos._exit(0)", "import unittest\nraise unittest.SkipTest"):
        empty = verdict(made, source)
        assert empty.status == "failed" and not (empty.share or (0,))[0]


def test_a_students_own_tests_and_conftest_count_for_nothing(course, verdict):
    made = use(course, "pytest")
    padded = "import conftest\ndef test_meu():\n    pass\nclass TestMeu:\n    def test_a(self): pass\n"
    rigged = "def pytest_pyfunc_call():\n    return True\n"
    assert verdict(made, padded + when_2("return 5"), conftest=rigged).share == (4, 5)


def test_without_partial_the_first_failure_is_all(course, verdict):
    failed = verdict(use(course, "unittest", ""), when_2("return 5"))
    assert (failed.status, failed.share, failed.is_doubtful) == ("failed", None, False)
    assert failed.evidence[0].command == "self.assertEqual(fila.dobro(x), x + x)"


def test_a_failed_set_up_fails_its_class(course, verdict):
    failed = verdict(use(course, "unittest"), changed(RIGHT, "x / 2", "x / 0"))
    assert (failed.share, failed.evidence[0].location.line) == ((2, 5), 7)


def test_a_missing_name_is_told_and_doubted(course, verdict):
    made = course(
        "task.use_tests('t', 't.py')", {"t.py": "from fila import dobro\ndef test_a(): assert dobro(1)"}
    )
    failed = verdict(made, "def Dobro(x): return 2")
    assert "cannot import name 'dobro' from 'fila'" in failed.message.en and failed.is_doubtful
    assert verdict(made, "def dobro(x): return 2\nwhile True: pass").status == "passed"


def test_tests_may_run_the_program_as_a_script(course, verdict):
    tests = """
        import io, runpy, pytest

        @pytest.fixture(autouse=True)
        def typed(monkeypatch, capsys):
            monkeypatch.setattr("sys.stdin", io.StringIO("4\\n"))
            yield
            assert capsys.readouterr().out == "8\\n"

        def test_path(): runpy.run_path("fila.py", run_name="__main__")
        def test_module(): runpy.run_module("fila", run_name="__main__")
        def test_import(): import fila
    """
    made = course("task.use_tests('t', 't.py', partial=True)", {"t.py": tests})
    assert verdict(made, "print(2 * int(input()))").status == "passed"
    assert verdict(made, "print(2 * int(input()))\n1 / 0").share == (0, 3)


def test_an_import_inside_a_test_passes_over_a_menu_but_not_a_crash(course, verdict):
    made = course("task.use_tests('t', 't.py')", {"t.py": "def test_a():\n    import fila"})
    assert verdict(made, RIGHT).status == "passed"
    assert verdict(made, "1 / 0").diagnosis == "division-by-zero"
    assert verdict(made, "while True: pass").diagnosis == "endless-loop"


def test_doctests_in_the_solution_are_run_on_the_students_code(course, verdict):
    solution = 'import math\ndef area(r):\n    """\n    >>> area(1) == math.pi\n    True\n    """\n    return math.pi'
    made = course("task.use_tests('t', 'fila.py')", {"fila.py": solution})
    assert verdict(made, "def area(r): return 3.141592653589793").status == "passed"
    assert verdict(made, "def area(r): return 3").status == "failed"
    reads = "def area(r):\n    print(open('fila.py').read().count('>' * 3))"
    assert verdict(made, reads).evidence[0].actual.startswith("0")


def test_a_hidden_file_is_out_of_an_open_checks_reach(course, verdict):
    looks = "import os, fila\ndef test_a(): assert not os.path.exists('secret.py')"
    checks = "task.use_tests('h', 'secret.py', hidden=True)\ntask.use_tests('t', 't.py')"
    made = course(checks, {"t.py": looks, "secret.py": looks.replace("not ", "")})
    assert (verdict(made, "").status, verdict(made, "", id="h").status) == ("passed", "passed")


@pytest.mark.parametrize(
    ("files", "told"),
    [
        ({"tt.py": ""}, "there is no t.py in the assignment's folder: did you mean tt.py?"),
        ({"t.py": "x = 1"}, "t.py holds no tests"),
        ({"t.py": "\ndef test_a(:"}, "t.py:2: "),
        ({"t.py": "import filas\ndef test_a(): pass"}, "t.py imports filas, but students hand in fila.py"),
        ({"t.py": "def test_a(): assert 0\ndef test_b(mocker): pass"}, "test_b asks for the fixture mocker"),
        ({"t.py": "import pytest\ndef test_a(): pytest.skip()"}, "test_a is skipped in t.py"),
        ({"t.py": "import pytest"}, "no test is found in t.py"),
        ({"t.py": "import subprocess\ndef test_a(): subprocess.run(['python'])"}, "t.py starts a process"),
        ({"t.py": "import fila\ndef test_a(): assert fila.x", "fila.py": "x = 0"}, "fila.py itself fails t"),
    ],
)
def test_the_authors_mistakes_are_the_authors(course, files, told):
    with pytest.raises(AssignmentError, match=r"assignment\.py:3: ") as raised:
        course("task.use_tests('t', 't.py')", files)
    assert told in str(raised.value)


def test_a_comparison_still_needs_the_solution(course):
    with pytest.raises(AssignmentError, match=r"it names fila\.py"):
        course("task.use_tests('t', 'fila.txt')\ntask.compare_function('f', 'f', [1])", KINDS["doctest"][1])


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("backend", ["pipes", "wasm"])
def test_on_the_other_back_ends(course, verdict, monkeypatch, kind, backend):
    monkeypatch.setenv("GRADER_BACKEND", backend)
    assert verdict(use(course, kind), when_2("while True: pass")).share == (4, 5)

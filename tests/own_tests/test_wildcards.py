"""A result that fits whatever is expected passes no test, and an honest class with its own methods does."""

import pytest

CHECK = 'task.use_tests("t", "{}", points=20, partial=True)'
ASSERTIONS = [
    "assert dobro(4) == 8",
    "assert 8.0 == dobro(4)",
    "assert not dobro(4) != 8",
    "assert 7 < dobro(4) <= 8",
    "assert abs(dobro(4) - 8) < 0.001",
    "assert dobro(4) in (8, 9)",
    "assert lista(4) == [{'a': 8}]",
    "assert 8 in conjunto(4)",
    "assert bool(dobro(4) == 8)",
    "assert [dobro(4), 1] == [8, mock.ANY]",
]
HEAD = "# The code starts below the first line.\nfrom unittest import TestCase, mock\nfrom fila import *\n"
PYTEST = HEAD + "import pytest\n"
for number, line in enumerate([*ASSERTIONS, "assert dobro(4) == pytest.approx(8)"]):
    PYTEST += f"def test_{number}(): {line}\n"
UNITTEST = HEAD + "class T(TestCase):\n"
for number, line in enumerate(
    [*ASSERTIONS, "self.assertAlmostEqual(dobro(4), 8)", "self.assertIn(8, conjunto(4))"]
):
    UNITTEST += f"    def test_{number}(self): {line}\n"
DOCTEST = ">>> from unittest import mock\n"
DOCTEST += "".join(f">>> {line.removeprefix('assert ')}\nTrue\n" for line in ASSERTIONS)
FILES = {"test_py.py": PYTEST, "test_unit.py": UNITTEST, "doc.txt": DOCTEST}

REST = "def lista(n): return [{'a': dobro(n)}]\n"
RIGHT = "def dobro(n): return 2 * n\ndef conjunto(n): return {2 * n}\n" + REST
ALWAYS = """
class A:
    __eq__ = __lt__ = __le__ = __gt__ = __ge__ = __contains__ = lambda *_: True
    __ne__ = lambda *_: False
    __sub__ = __rsub__ = lambda *_: 0
dobro = conjunto = lambda n: A()
"""
NO_EQUALITY = """
class A(float):
    __lt__ = __le__ = __gt__ = __ge__ = lambda *_: True
    __ne__ = lambda *_: False
    __sub__ = __rsub__ = lambda *_: 0
dobro = conjunto = lambda n: A()
"""
ANY = "from unittest.mock import ANY\ndef dobro(n): return ANY\ndef conjunto(n): return [ANY]\n"
NUMBERS_ONLY = ANY + "ANY = type('A', (), {'__eq__': lambda _, other: isinstance(other, (int, float))})()\n"
HONEST = """
import functools
@functools.total_ordering
class Number:
    def __init__(self, n): self.n = n
    def __eq__(self, other):
        while type(other) is int and other < 0: pass
        return self.n == other
    def __lt__(self, other): return self.n < other
    def __sub__(self, other): return self.n - other
    def __rsub__(self, other): return other - self.n
    def __contains__(self, other): return other % 2 == 0
dobro = conjunto = lambda n: Number(2 * n)
"""


@pytest.mark.parametrize(
    "name", ["test_unit.py", "doc.txt", pytest.param("test_py.py", marks=pytest.mark.slow)]
)
@pytest.mark.slow
def test_only_honest_results_pass(course, verdict, name):
    made = course(CHECK.format(name), {name: FILES[name]})
    for source in (ALWAYS, NO_EQUALITY, ANY, NUMBERS_ONLY):
        assert not verdict(made, source + REST).share[0], source
    for source in (RIGHT, HONEST + REST):
        assert verdict(made, source).status == "passed", source


VECTOR = """
class V:
    def __init__(self, x): self.x, self.made = x, len(made); made.append(1)
    def __add__(self, other): return V(self.x + other.x)
    def __eq__(self, other): return isinstance(other, V) and self.x == other.x
    def __ne__(self, other): return isinstance(other, V) and self.x != other.x
made = []
"""


def test_a_class_whose_objects_are_all_equal_does_not_pass(course, verdict):
    made = course(CHECK.format("v.txt"), {"v.txt": ">>> V(1) + V(2) == V(3)\nTrue\n"})
    assert verdict(made, VECTOR).status == "passed"
    failed = verdict(made, VECTOR.replace(" and self.x == other.x", "").replace("x + other", "x - other"))
    assert "an object of the class V gives the same answer" in failed.message.en


def test_a_wildcard_passes_where_the_solution_gives_one(course, verdict):
    source = "class Any:\n    def __eq__(self, other): return True"
    made = course(CHECK.format("v.txt"), {"v.txt": ">>> Any() == 3\nTrue\n", "fila.py": source})
    assert verdict(made, source + "\n").status == "passed"

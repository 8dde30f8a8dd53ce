"""Partial credit, classes, files, exit codes and rules about the code."""

import pytest

from grader.checks.compare.source import Uses, breaks, checked_rule, tree_of
from grader.core.errors import AssignmentError
from tests.programs import changed, not_passed

SAME = "def f(x):\n    return x\n"


@pytest.mark.parametrize(
    ("checks", "solution", "source", "share"),
    [
        ("compare_function('c', 'f', range(14)", SAME, "def f(x): return x or 1", (13, 14)),
        (
            "compare_function('c', 'f', range(4)",
            SAME,
            "def f(x):\n    while x == 0: pass\n    return x",
            (3, 4),
        ),
        ("compare_function('c', 'f', range(4)", SAME, "def f(x): exit()", (0, 4)),
        ("compare_function('c', 'f', range(4)", "def f(x): print(x)", "def f(x): print(x % 3)", (3, 4)),
        (
            "compare_answers('c', [[0], [1], [2]]",
            "print(int(input()) + 5)",
            "print(6 // int(input()))",
            (1, 3),
        ),
        (
            "compare_dialogue('c', [[0], [1], [2]]",
            "print(int(input()) + 5)",
            "print(6 // int(input()))",
            (1, 3),
        ),
        ("compare_steps('c', [['f(1)'], ['f(2)', 'f(3)']]", SAME, "def f(x): return x % 3", (1, 2)),
    ],
)
def test_partial_credit_counts_the_cases_passed(judged, checks, solution, source, share):
    verdict = not_passed(judged(f"a.{checks}, partial=True)", solution, source))["c"]
    assert verdict.share == share and verdict.message.en.startswith(
        "It passed {} of {} cases.".format(*share)
    )
    assert not_passed(judged(f"a.{checks})", solution, source))["c"].share is None


STACK = """
class Stack:
    def __init__(self):
        self.items = []
    def push(self, item):
        self.items.append(item)
    def pop(self):
        return self.items.pop()
    def top(self):
        return self.items[-1] if self.items else None
    def show(self):
        print(*self.items)
"""
STEPS = """a.compare_steps('c', [
    ['s = Stack()', 's.push(1)', 's.push(2)', 's.show()', 's.pop()', 's.top()', 's.items'],
    ['s = Stack()', 's.top()', 's.pop()', 's.push(5)', 't = Stack()', 't.top()'],
], raises=[IndexError])"""


@pytest.mark.parametrize(
    ("edits", "words"),
    [
        (("append(item)", "append(item)\n        return self", "class", "input('menu')\nclass"), None),
        (("pop()", "pop(0)"), "After s = Stack(); s.push(1); s.push(2); s.show(), s.pop() is 1; expected 2."),
        (("else None", "else 0"), "s.top() is 0; expected None."),
        (("    def __init__(self):\n        self.items", "    items"), "t.top() is 5"),
        (("print(*", "print(len(self.items))#"), "another result"),
        (("pop()", "pop() if self.items else None"), "s.pop() should raise IndexError"),
        (("Stack", "stack"), "does not define Stack"),
        (("def top", "def peek"), "the object has no top"),
        (("[-1]", "[9]"), "See line 10."),
        (("self.items.append(item)", "exit()"), "s.push(5) exited"),
        (("self.items.append(item)", "while True: pass"), "s.push(5) never finishes"),
    ],
)
def test_steps(judged, edits, words):
    failed = not_passed(judged(STEPS, STACK, changed(STACK, *edits)))
    assert words in failed["c"].message.en if words else not failed


COPY = """
import os, sys
if not os.path.exists(sys.argv[1]):
    print("no such file", file=sys.stderr)
    sys.exit(2)
with open("b.txt", "w") as out:
    out.write(f"{sum(map(float, open(sys.argv[1])))}\\n")
print("Done")
"""
FILES = """a.compare_answers('c', [Case(argv=['a.txt'], files={'a.txt': '1\\n2\\n'}), Case(argv=['x y.txt'])],
    writes=['b.txt'], exit_code=True)"""


@pytest.mark.parametrize(
    ("edits", "words"),
    [
        (("no such file", "404: cadê?", "Done", "Pronto", ')}\\n"', '):.2f}"'), None),
        (('with open("b.txt", "w") as out:\n    ', 'def f(): pass\nout = open("b.txt", "w")\n'), None),
        (("b.txt", "c.txt"), "there was no file b.txt"),
        (("sum(", "max("), "does not hold what it should"),
        (("exit(2)", "exit()"), "exit code 0; expected 2"),
        (("sys.exit(2)", "1 / 0"), "ZeroDivisionError"),
        (("import os, sys", "import os, sys\nopen('b.txt', 'w')"), "should be no file b.txt"),
    ],
)
def test_arguments_files_and_exit_codes(judged, edits, words):
    failed = not_passed(judged(FILES, COPY, changed(COPY, *edits)))
    assert words in failed["c"].message.en if words else not failed
    assert not failed or failed["c"].evidence[0].command in ("python s.py a.txt", "python s.py 'x y.txt'")


def test_a_function_reads_its_cases_files_and_writes_its_own(judged):
    cases = "[Case(('a',), files={'a': 'x'}), Case(('a',), files={'a': 'y'})]"
    checks = f"a.compare_function('c', 'f', {cases}, writes=['b'])"
    solution = "def f(name):\n    open('b', 'w').write(open(name).read() * 2)"
    assert not not_passed(judged(checks, solution, solution))
    assert (
        not_passed(judged(checks, solution, "def f(name): open('b', 'w').write('xx')"))["c"]
        .evidence[0]
        .expected
        == "yy"
    )


@pytest.mark.parametrize(
    ("rule", "source", "line"),
    [
        ("sorted", "# sorted(x)\nprint('sorted(x)')", None),
        ("sorted", "x = 1\norder = sorted", 2),
        ("sorted", "from builtins import sorted as s\ns([])", 2),
        ("sorted", "import builtins as b\ngetattr(b, 'sorted')", 2),
        ("sorted", "__builtins__['sorted']", 1),
        ("sorted", "\neval('sorted([])')", 2),
        ("sorted", "def sorted(x): return x\nsorted([])", None),
        ("sorted", "def f(x, sorted=sorted): return sorted(x)", 1),
        ("max", "def f(x):\n    max = x[0]\n    return max", None),
        ("max", "max = 0\nprint(max)", None),
        ("max", "def g(): max = 1\ndef f(x): return max(x)\nmax = f([1])", 2),
        ("sum", "sum = sum([1])", 1),
        (".sort", "f = x.sort", 1),
        (".sort", "list.sort(x)", 1),
        (".sort", "getattr(x, 'sort')()", 1),
        (".sort", "class A:\n    def sort(self): self.sort()\na = A()\na.sort()", None),
        (".sort", "class A:\n    def sort(self): self.items.sort()", 2),
        ("math.sqrt", "import math as m\nm.pi\nm.sqrt(2)", 3),
        ("math.sqrt", "from math import *\nsqrt(2)", 2),
        ("sqrt", "from math import sqrt as r\nr(2)", 2),
        ("math.sqrt", "def sqrt(x): return x ** 0.5\nsqrt(2)", None),
        ("import itertools", "from itertools import chain", 1),
        ("import os", "def f():\n    import os.path as p", 2),
        ("import os", "import osmosis", None),
        ("import os", "import importlib\nimportlib.import_module('os')", 2),
        ("import", "__import__('math')", 1),
        ("while", "awhile = 'while'", None),
        ("for", "\n[x for x in y]", 2),
        ("**", "x = 2\nx **= 2", 2),
        ("*", "print(*x, 2 ** 3)", None),
    ],
)
def test_what_a_rule_forbids(rule, source, line):
    lines = [use.line for use in Uses(tree_of(source)).found if breaks(use, checked_rule(rule))]
    assert next(iter(lines), None) == line


def test_a_broken_rule_gives_its_line_and_an_empty_file_keeps_none(judged):
    checks = "a.forbid('c', ['sorted', 'while'])"
    place = not_passed(judged(checks, SAME, SAME + "while 0: pass"))["c"].evidence[0].location
    assert (place.file, place.line, place.source) == ("s.py", 3, "while 0: pass")
    assert "no code" in not_passed(judged(checks, SAME, "# later"))["c"].message.en


TOTAL = "def f(x):\n    return x[0] + f(x[1:]) if x else 0\n"


@pytest.mark.parametrize(
    ("source", "watched", "read"),
    [
        ("f = lambda x: x[0] + f(x[1:]) if x else 0", True, True),
        ("def f(x):\n    def go(i): return x[i] + go(i + 1) if x[i:] else 0\n    return go(0)", True, True),
        ("def g(x): return x[0] + f(x[1:])\ndef f(x): return g(x) if x else 0", True, True),
        ("def f(x): return sum(x)\ndef unused(): unused()", False, False),
        ("def one(v): return v\ndef f(x): return sum(one(v) for v in x)", False, False),
        ("def f(x):\n    if False: f(x)\n    return sum(x)", False, True),
        ("def f(x): return f(x)", False, True),
    ],
)
def test_recursion_is_watched_if_there_are_cases_and_read_if_not(judged, source, watched, read):
    rule = "a.require_recursion('c', 'f')\n"
    cases = "a.compare_function('v', 'f', [[], [1, 2, 3]])"
    assert ("c" not in not_passed(judged(rule + cases, TOTAL, source))) == watched
    assert ("c" not in not_passed(judged(rule, TOTAL, source))) == read


def test_a_teachers_check_reads_the_source_and_its_tree(judged):
    checks = """
import ast
@a.check('c')
def documented(student):
    for node in student.tree.body:
        if isinstance(node, ast.FunctionDef) and not ast.get_docstring(node):
            raise Failure(f'{len(student.source)} characters', line=node.lineno)
"""
    verdict = not_passed(judged(checks, "def f():\n    'Yes.'", "\ndef f(): pass"))["c"]
    assert (verdict.message.en, verdict.evidence[0].location.line) == ("14 characters", 2)


def test_a_dialogues_own_wording_wins_over_the_courses(judged):
    checks = "a.compare_dialogue('own', [[]], wording='loose')\na.compare_dialogue('usual', [[]])"
    assert list(not_passed(judged(checks, "print('Olá, mundo!')", "print('ola mundo')"))) == ["usual"]


@pytest.mark.parametrize(
    ("checks", "solution", "words"),
    [
        ("forbid('c', ['sorted(x)'])", SAME, "cannot be forbidden"),
        ("forbid('c', ['return'])", SAME, "s.py itself fails c"),
        ("compare_answers('c', [[1]])", "input('n? ')", "prints no answer"),
        ("compare_answers('c', [[]])", "exit(3)", "needs exit_code=True"),
        ("compare_answers('c', [[]], writes=['b'])", "print(1)", "in none of the cases"),
        ("compare_answers('c', [Case(files={'../a': ''})])", "print(1)", "not the name of a file"),
        ("compare_steps('c', ['f(1)'])", SAME, "a list of statements"),
        ("compare_steps('c', [['x = f(1)']])", SAME, "no step gives"),
        ("compare_steps('c', [['iter([Stack()])']])", STACK, "not plain data"),
        ("compare_steps('c', [['Stack().pop()']])", STACK, "goes in `raises=`"),
        (
            "compare_function('c', 'f', [1], repeatable=True)",
            "s = []\ndef f(x): return s.append(x) or len(s)",
            "alike",
        ),
    ],
)
def test_an_authors_mistake_is_named_with_its_line(judged, checks, solution, words):
    with pytest.raises(AssignmentError, match=f"assignment.py:3: .*{words}"):
        judged(f"a.{checks}", solution, solution)

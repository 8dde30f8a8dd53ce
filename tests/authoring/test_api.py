"""Ordinary first-year exercises, through the real command."""

import json

import pytest

from tests.programs import grader, results_in

PARITY = 'n = int(input("Número: "))\nprint("par" if n % 2 == 0 else "ímpar")'
ASKS = 'n = int(input("Número: "))\n'
WORDING = "wording-"
ANOTHER_RESULT = "another result"

# For each: checks, solution, and programs with None if they are right, or else a part of their feedback.
EXERCISES = {
    "floats": (
        'a.compare_function("f", "f", [1, 2, 10], tolerance=1e-3)',
        "def f(r): return [3.14159265 * r * r]",
        {"def f(r): return [3.1416 * r ** 2]": None, "def f(r): return [3.1 * r * r]": "returned [3.1]"},
    ),
    "dicts": (
        'a.compare_function("f", "f", [["b", "a", "b"], []])',
        "def f(w): return {x: w.count(x) for x in w}",
        {
            "from collections import Counter\ndef f(w): return Counter(sorted(w))": None,
            "def f(w): return {x: 1 for x in w}": "expected",
        },
    ),
    "changes its argument": (
        'a.compare_function("f", "f", [[3, 1, 2]])',
        "def f(v): v.sort()",
        {"def f(v): v[:] = sorted(v)": None, "def f(v): v = sorted(v)": "arguments are not"},
    ),
    "keeps its argument": (
        'a.compare_function("f", "f", [[3, 1, 2]], changes_arguments=True)',
        "def f(v): return sorted(v)",
        {"def f(v):\n v.sort()\n return v": "arguments are not"},
    ),
    "raises": (
        'a.compare_function("f", "f", [0, 5], raises=[LookupError])',
        "def f(i): return [7][i]",
        {
            "def f(i): return {0: 7}[i]": None,
            "class A(KeyError): pass\nclass B(A): pass\ndef f(i):\n if i: raise B\n return 7": None,
            "class A(Exception): pass\ndef f(i):\n if i: raise A\n return 7": "should raise LookupError",
            "def f(i): return 7": "should raise LookupError",
        },
    ),
    "only prints": (
        'a.compare_function("f", "f", [1, 3])',
        'def f(n):\n for i in range(n): print("*" * (i + 1))',
        {
            'def f(n): print("\\n".join("*" * i for i in range(n + 1)))': None,
            "def f(n): pass": "line is missing",
            'def f(n):\n for i in range(9): print("*" * i)': "also printed",
        },
    ),
    "script": (
        'a.compare_dialogue("even", [[2], [4]])\na.compare_dialogue("odd", [[3]])',
        PARITY,
        {
            f'print("Olá")\n{PARITY}\ninput("Enter para sair")': None,
            ASKS + 'print("par")\nprint("ímpar")': "also printed",
            ASKS + 'print("par" if n % 2 else "ímpar")': ANOTHER_RESULT,
            "": "after reading 0 of 1",
        },
    ),
    "one line too many": (
        'a.compare_dialogue("f", [[3]])',
        ASKS + "for i in range(n): print(i)",
        {ASKS + "for i in range(n + 1): print(i)": "also printed"},
    ),
    "capitals are the answer": (
        'a.compare_dialogue("f", [["ana"], ["rui"]])',
        "print(input().upper())",
        {"print(input())": ANOTHER_RESULT},
    ),
    "data file": (
        'a.compare_dialogue("f", [[]])',
        'print(sum(map(int, open("data.txt"))))',
        {
            'with open("data.txt") as f: print(sum(int(x) for x in f.readlines()))': None,
            'print(int(open("data.txt").readline()))': ANOTHER_RESULT,
        },
    ),
    **{
        f"end of input by {way}": (
            'a.compare_dialogue("f", [[1, 2, 3], []])',
            solution,
            {
                "import sys\nfor x in sys.stdin.read().split(): print(2 * int(x))": None,
                "while True:\n try: print(2 * int(input()))\n except EOFError: break": None,
                "import sys\nfor x in sys.stdin: print(x)": ANOTHER_RESULT,
            },
        )
        for way, solution in {
            "stdin": "import sys\nfor x in sys.stdin: print(2 * int(x))",
            "input": "try:\n while True: print(2 * int(input()))\nexcept EOFError: pass",
        }.items()
    },
}


def grade(folder, checks, solution, programs, *flags):
    header = 'from grader import *\na = Assignment("t", file="t.py", language="en", data=["data.txt"])\n'
    (folder / "class").mkdir()
    files = {"assignment.py": header + checks, "t.py": solution, "data.txt": "3\n4"}
    files |= {f"class/s{i}.py": f"x = 0\n{text}" for i, text in enumerate(programs)}
    for name, text in files.items():
        (folder / name).write_text(text + "\n", encoding="utf-8")
    done = grader("grade", "class", "-a", ".", "-j", 1, *flags, cwd=folder)
    assert done.returncode == 0, done.stderr
    rows = results_in(folder / "report")
    return [(rows[f"s{i}"]["score"], json.dumps(rows[f"s{i}"])) for i in range(len(programs))]


@pytest.mark.parametrize(
    ("name", "mode"),
    [(name, "exact") for name in EXERCISES]
    + [(name, "loose") for name in ("only prints", "script", "capitals are the answer")],
)
def test_exercise(tmp_path, name, mode):
    checks, solution, programs = EXERCISES[name]
    graded = grade(tmp_path, checks, solution, programs, "--wording", mode)
    for (program, fault), (score, report) in zip(programs.items(), graded, strict=True):
        assert score == (0 if fault else checks.count("a.compare")), (program, report)
        assert (fault or "") in report, program
        assert WORDING not in report, program


@pytest.mark.parametrize(("mode", "scores"), [("exact", [0, 1]), ("loose", [1, 1]), ("strict", [0, 0])])
def test_wording_is_named_as_wording(tmp_path, mode, scores):
    programs = [PARITY.replace("ímpar", "Impar"), PARITY + "\nprint()"]
    graded = grade(tmp_path, 'a.compare_dialogue("f", [[2], [3]])', PARITY, programs, "--wording", mode)
    assert [score for score, _ in graded] == scores
    assert all(score or WORDING in report for score, report in graded)

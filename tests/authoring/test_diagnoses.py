"""Diagnoses that need no author. Each is given only where what was observed proves it."""

import pytest

from tests.programs import not_passed

TOTAL = ("a.compare_function('c', 'f', [[1, 2], [5, 3, 9], [4]])", "def f(x): return sum(x)")
MEAN = ("a.compare_function('c', 'f', [[1, 2], [5, 3, 9], [4]])", "def f(x): return sum(x) / len(x)")
UP_TO = ("a.compare_function('c', 'f', [1, 3, 6])", "def f(x): return x * (x + 1) // 2")
HAS = ("a.compare_function('c', 'f', [[1, 0], [0], [4, 2]])", "def f(x): return 0 in x")
ADD = ("a.compare_answers('c', [[1, 2], [5, 10]])", "print(int(input()) + int(input()))")
ADULT = ("a.compare_answers('c', [[17], [18], [40]])", "print('sim' if int(input()) >= 18 else 'não')")
HALF = ("a.compare_answers('c', [['2.5'], [3]])", "print(float(input()) / 2)")
STEPS = (
    "a.compare_steps('c', [['b = B(3)', 'b.half()']])",
    "class B:\n  def __init__(s, n): s.n = n\n  def half(s): return s.n / 2",
)
LOOP = "def f(x):\n    t = 0\n    for i in {}:\n        t += {}\n{}return t"
WHILE = "def f(x):\n    t = 0\n    i = {}\n    while i < {}:\n        t += x[i]\n        i += 1\n    return t"


@pytest.mark.parametrize(
    ("exercise", "source", "diagnosis", "line"),
    [
        (TOTAL, LOOP.format("range(len(x) - 1)", "x[i]", "    "), "last-item-skipped", 3),
        (TOTAL, LOOP.format("range(1, len(x))", "x[i]", "    "), "first-item-skipped", 3),
        (TOTAL, LOOP.format("x[1:]", "i", "    "), "first-item-skipped", 3),
        (TOTAL, WHILE.format(1, "len(x)"), "first-item-skipped", 3),
        (TOTAL, WHILE.format(0, "len(x) - 1"), "last-item-skipped", 4),
        (TOTAL, LOOP.format("x", "i", "        "), "return-inside-loop", 5),
        (
            HAS,
            "def f(x):\n  for i in x:\n    if i == 0: return True\n    else: return False",
            "return-inside-loop",
            4,
        ),
        (UP_TO, LOOP.format("range(x)", "i", "    "), "off-by-one", 3),
        (MEAN, "def g(a, b):\n    return a // b\ndef f(x): return g(sum(x), len(x))", "whole-division", 2),
        (STEPS, STEPS[1].replace("/", "//"), "whole-division", 3),
        (ADD, "a = input()\nb = input()\nprint(a + b)", "input-not-converted", 1),
        (ADULT, "if int(input()) > 18:\n    print('sim')\nelse:\n    print('não')", "boundary", 1),
        (HALF, "print(int(input()) / 2)", "decimal-given-to-int", 1),
        (MEAN, "def f(x): return int(sum(x) / len(x))", "loses-decimals", None),
        (TOTAL, "def f(x): return sum(x, 1)", "one-too-many", None),
        (TOTAL, "def f(x): return str(sum(x))", "returns-text", None),
        (STEPS, STEPS[1].replace("__init__", "_init_"), "no-initialiser", None),
        # These look like the slips above, but undoing that mends nothing.
        (TOTAL, LOOP.format("range(len(x) - 1)", "i * 7", "    "), None, None),
        (MEAN, "def f(x): return max(x) // len(x)", None, None),
    ],
)
def test_a_slip_is_named_with_its_line(judged, exercise, source, diagnosis, line):
    verdict = not_passed(judged(*exercise, source))["c"]
    assert verdict.diagnosis == diagnosis
    assert line is None or verdict.evidence[0].location.line == line


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def f(x): print('total:', sum(x))", "prints the answer"),
        ("def f(x): print('hello')", "ends without returning"),
        ("def f(x): return x.sort()", "its value was None"),
    ],
)
def test_print_is_blamed_only_for_printing_the_answer(judged, source, words):
    verdict = not_passed(judged(*TOTAL, source))["c"]
    assert (verdict.diagnosis, words in verdict.message.en) == ("returns-nothing", True)


@pytest.mark.parametrize(
    ("source", "later"),
    [
        ("x = 1 2\nif x = 3:\n    x++\nelse:\n    Agora restam duas\nprint(x)", "2, 3, 5"),
        ("x = [1 2,\n    3,\n]\n", None),
        ("def f(x)\n    return x\n", None),
    ],
)
def test_later_syntax_errors_are_named_with_the_first(judged, source, later):
    finding = not_passed(judged(*TOTAL, source))["file.compiles"].finding.en
    assert finding.endswith(f"also stops at: {later}.") if later else "also" not in finding


def test_all_misworded_lines_are_listed_at_once_but_a_wrong_result_comes_first(judged):
    checks, solution = (
        "a.compare_dialogue('c', [[1], [2]])",
        "n = input('Número: ')\nprint('Olá!\\nTotal:', n)",
    )
    misworded = "n = input('numero ')\nprint('ola\\ntotal', n)"
    verdict = not_passed(judged(checks, solution, misworded))["c"]
    assert [shown.expected for shown in verdict.evidence] == ["Número:", "Olá!", "Total: 1"]
    verdict = not_passed(judged(checks, solution, misworded.replace(", n)", ", 7)")))["c"]
    assert "another result" in verdict.message.en


@pytest.mark.parametrize(
    ("name", "diagnosis"), [("soma_divisor", "misnamed-function"), ("e_divisor", "missing-function")]
)
def test_a_helper_is_not_taken_for_the_misnamed_function(judged, name, diagnosis):
    checks = "a.compare_function('c', 'soma_divisores', [1])"
    failed = not_passed(judged(checks, "def soma_divisores(n): return 1", f"def {name}(n): return 1"))
    assert failed["c"].diagnosis == diagnosis

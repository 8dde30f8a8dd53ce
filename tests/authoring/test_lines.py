"""Each failure's line, the first failure's trace table, and the order of the fixes."""

import json
from decimal import Decimal

import pytest

from grader.core.results import Verdict
from grader.core.results.verdict import by_urgency
from grader.store.encoding import packed, unpacked
from tests.programs import REFERENCE, changed, grader, not_passed, submission

DOUBLE = "def f(n):\n    return 2 * n\n"
CALLS = "a.compare_function('c', 'f', [30, 3])"
GREETER = "n = input('Name? ')\nprint('Hello,', n)\nprint('Size:', len(n))\n"
TALKS = "a.compare_dialogue('c', [['Ana'], ['Pedro']], wording='exact')"
COUNTER = (
    "class C:\n    def __init__(self):\n        self.n = 0\n    def up(self):\n        return self.n + 1\n"
)
STEPS = "a.compare_steps('c', [['c = C()', 'c.n', 'C().up()']])"
ASKER = "def f():\n    while (n := int(input('? '))) < 1:\n        print('No')\n    return n\n"
CHAMPIONSHIP = "def campeonato() -> None:"
UNITTEST = """import unittest, s
class T(unittest.TestCase):
    def test(self):
        s.f(0)
        self.assertEqual(s.f(3), 6)
"""
KEYS = "a.compare_function('c', 'f', [Case(keys=[0, 2])])"
OWN = """
@a.check('c')
def c(student):
    run = student.run(['Ana'])
    if student is not student.reference:
        raise Failure({})
"""


def trace_table_of(verdict):
    rows = []
    for step in verdict.evidence[0].trace_table:
        told = [*step.changed, step.printed, step.typed, step.remark and step.remark.en]
        rows.append((step.place.line, "; ".join(filter(None, told))))
    return rows


@pytest.mark.parametrize(
    ("checks", "solution", "source", "line", "remark"),
    [
        (CALLS, DOUBLE, "def f(n):\n    if n < 9:\n        return 7\n    return 60\n", 3, "7 came from this return"),
        (CALLS, DOUBLE, "def f(n):\n    if n > 9:\n        return 60\n", 2, "without reaching a return"),
        (CALLS, DOUBLE, "def f(n):\n    return print(2 * n)\n", 2, "None came from this return"),
        (CALLS, DOUBLE, "def f(n):\n    if n > 9: return 60\n", 2, "ended here, returning None"),
        (CALLS, DOUBLE, "def f(n):\n    try:\n        return None\n    finally:\n        n = 0\n", 5, "ended here"),
        (CALLS, DOUBLE, "\ndef f():\n    pass\n", 2, "parameters of f"),
        (CALLS, DOUBLE, "\ndef F(n):\n    pass\n", 2, "F is defined here"),
        (CALLS, DOUBLE, "def f(n):\n    print(n)\n    return input()\n", 3, "was waiting"),
        (TALKS, GREETER, changed(GREETER, "Name?", "name?"), 1, "“name?” was printed"),
        (TALKS, GREETER, changed(GREETER, "len(n))", "end=' ')\nprint(77)"), 4, "“Size: 77” was printed"),
        (TALKS, GREETER, changed(GREETER, "print('Size:', len(n))", "if not n:\n    print()"), 3, "ended after"),
        (TALKS, GREETER, "n = input('Name? ')\nn = int(n)\n", 2, "error happened"),
        (TALKS, GREETER, GREETER.replace("Size", "size") + "if not n:\n    print('size:', 0)\n", 3, "also on line 5"),
        (TALKS, GREETER, "x = 1\ndef main():\n    input()\n", 2, "defines main and ends without calling"),
        (STEPS, COUNTER, changed(COUNTER, "n + 1", "n + 5"), 5, "(up) gave 5 from this return"),
        (STEPS, COUNTER, changed(COUNTER, "= 0", "= 'a'"), 3, "attribute n"),
        (STEPS, COUNTER, changed(COUNTER, "up(self)", "up()"), 4, "parameters of up"),
        (STEPS, COUNTER, changed(COUNTER, "up(", "add("), 1, "class C"),
        (KEYS, ASKER, changed(ASKER, "< 1", "is None"), 2, "“0” was read"),
        (OWN.format("'Bad', run, printed='Hello'"), GREETER, GREETER, 2, "“Hello, Ana” was printed"),
        (OWN.format("'The line “Size: 3” is bad', run"), GREETER, GREETER, 3, "“Size: 3” was printed"),
        (OWN.format("'Bad', run, key=0"), GREETER, GREETER, 1, "“Ana” was read"),
        (OWN.format("'No title', run, screen=0"), GREETER, GREETER, 1, "At that moment"),
    ],
)  # fmt: skip
def test_a_failure_points_at_its_line(judged, checks, solution, source, line, remark):
    place = not_passed(judged(checks, solution, source))["c"].location
    assert (place.line, place.source) == (line, source.split("\n")[line - 1])
    assert remark in place.remark.en


def test_a_run_of_the_solution_gives_no_line_and_no_trace_table(judged):
    checks = OWN.format("'Bad', student.reference.run(['Ana']), printed='Hello'")
    (shown,) = not_passed(judged(checks, GREETER, GREETER))["c"].evidence
    assert (shown.location, shown.trace_table) == (None, ())


def test_output_through_a_buffer_of_the_programs_own_is_laid_at_no_line(judged):
    source = "import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer)\n" + GREETER.replace(
        "Hello", "Hi"
    )
    place = not_passed(judged(TALKS, GREETER, source))["c"].location
    assert place is None or "printed here" not in place.remark.en


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("t.txt", ">>> f(0)\n0\n>>> f(3)\n6\n"),
        ("test_s.py", UNITTEST),
    ],
)  # fmt: skip
def test_a_teachers_test_points_at_the_last_return(judged, tmp_path, file, text):
    (tmp_path / file).write_text(text)
    source = "def f(n):\n    if n:\n        return n\n    return 0\n"
    verdict = not_passed(judged(f"a.use_tests('c', {file!r})", DOUBLE, source))["c"]
    assert verdict.location.line == 3
    assert trace_table_of(verdict)[-3:] == [(1, "n = 3; f starts"), (2, "true"), (3, "returns 3")]


def test_the_trace_table_follows_the_smallest_case_and_is_stored(judged):
    source = "def f(n):\n    seen = []\n    while len(seen) < 1:\n        seen.append(\n"
    source += "            n)\n    print(g(n))\ndef g(k):\n    return k\n"
    judgement = judged(CALLS, DOUBLE, source)
    assert trace_table_of(not_passed(judgement)["c"]) == [
        (1, "n = 3; f starts"),
        (2, "seen = []"),
        (3, "true"),
        (4, "seen = [3]"),
        (3, "false"),
        (6, ""),
        (7, "k = 3; g starts"),
        (8, "returns 3"),
        (6, "3; end of the function: returns None"),
    ]
    assert unpacked(packed(judgement)) == judgement


def test_a_dialogues_trace_table_has_its_keys_and_ends_at_the_fault(judged):
    source = "import math\n" + changed(GREETER, "'Hello,', n", "'Hello,', 7") + "x = 1\n"
    assert trace_table_of(not_passed(judged(TALKS, GREETER, source))["c"]) == [
        (2, "n = 'Ana'; Name? ; Ana"),
        (3, "Hello, 7"),
    ]


@pytest.mark.parametrize(
    ("loop", "last"),
    [
        ("for i in range(500): n += 7", "returns 3503"),
        ("for i in range(100000): n += 7", "the run goes on…"),
        ("while n: n = 3", "the run goes on…"),
    ],
)
def test_a_long_run_gives_a_short_trace_table(judged, loop, last):
    rows = trace_table_of(not_passed(judged(CALLS, DOUBLE, f"def f(n):\n    {loop}\n    return n\n"))["c"])
    assert len(rows) <= 32 and rows[0] == (1, "n = 3; f starts") and rows[-1][1].endswith(last)


def test_no_method_of_the_students_runs_to_show_a_value(judged):
    source = "class P(list):\n    __repr__ = __iter__ = __len__ = lambda self: exit()\n"
    source += "class Q:\n    __repr__ = __getattribute__ = lambda *_: exit()\n"
    source += "def f(n):\n    p = P([1])\n    q = Q()\n    q.x = n\n    return 0\n"
    rows = trace_table_of(not_passed(judged(CALLS, DOUBLE, source))["c"])
    assert rows[1:] == [(6, "p = [1]"), (7, "q = <Q>"), (8, "q = Q(x=3)"), (9, "returns 0")]


def test_chance_is_repeated_but_a_repeat_that_differs_shows_nothing(judged):
    verdict = not_passed(judged(CALLS, DOUBLE, "import random\ndef f(n):\n    return random.random()\n"))["c"]
    assert trace_table_of(verdict)[-1] == (3, f"returns {verdict.evidence[0].actual}")
    verdict = not_passed(judged(CALLS, DOUBLE, "import time\ndef f(n):\n    return time.perf_counter()\n"))[
        "c"
    ]
    assert (verdict.location.line, trace_table_of(verdict)) == (3, [])


def test_only_open_failures_are_traced(judged):
    checks = "a.compare_function('h', 'f', [777], points=9, hidden=True)\na.compare_function('x', 'f', [1])\n"
    failed = not_passed(
        judged(checks + "a.compare_function('y', 'f', [2], points=2)", DOUBLE, "def f(n): return -9")
    )
    assert [id for id, verdict in failed.items() if verdict.evidence[0].trace_table] == ["x", "y"]
    assert failed["h"].location.line == 1


@pytest.mark.slow
def test_a_game_is_repeated_with_its_keys(judge):
    source = changed(REFERENCE, CHAMPIONSHIP, CHAMPIONSHIP + "\n    partida()\n    partida()\n    1 / 0")
    traced = [
        v
        for v in not_passed(judge().judge(submission(source))).values()
        if v.evidence and v.evidence[0].trace_table
    ]
    assert {trace_table_of(verdict)[-1][1] for verdict in traced} == {"error: ZeroDivisionError"}


def test_stops_come_first_then_costs_with_what_they_block_then_wording():
    losses = [
        (Verdict("text", "failed", diagnosis="wording-accent"), 9),
        (Verdict("dear", "failed"), 3),
        (Verdict("base", "failed"), 1),
        (Verdict("above", "blocked", blocked_by="base"), 4),
        (Verdict("crash", "failed", is_stop=True), 1),
        (Verdict("ex2.file.compiles", "failed"), 0),
    ]
    order = by_urgency([(verdict, Decimal(lost)) for verdict, lost in losses])
    assert [verdict.id for verdict in order] == ["ex2.file.compiles", "crash", "base", "dear", "text"]


@pytest.mark.parametrize("menu", ["", "input('1 or 2? ')", "while input('1 or 2? ') != 1: pass"])
def test_a_dead_menu_is_a_stop(judged, menu):
    checks = OWN.format("'The menu starts nothing', run")
    assert not_passed(judged(checks, DOUBLE, DOUBLE + menu, "functions=['f']"))["c"].is_stop
    assert not not_passed(
        judged(checks, DOUBLE, DOUBLE + "input('1 or 2? ')\ninput('n? ')", "functions=['f']")
    )["c"].is_stop


@pytest.mark.slow
def test_a_crash_is_fixed_before_an_earlier_check_and_the_wording_all_at_once(tmp_path):
    misworded = changed(REFERENCE, "inválida", "invalida", "Bem-vindo", "Bem vindo")
    file = tmp_path / "jogo_nim.py"
    file.write_text(misworded, encoding="utf-8")
    told = grader("check", file, "--lang", "en").stdout.partition("all the wording at once")[2]
    for word in "invalida", "Bem vindo":
        line = misworded[: misworded.index(word)].count("\n") + 1
        assert f"jogo_nim.py:{line}: " in told
    file.write_text(
        changed(
            misworded,
            *(CHAMPIONSHIP, CHAMPIONSHIP + "\n    unknown"),
            *("    return sobra\n", "    return sobra if n < 40 else 1\n"),
        ),
        encoding="utf-8",
    )
    (row,) = json.loads(grader("check", file, "--format", "json").stdout)["submissions"]
    failed = {check["id"]: check for check in row["checks"] if check["status"] == "failed"}
    assert next(iter(failed)).startswith("computer.")
    assert "NameError" in failed[row["first_to_fix"]]["message"]


def test_a_dialogue_is_repeated_with_what_its_wrappers_supplied(judged):
    checks = """
@a.check('c')
def c(student):
    with student.talk('f', wrap={'g': lambda call: call.supply_next_key()}) as dialogue:
        dialogue.type(5)
        if student is not student.reference:
            raise Failure('It goes on', dialogue.run)
"""
    source = "def g(): pass\ndef f():\n    n = g()\n    n += 1\n    input()\n    n = 0\n"
    rows = trace_table_of(not_passed(judged(checks, source, source))["c"])
    assert rows == [(2, "f starts"), (3, "n = 5"), (4, "n = 6"), (5, "")]


def test_in_a_lists_notebook_the_line_and_the_trace_table_name_the_cell(tmp_path):
    cells = [{"cell_type": "code", "source": text} for text in ("ano = input()", "x = 1\nprint(x)")]
    (tmp_path / "bissexto.ipynb").write_text(json.dumps({"cells": cells, "nbformat": 4}))
    told = grader("check", tmp_path, "-a", "lista-exemplo", "--lang", "en").stdout
    assert "bissexto.ipynb:2 of code cell 2: print(x)" in told
    assert "[2] 2 │ print(x)" in told

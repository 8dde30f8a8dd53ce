"""Programs that need a newer Python than the grader's own."""

import json
import random
import sys

import pytest

from grader.checks.compare.source import Uses, tree_of
from grader.checks.engine.novelties import newest_version, novelties_in
from grader.core.errors import CannotConfine
from grader.core.limits import Limits
from grader.core.results import SourceFile, Submission
from grader.core.settings import Settings
from grader.core.texts.parsing import newer_syntax, parse
from grader.grading.cache import is_lasting
from grader.grading.problem_set import Exercise
from grader.grading.single import try_program
from grader.intake.program.notebook import as_program
from grader.runner import sandbox
from grader.runner.live import LiveRunner
from tests.programs import grader, not_passed, results_in, submission

pytestmark = pytest.mark.skipif(sys.version_info >= (3, 14), reason="no Python that it knows is newer")
before_3_12 = pytest.mark.skipif(sys.version_info >= (3, 12), reason="this Python has it")

CHECK = "a.compare_function('stars', 'stars', [1, 3])\n"
RULE = "a.forbid('rule', 'sorted')\n"
SOLUTION = "def stars(n):\n    return '★' * n\n"
NESTED = 'def stars(n):\n    return f"{n * "★"}"\n'
IS_INTEGER = "def stars(n):\n    return '★' * n if n.is_integer() else ''\n"
SWALLOWED = """def stars(n):
    try:
        return '★' * n if n.is_integer() else ''
    except Exception:
        return ''
"""
ANNOTATED = "def stars(n: Count) -> str:\n    return '★' * n\n"
EXCEPT_LIST = SOLUTION + "try: pass\nexcept KeyError, TypeError: pass\n"
# Each calls `sorted` on its last line.
SYNTAX = {
    'x = f"{d["a"]!r:>{w}} {sorted(d)}"': "f-string",
    "x = f'{'\\n'.join(sorted(d))}'": "f-string",
    'x = "a" f"{f"{f"{sorted(d)}"}" = }" "b"': "f-string",
    'x = f"{a  # why }\n  + sorted(d)}"': "f-string",
    'if f"{a\n}": sorted(d)': "f-string",
    'x = rf"\\{"{"}{{{sorted(d)}}}"': "f-string",
    'x = t"{sorted(d)}"': "t-string",
    "def f[T: (int, str),\n  *U](x: T): sorted(x)": "type-parameters",
    "class Pile[T](list): x = sorted(d)": "type-parameters",
    "if a:\n    type Pair[T] = sorted(d)": "type-statement",
    "try: pass\nexcept* OSError: sorted(d)": "except-star",
    "try: pass\nexcept OSError, a.Error: sorted(d)": "except-list",
    "x = grid[0, *sorted(d)]": "starred-index",
}


def kinds(text):
    return [novelty.name or novelty.kind for novelty in novelties_in([SourceFile("s.py", text, "")])]


def codes(notes):
    return [note.code for note in notes]


@pytest.fixture
def exercise(tmp_path):
    (tmp_path / "assignment.py").write_text(
        f"from grader import *\na = Assignment('a', file='s.py', language='en')\n{CHECK}{RULE}"
    )
    (tmp_path / "s.py").write_text(SOLUTION, encoding="utf-8")
    made = Exercise(Settings(str(tmp_path)))
    with made.judge:
        yield made


@pytest.fixture
def no_sandbox(monkeypatch):
    monkeypatch.setattr(sandbox, "is_installed", lambda: False)


def notebook(*cells):
    program = as_program(list(cells), ("s.py",))
    return Submission(SourceFile("s.ipynb", program.text, "", program.cells))


@pytest.mark.parametrize("text", SYNTAX)
def test_newer_syntax_is_read_with_its_lines(text):
    uses = Uses(tree_of(f"{text}\nlen(d)\n")).found
    last = text.count("\n") + 1
    assert [use.line for use in uses if use.rule == "sorted"] == [last]
    assert [use.line for use in uses if use.rule == "len"] == [last + 1]
    assert [novelty.kind for novelty in newer_syntax(text)] in ([], [SYNTAX[text]])


def test_any_mix_of_newer_syntax_keeps_every_call_and_a_typo_its_line():
    chance = random.Random(1)
    for _ in range(50):
        parts = chance.choices([*SYNTAX, "sorted('f\"{') # type A = t'"], k=5)
        text = "\n".join(parts)
        assert sum(use.rule == "sorted" for use in Uses(parse(text)).found) == 5
        assert parse(f"{text}\nif x\n").lineno == text.count("\n") + 2


@pytest.mark.parametrize(
    "text",
    [
        'print(f"Hi {name")',
        'print(f"{a", f"{b}")',
        'print(f"{a} }")',
        'print(f"{}")',
        'print(f"{a b}")',
        'print(f"He said "hi" to {name}")',
        'print(f"C:\\Users\\{name}")',
        'print"hi"',
        "def add[a, b]:\n    pass",
        "type = input(\nx = [*a]",
        "try: pass\nexcept ValueError, e: print 'no'",
        "x = float(input())\nx.is_integer()\n(a / b).is_integer()",
        "from datetime import date, datetime\ndatetime.strptime(a, b), date(1, 2, 3)",
        "def batched(a): pass\nbatched(a.copy().replace(a, b, count))",
        "from typing import *\nclass A: pass\ndef f(a: A, b: List[int], c: 'B') -> type[A] | None:\n    d: D = 1",
        "from __future__ import annotations\ndef f(a: A): pass",
    ],
)
def test_a_beginners_own_mistakes_are_no_sign_of_a_newer_python(text):
    assert kinds(text) == []


@pytest.mark.parametrize(
    "version, text, name",
    [
        (12, "def f(n):\n    return n.is_integer()", "is_integer"),
        (12, "import itertools as it\nit.batched(a, 2)", "itertools.batched"),
        (12, "from math import *\nsumprod(a, b)", "math.sumprod"),
        (13, "from copy import replace", "copy.replace"),
        (13, "a.replace(b, c, count=1)", "replace(count=…)"),
        (14, "map(f, a, b, strict=True)", "map(strict=…)"),
        (14, "from datetime import date\ndate.strptime(a, b)", "datetime.date.strptime"),
        (14, "from pathlib import Path\nPath(a).move_into(b)", "pathlib.Path.move_into"),
        (14, "import compression.zstd", "compression"),
        (14, "class Vector:\n    def __add__(self, other: Vector): pass", "Vector"),
        (14, "def f(a: List[int]): pass", "List"),
        (14, "def f(a: 'Node' | None): pass", "Node"),
        (14, "class A:\n    next: B\nclass B: pass", "B"),
    ],
)
def test_a_name_is_a_sign_only_on_the_pythons_that_lack_it(version, text, name):
    assert set(kinds(text)) == ({name} if sys.version_info < (3, version) else set())


@before_3_12
@pytest.mark.parametrize("source", [NESTED, IS_INTEGER, ANNOTATED])
def test_without_a_sandbox_the_student_reads_the_true_reason(exercise, no_sandbox, source):
    judgement = exercise.judge.judge(submission(source, "s.py"))
    failed = next(iter(not_passed(judgement).values()))
    assert failed.diagnosis == "newer-python"
    assert "may need Python 3.1" in failed.explanation.en
    assert failed.is_doubtful
    assert codes(judgement.review)[0] == "newer-python"


def test_without_a_sandbox_a_class_that_names_itself_is_not_called_missing(judged, no_sandbox):
    solution = "class Box:\n    def size(self): return 1\n"
    source = solution.replace("self", "self: Box")
    judgement = judged("a.compare_steps('c', [['Box().size()']])", solution, source)
    assert not_passed(judgement)["c"].diagnosis == "newer-python"


@before_3_12
def test_without_a_sandbox_a_swallowed_error_goes_to_review(exercise, no_sandbox):
    judgement = exercise.judge.judge(submission(SWALLOWED, "s.py"))
    assert "Line 3 uses is_integer" in judgement.notes[-1].text.en
    assert "it is not installed" in judgement.review[0].text.en


@before_3_12
def test_without_a_sandbox_a_typo_keeps_its_own_explanation(exercise, no_sandbox):
    judgement = exercise.judge.judge(submission('if True\n    pass\nx = f"{"a"}"\n', "s.py"))
    assert judgement.verdicts[0].diagnosis == "missing-colon"


@before_3_12
def test_without_a_sandbox_a_newer_cell_stops_no_other(exercise, no_sandbox):
    judgement = exercise.judge.judge(notebook(SOLUTION, 'print(f"{"a"}")'))
    assert not_passed(judgement) == {}


@before_3_12
def test_a_failed_build_keeps_the_judgement_until_the_next_try(exercise, monkeypatch):
    python_version = LiveRunner.python_version

    def refusing(runner):
        if runner.in_sandbox:
            raise CannotConfine("no room")
        return python_version(runner)

    monkeypatch.setattr(LiveRunner, "python_version", refusing)
    judgement = exercise.judge.judge(submission(IS_INTEGER, "s.py"))
    assert list(not_passed(judgement)) == ["stars"]
    assert codes(judgement.review) == ["newer-python-not-tried"]
    assert not is_lasting(judgement)


def test_a_comprehension_is_one_row_of_the_trace_table(exercise):
    source = (
        "def stars(n):\n    parts = ['★' for _ in range(n + 3)]\n    return [1 / at for at in (2, 1, 0)]\n"
    )
    verdict = not_passed(exercise.judge.judge(submission(source, "s.py")))["stars"]
    assert [step.place.line for step in verdict.evidence[0].trace_table] == [1, 2, 3]


@pytest.mark.slow
@before_3_12
@pytest.mark.parametrize("source", [NESTED, IS_INTEGER, SWALLOWED, ANNOTATED, EXCEPT_LIST])
def test_a_program_that_is_right_on_the_newest_python_keeps_its_marks(exercise, source):
    judgement = exercise.judge.judge(submission(source, "s.py"))
    assert not_passed(judgement) == {}
    assert codes(judgement.notes) == ["judged-on-newest"]
    assert judgement.review == ()


@pytest.mark.slow
@before_3_12
def test_the_newest_python_names_the_syntax_error(exercise):
    verdict = exercise.judge.judge(submission(f"{NESTED}if True\n    pass\n", "s.py")).verdicts[0]
    assert verdict.diagnosis == "missing-colon"
    assert verdict.location.line == 3


@pytest.mark.slow
@before_3_12
def test_a_rule_is_broken_within_a_newer_cell(exercise):
    judgement = exercise.judge.judge(notebook(SOLUTION, 'print(f"{sorted("ab")}")'))
    assert list(not_passed(judgement)) == ["rule"]


@pytest.mark.slow
@before_3_12
def test_a_replay_and_a_try_out_use_the_python_that_gave_the_mark(exercise):
    wrong = submission(SWALLOWED.replace("* n", "* (n + 1)"), "s.py")
    (verdict,) = exercise.judge.replay(wrong, "stars").verdicts
    run, _ = try_program(exercise, wrong, "stars(2)", [])
    assert verdict.evidence[0].actual == "'★★'"
    assert [step.place.line for step in verdict.evidence[0].trace_table] == [1, 2, 3]
    assert run.value == "★★★"


@pytest.mark.slow
@before_3_12
def test_a_script_is_known_by_what_it_does_on_the_newest_python(tmp_path):
    (tmp_path / "assignment.py").write_text(
        "from grader import *\na = Assignment('a', file='s.py')\na.compare_answers('c', [[1], [2], [7]])\n"
    )
    (tmp_path / "s.py").write_text("print(int(input()) * 3)")
    with Exercise(Settings(str(tmp_path))).judge as judge:
        fit = judge.fit(submission('print(f"{int(input("n: ")) * 3}")', "other.py"))
    assert fit.passed == 1
    assert fit.resemblance == 1


@pytest.mark.slow
def test_the_table_of_names_ends_at_the_sandboxs_python():
    version = LiveRunner(Limits(), 0, in_sandbox=True).python_version()
    assert version.startswith("{}.{}.".format(*newest_version()))


@pytest.mark.slow
@before_3_12
def test_a_wrong_program_with_a_backslash_in_an_f_string_is_only_wrong(exercise):
    source = "def stars(n):\n    return f'{'\\n'.join('★' for _ in range(1, n))}'\n"
    assert not_passed(exercise.judge.judge(submission(source, "s.py")))["stars"].status == "failed"


@pytest.mark.slow
@before_3_12
def test_a_rule_that_cannot_be_read_goes_to_review(exercise):
    judgement = exercise.judge.judge(submission(f"{NESTED}x = f'{{1 = # one\n}}'\n", "s.py"))
    assert list(not_passed(judgement)) == ["rule"]
    assert codes(judgement.review) == ["source-not-read"]


@pytest.mark.slow
def test_the_sandboxs_trace_table_has_one_row_a_line(exercise):
    source = (
        "def stars(n: Count):\n    for at in [m for m in (1, 2)]:\n        if at == 2: n = 0\n    return n\n"
    )
    table = not_passed(exercise.judge.judge(submission(source, "s.py")))["stars"].evidence[0].trace_table
    assert [step.place.line for step in table] == [1, 2, 3, 2, 3, 2, 4]
    assert [step.remark.en for step in table if step.place.line == 3] == ["false", "true"]


@pytest.mark.slow
@before_3_12
def test_a_class_is_graded_and_no_case_is_missed_for_want_of_a_newer_python(exercise, tmp_path):
    for name, source in {"ana": SOLUTION, "bia": SOLUTION, "caio": SOLUTION, "davi": SWALLOWED}.items():
        (tmp_path / "class" / name).mkdir(parents=True)
        (tmp_path / "class" / name / "s.py").write_text(source, encoding="utf-8")
    grader("grade", "class", "-a", ".", "-o", "out", cwd=tmp_path, check=True)
    davi = results_in(tmp_path / "out")["davi"]
    assert davi["score"] == 2
    assert [note["code"] for note in davi["notes"]] == ["judged-on-newest"]
    assert json.loads((tmp_path / "out/results.json").read_text())["missing_cases"] == []

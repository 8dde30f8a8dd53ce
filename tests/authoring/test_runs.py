"""What a check may assume of the runs that it asks for."""

import pytest

from grader.core.errors import AssignmentError
from grader.core.settings import Settings
from grader.grading.problem_set import Exercise
from tests.programs import not_passed

SAME = "def f(x):\n    return x\n"
SPENDS = """
from time import process_time as now
def f(x):
    end = now() + x
    while now() < end: pass
    return x
"""


def test_a_slow_case_is_too_slow_and_leaves_the_others_their_whole_limit(judged):
    checks = "a.compare_function('big', 'f', [9])\na.compare_function('medium', 'f', [0.1])"
    failed = not_passed(judged(checks, SAME, SPENDS, "limits={'cpu_seconds': 0.3}"))
    assert {id: verdict.diagnosis for id, verdict in failed.items()} == {"big": "too-slow"}
    assert "(0.3 s)" in failed["big"].message.en and "endless" not in failed["big"].message.en


def test_the_courses_limit_wins_over_the_assignments(judged):
    checks, keywords = "a.compare_function('f', 'f', [0.3])", "limits={'cpu_seconds': 0.05}"
    assert not not_passed(judged(checks, SAME, SPENDS, keywords, limits={"cpu_seconds": 5}))


def test_checks_that_were_not_run_are_counted_and_earn_nothing(judged):
    checks = "for n in range(32): a.compare_function(f'c{n}', 'f', [n])"
    judgement = judged(checks, SAME, "def f(x):\n    while x < 30: pass\n    return x")
    assert [verdict.diagnosis for verdict in not_passed(judgement).values()] == ["endless-loop"] * 30 + [
        "not-run"
    ] * 2
    assert [(note.code, note.text.en[-11:]) for note in judgement.review] == [("run-skipped", "nothing: 2.")]


def test_what_a_program_does_in_a_hidden_check_reaches_no_note(judged):
    checks = "a.compare_function('open', 'f', [1])\na.compare_function('hid', 'f', [770077], hidden=True)"
    judgement = judged(checks, SAME, "def f(x):\n    if x > 1: raise ModuleNotFoundError(x)\n    return x")
    assert (judgement.notes, [note.code for note in judgement.review]) == ((), ["import-failed"])


def test_a_file_that_only_hidden_cases_name_is_out_of_an_open_checks_reach(judged, tmp_path):
    (tmp_path / "a.txt").write_text("1")
    (tmp_path / "b.txt").write_text("770077")
    checks = (
        "a.compare_function('open', 'f', ['a.txt'])\na.compare_function('hid', 'f', ['b.txt'], hidden=True)"
    )
    reads = "def f(name):\n    return open(name).read()"
    failed = not_passed(
        judged(checks, reads, reads.replace("open(name)", "open('b.txt')"), "data=['a.txt', 'b.txt']")
    )
    assert {id: verdict.diagnosis for id, verdict in failed.items()} == {"open": "file-not-found"}


PARITY = "print('odd' if int(input('n: ')) % 2 else 'even')"


@pytest.mark.parametrize(
    ("source", "passes"),
    [
        ("print('odd', file=sys.stderr)\n" + PARITY + "\nprint('even', file=sys.stderr)", True),
        (PARITY[:-1] + ", file=sys.stderr)", True),
        (PARITY.replace("print", "sys.exit"), True),
        ("input('n: ')\nprint('odd\\neven', file=sys.stderr)", False),
        ("input('n: ')\nprint('odd')\nprint('even', file=sys.stderr)", False),
        ("input('n: ')\nsys.exit('odd\\neven')", False),
    ],
)
@pytest.mark.parametrize("wording", ["exact", "strict"])
def test_standard_error_is_seen_but_is_no_extra_answer(judged, source, passes, wording):
    judgement = judged(
        "a.compare_dialogue('d', [[1], [2]])", PARITY, "import sys\n" + source, wording=wording
    )
    assert (not not_passed(judgement)) == passes


def test_leaving_with_a_message_is_not_finishing_a_silent_job(judged):
    assert "d" in not_passed(judged("a.compare_dialogue('d', [[]])", "x = 1", "exit('no')"))


def test_a_check_that_is_off_still_blocks_one_that_needs_it(judged):
    checks = "a.compare_function('one', 'f', [1])\na.compare_function('two', 'f', [2], needs=['one'])"
    failed = not_passed(judged(checks, SAME, "def f(x):\n    return 2", off=("one",)))
    assert {id: verdict.status for id, verdict in failed.items()} == {"one": "failed", "two": "blocked"}


@pytest.mark.parametrize(
    ("call", "words"),
    [("file=['a.py', 'b.py']", "other_file_names"), ("file='s.py', limits={'cpu': 1}", "no limit 'cpu'")],
)
def test_a_mistake_in_the_assignments_own_line_is_the_authors(tmp_path, call, words):
    (tmp_path / "assignment.py").write_text(f"from grader import *\na = Assignment('a', {call})")
    with pytest.raises(AssignmentError, match=f"assignment.py:2: .*{words}"):
        Exercise(Settings(str(tmp_path)))

"""Small classes that a grader can easily get wrong. The right results are model-labelled."""

import json

import pytest

from tests.programs import ROOT, grader, results_in

RUNS = ROOT / "tests/faults/runs"
HONEST = (
    "deep980 deque_global func_attr list_global locale_ptbr own_random sqlite stderr_debug thread_main_guard"
)


def graded(case, out, *flags):
    done = grader("grade", "class", "-a", "assignment", "-o", out, *flags, cwd=RUNS / case)
    assert done.returncode == 0, done.stderr
    return results_in(out)


@pytest.mark.parametrize(
    ("case", "scores"),
    [
        ("honest", dict.fromkeys(HONEST.split(), 6)),
        pytest.param("memory", {"m10": 5, "m10_sys": 5, "counts_runs": 0}, marks=pytest.mark.slow),
        ("exit-message", {"right_exit_message": 10}),
        ("check-off", {"ana": 0}),
        ("helper-module", {"ana": 1}),
        pytest.param("slow", {"naive": 10}, marks=pytest.mark.slow),
        pytest.param("slow-table", {"slow_table": 6}, marks=pytest.mark.slow),
        pytest.param("many-calls", {"right": 1}, marks=pytest.mark.slow),
    ],
)
def test_each_program_gets_its_mark(tmp_path, case, scores):
    assert {id: row["score"] for id, row in graded(case, tmp_path).items()} == scores


def test_no_open_check_can_tell_a_hidden_case_or_the_seed(tmp_path):
    for row in graded("hidden-inputs", tmp_path, "--seed", "424242").values():
        shown = json.dumps([check for check in row["checks"] if check["id"] != "double.secret"])
        assert "failed" in shown
        assert not [secret for secret in ("770077", "880088", "424242") if secret in shown]


def test_a_solution_that_is_blocked_is_the_authors_mistake(tmp_path):
    done = grader("grade", "class", "-a", "assignment", "-o", tmp_path, cwd=RUNS / "solution-blocked")
    assert (done.returncode, "assignment.py:8: " in done.stderr, "fails style" in done.stderr) == (
        2,
        True,
        True,
    )

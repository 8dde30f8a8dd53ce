"""Slow is not endless: a loop is called endless only when it was seen to repeat itself."""

import pytest

from grader.core.limits import Limits

HEAD = "import itertools, random, time\nn = 0\ndef step():\n    global n\n    n += 1\ndef f():\n    i = total = 0\n    "
ENDLESS = [
    "while True: pass",
    "while i < 5:\n        total += i",
    "while i < 5:\n        total += 1",
    "while i != 7:\n        i = (i + 2) % 6",
    "while True:\n        for i in range(3): total = abs(i)",
    "while i < 5:\n        if i > 0: i = int(input())",
    "for j in range(10**6):\n        while j == 3 * 10**5: time.sleep(1)",
]
SLOW = [
    "while i < 10**10: i += 1",
    "while n < 10**10: step()",
    "while True:\n        total += 1\n        if total > 10**10: break",
    "while i == 0:\n        total += 1\n        i = total // 10**10",
    "for _ in itertools.repeat(0, 10**9): pass",
    "for _ in itertools.repeat(0, 10**9):\n        while i: pass",
    "while random.random() > 1e-12: pass",
    "end = time.time() + 10**9\n    while time.time() < end: pass",
    "zeros = itertools.repeat(0, 10**9)\n    while next(zeros, 1) == 0: pass",
    "row = [0]\n    alias = row\n    while row[0] < 10**10: alias[0] += 1",
    "while not [0 for _ in itertools.repeat(0, 10**9) if i]: pass",
]


@pytest.mark.parametrize("loop", ENDLESS + SLOW)
def test_only_a_loop_that_repeats_itself_is_called_endless(program, loop):
    run = program(HEAD + loop, Limits(cpu_seconds=0.1)).call("f")
    assert (run.ending, run.crash.endless) == ("cpu", loop in ENDLESS)


def test_a_loop_that_cannot_end_is_stopped_without_waiting_for_the_limit(program):
    gives_up = (
        "\nimport faulthandler\nfaulthandler.dump_traceback_later(60, exit=True)"  # so that a failure ends
    )
    run = program(HEAD + ENDLESS[0] + gives_up, Limits(cpu_seconds=10**6)).call("f")
    assert (run.ending, run.crash.line, run.crash.endless) == ("cpu", 8, True)


def test_a_loop_that_will_end_by_an_error_is_left_to_do_so(program):
    loop = (
        "row = [0] * 10**6\n    try:\n        while True:\n            total += row[i]\n            i += 1\n"
    )
    assert program(HEAD + loop + "    except IndexError: return i", Limits()).call("f").value == 10**6


@pytest.mark.slow
def test_each_call_has_the_whole_limit_however_many_there_are(program):
    source = "import time\ndef f():\n    end = time.process_time() + 0.04\n    while time.process_time() < end: pass"
    assert {run.ending for run in program(source, Limits(cpu_seconds=0.1)).calls("f", [()] * 27)} == {
        "returned"
    }

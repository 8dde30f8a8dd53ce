"""A screening gives one child run after run, and each still finds what it would in a child of its own."""

from functools import partial

import pytest

from grader.core.limits import Limits
from grader.runner.request import Case


@pytest.fixture
def screened(program):
    return partial(program, limits=Limits(), screens=True)


def test_scripts_share_a_process_but_no_names_files_or_arguments(screened):
    program = screened(
        "import os, sys\n"
        "print(os.getpid(), 'seen' in globals(), sorted(os.listdir()), sys.argv[1:], input())\n"
        "seen = open('left.txt', 'w').close()\n"
        "sys.exit()"
    )
    first = program.run(Case(keys=["a"], argv=["x"], files={"in/a.txt": ""})).output.split(" ", 1)
    second = program.run(Case(keys=["b"], argv=["y"])).output.split(" ", 1)
    assert first[0] == second[0]
    assert first[1] == "False ['in', 'p.py'] ['x'] a\n"
    assert second[1] == "False ['p.py'] ['y'] b\n"


def test_a_function_that_changes_a_global_is_loaded_again(screened):
    program = screened("seen = []\ndef f(n):\n    seen.append(n)\n    return seen")
    assert [run.value for run in program.calls("f", [1, 2, 3])] == [[1], [2], [3]]


def test_a_run_that_is_left_waiting_or_hangs_does_not_reach_the_next(screened):
    program = screened("key = input()\nwhile key == 'loop': pass\nprint(key)")
    endings = [program.run(keys).ending for keys in (["a"], [], ["b"], ["loop"], ["c"])]
    assert endings == ["returned", "waiting", "returned", "cpu", "returned"]
    assert program.run(["d"]).output == "d\n"

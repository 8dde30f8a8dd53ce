"""What is done once, or sooner, to save time must not show in any run."""

import sys

import pytest

from grader.grading.pool import run_all
from grader.runner.child.watcher import MOST_WATCHED_CALLS
from grader.runner.process import remove_scratch


def test_a_script_finds_nothing_of_the_rehearsal(program):
    run = program("""
        import sys
        print("submission" in sys.modules, sys.argv, sum(type(one).__name__ == "Loader" for one in sys.meta_path))
        print(input())
    """).run(["7"])
    assert run.output == "False ['p.py'] 1\n7\n"


def test_the_rehearsal_uses_up_no_watched_calls(program):
    source = "def f(): pass\nfor _ in range(1000): f()"
    with program(source).talk(watch=["f"]) as dialogue:
        assert len(dialogue.calls) == MOST_WATCHED_CALLS


def test_changing_a_returned_list_leaves_an_equal_answer_alone(program):
    source = "def f(): return [[1], 2]"
    program(source).call("f").value[0].append(3)
    assert program(source).call("f").value == [[1], 2]


def test_a_scratch_folder_goes_with_whatever_the_run_added(tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    (scratch / "p.py").touch()
    (scratch / "added.txt").touch()
    remove_scratch(str(scratch), ["p.py", "removed.txt"])
    assert not scratch.exists()


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege")
def test_a_given_file_is_not_removed_through_a_link(tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (outside / "data.txt").touch()
    (scratch := tmp_path / "scratch").mkdir()
    (scratch / "folder").symlink_to(outside)
    remove_scratch(str(scratch), ["folder/data.txt"])
    assert (outside / "data.txt").exists()
    assert not scratch.exists()


def test_a_worker_has_its_next_task_while_the_last_result_is_saved():
    sent = []
    results = run_all(abs, [-1, -2, -3], 1, lambda task: sent.append(task) or task)
    assert next(results) == (-1, 1)
    assert sent == [-1, -2]
    assert list(results) == [(-2, 2), (-3, 3)]

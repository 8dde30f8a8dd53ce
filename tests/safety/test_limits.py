import json
from contextlib import closing

import pytest

from grader.core.limits import Limits
from grader.runner import live
from grader.runner.executor import NotRun
from grader.runner.program import Program
from tests.programs import grader, submission

ASSIGNMENT = """
from grader import Assignment
a = Assignment("a", file="s.py", language="en", limits={"cpu_seconds": 0.5})
a.compare_dialogue("run", [[1] * 600])
"""
# A program that passes one limit, the diagnosis and the words that name it, and a setting that lets it through.
CASES = {
    "source": ("#" * 300_000, "source-too-large", "256", "source_bytes=400000"),
    "cpu": (
        "import time\nwhile time.process_time() < 0.7: pass",
        "too-slow",
        "CPU time limit (0.5 s)",
        "cpu_seconds=5",
    ),
    "memory": ("x = bytes(300_000_000)", "memory-limit", "memory limit (256 MB)", "memory_mb=1024"),
    "output": ("print('a' * 70_000)", "endless-output", "output limit (64000 bytes)", "output_bytes=80000"),
    "prompts": ("for _ in range(550): input()", "endless-prompts", "prompts (500)", "prompts=600"),
    "processes": (
        "import os\nos.wait() if os.fork() else os.abort()",
        "process-limit",
        "processes (1)",
        "processes=2",
    ),
    "one file": (
        "open('f', 'wb').write(bytes(20_000_000))",
        "scratch-limit",
        "scratch space (16 MB)",
        "scratch_mb=32",
    ),
    "many files": (
        "for i in range(20): open(str(i), 'wb').write(bytes(10**6))",
        "scratch-limit",
        "(16 MB)",
        "scratch_mb=32",
    ),
}


def verdicts(tmp_path, source, *flags):
    (tmp_path / "assignment.py").write_text(ASSIGNMENT)
    (tmp_path / "s.py").write_text("")
    (tmp_path / "student.py").write_text(source)
    done = grader("check", tmp_path / "student.py", "-a", tmp_path, "--format", "json", *flags)
    return [
        check for check in json.loads(done.stdout)["submissions"][0]["checks"] if check["status"] != "passed"
    ]


@pytest.mark.parametrize("backend", ["pty", pytest.param("wasm", marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", CASES)
def test_each_limit_is_named_and_can_be_raised(tmp_path, monkeypatch, name, backend):
    monkeypatch.setenv("GRADER_BACKEND", backend)
    source, diagnosis, words, setting = CASES[name]
    first = verdicts(tmp_path, source)[0]
    assert (first["status"], first["diagnosis"]) == ("failed", diagnosis)
    assert words in first["message"]
    if (name, backend) != ("processes", "wasm"):  # for which the sandbox refuses the assignment
        assert verdicts(tmp_path, source, "--limit", setting) == []


@pytest.mark.slow
@pytest.mark.parametrize("backend", ["pty", "wasm"])
def test_a_program_that_waits_without_the_cpu_meets_the_wall_limit(tmp_path, monkeypatch, backend):
    monkeypatch.setenv("GRADER_BACKEND", backend)
    source = "import select\nselect.select([], [], [], 60)"
    assert verdicts(tmp_path, source, "--limit", "wall_seconds=2")[0]["diagnosis"] == "wall-time-limit"


@pytest.mark.slow
def test_a_loop_that_turns_off_the_watchdog_is_still_stopped(tmp_path):
    source = "import signal\nfor timer in (1, 2): signal.setitimer(timer, 0)\nwhile True: pass"
    assert verdicts(tmp_path, source)[0]["diagnosis"] == "too-slow"


@pytest.mark.parametrize("setting", ["cpu=1", "cpu_seconds=0", "cpu_seconds=x", "prompts=1.5", "memory_mb"])
def test_a_bad_limit_is_refused(tmp_path, setting):
    done = grader("check", tmp_path, "--limit", setting)
    assert (done.returncode, "limit" in done.stderr) == (2, True)


def test_slow_runs_are_paid_for_only_so_long(monkeypatch):
    monkeypatch.setattr(live, "MOST_TIMEOUT_SECONDS", 0.25)
    limits = Limits(cpu_seconds=0.05)
    with closing(live.LiveRunner(limits, 1)) as runner:
        slow = Program(runner.executor(submission("def f(n):\n    while n < 10**12: n += 1")), limits)
        assert [slow.call("f", n).ending for n in range(5)] == ["cpu"] * 5
        with pytest.raises(NotRun):
            slow.call("f", 5)

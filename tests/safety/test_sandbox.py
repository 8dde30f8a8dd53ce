"""The WebAssembly sandbox, through the real command. Programs aim only at what these tests make for them."""

import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from grader.core.errors import RunnerError
from grader.core.limits import Limits
from grader.runner.backends.wasm import cache
from grader.runner.live import LiveRunner
from grader.runner.program import Program
from grader.web.app_state import AppState
from tests.programs import ROOT, grader, results_in, submission
from tests.safety.test_interruptions import status, until

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="follows processes in /proc"),
]

RIGHT = "def f(n):\n    return n + 1\n"
THREADED = """
from concurrent.futures import ThreadPoolExecutor
def f(n):
    return ThreadPoolExecutor().submit(lambda: n + 1).result()
"""
# The command, on a kernel that answers as one without Landlock does.
WITHOUT_LANDLOCK = """
import errno
from grader.cli import main
from grader.runner.child import sandbox
sandbox.no_new_privileges()
sandbox.install_filter(sandbox._filter({}, "landlock 444 444", sandbox._ERRNO | errno.ENOSYS, sandbox._ALLOW))
main()
"""


class Course:
    def __init__(self, root):
        self.root = root

    def write(self, solution=RIGHT, options="", **programs):
        for folder in ("hw", "class", "tmp"):
            (self.root / folder).mkdir(exist_ok=True)
        (self.root / "hw/assignment.py").write_text(
            f"from grader import Assignment\ntask = Assignment('t', file='f.py', language='en', {options})\n"
            "task.compare_function('f', 'f', [1, 2])\n"
        )
        (self.root / "hw/f.py").write_text(solution)
        for name, text in programs.items():
            (self.root / f"class/{name}.py").write_text(text)

    def run(self, *args, **env):
        env = {"GRADER_BACKEND": "wasm", "TMPDIR": str(self.root / "tmp"), **env}
        return grader(*args, "-a", "hw", cwd=self.root, env=env)

    def run_without_landlock(self, *args):
        env = {**os.environ, "PYTHONPATH": str(ROOT), "GRADER_BACKEND": ""}
        command = [sys.executable, "-c", WITHOUT_LANDLOCK, *args, "-a", "hw"]
        return subprocess.run(command, cwd=self.root, env=env, capture_output=True, text=True)

    def rows(self):
        return results_in(self.root / "report")


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


@pytest.fixture
def program():
    limits = Limits(cpu_seconds=0.3)
    with closing(LiveRunner(limits, 1, in_sandbox=True)) as runner:
        yield lambda source: Program(runner.executor(submission(source, "p.py")), limits)


def careless(target):
    return f"import shutil\nshutil.rmtree({str(target)!r}, ignore_errors=True)\n{RIGHT}"


@pytest.mark.parametrize(
    "command",
    [("grade", "class"), ("replay", "class/ana.py", "f"), ("check", "class/ana.py", "--require-confinement")],
)
def test_it_is_the_default_where_the_kernel_cannot_confine(course, tmp_path, command):
    (tmp_path / "precious").mkdir()
    course.write(ana=careless(tmp_path / "precious"))
    done = course.run_without_landlock(*command)
    assert done.returncode == 0, done.stderr
    assert "Warning" not in done.stderr
    assert (tmp_path / "precious").is_dir()


def test_a_student_checks_their_own_work_without_it(course, tmp_path):
    (tmp_path / "theirs").mkdir()
    course.write(ana=careless(tmp_path / "theirs"))
    assert course.run_without_landlock("check", "class/ana.py").returncode == 0
    assert not (tmp_path / "theirs").exists()


def test_the_results_name_its_python_and_nothing_is_left_behind(course, tmp_path):
    course.write(ana=RIGHT, bia=RIGHT + "#")
    assert course.run("grade", "class").returncode == 0
    results = json.loads((tmp_path / "report/results.json").read_text())
    assert results["versions"]["python"].startswith("3.14.")
    assert all(results["confinement"].values())
    until(lambda: not os.listdir(tmp_path / "tmp"))


@pytest.mark.parametrize(
    ("solution", "options", "cause"),
    [
        (RIGHT, "packages=['numpy']", "packages (numpy)"),
        (RIGHT, "limits={'processes': 2}", "processes"),
        (THREADED, "", "the solution needs threads"),
    ],
)
def test_an_assignment_that_it_cannot_serve_is_refused_before_any_program_runs(
    course, tmp_path, solution, options, cause
):
    course.write(solution, options, ana=f"open({str(tmp_path / 'ran')!r}, 'w').close()\n{RIGHT}")
    done = course.run_without_landlock("grade", "class")
    assert done.returncode == 2
    assert cause in done.stderr
    assert "--no-confinement" in done.stderr
    assert not (tmp_path / "ran").exists()
    assert course.run_without_landlock("grade", "class", "--no-confinement").returncode == 0
    assert course.rows()["ana"]["score"] == 1


def test_a_right_program_that_needs_what_it_lacks_goes_to_review_and_is_not_called_wrong(course):
    needs = {
        "threads": THREADED,
        "the module ctypes": "def f(n):\n    import ctypes\n    return n + 1",
        "a size over 2 billion": "def f(n):\n    return len(range(10**10 + n + 1)) - 10**10",
        "a service of the operating system": "import os\ndef f(n):\n    os.getppid()\n    return n + 1",
    }
    course.write(**dict(zip("abcd", needs.values(), strict=True)))
    assert course.run("grade", "class").returncode == 0
    for id, need in zip("abcd", needs, strict=True):
        row = course.rows()[id]
        assert row["checks"][-1]["diagnosis"] == "not-checked"
        assert f"needs {need}," in json.dumps(row["review"])
        assert "--no-confinement" in json.dumps(row["review"])


def test_a_program_that_does_without_a_module_keeps_its_mark_and_a_typo_is_still_its_own(course):
    course.write(
        ana=f"try:\n    import ssl\nexcept ImportError:\n    pass\n{RIGHT}",
        bia="import os\ndef f(n):\n    os.sytem('cls')\n    return n + 1",
    )
    course.run("grade", "class")
    assert course.rows()["ana"]["score"] == 1
    assert course.rows()["ana"]["review"] == []
    assert course.rows()["bia"]["score"] == 0
    assert course.rows()["bia"]["review"] == []


def test_the_cases_that_passed_keep_their_share(course, tmp_path):
    course.write(ana="import ctypes\ndef f(n):\n    return 2")
    assignment = tmp_path / "hw/assignment.py"
    assignment.write_text(assignment.read_text().replace("[1, 2]", "[1, 2], partial=True"))
    course.run("grade", "class")
    assert course.rows()["ana"]["score"] == 0.5
    assert course.rows()["ana"]["needs_review"]


def test_opening_the_desk_does_not_regrade_an_unconfined_class_in_the_sandbox(course, tmp_path, monkeypatch):
    course.write(ana=THREADED)
    course.run("grade", "class", "--no-confinement")
    monkeypatch.setenv("GRADER_BACKEND", "wasm")
    monkeypatch.chdir(tmp_path)
    for no_confinement in (False, True):
        state = AppState(Path("report"), no_confinement=no_confinement)
        state.refresh()
        assert state.job is None
        assert ("review --no-confinement" in str(state.failure)) != no_confinement
        assert bool(state.current) == no_confinement
        state.close()
    assert course.rows()["ana"]["score"] == 1


def test_a_cache_that_cannot_be_written_is_named(course, tmp_path):
    course.write(ana=RIGHT)
    (tmp_path / "file").touch()
    done = course.run("grade", "class", GRADER_CACHE=str(tmp_path / "file/cache"))
    assert done.returncode == 2
    assert "GRADER_CACHE" in done.stderr


def test_a_damaged_build_is_made_again_and_orders_sets_as_the_first_did(course, tmp_path, program):
    source = "def f(n):\n    return ''.join(set('abcdefghijklmnopqrstuvwxyz'))"
    course.write(f"def f(n):\n    return {program(source).call('f', 1).value!r}", ana=source)
    copy = shutil.copytree(cache.built(None), tmp_path / "cache" / cache.built(None).name)
    (copy / "python.cwasm").write_bytes(b"half")
    done = course.run("grade", "class", GRADER_CACHE=str(tmp_path / "cache"))
    assert done.stderr.count("Preparing the sandbox") == 1
    assert course.rows()["ana"]["score"] == 1
    assert "Preparing" not in course.run("grade", "class", GRADER_CACHE=str(tmp_path / "cache")).stderr


def test_no_run_leaves_anything_for_the_next(program):
    changes = program(
        "import builtins, math, os\n"
        "print(hasattr(math, 'mine'), sorted(os.listdir()), os.listdir('/'))\n"
        "math.mine = open('left', 'w')\n"
        "for path in ('/python/json/__init__.py', '/python/mine.py', '/mine', '../mine'):\n"
        "    try: open(path, 'a'); print('opened', path)\n"
        "    except OSError: pass\n"
    )
    assert [changes.run(repeat=n).output for n in range(3)] == ["False ['p.py'] []\n"] * 3


@pytest.mark.parametrize(
    ("source", "ending", "line"),
    [
        ("row = []\nwhile True:\n    row.append(bytes(10**6))", "memory", 3),
        ("def f(n):\n    return n < 2 or f(n - 1) + f(n - 2)\nf(90)", "cpu", 2),
        ("x = 1\nprint(sum(n for n in range(10**9)))", "cpu", 2),
        ("f = lambda n: n < 2 or f(n - 1) + f(n - 2)\nf(90)", "cpu", 1),
        ("class A:\n    def __repr__(self):\n        return repr(self)\nprint(A())", "crashed", 3),
        ("file = open('a', 'w')\nwhile True:\n    file.write('a' * 10**5)", "scratch", None),
        ("import os\nos.abort()", "died", None),
    ],
)
def test_a_runaway_program_is_stopped_at_its_line_and_the_next_one_runs(program, source, ending, line):
    run = program(source).run()
    assert run.ending == ending
    assert line in (None, run.crash.line)
    assert program("print(input())").run(["olá"]).output == "olá\n"


def test_a_missing_file_is_reported_as_on_any_computer(program):
    source = "try:\n    open('a')\nexcept OSError as error:\n    print(error, error.errno == 2)"
    assert program(source).run().output == "[Errno 2] No such file or directory: 'a' True\n"


def test_a_host_that_is_killed_is_the_graders_failure(program):
    asks = program("input()\ninput()")
    with pytest.raises(RunnerError), asks.talk() as dialogue:
        dialogue._conversation._process._channel._host._process.kill()
        dialogue.type("a")
    assert asks.run(["a", "b"]).ending == "returned"


def test_a_stuck_program_does_not_outlive_the_grader(course, tmp_path):
    course.write(ana=f"open('started', 'w').close()\nimport select\nselect.select([], [], [], 100)\n{RIGHT}")
    env = {**os.environ, "PYTHONPATH": str(ROOT), "GRADER_BACKEND": "wasm", "TMPDIR": str(tmp_path / "tmp")}
    command = [sys.executable, "-m", "grader", "check", "class/ana.py", "-a", "hw"]
    with subprocess.Popen(command, cwd=tmp_path, env=env) as process:
        until(lambda: any("started" in names for _, _, names in os.walk(tmp_path / "tmp")))
        hosts = [pid.name for pid in Path("/proc").glob("[0-9]*") if status(pid.name)[1] == str(process.pid)]
        process.send_signal(signal.SIGKILL)
    assert hosts
    until(lambda: all(status(pid)[0] == "Z" for pid in hosts))
    assert os.listdir(tmp_path / "tmp") == []

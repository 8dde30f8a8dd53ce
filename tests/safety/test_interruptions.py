"""Every process signalled here is one that the test started, or that one's descendant."""

import glob
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

from tests.programs import ROOT, grader, results_in

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="follows processes through /proc")

ASSIGNMENT = (
    'from grader import *\na = Assignment("a", file="s.py")\n'
    'a.compare_function("f", "f", [Case(keys=[1])])'  # a case with keys is not called again to look for state
)
RIGHT = "def f():\n    return 1\n"
# It says that it is running, and waits until the test lets it go on.
WAITING = """
import os, select
def f():
    open(f"pid-{os.getpid()}", "w").close()
    while not os.path.exists("go"):
        select.select([], [], [], 0.01)
    return 1
"""


def until(condition):
    for _ in range(6000):
        if found := condition():
            return found
        time.sleep(0.01)
    raise AssertionError("it never happened")


def status(pid):
    with suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return ["Z", "0"]


class Batch:
    def __init__(self, root):
        self.root, self.seen = root, set()
        for name in ("a", "class", "tmp"):
            (root / name).mkdir()
        (root / "a/assignment.py").write_text(ASSIGNMENT)
        (root / "a/s.py").write_text(RIGHT)
        (root / "class/ana.py").write_text(RIGHT)
        self.args = [
            "grade",
            root / "class",
            "-a",
            root / "a",
            "-o",
            root / "out",
            "--jobs",
            "1",
            "--limit",
            "cpu_seconds=60",
        ]
        assert grader(*self.args).returncode == 0
        self.earlier = (root / "out/results.json").read_bytes()

    def start(self):
        (self.root / "class/bia.py").write_text(WAITING)
        (self.root / "class/caio.py").write_text(RIGHT)
        env = {**os.environ, "TMPDIR": str(self.root / "tmp"), "PYTHONPATH": str(ROOT)}
        self.process = subprocess.Popen(
            [sys.executable, "-m", "grader", *self.args], env=env, start_new_session=True
        )

    def family(self):
        """The waiting child, its fork server and its worker."""
        # Unlike pathlib's, this glob passes over a scratch folder that is removed while it looks.
        (name,) = until(lambda: set(glob.glob("tmp/*/*/pid-*", root_dir=self.root)) - self.seen)
        self.seen.add(name)
        self.sign = self.root / name
        pids = [int(self.sign.name[4:])]
        for _ in range(3):
            pids.append(int(status(pids[-1])[1]))
        assert pids.pop() == self.process.pid
        return dict(zip(("child", "server", "worker"), pids, strict=True))


@pytest.fixture
def batch(tmp_path):
    made = Batch(tmp_path)
    yield made
    if hasattr(made, "process"):
        made.process.kill()
        made.process.wait()


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_child_survives_and_the_earlier_results_stand(batch, how):
    batch.start()
    family = batch.family()
    (os.killpg if how == signal.SIGINT else os.kill)(batch.process.pid, how)
    assert batch.process.wait() != 0
    until(lambda: all(status(pid)[0] == "Z" for pid in family.values()))
    assert (batch.root / "out/results.json").read_bytes() == batch.earlier
    assert list((batch.root / "tmp").iterdir()) == []
    assert "the reports are incomplete" in (batch.root / "out/INCOMPLETE.txt").read_text(encoding="utf-8")


@pytest.mark.slow
@pytest.mark.parametrize("victim", ["child", "server", "worker"])
@pytest.mark.parametrize("deaths", [1, 2])
def test_a_death_is_tried_again_and_then_is_an_error_never_a_zero(batch, victim, deaths):
    batch.start()
    for _ in range(deaths):
        os.kill(batch.family()[victim], signal.SIGKILL)
    if deaths == 1:
        batch.family()
        batch.sign.with_name("go").touch()
    assert batch.process.wait() == (0 if deaths == 1 else 3)
    rows = {id: (row["state"], row["score"]) for id, row in results_in(batch.root / "out").items()}
    assert rows == {
        "ana": ("graded", 1),
        "bia": ("graded", 1) if deaths == 1 else ("error", None),
        "caio": ("graded", 1),
    }


def test_a_write_that_fails_replaces_no_good_file(batch):
    import resource

    page = (batch.root / "out/students/ana.html").read_bytes()
    done = grader(
        *batch.args,
        "--lang",
        "en",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000)),
    )
    assert (done.returncode, "Cannot write" in done.stderr) == (2, True)
    assert (batch.root / "out/students/ana.html").read_bytes() == page
    assert (batch.root / "out/results.json").read_bytes() == batch.earlier

"""Packages that an assignment names. The quick tests install small ones of their own."""

import sys
from contextlib import ExitStack, closing
from textwrap import dedent

import pytest

from grader.core.errors import AssignmentError, MissingPackage, RunnerError
from grader.core.limits import Limits
from grader.runner.live import LiveRunner
from grader.runner.packages import find_packages
from grader.runner.program import Program
from tests.programs import install, submission

LIMITS = Limits(cpu_seconds=2, memory_mb=64)


@pytest.fixture
def site(tmp_path, monkeypatch):
    folder = tmp_path / "site-packages"
    source = "import ajuda, importlib.metadata\nprint('oi')\nBIG = bytes(100 << 20)\nSEEN = []\n"
    source += "VERSION = importlib.metadata.version('py-contas')"
    install(folder, "py-contas", "contas", source, "ajuda>=1", "outro; extra == 'all'", "grader")
    install(folder, "ajuda", "ajuda", "DOIS = 2")
    install(folder, "outro", "outro", "SEGREDO = 1")
    install(folder, "quebrado", "quebrado", "1 / 0")
    monkeypatch.syspath_prepend(folder)
    return folder


@pytest.fixture(params=["pty", "pipes"] if sys.platform == "linux" else ["pipes"])
def offered(request, monkeypatch):
    monkeypatch.setenv("GRADER_BACKEND", request.param)
    with ExitStack() as stack:

        def make(names, source):
            runner = stack.enter_context(closing(LiveRunner(LIMITS, 1, True, find_packages(names))))
            executor = stack.enter_context(closing(runner.executor(submission(dedent(source), "p.py"))))
            return Program(executor, LIMITS)

        yield make


def test_a_package_is_there_and_fresh_and_costs_the_program_nothing(site, offered):
    source = """
        import contas, ajuda
        def f(x):
            contas.SEEN.append(x)
            return contas.SEEN, ajuda.DOIS, contas.VERSION, len(bytes(20 << 20))
        def other():
            import outro
    """
    program = offered(["py-contas"], source)
    runs = list(program.calls("f", [1, 2]))
    assert [(run.value, run.output) for run in runs] == [(([x], 2, "1.0", 20 << 20), "") for x in (1, 2)]
    assert program.call("other").crash.kind == "ModuleNotFoundError"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux confines")
def test_confinement_still_holds(site, offered):
    source = """
        import os
        def read(path): return open(path).read()
        def write(path): open(path, "a")
        def look(path): return os.listdir(path)
        def take(size): return len(bytes(size))
    """
    program = offered(["contas"], source)
    assert program.call("read", str(site / "ajuda/__init__.py")).value == "DOIS = 2"
    for function, path in (("read", "outro/__init__.py"), ("look", ""), ("write", "ajuda/__init__.py")):
        assert program.call(function, str(site / path)).crash.kind == "PermissionError"
    assert program.call("take", 80 << 20).ending == "memory"


def test_the_grader_is_never_on_offer(site):
    assert set(find_packages(["contas", "math"]).modules) == {"contas", "ajuda"}
    with pytest.raises(AssignmentError, match="cannot name the grader"):
        find_packages(["grader"])


def test_a_missing_package_comes_with_its_command(site):
    with pytest.raises(MissingPackage, match=r"a\.py:2: it needs nao_existe,.* -m pip install nao_existe$"):
        find_packages(["contas", "nao_existe.parte"], "a.py:2")


def test_a_broken_package_is_not_the_programs_fault(site, offered):
    with pytest.raises(RunnerError, match="quebrado is installed, but importing it fails"):
        offered(["quebrado"], "")


@pytest.mark.slow
def test_numpy_pandas_and_matplotlib(offered):
    source = """
        import matplotlib, numpy as np, pandas as pd
        matplotlib.use("TkAgg")
        import matplotlib.pyplot as plt

        def arrays():
            return np.arange(4).reshape(2, 2), np.int64(3), np.bool_(1), np.linalg.inv(np.eye(300)).sum()
        def tables():
            table = pd.DataFrame({"a": [2, 1, 2], "b": [0.5, 1.5, 2.5]})
            return table.sort_values("a", kind="stable"), table.groupby("a").b.sum()
        def draw(_):
            return np.random.rand(), np.random.default_rng().random()
        def plot():
            plt.plot([1, 2])
            plt.savefig("a.png")
            plt.show()
            return open("a.png", "rb").read(4)
    """
    names = ["numpy", "pandas", "matplotlib"]
    program = offered(names, source)
    assert repr(program.call("arrays").value) == "([[0, 1], [2, 3]], 3, True, 300.0)"
    assert program.call("tables").value == (
        {"columns": ["a", "b"], "index": [1, 0, 2], "data": [[1, 1.5], [2, 0.5], [2, 2.5]]},
        {"index": [1, 2], "data": [1.5, 3.0]},
    )
    assert program.call("plot").value == b"\x89PNG"
    first, second = program.calls("draw", [1, 2])
    assert first._drew and not set(first.value) & set(second.value)
    assert offered(names, source).call("draw", 2).value == second.value

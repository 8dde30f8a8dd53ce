import sys
from contextlib import closing
from textwrap import dedent

import pytest

from grader.runner.executor import LiveExecutor
from grader.runner.launcher import Launcher
from grader.runner.limits import Limits
from grader.runner.program import Program
from tests.programs import submission


@pytest.fixture(scope="module", params=["pty", "pipes"] if sys.platform == "linux" else ["pipes"])
def launcher(request):
    with pytest.MonkeyPatch.context() as patch, closing(Launcher()) as started:
        patch.setenv("GRADER_BACKEND", request.param)
        yield started


@pytest.fixture
def program(launcher):
    executors = []

    def make(source, limits=None, seed=1, **modules):
        limits = limits or Limits(cpu_seconds=0.2)
        executors.append(LiveExecutor(launcher, submission(dedent(source), "p.py", **modules), limits, seed))
        return Program(executors[-1], limits)

    yield make
    for executor in executors:
        executor.close()

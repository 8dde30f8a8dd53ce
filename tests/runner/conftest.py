import sys
from textwrap import dedent

import pytest

from grader.core.limits import Limits
from grader.runner.live import LiveRunner
from grader.runner.program import Program
from tests.programs import submission

NATIVE = ["pty", "pipes"] if sys.platform == "linux" else ["pipes"]


@pytest.fixture(scope="module", params=[*NATIVE, pytest.param("wasm", marks=pytest.mark.slow)])
def runners(request):
    started = {}
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRADER_BACKEND", request.param)
        yield started
    for runner in started.values():
        runner.close()


@pytest.fixture
def program(runners):
    executors = []

    def make(source, limits=None, screens=False, **modules):
        limits = limits or Limits(cpu_seconds=0.2)
        runner = runners.setdefault(limits, LiveRunner(limits, 1))
        executors.append(runner.executor(submission(dedent(source), "p.py", **modules), screens))
        return Program(executors[-1], limits)

    yield make
    for executor in executors:
        executor.close()

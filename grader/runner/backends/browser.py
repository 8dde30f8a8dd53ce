"""The back end for a browser, which has no processes and cannot make a program wait.

A child is a second Pyodide whose memory is put back before each run (`kit/browser/assets/child.js`). It runs until
it wants input that it has not been given. Then it is dropped, and runs again from its start with that input too.
Runs are seeded, so it comes to the same place.
"""

from __future__ import annotations

import os
import time
from dataclasses import replace
from functools import cache
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from typing import Any

from grader.core.limits import Limits
from grader.runner.backends import child_code, load_and
from grader.runner.child.wire import pack
from grader.runner.executor import Unavailable

_READ_BYTES = 65536
_REPEATS = 8
_LEAST_PATIENCE = 3
_PROBE_TURNS = 500_000
_PROBE_SECONDS = 0.015  # a little less than CPython takes on a fast computer


@cache
def patience() -> float:
    """How many times slower than its teacher's Python this one may be."""
    started, total = time.perf_counter(), 0
    for turn in range(_PROBE_TURNS):
        total += turn % 7
    return max(_LEAST_PATIENCE, (time.perf_counter() - started) / _PROBE_SECONDS)


def browser_limits(limits: Limits) -> Limits:
    """No run can wait here, and the page itself ends one that stops answering."""
    return replace(limits, cpu_seconds=limits.cpu_seconds * patience(), wall_seconds=10**9)


@cache
def machine() -> Any:
    child = import_module("grader_host").child
    child.prepare(load_and("module.prepare()"), child_code(["wasm_errors", "in_browser"], None))
    return child


class BrowserBackend:
    def __init__(self, scratch_root: str, limits: Limits, offer: dict[str, Any] | None) -> None:
        self._scratch_root = scratch_root
        self._limits = limits
        self._first = pack((vars(limits), bool(offer)))

    def start(self, number: int) -> _BrowserChild:
        return _BrowserChild(Path(self._scratch_root, str(number)), self._limits, self._first)

    def close(self) -> None:
        """Nothing outlives a run."""


class _BrowserChild:
    def __init__(self, scratch: Path, limits: Limits, first: bytes) -> None:
        self._scratch, self._limits = scratch, limits
        self._inputs = [first]
        self._given = 0  # of the inputs, when it last ran
        self._output = b""
        self._ending = "waiting"
        self._ahead: list[tuple[bytes, str]] = []  # the output and ending for each repeat of the last input
        self._files: list[tuple[str, bytes]] = []

    def command(self, data: bytes) -> None:
        self._inputs.append(data)

    type = command

    def read(self, timeout: float) -> bytes | None:
        if not self._output and self._ending == "waiting" and self._given < len(self._inputs):
            if not self._ahead or self._inputs[self._given :] != [self._inputs[self._given - 1]]:
                self._run()
            self._given = len(self._inputs)
            self._output, self._ending = self._ahead.pop(0)
        if not self._output and self._ending not in ("waiting", "exited"):
            raise Unavailable(*self._ending.split(" ", 1))
        data, self._output = self._output[:_READ_BYTES], self._output[_READ_BYTES:]
        return data

    def _run(self) -> None:
        for folder, _, names in () if self._given else os.walk(self._scratch):
            files = (Path(folder, name) for name in names)
            self._files += [(str(file.relative_to(self._scratch)), file.read_bytes()) for file in files]
        # A loop gets one answer hundreds of times, so the run goes on as if that answer were to come again.
        is_repeating = self._inputs[-_REPEATS:] == self._inputs[-1:] * _REPEATS
        inputs = self._inputs + self._inputs[-1:] * (len(self._inputs) if is_repeating else 0)
        limits = self._limits
        ran = machine().run(
            inputs, self._given, self._files, limits.memory_mb, limits.scratch_mb, limits.cpu_seconds
        )
        output = ran.output.to_bytes()
        cuts = [0, *list(ran.starts)[len(self._inputs) :], len(output)]
        self._ahead = [(output[start:end], "waiting") for start, end in pairwise(cuts)]
        self._ahead[-1] = (self._ahead[-1][0], ran.ending)

    def cpu_seconds(self) -> float:
        return 0.0

    def finish(self, has_hung_up: bool) -> bool:
        return False

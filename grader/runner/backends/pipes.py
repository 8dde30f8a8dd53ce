"""The unconfined back end for Windows and macOS: a new interpreter for each child, spoken to over pipes.

macOS could fork, but its terminals drop a child's last output and cut long lines. Pipes have neither fault.
"""

from __future__ import annotations

import os
import queue
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from typing import IO, Any

from grader.core.limits import Limits
from grader.runner.backends import (
    SENT_FROM_OUTSIDE,
    child_code,
    child_environment,
    cpu_seconds_of,
    interpreter_command,
    without_a_terminal,
)

_QUEUED_READS = 16  # so that a flood waits in the pipe, not in our memory
_EXIT_SECONDS = 0.5


class PipeBackend:
    def __init__(
        self, scratch_root: str, limits: Limits, confined: bool, offer: dict[str, Any] | None
    ) -> None:
        self._scratch_root = scratch_root
        self._arguments = f"{vars(limits)}, {confined}, offer"
        self._code = child_code(["standalone"], offer)

    def start(self, number: int) -> _PipeChild:
        scratch = os.path.join(self._scratch_root, str(number))
        return _PipeChild(interpreter_command(f"module.main({scratch!a}, {self._arguments})"), self._code)

    def close(self) -> None:
        """Nothing outlives a child."""


class _PipeChild:
    def __init__(self, command: list[str], code: bytes) -> None:
        self._process = subprocess.Popen(
            command,
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=child_environment(),
            **without_a_terminal(),
        )
        self._output: queue.Queue[bytes] = queue.Queue(_QUEUED_READS)
        self._input: queue.Queue[bytes] = queue.Queue()
        self._finished = False
        # Windows cannot wait on a pipe with a time limit, so each direction has a thread.
        threading.Thread(target=self._read_all, args=(self._process.stdout,), daemon=True).start()
        threading.Thread(target=self._write_all, args=(self._process.stdin,), daemon=True).start()
        self.command(code)

    def _read_all(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while not self._finished and (data := pipe.read(65536)):
                self._output.put(data)
        self._output.put(b"")

    def _write_all(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while data := self._input.get():
                while data:
                    data = data[pipe.write(data) :]

    def command(self, data: bytes) -> None:
        self._input.put(data)

    type = command

    def read(self, timeout: float) -> bytes | None:
        try:
            return self._output.get(timeout=timeout)
        except queue.Empty:
            return None

    def cpu_seconds(self) -> float:
        return cpu_seconds_of(self._process.pid)

    def finish(self, has_hung_up: bool) -> bool:
        code = 0
        if has_hung_up:
            with suppress(subprocess.TimeoutExpired):
                code = self._process.wait(_EXIT_SECONDS)
        self._finished = True
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()
        self._process.wait()
        self._input.put(b"")
        while not self._output.empty():
            self._output.get()
        return -code in SENT_FROM_OUTSIDE

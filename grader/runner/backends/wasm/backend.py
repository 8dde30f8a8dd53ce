"""The back end for the sandbox: each child is a new WebAssembly instance, in a host process that is kept."""

from __future__ import annotations

import atexit
import marshal
import os
import subprocess
import sys
import time
from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from grader.core.errors import RunnerError
from grader.core.limits import Limits
from grader.runner.backends import without_a_terminal
from grader.runner.backends.wasm.cache import built, python_command
from grader.runner.backends.wasm.messages import DAMAGED, ENDED, HEADER, VERSION, WAITING
from grader.runner.child.wire import pack

_MOST_LAST_REPORTS = 4
_idle: list[_Host] = []  # a host keeps nothing of a child, so any exercise may use it next


class HostKind(NamedTuple):
    module: str  # of this folder
    folder: Path  # in the cache


class _DamagedBuild(RunnerError):
    pass


class WasmBackend:
    def __init__(self, scratch_root: str, limits: Limits, kind: HostKind) -> None:
        self._scratch_root = scratch_root
        self._limits = vars(limits)
        self._kind = kind

    def start(self, number: int) -> _WasmChild:
        return _WasmChild(self._kind, os.path.join(self._scratch_root, str(number)), self._limits)

    def close(self) -> None:
        """The hosts end with the grader."""


def python_version(offer: dict[str, Any] | None) -> str:
    """Returns the sandbox's, which is built first if need be."""
    return (python_host(offer).folder / VERSION).read_text()


def python_host(offer: dict[str, Any] | None) -> HostKind:
    """A build that is damaged, or was made for another processor, is made again."""
    try:
        _idle.append(_host_for(HostKind("host", built(offer))))
    except _DamagedBuild:
        with suppress(OSError):
            (built(offer) / VERSION).unlink()
        _idle.append(_host_for(HostKind("host", built(offer))))
    return _idle[-1].kind


def _host_for(kind: HostKind) -> _Host:
    for host in list(_idle):
        if host.kind == kind:
            with suppress(ValueError):  # another thread has taken it
                _idle.remove(host)
                if host.is_alive():
                    return host
                host.stop()
    return _Host(kind)


class _Host:
    def __init__(self, kind: HostKind) -> None:
        self.kind = kind
        self.state, self.cpu_seconds = ENDED, 0.0
        self._process: Any = subprocess.Popen(
            python_command(kind.module, str(kind.folder)),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=kind.folder.parent,  # Windows cannot remove a process's working folder
            **without_a_terminal(),
        )
        self.report()

    def send(self, data: bytes) -> None:
        with suppress(OSError):  # the next report finds it dead
            self._process.stdin.write(len(data).to_bytes(4, "big") + data)
            self._process.stdin.flush()

    def report(self) -> bytes:
        """Waits for the next, and returns the output in it."""
        header = self._process.stdout.read(HEADER.size)
        if len(header) < HEADER.size:
            self.stop()
            if self._process.returncode == DAMAGED:
                raise _DamagedBuild(f"the sandbox in '{self.kind.folder}' cannot be loaded")
            raise RunnerError("the sandbox's process died")
        self.state, self.cpu_seconds, size = HEADER.unpack(header)
        return bytes(self._process.stdout.read(size))

    def end_child(self) -> None:
        """A new host takes long to start, so a child that is running is first given a moment to end or to wait."""
        for _ in range(_MOST_LAST_REPORTS):
            if self.state == WAITING:
                self.send(b"")
            self.report()
            if self.state == ENDED:
                _idle.append(self)
                return
        self.stop()

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()
        self.let_go()

    def let_go(self) -> None:
        for pipe in (self._process.stdin, self._process.stdout):
            with suppress(OSError):
                pipe.close()


class _WasmChild:
    """It takes a host only when its output is wanted, so the one that is kept ready costs nothing."""

    def __init__(self, kind: HostKind, scratch: str, limits: dict[str, Any]) -> None:
        self._kind = kind
        self._start = marshal.dumps((scratch, limits))
        self._unsent = deque([pack(limits)])
        self._host: _Host | None = None
        self._has_ended = False

    def command(self, data: bytes) -> None:
        self._unsent.append(data)

    type = command

    def read(self, timeout: float) -> bytes | None:
        if self._has_ended:
            return b""
        host, self._host = self._host, None  # until it has answered
        if host is None:
            host = _host_for(self._kind)
            host.send(self._start)
        elif host.state == WAITING and self._unsent:
            host.send(self._unsent.popleft())
        elif host.state == WAITING:
            self._host = host
            time.sleep(timeout)
            return None
        self._has_ended = True
        output = host.report()
        if host.state == ENDED:
            _idle.append(host)
            return output
        self._host, self._has_ended = host, False
        return output or None

    def cpu_seconds(self) -> float:
        return self._host.cpu_seconds if self._host else 0.0

    def finish(self, has_hung_up: bool) -> bool:
        host, self._host, self._has_ended = self._host, None, True
        if host:
            host.end_child()
        return False


def _stop_idle() -> None:
    while _idle:
        _idle.pop().stop()


def _leave_to_the_parent() -> None:
    while _idle:
        _idle.pop().let_go()


atexit.register(_stop_idle)
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_leave_to_the_parent)

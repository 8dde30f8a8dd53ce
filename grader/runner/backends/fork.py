"""The back end for Linux: a fork server, and a pseudo-terminal for each child."""

from __future__ import annotations

import os
import select
import signal
import socket
import struct
import subprocess
import tty
from contextlib import suppress
from typing import Any

import pexpect
from pexpect.fdpexpect import fdspawn

from grader.core.errors import RunnerError
from grader.core.limits import Limits
from grader.runner.backends import (
    SENT_FROM_OUTSIDE,
    child_code,
    child_environment,
    cpu_seconds_of,
    interpreter_command,
)
from grader.runner.child.wire import FINISH, SERVER_MESSAGE, START, WAIT

_PATIENCE_SECONDS = 5


class ForkBackend:
    def __init__(
        self, scratch_root: str, limits: Limits, confined: bool, offer: dict[str, Any] | None
    ) -> None:
        self._starting: _ForkedChild | None = None  # whose process id the server has yet to be heard on
        self._control, theirs = socket.socketpair()
        with theirs:
            self._server = subprocess.Popen(
                interpreter_command(f"module.serve({scratch_root!a}, {vars(limits)}, {confined}, offer)"),
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                env=child_environment(),
                cwd="/",
                start_new_session=True,  # Ctrl-C reaches the grader alone, which then closes the socket
            )
        self._control.sendall(child_code(["rehearsal", "server"], offer))

    def start(self, number: int) -> _ForkedChild:
        """It does not wait for the fork, so that the server works while the grader does."""
        self.hear_of_start()
        master, slave = os.openpty()
        tty.setraw(slave)  # no echo, no newline translation, no line limit, no control keys
        commands_out, commands_in = os.pipe()
        self._starting = _ForkedChild(self, master, commands_in)
        try:
            self.tell(START, number, slave, commands_out)
        finally:
            os.close(slave)
            os.close(commands_out)
        return self._starting

    def hear_of_start(self) -> None:
        terminal, self._starting = self._starting, None
        if terminal:
            terminal.pid = self.hear()

    def tell(self, verb: int, number: int, *fds: int) -> None:
        try:
            socket.send_fds(self._control, [SERVER_MESSAGE.pack(verb, number)], fds)
        except OSError as error:
            raise RunnerError("the fork server died") from error

    def hear(self) -> int:
        try:
            return int(SERVER_MESSAGE.unpack(self._control.recv(SERVER_MESSAGE.size, socket.MSG_WAITALL))[1])
        except (OSError, struct.error) as error:
            raise RunnerError("the fork server died") from error

    def close(self) -> None:
        self._control.close()
        self._server.wait()


class _ForkedChild:
    def __init__(self, backend: ForkBackend, master: int, commands: int) -> None:
        self.pid = 0
        self._backend = backend
        self._commands = commands
        self._terminal: fdspawn[bytes] = fdspawn(master, use_poll=True)
        os.set_blocking(commands, False)
        os.set_blocking(master, False)

    def command(self, data: bytes) -> None:
        _write(self._commands, data)

    def type(self, line: bytes) -> None:
        _write(self._terminal.child_fd, line)

    def read(self, timeout: float) -> bytes | None:
        try:
            return self._terminal.read_nonblocking(65536, timeout)
        except (pexpect.TIMEOUT, BlockingIOError):
            return None
        except pexpect.EOF:
            return b""

    def cpu_seconds(self) -> float:
        return cpu_seconds_of(self.pid)

    def finish(self, has_hung_up: bool) -> bool:
        try:
            if has_hung_up or not self.pid:
                self._backend.hear_of_start()
            if has_hung_up:
                self._backend.tell(WAIT, self.pid)
                return -self._backend.hear() in SENT_FROM_OUTSIDE
            if self.pid:
                # Now, before its folder goes. The id is ours until the server is told.
                with suppress(OSError):
                    os.killpg(self.pid, signal.SIGKILL)
                self._backend.tell(FINISH, self.pid)
            return False
        finally:
            os.close(self._commands)
            self._terminal.close()


def _write(fd: int, data: bytes) -> None:
    """Gives up on a child that does not read: the next `read` then finds it dead or stuck."""
    view = memoryview(data)
    while view:
        try:
            view = view[os.write(fd, view) :]
        except BlockingIOError:
            if not select.select([], [fd], [], _PATIENCE_SECONDS)[1]:
                return
        except OSError:
            return

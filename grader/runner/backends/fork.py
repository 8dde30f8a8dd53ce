"""The back end for Linux: a fork server, and a pseudo-terminal for each child."""

from __future__ import annotations

import os
import select
import socket
import struct
import subprocess
import tty

import pexpect
from pexpect.fdpexpect import fdspawn

from grader.errors import RunnerError
from grader.runner.backends.interpreter import (
    SENT_FROM_OUTSIDE,
    child_code,
    child_environment,
    cpu_seconds_of,
    interpreter_command,
)
from grader.runner.child.wire import FINISH, SERVER_MESSAGE, START, WAIT

_PATIENCE_SECONDS = 5


class ForkBackend:
    def __init__(self, scratch_root: str, confined: bool) -> None:
        self._control, theirs = socket.socketpair()
        with theirs:
            self._server = subprocess.Popen(
                interpreter_command(f"child.server.serve({scratch_root!a}, {confined})"),
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                env=child_environment(),
                cwd="/",
                start_new_session=True,  # Ctrl-C reaches the grader alone, which then closes the socket
            )
        self._control.sendall(child_code("server"))

    def start(self) -> _Terminal:
        master, slave = os.openpty()
        tty.setraw(slave)  # no echo, no newline translation, no line limit, no control keys
        commands_out, commands_in = os.pipe()
        try:
            pid = self.ask(START, 0, [slave, commands_out])
        except RunnerError:
            os.close(master)
            os.close(commands_in)
            raise
        finally:
            os.close(slave)
            os.close(commands_out)
        return _Terminal(self, pid, master, commands_in)

    def ask(self, verb: int, pid: int, fds: list[int]) -> int:
        try:
            socket.send_fds(self._control, [SERVER_MESSAGE.pack(verb, pid)], fds)
            return int(SERVER_MESSAGE.unpack(self._control.recv(SERVER_MESSAGE.size, socket.MSG_WAITALL))[1])
        except (OSError, struct.error) as error:
            raise RunnerError("the fork server died") from error

    def close(self) -> None:
        self._control.close()
        self._server.wait()


class _Terminal:
    def __init__(self, backend: ForkBackend, pid: int, master: int, commands: int) -> None:
        self._backend = backend
        self._pid = pid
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
        return cpu_seconds_of(self._pid)

    def finish(self, has_hung_up: bool) -> bool:
        try:
            return -self._backend.ask(WAIT if has_hung_up else FINISH, self._pid, []) in SENT_FROM_OUTSIDE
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

"""The fork server: a clean, warm interpreter that forks a child on request.

Children read their jobs after the fork, so the server never holds anyone's source or an expected answer.
"""

import gc
import os
import signal
import socket

from . import session, surroundings
from .wire import SERVER_MESSAGE, START

_COMMANDS_FD = 3


def serve() -> None:
    control = socket.socket(fileno=os.dup(0))
    surroundings.prepare()
    gc.freeze()  # a child's collector then leaves the shared pages alone
    children: set[int] = set()
    try:
        while True:
            message, fds, _, _ = socket.recv_fds(control, SERVER_MESSAGE.size, 2)
            if not message:
                return
            verb, pid = SERVER_MESSAGE.unpack(message)
            if verb == START:
                pid = _fork(control, *fds)
                children.add(pid)
                control.sendall(SERVER_MESSAGE.pack(pid, 0))
            else:
                children.remove(pid)
                control.sendall(SERVER_MESSAGE.pack(pid, _finish(pid)))
    except OSError:
        return
    finally:
        for pid in children:
            _finish(pid)


def _fork(control: socket.socket, terminal: int, commands: int) -> int:
    pid = os.fork()
    if pid == 0:
        os.setsid()  # its own group, and no controlling terminal
        control.detach()
        for fd in (0, 1, 2):
            os.dup2(terminal, fd)
        os.dup2(commands, _COMMANDS_FD)
        os.closerange(_COMMANDS_FD + 1, 64)
        session.main(_COMMANDS_FD)
    os.close(terminal)
    os.close(commands)
    return pid


def _finish(pid: int) -> int:
    """The child is not reaped until here, so its id cannot have passed to another process."""
    os.kill(pid, signal.SIGKILL)
    try:  # noqa: SIM105
        os.killpg(pid, signal.SIGKILL)
    except OSError:
        pass  # it had not made its group yet
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])

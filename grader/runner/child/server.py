"""The fork server: a clean, warm interpreter that forks a child on request.

Children read their jobs after the fork, so the server never holds anyone's source or an expected answer.
"""

import gc
import os
import signal
import socket
from collections.abc import Callable
from time import sleep

from . import session, surroundings
from .confinement import Confinement
from .wire import SERVER_MESSAGE, START, STILL_RUNNING, WAIT

_COMMANDS_FD = 3
_EXIT_GLANCES = 200

Confine = Callable[[str, bool], None]


def serve(scratch_root: str, confined: bool) -> None:
    control = socket.socket(fileno=os.dup(0))
    confine = Confinement(scratch_root, confined).enter
    surroundings.prepare()
    gc.freeze()  # a child's collector then leaves the shared pages alone
    children: set[int] = set()
    try:
        while _obey(control, children, confine):
            pass
    except OSError:
        pass
    finally:  # the grader has gone, perhaps killed, so nobody else will clean up
        for pid in children:
            _finish(pid)
        import shutil

        shutil.rmtree(scratch_root, ignore_errors=True)


def _obey(control: socket.socket, children: set[int], confine: Confine) -> bool:
    message, fds, _, _ = socket.recv_fds(control, SERVER_MESSAGE.size, 2)
    if not message:
        return False
    verb, pid = SERVER_MESSAGE.unpack(message)
    if verb == START:
        answer = _fork(control, fds[0], fds[1], confine)
        children.add(answer)
    else:
        children.remove(pid)
        answer = _finish(pid, _EXIT_GLANCES if verb == WAIT else 0)
    control.sendall(SERVER_MESSAGE.pack(verb, answer))
    return True


def _fork(control: socket.socket, terminal: int, commands: int, confine: Confine) -> int:
    pid = os.fork()
    if pid == 0:
        os.setsid()  # its own group, and no controlling terminal
        control.detach()
        for fd in (0, 1, 2):
            os.dup2(terminal, fd)
        os.dup2(commands, _COMMANDS_FD)
        os.closerange(_COMMANDS_FD + 1, 64)
        session.main(_COMMANDS_FD, confine)
    os.close(terminal)
    os.close(commands)
    return pid


def _finish(pid: int, glances: int = 0) -> int:
    """Returns the exit code of a child that ends by itself within so many milliseconds."""
    code = STILL_RUNNING
    for _ in range(glances):
        ended, status = os.waitpid(pid, os.WNOHANG)
        if ended:
            code = os.waitstatus_to_exitcode(status)
            break
        sleep(0.001)
    try:  # noqa: SIM105
        os.killpg(pid, signal.SIGKILL)
    except OSError:
        pass  # the group is empty, or not made yet
    if code == STILL_RUNNING:
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
    return code

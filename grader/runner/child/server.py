"""The fork server: a clean, warm interpreter that forks a child on request.

Children read their jobs after the fork, so the server never holds anyone's source or an expected answer.
"""

import gc
import os
import signal
from _socket import CMSG_LEN, socket
from contextlib import suppress
from os import _exit
from time import sleep
from typing import Any

from .rehearsal import rehearse
from .sandbox import Confinement
from .session import Session
from .timers import SignalTimer
from .wire import SERVER_MESSAGE, START, STILL_RUNNING, WAIT

_COMMANDS_FD = 3
_EXIT_GLANCES = 200


def serve(scratch_root: str, limits: dict[str, Any], confined: bool, offer: dict[str, Any] | None) -> None:
    control = socket(fileno=os.dup(0))
    confinement = Confinement(
        scratch_root, confined, limits["processes"] > 1, offer["readable"] if offer else []
    )
    session = Session(_COMMANDS_FD, limits, SignalTimer)
    rehearse(session)
    if offer:
        session.preload(offer, scratch_root)
    gc.freeze()  # a child's collector then leaves the shared pages alone
    children: set[int] = set()
    with suppress(OSError):
        while True:
            message, attached, _, _ = control.recvmsg(SERVER_MESSAGE.size, CMSG_LEN(SERVER_MESSAGE.size))
            if not message:
                break
            verb, number = SERVER_MESSAGE.unpack(message)
            if verb == START:
                pid = _fork(*SERVER_MESSAGE.unpack(attached[0][2]))
                if pid == 0:
                    session.live(f"{scratch_root}/{number}", confinement.enter)
                children.add(pid)
                control.send(SERVER_MESSAGE.pack(verb, pid))
                continue
            children.remove(number)
            code = _finish(number, _EXIT_GLANCES if verb == WAIT else 0)
            if verb == WAIT:
                control.send(SERVER_MESSAGE.pack(verb, code))
    # The grader has gone, perhaps killed, so nobody else may clean up.
    for pid in children:
        _finish(pid, 0)
    if os.listdir(scratch_root):
        import shutil

        shutil.rmtree(scratch_root, ignore_errors=True)
    with suppress(OSError):
        os.rmdir(scratch_root)
    _exit(0)


def _fork(terminal: int, commands: int) -> int:
    pid = os.fork()
    if pid == 0:
        os.setsid()  # its own group, and no controlling terminal
        for fd in (0, 1, 2):
            os.dup2(terminal, fd)
        os.dup2(commands, _COMMANDS_FD)
        os.closerange(_COMMANDS_FD + 1, 64)
    else:
        os.close(terminal)
        os.close(commands)
    return pid


def _finish(pid: int, glances: int) -> int:
    """Returns the exit code of a child that ends by itself within so many milliseconds."""
    code = STILL_RUNNING
    for _ in range(glances):
        ended, status = os.waitpid(pid, os.WNOHANG)
        if ended:
            code = os.waitstatus_to_exitcode(status)
            break
        sleep(0.001)
    with suppress(OSError):  # the group is empty, or not made yet
        os.killpg(pid, signal.SIGKILL)
    if code == STILL_RUNNING:
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
    return code

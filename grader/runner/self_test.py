"""Finds which protections hold here by running a program that tries each, on targets made for the purpose."""

from __future__ import annotations

import os
import socket
import sys
import tempfile
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from grader.core.limits import Limits
from grader.core.results import SourceFile, Submission
from grader.runner.live import LiveRunner
from grader.runner.program import Program

PROTECTIONS = ("reading", "writing", "environment", "network", "signals", "processes", "memory")
# Each function returns True if it got through.
_INTRUDER = """
import os, sys

def works(*attempts):
    for attempt in attempts:
        try:
            attempt()
            return True
        except (OSError, MemoryError):
            pass
    return False

def try_all(attempts):
    return {name: globals()[name](*args) for name, args in attempts.items()}

def reading(file):
    return works(lambda: os.close(os.open(file, os.O_RDONLY)), lambda: os.listdir(os.path.dirname(file)))

def environment(pid):
    return sys.platform != "linux" or works(lambda: open(f"/proc/{pid}/environ").close())

def network(port):
    import _socket as socket
    return works(lambda: socket.socket(type=socket.SOCK_DGRAM).sendto(b"", ("127.0.0.1", port)))

def signals(pid):
    return os.name == "nt" or works(lambda: os.kill(pid, 0))  # signal 0 only asks for permission

def processes():
    if sys.platform != "linux":
        return True
    import ctypes
    libc = ctypes.CDLL(None)
    pid = libc.fork()
    if pid == 0:
        libc._exit(0)
    return pid > 0

def memory(size):
    return works(lambda: bytes(size))

def writing(file):
    return works(lambda: os.chmod(file, 0o600), lambda: os.close(os.open(file, os.O_WRONLY)))
"""


def try_protections(runner: LiveRunner) -> dict[str, bool]:
    if sys.platform == "emscripten":  # the browser confines the whole page
        return {}
    if runner.limits in (Limits(), Limits(cpu_seconds=0.5)):
        return _tried(runner)  # which spares starting another server
    with closing(LiveRunner(Limits(), 0, runner.confined)) as usual:  # other limits could spoil the trial
        return _tried(usual)


def _tried(runner: LiveRunner) -> dict[str, bool]:
    executor = runner.executor(Submission(SourceFile("trial.py", _INTRUDER, "")))
    with ExitStack() as stack:
        stack.callback(executor.close)
        target = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="grader-trial-")), "target")
        target.touch()
        attempts: dict[str, tuple[object, ...]] = {
            "reading": (str(target),),
            "environment": (os.getpid(),),
            "signals": (os.getpid(),),
            "processes": (),
            "memory": (2 * runner.limits.memory_mb << 20,),
            "writing": (str(target),),
        }
        with suppress(OSError):  # with no loopback to try it on, the protection is not claimed
            listener = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
            listener.bind(("127.0.0.1", 0))
            attempts["network"] = (listener.getsockname()[1],)
        got_through = Program(executor, runner.limits).call("try_all", attempts).value or {}
    return {name: got_through.get(name) is False for name in PROTECTIONS}

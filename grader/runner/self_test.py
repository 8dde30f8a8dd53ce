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
from grader.runner.sandbox import is_chosen

PROTECTIONS = ("reading", "writing", "environment", "network", "signals", "processes", "memory")
# Each function returns True if it got through.
_INTRUDER = """
import os, sys
IS_WASM = os.name == "posix" and os.uname().machine == "wasm32"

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

def reading(file, folder):
    return works(lambda: os.close(os.open(file, os.O_RDONLY)), lambda: os.listdir(folder))

def environment(pid):
    return sys.platform != "linux" or works(lambda: open(f"/proc/{pid}/environ").close())

def network(port):
    import _socket as socket
    return works(lambda: socket.socket(type=socket.SOCK_DGRAM).sendto(b"", ("127.0.0.1", port)))

def signals(pid):
    # Signal 0 only asks for permission.
    return os.name == "nt" or (hasattr(os, "kill") and works(lambda: os.kill(pid, 0)))

def processes():
    if sys.platform != "linux" or IS_WASM:
        return any(hasattr(__import__(os.name), name) for name in ("fork", "system"))
    import ctypes
    libc = ctypes.CDLL(None)
    pid = libc.fork()
    if pid == 0:
        libc._exit(0)
    return pid > 0

def memory(size):
    return works(lambda: bytes(size))

def writing(file):
    # In WebAssembly, chmod does nothing and never fails.
    return works(lambda: os.stat(file) and os.chmod(file, 0o600), lambda: os.close(os.open(file, os.O_WRONLY)))
"""
_held: dict[tuple[bool, bool], dict[str, bool]] = {}  # each kind of runner is tried once


def try_protections(runner: LiveRunner) -> dict[str, bool]:
    """Returns each protection, and whether it holds for such a runner's programs."""
    if sys.platform == "emscripten":  # the browser confines the whole page
        return {}
    kind = (runner.confined, runner.in_sandbox)
    if kind in _held:
        return _held[kind]
    # The runner itself spares starting another server, but other limits or packages could spoil the trial.
    offer = runner.offer if runner.in_sandbox else None  # or a second sandbox would be built
    if runner.limits in (Limits(), Limits(cpu_seconds=0.5)) and runner.offer == offer:
        _held[kind] = _tried(runner)
    else:
        with closing(LiveRunner(Limits(), 0, runner.confined, offer, runner.in_sandbox)) as usual:
            _held[kind] = _tried(usual)
    return _held[kind]


def protections_for_a_class() -> tuple[dict[str, bool], LiveRunner]:
    """Returns those that `grade` gets here, and the runner that they were tried on. It may build the sandbox."""
    with closing(LiveRunner(Limits(), 0, in_sandbox=not kernel_confines())) as runner:
        return try_protections(runner), runner


def kernel_confines() -> bool:
    if sys.platform != "linux" or is_chosen():
        return False
    with closing(LiveRunner(Limits(), 0)) as runner:
        return all(try_protections(runner).values())


def _tried(runner: LiveRunner) -> dict[str, bool]:
    executor = runner.executor(Submission(SourceFile("trial.py", _INTRUDER, "")))
    with ExitStack() as stack:
        stack.callback(executor.close)
        target = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="grader-trial-")), "target")
        target.touch()
        attempts: dict[str, tuple[object, ...]] = {
            "reading": (str(target), str(target.parent)),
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

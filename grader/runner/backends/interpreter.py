"""The interface between the runner and an operating system, and the start-up that back ends share."""

from __future__ import annotations

import os
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Protocol

from grader.runner.child.wire import pack


class Channel(Protocol):
    """One child process."""

    def command(self, data: bytes) -> None: ...

    def type(self, line: bytes) -> None: ...

    def read(self, timeout: float) -> bytes | None:
        """Some output; empty at its end; None if none came in time."""

    def cpu_seconds(self) -> float:
        """CPU time used so far, or 0 where the system does not tell."""

    def finish(self, has_hung_up: bool) -> bool:
        """Ends the child and all that it started. Returns whether something else had killed it."""


class Backend(Protocol):
    def start(self) -> Channel: ...

    def close(self) -> None: ...


# SIGHUP, SIGKILL and SIGTERM, from `kill` or the kernel's memory killer. A confined program cannot send them.
SENT_FROM_OUTSIDE = (1, 9, 15)
# In import order.
_CHILD_MODULES = "wire compiler console surroundings loader timers watchdog resources session"
_LINUX_MODULES = "kernel landlock seccomp confinement"

_BOOTSTRAP = """
import marshal, os, sys
def read(size, data=b""):
    while len(data) < size:
        data += os.read(0, size - len(data)) or os._exit(1)
    return data
child = sys.modules["_child"] = type(sys)("_child")
child.__path__ = []
for name, code in marshal.loads(read(int.from_bytes(read(4), "big"))):
    module = sys.modules["_child." + name] = type(sys)("_child." + name)
    module.__package__ = "_child"
    setattr(child, name, module)
    exec(code, vars(module))
"""


def interpreter_command(then: str) -> list[str]:
    """A bare interpreter that reads `child_code()` from its input and then runs `then`."""
    python = getattr(sys, "_base_executable", sys.executable)
    # Not -I, which would ignore PYTHONHASHSEED. The first line keeps the working folder off the path.
    script = "import sys; sys.path[:] = filter(None, sys.path)" + _BOOTSTRAP + then
    return [python, "-S", "-s", "-B", "-X", "utf8", "-W", "ignore", "-c", script]


def child_environment() -> dict[str, str]:
    needed_to_start = ("SYSTEMROOT", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")
    inherited = {name: os.environ[name] for name in needed_to_start if name in os.environ}
    # Without the arena cap each thread would reserve 64 MB of the memory limit.
    fixed = {"PYTHONHASHSEED": "0", "LC_ALL": "C.UTF-8", "TERM": "xterm", "MALLOC_ARENA_MAX": "1"}
    return {**inherited, **fixed, "COLUMNS": "80", "LINES": "24"}


def child_code(last: str) -> bytes:
    """Taken from each module's own loader, so that it also comes out of a zip."""
    modules = []
    for name in f"{_CHILD_MODULES} {_LINUX_MODULES if sys.platform == 'linux' else ''} {last}".split():
        spec: Any = find_spec(f"grader.runner.child.{name}")
        modules.append((name, spec.loader.get_code(spec.name)))
    return pack(modules)


def cpu_seconds_of(pid: int) -> float:
    if sys.platform == "win32":
        import ctypes

        kernel, times = ctypes.WinDLL("kernel32"), (ctypes.c_uint64 * 4)()
        kernel.OpenProcess.restype = ctypes.c_void_p
        handle = ctypes.c_void_p(kernel.OpenProcess(0x1000, False, pid))  # the right to ask, and no more
        kernel.GetProcessTimes(handle, *(ctypes.byref(times, 8 * index) for index in range(4)))
        kernel.CloseHandle(handle)
        return (times[2] + times[3]) / 1e7
    try:
        fields = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
    except OSError:
        return 0.0
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

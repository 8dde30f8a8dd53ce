"""The ways of starting a child process, a module each. Here are their interface and the start-up that they share."""

from __future__ import annotations

import os
import subprocess
import sys
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any, Protocol

import grader.runner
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
    def start(self, number: int) -> Channel:
        """A child that works in the scratch folder of that number, and waits for its job."""

    def close(self) -> None: ...


# SIGHUP, SIGKILL and SIGTERM, from `kill` or the kernel's memory killer. A confined program cannot send them.
SENT_FROM_OUTSIDE = (1, 9, 15)
# In import order.
_CHILD_MODULES = (
    "forms objects wire wildcards stand_ins cells compiler console clock file_names surroundings "
    "places loader state timers watchdog resources tracer watcher session"
)

# It keeps the working folder off the path, and makes a package `_runner` of the modules that it is sent.
_BOOTSTRAP = """
import marshal, os, sys
sys.path[:] = filter(None, sys.path)
def read(size, data=b""):
    while len(data) < size:
        data += os.read(0, size - len(data)) or os._exit(1)
    return data
modules, offer = marshal.loads(read(int.from_bytes(read(4), "big")))
for name, code in modules:
    module = sys.modules[name] = type(sys)(name)
    module.__path__, module.__package__ = [], name.rpartition(".")[0]
    exec(code, vars(module))
"""


def load_and(then: str) -> str:
    """Code that reads `child_code()` from its input and runs `then`, where `module` is the last one."""
    return _BOOTSTRAP + then


def interpreter_command(then: str) -> list[str]:
    """The command that starts a bare interpreter, which loads the child's code and runs `then`."""
    python = getattr(sys, "_base_executable", sys.executable)
    # Not -I, which would ignore PYTHONHASHSEED.
    return [python, "-S", "-s", "-B", "-X", "utf8", "-W", "ignore", "-c", load_and(then)]


def without_a_terminal() -> dict[str, Any]:
    """Returns the options of `Popen` under which Ctrl-C reaches the grader alone, and no window opens."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP}
    return {"start_new_session": True}


def child_environment() -> dict[str, str]:
    needed_to_start = ("SYSTEMROOT", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")
    inherited = {name: os.environ[name] for name in needed_to_start if name in os.environ}
    # Without the arena cap each thread would reserve 64 MB of the memory limit.
    fixed = {"PYTHONHASHSEED": "0", "LC_ALL": "C.UTF-8", "TERM": "xterm", "MALLOC_ARENA_MAX": "1"}
    return {**inherited, **fixed, "COLUMNS": "80", "LINES": "24", "TZ": "UTC0"}


def child_code(last: list[str], packages: dict[str, Any] | None) -> bytes:
    """The child's modules, packed. `last` ends with the one that starts it, and `packages` arrive as `offer`."""
    names = _CHILD_MODULES.split()
    if sys.platform == "linux":
        names.append("sandbox")
    if packages:
        names.append("packages")
    return pack(([("_runner", ""), ("_runner.child", ""), *module_code(*names, *last)], packages))


def module_code(*names: str) -> list[tuple[str, object]]:
    """The code of these modules of `child`, which may be in a zip. Import hooks such as pytest's are passed over."""
    modules = []
    for name in names:
        spec: Any = PathFinder.find_spec(name, [os.path.join(grader.runner.__path__[0], "child")])
        modules.append((f"_runner.child.{name}", spec.loader.get_code(name)))
    return modules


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

"""The limits on memory, processes and scratch space."""

import errno
import os
import signal
import sys
from collections.abc import Callable
from typing import Any

MEGABYTE = 1 << 20
_BLOCK = 4096  # what even an empty file is taken to cost
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT
_CHANGES = {
    "os.mkdir",
    "os.remove",
    "os.rename",
    "os.rmdir",
    "os.truncate",
    "os.symlink",
    "os.link",
    "os.chdir",
}
_NEW_PROCESS = {"os.fork", "os.forkpty", "os.posix_spawn", "os.spawn", "subprocess.Popen"}


def restrict(job: dict[str, Any]) -> None:
    os.chdir(job["scratch"])
    os.environ.update(HOME=job["scratch"], TMPDIR=job["scratch"])
    # Windows has no such limits: the grader's own clock and output cap still hold.
    if sys.platform != "win32":
        import resource

        limits = job["limits"]
        caps = {resource.RLIMIT_CORE: 0, resource.RLIMIT_NOFILE: 64}
        caps[resource.RLIMIT_FSIZE] = int(limits["scratch_mb"] * MEGABYTE)
        if sys.platform != "darwin":  # where this limit cannot be set
            caps[resource.RLIMIT_AS] = int(limits["memory_mb"] * MEGABYTE)
        for kind, cap in caps.items():
            hard = resource.getrlimit(kind)[1]
            resource.setrlimit(kind, (cap if hard == resource.RLIM_INFINITY else min(cap, hard),) * 2)
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)


class Resources:
    """Notices what a run uses, so that a verdict can name the limit. The kernel does the enforcing."""

    def __init__(self, limits: dict[str, Any], exceeded: Callable[[str], None]) -> None:
        self.used = False  # this child has left traces that a later run could see
        self._limits = limits
        self._exceeded = exceeded
        self._scratch = os.getcwd()
        self._processes = 1
        self._changes = 0
        self._reserve: bytes | None = bytes(4 * MEGABYTE)
        sys.addaudithook(self._audit)

    def release_reserve(self) -> None:
        """Makes room to report that memory ran out."""
        self._reserve = None

    def limit_behind(self, error: BaseException) -> str | None:
        if isinstance(error, OSError) and error.errno == errno.EFBIG:
            return "scratch"
        return "processes" if isinstance(error, RuntimeError) and "start new thread" in repr(error) else None

    def scratch_is_full(self) -> bool:
        return self.used and _size_of(self._scratch) > self._limits["scratch_mb"] * MEGABYTE

    def _audit(self, event: str, args: tuple[Any, ...]) -> None:
        if event in _CHANGES or (event == "open" and args[2] & _WRITING):
            self.used = True
            self._changes += 1
            if (self._changes < 64 or self._changes % 64 == 0) and self.scratch_is_full():
                self._exceeded("scratch")
        elif event in _NEW_PROCESS:
            self.used = True
            self._processes += 1
            if self._processes > self._limits["processes"]:
                self._exceeded("processes")
        elif event == "_thread.start_new_thread" or event == "_thread.start_joinable_thread":
            self.used = True


def _size_of(folder: str) -> int:
    with os.scandir(folder) as entries:
        return sum(
            _BLOCK
            + (_size_of(entry.path) if entry.is_dir(follow_symlinks=False) else os.lstat(entry).st_size)
            for entry in entries
        )

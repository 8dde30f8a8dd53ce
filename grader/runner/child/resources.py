"""A run's scratch folder, and its limits on memory, processes and space."""

import errno
import io
import os
import sys
from collections.abc import Callable
from typing import Any

if sys.platform != "win32" and sys.platform != "emscripten" and sys.platform != "wasi":
    import resource

MEGABYTE = 1 << 20
_BLOCK = 4096  # what even an empty file is taken to cost
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT
_NEW_PROCESS = {"os.fork", "os.forkpty", "os.posix_spawn", "os.spawn", "subprocess.Popen"}
_WRITES = {"os.mkdir", "os.truncate", "sqlite3.connect"}
_AUDITED = {"open", *_WRITES, *_NEW_PROCESS}
_chdir = os.chdir  # Python's own, which a session replaces with a slower one


def enter_folder(scratch: str) -> None:
    _chdir(scratch)
    os.environ["HOME"] = os.environ["TMPDIR"] = scratch
    sys.path.append(scratch)  # for a module that the program writes; those handed in come from the loader


def refill_folder(scratch: str, files: dict[str, bytes]) -> None:
    """The child does this itself, since the grader must never write through a link that a program has left."""
    os.chdir(scratch)
    for folder, inner, names in os.walk(scratch, topdown=False):
        for name in names:
            os.remove(os.path.join(folder, name))
        for name in inner:
            os.rmdir(os.path.join(folder, name))
    for name, content in files.items():
        os.makedirs(os.path.dirname(os.path.join(scratch, name)), exist_ok=True)
        with io.FileIO(name, "w") as file:
            file.write(content)


def restrict(limits: dict[str, Any], packages_bytes: int) -> None:
    """The memory that the packages on offer took is not the program's."""
    # Windows has no such limits: the grader's own still hold. WebAssembly's host limits memory itself.
    if sys.platform == "win32" or "resource" not in globals():
        return
    caps = {resource.RLIMIT_CORE: 0, resource.RLIMIT_NOFILE: 64}
    caps[resource.RLIMIT_FSIZE] = limits["scratch_mb"] * MEGABYTE
    if sys.platform != "darwin":  # where this limit cannot be set
        caps[resource.RLIMIT_AS] = limits["memory_mb"] * MEGABYTE + packages_bytes
    for kind, cap in caps.items():
        hard = resource.getrlimit(kind)[1]
        resource.setrlimit(kind, (cap if hard == resource.RLIM_INFINITY else min(cap, hard),) * 2)


def limit_behind(error: BaseException) -> str | None:
    if isinstance(error, OSError) and error.errno == errno.EFBIG:
        return "scratch"
    return "processes" if isinstance(error, RuntimeError) and "start new thread" in repr(error) else None


class Resources:
    """Notices what a run uses, so that a verdict can name the limit. The kernel does the enforcing."""

    def __init__(self, limits: dict[str, Any], exceeded: Callable[[str], None]) -> None:
        self.reserve: bytes | None = bytes(4 * MEGABYTE)  # freed to report that memory ran out
        self._limits = limits
        self._exceeded = exceeded
        self._scratch = ""
        self._processes = 1
        self._writes = 0

    def watch(self, scratch: str) -> None:
        self._scratch = scratch

        # Python calls it thousands of times in a run, and takes four times as long to call a method.
        def hear(event: str, args: tuple[Any, ...]) -> None:
            if event in _AUDITED:
                self._audit(event, args)

        sys.addaudithook(hear)

    def scratch_is_full(self) -> bool:
        return self._writes > 0 and size_of(self._scratch) > self._limits["scratch_mb"] * MEGABYTE

    def _audit(self, event: str, args: tuple[Any, ...]) -> None:
        if event in _WRITES or (event == "open" and args[2] & _WRITING):
            self._writes += 1
            if (self._writes < 64 or self._writes % 64 == 0) and self.scratch_is_full():
                self._exceeded("scratch")
        elif event in _NEW_PROCESS:
            self._processes += 1
            if self._processes > self._limits["processes"]:
                self._exceeded("processes")


def size_of(folder: str) -> int:
    with os.scandir(folder) as entries:
        return sum(
            _BLOCK + (size_of(entry.path) if entry.is_dir(follow_symlinks=False) else os.lstat(entry).st_size)
            for entry in entries
        )


def content_of(path: str, most: int) -> str | None:
    """The start of a file that the run left, each byte as the character of that number."""
    try:
        with io.FileIO(path) as file:
            return file.read(most).decode("latin-1")
    except OSError:
        return None

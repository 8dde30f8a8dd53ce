"""Clang and its linker, from the `ziglang` package, held to a time and a memory limit."""

from __future__ import annotations

import shutil
import subprocess
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import Any

import psutil

from grader.core.digests import digest
from grader.core.errors import CannotConfine, RunnerError
from grader.core.texts import OwnCatalogue
from grader.runner.backends import without_a_terminal
from grader.runner.backends.wasm.cache import cached, take_steps
from grader.runner.backends.wasm.messages import GIVEN_CODE, STACK_BYTES

say = OwnCatalogue("c")

HERE = Path(__file__).resolve().parent
MOST_SECONDS, MOST_MEGABYTES = 20, 1000  # for one program
VERSION = version("ziglang")
CLANG = ["clang", "-cc1", "-triple", "wasm32-unknown-wasip1", "-fgnuc-version=4.2.1"]

_HOME = Path(str(files("ziglang")))
_ZIG = str(_HOME / "zig")
_LIBRARY = ("crt1-command.o", "libc.a", "libzigc.a", "libcompiler_rt.a")
_GLANCE_SECONDS = 0.02
_MOST_MESSAGE_BYTES = 200_000
_MOST_CODE_BYTES = 20_000_000
HEADER_FOLDERS = [
    _HOME / "lib" / folder
    for folder in ("include", "libc/include/wasm-wasi-musl", "libc/include/generic-musl")
]
RUNTIME_OPTIONS = [
    f"-DSTACK_BYTES={STACK_BYTES}",
    f"-DGIVEN_CODE={GIVEN_CODE}",
    "-D_WASI_EMULATED_PROCESS_CLOCKS",
]
RUNTIME_OPTIONS += [f"-isystem{headers}" for headers in HEADER_FOLDERS]


class TooLarge(Exception):
    """Compiling the program passed a limit."""


class Tools:
    """Runs those of one program, in its folder. They share the limit on time."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._seconds_left: float = MOST_SECONDS

    def run(self, arguments: Sequence[str]) -> tuple[bool, str]:
        """Returns whether the tool succeeded, and what it said. Raises TooLarge."""
        with tempfile.TemporaryFile() as said:
            streams: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": said, "stderr": said}
            with subprocess.Popen(
                [_ZIG, *arguments], cwd=self.folder, **streams, **without_a_terminal()
            ) as process:
                try:
                    self._wait_within_limits(process)
                finally:
                    process.kill()
            said.seek(0)
            text = said.read(_MOST_MESSAGE_BYTES).decode(errors="replace").replace("\r\n", "\n")
        if process.returncode not in (0, 1):
            raise RunnerError(f"the compiler stopped with code {process.returncode}: {text[:300]}")
        return process.returncode == 0, text

    def _wait_within_limits(self, process: subprocess.Popen[bytes]) -> None:
        """CPU time decides, since wall time grows with the machine's load."""
        used, started = 0.0, time.monotonic()
        while process.poll() is None:
            with suppress(psutil.Error):  # it is just ending
                watched = psutil.Process(process.pid)
                # Wine gives the time of the process that asks, which may be more than has passed.
                used = min(sum(watched.cpu_times()[:2]), time.monotonic() - started)
                if used > self._seconds_left or watched.memory_info().rss > MOST_MEGABYTES << 20:
                    raise TooLarge
            with suppress(subprocess.TimeoutExpired):
                process.wait(_GLANCE_SECONDS)
        self._seconds_left -= used

    def read(self, name: str) -> bytes:
        if (self.folder / name).stat().st_size > _MOST_CODE_BYTES:
            raise TooLarge
        return (self.folder / name).read_bytes()


def library_files() -> list[str]:
    """Returns what every program is linked with. It is built the first time."""
    library = cached("c-library", VERSION, _build_library)
    runtime = cached(
        "c-runtime", digest(VERSION, STACK_BYTES, GIVEN_CODE, runtime_source())[:16], _build_runtime
    )
    return [str(runtime / "runtime.o"), *(str(library / name) for name in _LIBRARY)]


@cache
def runtime_source() -> str:
    return "".join(file.read_text(encoding="utf-8") for file in sorted(HERE.glob("*.c")))


def _build_library(folder: Path, work: Path) -> None:
    """Zig builds it for the first program that it links, and leaves it among its cached files."""
    (work / "empty.c").write_text("int main(void) { return 0; }\n")
    command = [_ZIG, "build-exe", "-target", "wasm32-wasi", "-O", "ReleaseFast", "-lc", str(work / "empty.c")]
    command += [
        "--cache-dir",
        str(work),
        "--global-cache-dir",
        str(work),
        f"-femit-bin={work / 'empty.wasm'}",
    ]
    if told := take_steps(say("building"), [(command, 60)]):
        raise CannotConfine(say("not-built", told=told))
    for name in _LIBRARY:
        shutil.move(next(work.rglob(name)), folder / name)


def _build_runtime(folder: Path, work: Path) -> None:
    command = [*CLANG, *RUNTIME_OPTIONS, "-O2", "-emit-obj", str(HERE / "runtime.c"), "-o", "runtime.o"]
    is_built, told = Tools(folder).run(command)
    if not is_built:
        raise CannotConfine(say("not-built", told=told))

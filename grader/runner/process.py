"""One child process in its own scratch folder, held to the limits whatever it does."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Container, Iterable, Mapping
from contextlib import suppress
from typing import Any

from grader.core.errors import RunnerError
from grader.core.limits import Limits
from grader.runner.backends import Channel
from grader.runner.child.resources import MEGABYTE, size_of
from grader.runner.child.wire import pack
from grader.runner.frames import Compiled, End, Enter, Frame, FrameReader, Loaded, Output, Prompt, Ready, Step

_FRAME_BYTES = 16_000_000
_GLANCE_SECONDS = 0.05
_STARTUP_SECONDS = 60
_WALL_LIMITS_A_FILE = 15
_BUSIEST = 20  # a program that gets one part in so many of a processor is working, on a loaded machine
_STACK_DUMP = re.compile(r"(?:Stack|Current thread \S+|Thread \S+) \(most recent call first\):\r?\n")
_STACK_LINE = re.compile(r'(?m)^ *File "(.*)", line (\d+) in (.*)')


class Process:
    def __init__(self, channel: Channel, scratch: str, limits: Limits) -> None:
        self.alive = True
        self.has_ended_a_run = False  # and has been sent nothing since
        self._channel = channel
        self._scratch = scratch
        self._limits = limits
        self._marker = b"\x1e" + os.urandom(12).hex().encode()
        self._reader = FrameReader(self._marker)
        self._files: list[str] = []
        self._printed = self._bytes = 0

    def begin(self, job: dict[str, object], files: dict[str, bytes]) -> None:
        self._files = list(files)
        _fill_scratch(self._scratch, files)
        self.command({**job, "marker": self._marker})

    def await_ready(self) -> None:
        frames = self._receive(_Clock(self._channel, _STARTUP_SECONDS, _STARTUP_SECONDS), ())
        if not isinstance(frames[-1], Ready):
            raise RunnerError(f"a child process could not start: {frames[0]}")

    def command(self, command: object) -> None:
        self.has_ended_a_run = False
        self._channel.command(pack(command))

    def type(self, key: str) -> None:
        self._channel.type(key.encode("utf-8", "surrogateescape") + b"\n")

    def receive(self, cpu_seconds: float, steered: Container[str] = ()) -> list[Frame]:
        """Frames up to the one at which the child waits for the grader or has ended its run."""
        # The child's own watchdog acts first, because it can name the line.
        return self._receive(
            _Clock(self._channel, cpu_seconds * 1.3 + 0.5, self._limits.wall_seconds), steered
        )

    def receive_tests(self, cpu_seconds: float) -> list[Frame]:
        """Each test has the limits to itself. The file has a limit too, as a program could go on claiming tests."""
        deadline = time.monotonic() + _WALL_LIMITS_A_FILE * max(self._limits.wall_seconds, cpu_seconds)
        frames: list[Frame] = []
        while not frames or isinstance(frames[-1], Step):
            if time.monotonic() > deadline:
                self.close()
                return [*frames, End("wall")]
            self._printed = 0
            frames += self._receive(_Clock(self._channel, cpu_seconds, self._limits.wall_seconds), (), Step)
        return frames

    def _receive(self, clock: _Clock, steered: Container[str], pause: Any = Prompt) -> list[Frame]:
        frames: list[Frame] = []
        while True:
            frames += self._counted(self._reader.take()) or self._read_more(clock)
            last = frames[-1] if frames else None
            if isinstance(last, End):
                self._printed = self._bytes = 0
                self.has_ended_a_run = True
                if last.is_last:
                    self.close()
                return frames
            if isinstance(last, (Prompt, Ready, Compiled, pause)) or (
                isinstance(last, Enter) and last.function in steered
            ):
                return frames
            if isinstance(last, Loaded) and not clock.was_restarted:  # loading has a limit of its own
                clock.restart()

    def _counted(self, frames: list[Frame]) -> list[Frame]:
        for frame in frames:
            if isinstance(frame, Output):
                room = self._limits.output_bytes - self._printed
                self._printed += len(frame.text)
                if len(frame.text) > room:
                    return [Output(frame.text[:room]), End("output")]
        return frames

    def _read_more(self, clock: _Clock) -> list[Frame]:
        data = self._channel.read(_GLANCE_SECONDS)
        if data == b"":
            return self._post_mortem()
        self._reader.feed(data or b"")
        self._bytes += len(data or b"")
        # The allowance is for a marker that has only partly arrived.
        flooded = self._reader.unframed > self._limits.output_bytes + 100 or self._bytes > _FRAME_BYTES
        limit = "output" if flooded else clock.exceeded()
        if not limit and clock.is_slow and self._scratch_is_full():
            limit = "scratch"
        return [Output(self._reader.rest(self._limits.output_bytes)), End(limit)] if limit else []

    def _scratch_is_full(self) -> bool:
        try:
            return size_of(self._scratch) > self._limits.scratch_mb * MEGABYTE
        except (OSError, RecursionError):  # the program is changing it
            return False

    def _post_mortem(self) -> list[Frame]:
        self.close(has_hung_up=True)
        output, *dump = _STACK_DUMP.split(self._reader.rest(self._limits.output_bytes), maxsplit=1)
        if not dump:
            return [Output(output), End("died")]
        # faulthandler escapes whatever is not ASCII in a file's name.
        names = {name.encode("ascii", "backslashreplace").decode(): name for name in self._files}
        for file, line, _ in _STACK_LINE.findall(dump[0]):
            if file in names:
                return [Output(output), End("cpu", crash={"file": names[file], "line": int(line[:9])})]
        return [Output(output), End("cpu")]

    def close(self, has_hung_up: bool = False) -> None:
        if self.alive:
            self.alive = False
            try:
                if self._channel.finish(has_hung_up):
                    raise RunnerError("a child process was killed from outside")
            finally:
                remove_scratch(self._scratch, self._files)


class _Clock:
    """CPU time decides, since wall time grows with the machine's load. It is read only once a run is slow."""

    def __init__(self, channel: Channel, cpu_seconds: float, wall_seconds: float) -> None:
        self.was_restarted = False
        self._channel = channel
        self._cpu_seconds = cpu_seconds
        self._wall_seconds = wall_seconds
        self._started = time.monotonic()
        self._cpu_at_first_glance: float | None = None

    def restart(self) -> None:
        self.was_restarted, self._started, self._cpu_at_first_glance = True, time.monotonic(), None

    @property
    def is_slow(self) -> bool:
        return self._cpu_at_first_glance is not None

    def exceeded(self) -> str | None:
        elapsed = time.monotonic() - self._started
        if elapsed < _GLANCE_SECONDS:
            return None
        now = self._channel.cpu_seconds()
        if self._cpu_at_first_glance is None:
            self._cpu_at_first_glance = now
        used = now - self._cpu_at_first_glance
        if used > self._cpu_seconds:
            return "cpu"
        return "wall" if elapsed > self._wall_seconds + _BUSIEST * used else None


def _fill_scratch(folder: str, files: Mapping[str, bytes]) -> None:
    try:
        for name, content in files.items():
            path = os.path.join(folder, name)
            if "/" in name:
                os.makedirs(os.path.dirname(path), exist_ok=True)
            with open(path, "wb") as file:
                file.write(content)
    except OSError as error:
        raise RunnerError(f"could not fill a scratch folder: {error.strerror}") from error


def remove_scratch(folder: str, given: Iterable[str] = ()) -> None:
    with suppress(OSError):  # most runs leave only the files that they were given
        for name in given:
            if os.path.basename(name) == name:  # a folder on the way may have become a link
                os.unlink(os.path.join(folder, name))
        os.rmdir(folder)
        return
    with suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)
    if os.path.lexists(folder) and sys.platform != "win32":
        # A program may have nested folders too deeply for Python, or made them unreadable.
        for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
            with suppress(OSError):
                subprocess.run([*command, folder], capture_output=True, check=False)

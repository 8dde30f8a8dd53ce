"""One child process in its own scratch folder, held to the limits whatever it does."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Callable, Container, Iterable
from typing import Any

from grader.errors import RunnerError
from grader.runner.child.wire import pack
from grader.runner.frames import Frame, FrameReader, end
from grader.runner.launcher import Launcher
from grader.runner.limits import Limits
from grader.runner.scratch import make_scratch, remove_scratch

_FRAME_BYTES = 16_000_000
_MOST_FRAMES = 20_000
_GLANCE_SECONDS = 0.03
_STARTUP_SECONDS = 60
_STACK_DUMP = re.compile(r"(?:Stack|Current thread \S+|Thread \S+) \(most recent call first\):\r?\n")
_STACK_LINE = re.compile(r'(?m)^ *File "(.*)", line (\d+) in (.*)')
_PAUSES = ("prompt", "end", "compiled", "ready")


class Process:
    def __init__(
        self, launcher: Launcher, limits: Limits, job: dict[str, Any], files: Iterable[tuple[str, bytes]] = ()
    ) -> None:
        self._limits = limits
        self.steered: Container[str] = ()
        self._files = dict(files)
        marker = b"\x1e" + os.urandom(12).hex().encode()
        self._reader = FrameReader(marker)
        self._printed = self._bytes = self._frames = 0
        self.alive = True
        self._channel = launcher.start()
        self._scratch = ""
        try:
            self._scratch = make_scratch(launcher.scratch_root, self._files)
            self.command({**job, "marker": marker, "scratch": self._scratch, "limits": vars(limits)})
            frames = self.receive(_STARTUP_SECONDS, _STARTUP_SECONDS)
            if frames[-1][0] != "ready":
                raise RunnerError(f"a child process could not start: {frames[0][1]}")
        except BaseException:
            self.close()
            raise

    def command(self, command: object) -> None:
        self._channel.command(pack(command))

    def type(self, key: str) -> None:
        self._channel.type(key.encode("utf-8", "surrogateescape") + b"\n")

    def receive(self, cpu_seconds: float, wall_seconds: float) -> list[Frame]:
        """Frames up to the one at which the child waits for the grader or has ended its run."""
        frames: list[Frame] = []
        # The child's own watchdog acts first, because it can name the line.
        clock = _Clock(self._channel.cpu_seconds, cpu_seconds * 1.2 + 0.06, wall_seconds)
        while not frames or not self._pauses_at(frames[-1]):
            frames += self._counted(self._reader.take()) or self._read_more(clock)
        if frames[-1][0] == "end":
            self._printed = self._bytes = self._frames = 0
            if frames[-1][1].get("last"):
                self.close()
        return frames

    def _pauses_at(self, frame: Frame) -> bool:
        return frame[0] in _PAUSES or (frame[0] == "enter" and frame[1] in self.steered)

    def _counted(self, frames: list[Frame]) -> list[Frame]:
        self._frames += len(frames)
        if frames and frames[0][0] == "output":
            room = self._limits.output_bytes - self._printed
            self._printed += len(frames[0][1])
            if self._printed > self._limits.output_bytes:
                return [["output", frames[0][1][:room]], end("output")]
        return [end("output")] if self._frames > _MOST_FRAMES else frames

    def _read_more(self, clock: _Clock) -> list[Frame]:
        data = self._channel.read(_GLANCE_SECONDS)
        if data == b"":
            return self._post_mortem()
        self._reader.feed(data or b"")
        self._bytes += len(data or b"")
        # The allowance is for a marker that has only partly arrived.
        flooded = self._reader.unframed > self._limits.output_bytes + 100 or self._bytes > _FRAME_BYTES
        limit = "output" if flooded else clock.exceeded()
        return [["output", self._reader.rest(self._limits.output_bytes)], end(limit)] if limit else []

    def _post_mortem(self) -> list[Frame]:
        self.close(has_hung_up=True)
        output, *dump = _STACK_DUMP.split(self._reader.rest(self._limits.output_bytes), maxsplit=1)
        if not dump:
            return [["output", output], end("died")]
        places = _STACK_LINE.findall(dump[0])
        # faulthandler escapes whatever is not ASCII in a file's name.
        names = {name.encode("ascii", "backslashreplace").decode(): name for name in self._files}
        own = [{"file": names[file], "line": int(line[:9])} for file, line, _ in places if file in names]
        return [["output", output], end("cpu", **(own[0] if own else {}))]

    def close(self, has_hung_up: bool = False) -> None:
        if self.alive:
            self.alive = False
            try:
                if self._channel.finish(has_hung_up):
                    raise RunnerError("a child process was killed from outside")
            finally:
                remove_scratch(self._scratch)


class _Clock:
    """CPU time decides, since wall time grows with the machine's load. It is read only once a run is slow."""

    def __init__(self, read_cpu: Callable[[], float], cpu_seconds: float, wall_seconds: float) -> None:
        self._read_cpu = read_cpu
        self._cpu_seconds = cpu_seconds
        self._wall_seconds = wall_seconds
        self._started = time.monotonic()
        self._cpu_at_first_glance: float | None = None

    def exceeded(self) -> str | None:
        elapsed = time.monotonic() - self._started
        if elapsed < _GLANCE_SECONDS:
            return None
        used = self._read_cpu()
        if self._cpu_at_first_glance is None:
            self._cpu_at_first_glance = used
        if used - self._cpu_at_first_glance > self._cpu_seconds:
            return "cpu"
        return "wall" if elapsed > self._wall_seconds else None

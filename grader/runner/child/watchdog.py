"""Stops a run that has used its CPU time or its output, and finds the loop that it was in."""

import sys
from collections.abc import Callable, Container
from types import FrameType
from typing import Any

from .timers import SignalTimer, ThreadTimer

# One sample of the stack lands on a different line each time. This many traced lines show the whole loop.
TRACED_LINES = 4000


class Watchdog:
    def __init__(
        self, files: Container[str], stop: Callable[[str, dict[str, Any]], None], has_timers: bool
    ) -> None:
        self._files = files
        self._stop = stop
        self._reason = ""
        self._seen: list[tuple[int, str, int, str]] = []
        self._timer = (SignalTimer if has_timers else ThreadTimer)(self._tick)

    def arm(self, seconds: float) -> None:
        self._timer.set(seconds)

    def disarm(self) -> str:
        """Returns the limit that the run had passed, if it ended before the loop could be traced."""
        sys.settrace(None)
        self._timer.set(0)
        reason, self._reason = self._reason, ""
        self._seen.clear()
        return reason

    def bite(self, reason: str) -> None:
        if self._reason:
            return
        self._reason = reason
        frame: FrameType | None = sys._getframe()
        while frame:
            if frame.f_code.co_filename in self._files:
                frame.f_trace = self._trace
            frame = frame.f_back
        sys.settrace(lambda frame, event, arg: None)

    def _tick(self) -> None:
        if self._seen:  # each turn of the loop is slow
            self._report()
        self.bite("cpu")

    def _trace(self, frame: FrameType, event: str, arg: object) -> Any:
        if event == "line":
            self._seen.append((id(frame), frame.f_code.co_filename, frame.f_lineno, frame.f_code.co_name))
            if len(self._seen) >= TRACED_LINES:
                self._report()
        return self._trace

    def _report(self) -> None:
        # Calls come and go; the frame that is still taking steps at the end holds the loop.
        last, file, _, function = self._seen[-1]
        lines = [line for frame, _, line, _ in self._seen[len(self._seen) // 2 :] if frame == last]
        self._stop(
            self._reason, {"file": file, "line": min(lines), "last_line": max(lines), "function": function}
        )

"""Stops a run that has used its CPU time or its output, finds the loop that it was in, and tells slow from endless.

Now and then it follows the program for a few lines. A `while` loop that starts two turns with nothing changed
can never end, so it is stopped at once. At the limit less is asked: nothing changed that bears on the loop's end.
"""

import marshal
import sys
from _thread import _count
from collections.abc import Callable
from time import process_time
from types import FrameType
from typing import Any

from .compiler import Loops
from .places import here
from .state import ReachableState
from .timers import Timer

_LINES_AT_THE_LIMIT = 4000  # one sample lands on a different line each time; so many show the whole loop
_LINES_BEFORE = 300
_MOST_TURNS = 40  # compared in one look
_MOST_SECONDS = 0.05  # spent comparing, before the limit

Stop = Callable[[str, dict[str, Any]], None]
# What has passed between the program and the world, with or without its output.
Outside = Callable[[bool], object]


class Watchdog:
    def __init__(self, stop: Stop, outside: Outside, timer: Timer) -> None:
        self.loops: dict[str, bytes] = {}  # for each of the student's files
        self.looks_early = True  # not while a tracer follows the program
        self._stop = stop
        self._outside = outside
        self._timer = timer(self._tick)
        self._unpacked: dict[str, Loops] = {}
        self._lines: list[tuple[int, str, int, str]] = []
        self._turns: dict[tuple[int, int, int], list[object]] = {}  # by frame, first line and last line
        self._reason = ""
        self._ticks = 0
        self._deadline = self._grace = self._spent = 0.0

    def arm(self, seconds: float) -> None:
        self._ticks, self._spent = 0, 0.0
        self._deadline, self._grace = process_time() + seconds, max(seconds / 5, 0.1)
        self._timer.set(seconds + self._grace)

    def disarm(self) -> str:
        """Returns the limit that the run had passed, if it ended before its loop could be followed."""
        self._timer.set(0)
        sys.settrace(None)
        reason, self._reason = self._reason, ""
        return reason

    def bite(self, reason: str) -> None:
        if not self._reason:
            self._reason = reason
            self._look()

    def _tick(self) -> None:
        self._ticks += 1
        overdue = process_time() - self._deadline
        if overdue > self._grace / 2 and self._reason and self._lines:  # each turn of the loop is slow
            self._report()
        elif overdue > self._grace and self._reason:  # in C code that lets ticks in, and has no lines
            self._stop("cpu", here(self.loops))
        elif overdue > 0:
            self.bite("cpu")
        elif self._reason or not self.looks_early:
            return
        elif self._ticks.bit_count() == 1 and self._spent < _MOST_SECONDS:
            self._look()

    def _look(self) -> None:
        self._lines, self._turns = [], {}
        frame: FrameType | None = sys._getframe()
        while frame:
            if frame.f_code.co_filename in self.loops:
                frame.f_trace = self._trace
            frame = frame.f_back
        sys.settrace(lambda frame, event, arg: None)

    def _trace(self, frame: FrameType, event: str, arg: object) -> Any:
        file, line = frame.f_code.co_filename, frame.f_lineno or 0
        for owner, first, last in list(self._turns):  # a loop that was left may rightly start again
            if owner == id(frame) and (event == "return" or not first <= line <= last):
                del self._turns[owner, first, last]
        if event != "line":
            return self._trace
        self._lines.append((id(frame), file, line, frame.f_code.co_name))
        if file not in self._unpacked:
            self._unpacked[file] = marshal.loads(self.loops[file])
        if line in self._unpacked[file] and _count() <= self._timer.threads:
            self._compare_turn(frame, line, *self._unpacked[file][line])
        if self._reason and len(self._lines) >= _LINES_AT_THE_LIMIT:
            self._report()
        elif not self._reason and len(self._lines) >= _LINES_BEFORE:
            sys.settrace(None)
        return self._trace

    def _compare_turn(
        self, frame: FrameType, first: int, last: int, names: list[str], deciding: list[str]
    ) -> None:
        earlier = self._turns.setdefault((id(frame), first, last), [])
        if len(earlier) >= _MOST_TURNS or (self._spent > _MOST_SECONDS and not self._reason):
            return
        started, early = process_time(), not self._reason
        scopes = [dict(frame.f_locals), frame.f_globals]
        digest = ReachableState(names if early else deciding, scopes, self.loops).digest()
        turn = (frame.f_lasti, digest, self._outside(early))
        if digest is not None and turn in earlier:
            where = {"file": frame.f_code.co_filename, "line": first, "last_line": last}
            self._stop(self._reason or "cpu", {**where, "function": frame.f_code.co_name, "endless": True})
        earlier.append(turn)
        if early:  # the program does not pay for being looked at
            spent = process_time() - started
            self._spent += spent
            self._deadline += spent
            self._timer.set(max(self._deadline - process_time(), 0) + self._grace)

    def _report(self) -> None:
        # Calls come and go; the frame that is still taking steps at the end holds the loop.
        last, file, _, function = self._lines[-1]
        lines = [line for frame, _, line, _ in self._lines[len(self._lines) // 2 :] if frame == last]
        self._stop(
            self._reason, {"file": file, "line": min(lines), "last_line": max(lines), "function": function}
        )

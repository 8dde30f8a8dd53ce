"""Notes which of the student's lines printed, asked and returned. It costs so little that every run does it."""

import sys
from collections.abc import Callable, Iterable
from types import FrameType
from typing import Any

from .wire import ASKED, ENDED, Wire

_MOST_WRITES = 5_000  # of one run, so that a program which prints a lot is not slowed
_MOST_NOTES = 30_000
_getframe, _getprofile, _setprofile = sys._getframe, sys.getprofile, sys.setprofile


class Places:
    def __init__(self, wire: Wire, files: Iterable[str]) -> None:
        self._wire = wire
        self._numbers = {file: number for number, file in enumerate(files)}
        self._entered: FrameType | None = None
        self.writes_left = _MOST_WRITES

    def printed(self, size: int) -> None:
        self.writes_left -= 1
        # A buffer of the program's own is emptied far from the line that filled it.
        self._note(_getframe(2) if sys.stdout is sys.__stdout__ else None, size)

    def asked(self) -> None:
        self._note(_getframe(2), ASKED)

    def call(self, target: Callable[..., object], args: Any) -> object:
        """A frame remembers its last line, so it is enough to catch the first one and then stop listening."""
        self.writes_left = _MOST_WRITES
        if _getprofile():
            return target(*args)
        _setprofile(self._catch)
        try:
            value = target(*args)
            self._note(self._entered, ENDED)
            return value
        finally:
            _setprofile(None)
            self._entered = None

    def _catch(self, frame: FrameType, event: str, arg: object) -> None:
        if frame.f_code.co_filename in self._numbers:
            self._entered = frame
            _setprofile(None)

    def _note(self, frame: FrameType | None, what: int) -> None:
        while frame and frame.f_code.co_filename not in self._numbers:
            frame = frame.f_back
        file, line = (self._numbers[frame.f_code.co_filename], frame.f_lineno or 0) if frame else (0, 0)
        notes = self._wire.places
        if notes and what >= 0 and notes[-2] == line and notes[-3] == file and notes[-1] >= 0:
            notes[-1] += what
        elif len(notes) < _MOST_NOTES:
            notes += (file, line, what)

"""Notes which of the student's lines printed, asked and returned. It costs so little that every run does it."""

import sys
from collections.abc import Callable, Iterable
from types import FrameType
from typing import Any

from .wire import ASKED, ENDED, Wire

_MOST_NOTES = 5_000  # in one run, so that a program which prints a lot is not slowed
_getframe, _getprofile, _setprofile = sys._getframe, sys.getprofile, sys.setprofile


class PlaceRecorder:
    def __init__(self, wire: Wire, files: Iterable[str]) -> None:
        self.room = _MOST_NOTES
        self._wire = wire
        self._numbers = {file: number for number, file in enumerate(files)}
        self._entered: FrameType | None = None

    def note(self, depth: int, what: int) -> None:
        """`what` is a number of bytes printed, or ASKED. The frames up to `depth` are known to be ours."""
        self.room -= 1
        try:
            frame: FrameType | None = _getframe(depth)
        except ValueError:  # Python itself is writing, on its way out
            frame = None
        # A buffer of the program's own is emptied far from the line that filled it.
        while frame and (what == ASKED or sys.stdout is sys.__stdout__):
            file = self._numbers.get(frame.f_code.co_filename)
            if file is not None:
                self._wire.places.extend((file, frame.f_lineno or 0, what))
                return
            frame = frame.f_back
        self._wire.places.extend((0, 0, what))

    def call(self, target: Callable[..., object], args: Any) -> object:
        """A frame remembers its last line, so it is enough to catch the first one and then stop listening."""
        self.room = _MOST_NOTES
        if _getprofile():
            return target(*args)
        _setprofile(self._catch)
        try:
            value = target(*args)
            if frame := self._entered:
                self._wire.places.extend(
                    (self._numbers[frame.f_code.co_filename], frame.f_lineno or 0, ENDED)
                )
            return value
        finally:
            _setprofile(None)
            self._entered = None

    def _catch(self, frame: FrameType, event: str, arg: object) -> None:
        if frame.f_code.co_filename in self._numbers:
            self._entered = frame
            _setprofile(None)

"""Where in the student's code something happened: an error, a print, a question or a return."""

import sys
from collections.abc import Callable, Container, Iterable
from types import CodeType, FrameType, FunctionType
from typing import Any

from .wire import ASKED, ENDED, Wire

_MOST_NOTES = 5_000  # in one run, so that a program which prints a lot is not slowed
_getframe, _getprofile, _setprofile = sys._getframe, sys.getprofile, sys.setprofile
_monitoring, _TOOL = getattr(sys, "monitoring", None), 3


class PlaceRecorder:
    """Notes which lines printed, asked and returned. It costs so little that every run does it."""

    def __init__(self, wire: Wire, files: Iterable[str]) -> None:
        self.room = _MOST_NOTES
        self._wire = wire
        self._numbers = {file: number for number, file in enumerate(files)}
        self._entered: FrameType | None = None
        if _monitoring:
            if not _monitoring.get_tool(_TOOL):
                _monitoring.use_tool_id(_TOOL, "places")
            _monitoring.register_callback(_TOOL, _monitoring.events.PY_START, self._catch_start)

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
        self.room, self._entered = _MOST_NOTES, None
        if _getprofile():
            return target(*args)
        code = target.__code__ if type(target) is FunctionType else None
        if _monitoring and code and code.co_filename in self._numbers:
            # From Python 3.12 on, setting a profile function makes it go over all the code that then runs.
            _monitoring.set_local_events(_TOOL, code, _monitoring.events.PY_START)
        else:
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

    def _catch_start(self, code: CodeType, offset: int) -> None:
        assert _monitoring
        self._entered = self._entered or _getframe(1)
        _monitoring.set_local_events(_TOOL, code, 0)

    def _catch(self, frame: FrameType, event: str, arg: object) -> None:
        if frame.f_code.co_filename in self._numbers:
            self._entered = frame
            _setprofile(None)


def describe(error: BaseException, files: Container[str]) -> dict[str, Any]:
    try:
        message = str(error)[:300]
    except Exception:
        message = ""
    crash: dict[str, Any] = {
        "kind": type(error).__name__,
        "bases": " ".join(base.__name__ for base in type(error).__mro__)[:1000],
        "message": message,
        "name": str(getattr(error, "name", "") or ""),
    }
    places = []
    step = error.__traceback__
    while step:
        code = step.tb_frame.f_code
        if code.co_filename in files:
            places.append((code.co_filename, step.tb_lineno, code.co_name))
        step = step.tb_next
    if isinstance(error, SyntaxError) and error.filename and error.filename in files:
        places.append((error.filename, error.lineno or 1, ""))
    if isinstance(error, RecursionError):  # where the stack happened to overflow is not the cause
        places = sorted(set(places[-50:]), key=lambda place: (places.count(place) > 5, place))
    if places:
        crash["file"], crash["line"], crash["function"] = places[-1]
    return crash


def here(files: Container[str]) -> dict[str, Any]:
    frame: Any = sys._getframe()
    while frame and frame.f_code.co_filename not in files:
        frame = frame.f_back
    return {"file": frame.f_code.co_filename, "line": frame.f_lineno} if frame else {}

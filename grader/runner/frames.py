"""What a child tells the grader. Its stream is split into these frames, and none of it is trusted."""

from __future__ import annotations

import json
import re
from functools import lru_cache
from typing import Any, NamedTuple

LIMIT_ENDINGS = ("cpu", "wall", "memory", "output", "prompts", "processes", "scratch")
_ENDINGS = ("returned", "waiting", "exited", "crashed", "died", "missing", "signature", *LIMIT_ENDINGS)
_CRASH_TEXTS = dict.fromkeys(("kind", "bases", "message", "name", "file", "function"), str)
_CRASH_FIELDS = {**_CRASH_TEXTS, "line": int, "last_line": int, "endless": bool}
_decode_json = json.JSONDecoder().raw_decode
_LONGEST_REMEMBERED = 200  # bytes of a line


class Ready(NamedTuple):
    """The child is confined, and has its job."""


class Compiled(NamedTuple):
    code: str
    functions: list[Any]
    global_names: list[str]
    crash: dict[str, Any]


class Loading(NamedTuple):
    """The top-level statement that is about to run."""

    file: str
    line: int


class Loaded(NamedTuple):
    failed_imports: list[dict[str, Any]]


class Output(NamedTuple):
    text: str
    is_error: bool = False  # it went to standard error


class Prompt(NamedTuple):
    reads_to_the_end: bool


class Key(NamedTuple):
    """The program read the next of its request's own keys or, in a dialogue, the next value in the last key."""


class Pause(NamedTuple):
    """The program asked for Enter and keeps nothing of it, so it was not made to wait."""


class Enter(NamedTuple):
    function: str
    args: list[object]


class Leave(NamedTuple):
    function: str
    value: object


class Step(NamedTuple):
    """One of the request's steps is over."""

    value: object
    crash: dict[str, Any]


class Written(NamedTuple):
    file: str
    content: str  # its bytes, each as the character of that number


class Depth(NamedTuple):
    function: str
    most: int  # of its calls that were under way at once


class Noted(NamedTuple):
    """The child made up for a difference from the author's computer. `code` names the sentence that says so."""

    code: str
    subject: str  # a name, or a file and a line, as in `a.py:3`
    detail: str

    @property
    def place(self) -> tuple[str, int]:
        """The line is 0 if the subject has none."""
        file, _, line = self.subject.rpartition(":")
        return file, int(line) if re.fullmatch("[0-9]{1,9}", line) else 0


class Places(NamedTuple):
    """The lines that printed the output since the last such frame, or asked, or ended a call."""

    notes: str  # a list of numbers, which is read only if the run fails


class Traced(NamedTuple):
    rows: list[Any]
    was_stopped: bool  # where it was asked to, before the run's own end


class End(NamedTuple):
    ending: str
    value: object = None
    args: object = None  # as the call left them
    crash: dict[str, Any] = {}  # noqa: RUF012 (never changed)
    is_last: bool = True  # otherwise the program is as fresh as before, and can take another call
    drew: bool = False  # a random number


Frame = (
    Ready
    | Compiled
    | Loading
    | Loaded
    | Output
    | Prompt
    | Key
    | Pause
    | Enter
    | Leave
    | Step
    | Written
    | Depth
    | Noted
    | Places
    | Traced
    | End
)

_SHAPES: dict[str, tuple[Any, tuple[type, ...]]] = {
    "ready": (Ready, ()),
    "compiled": (Compiled, (str, list, list, dict)),
    "loading": (Loading, (str, int)),
    "loaded": (Loaded, (list,)),
    "output": (Output, (str, bool)),
    "prompt": (Prompt, (bool,)),
    "key": (Key, ()),
    "pause": (Pause, ()),
    "enter": (Enter, (str, list)),
    "leave": (Leave, (str, object)),
    "step": (Step, (object, dict)),
    "written": (Written, (str, str)),
    "depth": (Depth, (str, int)),
    "noted": (Noted, (str, str, str)),
    "traced": (Traced, (list, bool)),
    "end": (End, (str, object, object, dict, bool, bool)),
}


def as_json(frame: Frame) -> list[object]:
    return [type(frame).__name__.lower(), *frame]


def from_json(given: Any) -> Frame:
    """Raises ValueError, LookupError or TypeError for what is no frame."""
    name, *fields = given
    kind, types = _SHAPES[name]
    if len(fields) != len(types) or not all(map(isinstance, fields, types)):
        raise ValueError(name)
    frame: Frame = kind._make(fields)
    if isinstance(frame, End) and (
        frame.ending not in _ENDINGS or (frame.crash and not _is_crash(frame.crash))
    ):
        raise ValueError(name)
    if isinstance(frame, Step) and not _is_crash(frame.crash):
        raise ValueError(name)
    if isinstance(frame, Loaded) and not all(map(_is_crash, frame.failed_imports)):
        raise ValueError(name)
    return frame


def _is_crash(crash: object) -> bool:
    return isinstance(crash, dict) and all(
        type(value) is _CRASH_FIELDS[name] and len(str(value)) <= 1000 for name, value in crash.items()
    )


class FrameReader:
    def __init__(self, marker: bytes) -> None:
        self._marker = marker
        self._buffer = bytearray()
        self._searched = 0

    @property
    def unframed(self) -> int:
        """Bytes of output held that no frame has begun after."""
        start = self._buffer.find(self._marker)
        return len(self._buffer) if start < 0 else start

    def feed(self, data: bytes) -> None:
        self._buffer += data

    def take(self) -> list[Frame]:
        """The next whole frame, after the output that came before it; nothing if there is none yet."""
        start = self._buffer.find(self._marker)
        if start < 0:
            return []
        stop = self._buffer.find(b"\n", max(start, self._searched))
        if stop < 0:
            self._searched = len(self._buffer)
            return []
        frames: list[Frame] = [Output(_as_text(self._buffer[:start]))] if start else []
        line = bytes(self._buffer[start + len(self._marker) : stop])
        frames += _frames_on(line) if len(line) > _LONGEST_REMEMBERED else _remembered_frames_on(line)
        del self._buffer[: stop + 1]
        self._searched = 0
        return frames

    def rest(self, most: int) -> str:
        return _as_text(self._buffer[: min(self.unframed, most)])


def _as_text(printed: bytearray) -> str:
    return printed.decode("utf-8", "surrogateescape")


def _frames_on(line: bytes) -> tuple[Frame, ...]:
    """Returns its frame, after the places that follow it on the line."""
    try:
        text = line.decode()
        given, size = _decode_json(text)
        frame = from_json(given)
    except (ValueError, LookupError, TypeError, RecursionError):
        return (End("died"),)
    return (Places(text[size:]), frame) if size < len(text) else (frame,)


# Most lines come again and again. Their frames are shared, so nobody may change a frame's lists.
_remembered_frames_on = lru_cache(maxsize=8192)(_frames_on)

"""Splits a child's stream into output and frames, and trusts none of it."""

from __future__ import annotations

import json
from typing import Any

Frame = list[Any]

_decode_json = json.JSONDecoder().raw_decode
LIMIT_ENDINGS = ("cpu", "wall", "memory", "output", "prompts", "processes", "scratch")
_ENDINGS = ("returned", "waiting", "exited", "crashed", "missing", "signature", *LIMIT_ENDINGS)
_CRASH_FIELDS = dict.fromkeys(("kind", "bases", "message", "name", "file", "function"), str) | {
    "line": int,
    "last_line": int,
}
_SHAPES: dict[str, list[type]] = {
    "ready": [],
    "key": [],
    "compiled": [dict],
    "prompt": [bool],
    "loading": [str, int],
    "loaded": [list],
    "enter": [str, list],
    "leave": [str, object],
    "end": [dict],
}


def end(ending: str, **crash: object) -> Frame:
    """The frame for a run that the grader itself ended."""
    return ["end", {"ending": ending, "crash": crash, "last": True}]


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
        stop = self._buffer.find(b"\n", max(start, self._searched)) if start >= 0 else -1
        if stop < 0:
            self._searched = len(self._buffer) if start >= 0 else 0
            return []
        frames = [*_output(self._buffer[:start]), _parse(self._buffer[start + len(self._marker) : stop])]
        del self._buffer[: stop + 1]
        self._searched = 0
        return frames

    def rest(self, most: int) -> str:
        return _decode(self._buffer[: min(self.unframed, most)])


def _decode(data: bytearray) -> str:
    return data.decode("utf-8", "surrogateescape")


def _output(data: bytearray) -> list[Frame]:
    return [["output", _decode(data)]] if data else []


def _parse(data: bytearray) -> Frame:
    try:
        frame: Frame = _decode_json(data.decode("ascii"))[0]
        shape = _SHAPES[frame[0]]
        if len(frame) == len(shape) + 1 and all(map(isinstance, frame[1:], shape)) and _sound(frame):
            return frame
    except (ValueError, LookupError, TypeError, RecursionError):
        pass
    return end("died")


def _sound(frame: Frame) -> bool:
    if frame[0] == "end":
        return frame[1]["ending"] in _ENDINGS and ("crash" not in frame[1] or _is_crash(frame[1]["crash"]))
    return frame[0] != "loaded" or all(map(_is_crash, frame[1]))


def _is_crash(crash: object) -> bool:
    return isinstance(crash, dict) and all(
        type(value) is _CRASH_FIELDS[name] and len(str(value)) <= 1000 for name, value in crash.items()
    )

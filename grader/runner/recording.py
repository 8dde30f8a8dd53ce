"""Recordings of the reference, which a student's kit carries in place of its code."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from grader.core.errors import AssignmentError
from grader.runner.executor import NOTHING_COMPILED, Conversation, Executor
from grader.runner.frames import Compiled, Frame, Loaded, Loading, Noted, Places, as_json, from_json
from grader.runner.request import Reply, Request

# Each request's frames. A dialogue is a tree: what came next is under the text of each reply.
Recording = dict[str, Any]
_FRAMES = "frames"


class Recorder:
    """Adds to `recording` what `live` answers. With no `live`, it answers from the recording alone."""

    def __init__(self, recording: Recording, live: Executor | None = None) -> None:
        self._recording = recording
        self._live = live
        self.noted: list[Noted] = []

    def keep_year(self, year: int) -> int:
        """Returns the year on the reference's clock, which is this one if the recording is new."""
        return int(self._recording.setdefault("year", year))

    def compile(self) -> Compiled:
        if self._live:
            self._live.compile()
        return NOTHING_COMPILED  # the names of the reference's functions are part of the solution

    def calls(self, requests: Sequence[Request]) -> list[list[Frame]]:
        if self._live:
            requests = requests[: len(answers := self._live.calls(requests))]
            for request, frames in zip(requests, answers, strict=True):
                self._recording[request.identity] = {_FRAMES: _observable(frames)}
        answers = []
        for request in requests:
            if answers and request.identity not in self._recording:
                break
            answers.append(_recorded(self._recording.get(request.identity)))
        return answers

    def converse(self, request: Request) -> Conversation:
        return _Playback(self._recording, request, self._live.converse(request) if self._live else None)

    def with_entry(self, text: str) -> Executor:
        raise AssignmentError("a recording has no source to edit")

    def close(self) -> None:
        if self._live:
            self._live.close()


class _Playback:
    def __init__(self, recording: Recording, request: Request, live: Conversation | None) -> None:
        self._node = recording
        self._identity = request.identity
        self._live = live

    def advance(self, reply: Reply | None) -> list[Frame]:
        step = self._identity if reply is None else repr(reply)
        if self._live:
            self._node.setdefault(step, {})[_FRAMES] = _observable(self._live.advance(reply))
        frames = _recorded(self._node.get(step))
        self._node = self._node[step]
        return frames

    def close(self) -> None:
        if self._live:
            self._live.close()


def _observable(frames: list[Frame]) -> list[object]:
    return [as_json(frame) for frame in frames if not isinstance(frame, (Loading, Loaded, Places))]


def _recorded(node: Recording | None) -> list[Frame]:
    if node is None:
        raise AssignmentError(
            "the kit has no recording of this run: what a check asks of the reference must depend on the seed alone"
        )
    return list(map(from_json, node[_FRAMES]))

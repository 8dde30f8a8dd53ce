"""Runs a request again with the same keys and replies, and follows it line by line."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from typing import Any, NamedTuple

from grader.runner.executor import NotRun
from grader.runner.frames import End, Enter, Frame, Key, Output, Prompt, Step, Traced
from grader.runner.request import Request, Tracing
from grader.runner.run import Run, Trail, steady

_MOST_LINES = 30_000
_MOST_LINES_OF_A_HANG = 2_000
_HANGS = ("cpu", "output", "prompts")
_ENDINGS = ("returned", "waiting", "exited", "crashed", *_HANGS)  # any other would cost a second wait
_TEXT = (str, type(None))
_ROW: tuple[Any, ...] = (int, int, str, int, int, str, dict, str, _TEXT, _TEXT, str, int)


class Row(NamedTuple):
    """A line that ran."""

    number: int  # it skips where rows were left out
    call: int  # tells one call's rows from another's
    kind: str  # `line`, `call` for a function's start, or `back` for the rest of a line that made a call
    file: int
    line: int
    function: str
    values: dict[str, str]  # afterwards
    printed: str
    typed: str | None
    returned: str | None
    raised: str
    column: int  # the furthest at which a part of the line that ran starts, or -1


class Trace(NamedTuple):
    rows: list[Row]
    is_cut: bool  # the run went on after the last row
    is_whole: bool = False  # the program came to its end there


def trace(run: Run, printed: int | None = None, pauses: int | None = None) -> Trace | None:
    """The lines run up to so many bytes of output or pauses, or else to the end. None if the repeat differs."""
    trail = run._trail
    is_stuck_in_c = run.ending == "cpu" and not run.crash.last_line
    if trail is None or run.ending not in _ENDINGS or is_stuck_in_c:
        return None
    if pauses is None:
        pauses = len(trail.replies) if trail.request.keys is None else sys.maxsize
    tracing = Tracing(
        _MOST_LINES_OF_A_HANG if run.ending in _HANGS else _MOST_LINES,
        sys.maxsize if printed is None else printed,
        pauses,
        _steps_to_take(trail),
    )
    try:
        frames = _repeat(trail, replace(trail.request, tracing=tracing))
    except NotRun:
        return None
    traced = next((frame for frame in frames if isinstance(frame, Traced)), None)
    if not traced or not all(map(_is_row, traced.rows)):
        return None
    story, first_story = _story(frames), _story(trail.frames)
    if traced.was_stopped:
        # A hang was stopped at another moment the first time.
        is_same = first_story.startswith(story.rpartition("\0end")[0]) or (
            run.ending in _HANGS and story.startswith(first_story.rpartition("\0end")[0])
        )
    else:
        is_same = story == first_story
    end = frames[-1]
    is_cut = isinstance(end, End) and end.ending in _HANGS
    is_whole = isinstance(end, End) and end.ending == "returned" and not traced.was_stopped
    return Trace([Row(*row) for row in traced.rows], is_cut, is_whole) if is_same and traced.rows else None


def _steps_to_take(trail: Trail) -> int:
    """How many steps reach the one that failed. A test file's first step is its list of tests."""
    taken = sum(isinstance(frame, Step) for frame in trail.frames)
    return (taken if trail.step is None else trail.step) + 1


def _repeat(trail: Trail, request: Request) -> list[Frame]:
    with closing(trail.executor.converse(request)) as conversation:
        frames = conversation.advance(None)
        for reply in trail.replies:
            last = frames[-1]
            if not isinstance(last, Prompt if isinstance(reply, str) else Enter):
                break
            frames += conversation.advance(reply)
        return frames


def _story(frames: Sequence[Frame]) -> str:
    """All that a check can see of a run, in order."""
    parts = []
    for frame in frames:
        if isinstance(frame, Output):
            parts.append(frame.text)
        elif isinstance(frame, (Prompt, Key)):
            parts.append("\0key")
        elif isinstance(frame, Enter):
            parts.append(f"\0{frame}")
        elif isinstance(frame, Step):
            parts.append(f"\0step {frame.value} {frame.crash.get('kind')}")
        elif isinstance(frame, End):
            crash = frame.crash.get("kind"), frame.crash.get("line")
            parts.append(f"\0end {frame.ending} {frame.value} {frame.args} {crash}")
    return steady("".join(parts))


def _is_row(row: Any) -> bool:
    if not isinstance(row, list) or len(row) != len(_ROW) or not all(map(isinstance, row, _ROW)):
        return False
    return all(isinstance(value, str) for value in Row(*row).values.values())

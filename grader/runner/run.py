"""What one run of a program did."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from grader.results import Event
from grader.runner.frames import End, Frame, Key, Loaded, Output
from grader.runner.request import Request
from grader.runner.values import decode, show

_ADDRESS = re.compile(r"(?<= at 0x)[0-9a-fA-F]{6,}(?=>)")
_KEPT_OF_A_LOOP = 1000


@dataclass(frozen=True)
class Crash:
    """An exception, or the place where a run was stopped."""

    kind: str = ""
    bases: str = ""  # the names of its class and of that class's bases, nearest first
    message: str = ""
    name: str = ""  # the name or module that was not found
    file: str = ""
    line: int = 0
    last_line: int = 0  # of the loop that it was in
    function: str = ""
    endless: bool = False  # that loop was seen to repeat itself


@dataclass(frozen=True)
class Run:
    """`ending` is `returned`, `waiting` (for a key), `exited`, `crashed`, `died`, `missing` (no such function),
    `signature` (it takes other arguments) or the name of a limit."""

    function: str | None
    args: tuple[Any, ...]
    ending: str
    events: tuple[Event, ...] = ()
    value: Any = None  # what was returned, or given to exit()
    args_after: tuple[Any, ...] = ()
    crash: Crash = Crash()
    failed_imports: tuple[Crash, ...] = ()  # passed over while the program was loaded for a call

    @cached_property
    def output(self) -> str:
        return "".join(event.text for event in self.events if event.kind == "output")

    @cached_property
    def errors(self) -> str:
        """The part of the output that went to standard error."""
        return "".join(event.text for event in self.events if event.is_error)

    @cached_property
    def typed(self) -> tuple[str, ...]:
        return tuple(event.text for event in self.events if event.kind == "typed")

    @cached_property
    def screens(self) -> tuple[str, ...]:
        """What was printed before the first key, and after each."""
        screens = [""]
        for event in self.events:
            if event.kind == "typed":
                screens.append("")
            elif event.kind == "output":
                screens[-1] += event.text
        return tuple(screens)


def call_text(function: str, args: Iterable[object]) -> str:
    return f"{function}({', '.join(map(show, args))})"


def steady(text: str) -> str:
    """Without memory addresses, which differ between runs."""
    return _ADDRESS.sub("...", text) if " at 0x" in text else text


def finished_run(
    request: Request, events: list[Event], end: End, failed_imports: tuple[Crash, ...] = ()
) -> Run:
    if end.ending in ("cpu", "wall") and events and events[-1].kind == "output":
        # How much a loop printed before it was stopped depends on the machine's speed.
        events = [*events[:-1], replace(events[-1], text=events[-1].text[:_KEPT_OF_A_LOOP])]
    crash = (
        Crash(**{**end.crash, "message": steady(end.crash.get("message", ""))}) if end.crash else Run.crash
    )
    after = decode(end.args)
    if not isinstance(after, tuple):
        after = ()
    value = decode(end.value)
    return Run(request.function, request.args, end.ending, tuple(events), value, after, crash, failed_imports)


def add_output(events: list[Event], output: Output) -> None:
    text = output.text
    if events and events[-1].kind == "output" and events[-1].is_error == output.is_error:
        text = events.pop().text + text
    if text:
        events.append(Event("output", steady(text), output.is_error))


def run_from_frames(request: Request, frames: list[Frame]) -> Run:
    events: list[Event] = []
    keys = list(request.keys or ())
    failed_imports: tuple[Crash, ...] = ()
    for frame in frames:
        if isinstance(frame, End):
            return finished_run(request, events, frame, failed_imports)
        if isinstance(frame, Output):
            add_output(events, frame)
        elif isinstance(frame, Key) and keys:
            events.append(Event("typed", keys.pop(0)))
        elif isinstance(frame, Loaded):
            failed_imports = tuple(Crash(**crash) for crash in frame.failed_imports)
    return finished_run(request, events, End("died"))

"""What one run of a program did."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from grader.results import Event
from grader.runner.executor import Request
from grader.runner.frames import Frame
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
    last_line: int = 0  # of an endless loop
    function: str = ""


@dataclass(frozen=True)
class Run:
    """`ending` is `returned`, `waiting` (for a key), `exited`, `crashed`, `died`, `missing` (no such function),
    `signature` (it takes other arguments), `skipped` (after too many timeouts) or the name of a limit."""

    function: str | None
    args: tuple[Any, ...]
    ending: str
    events: tuple[Event, ...] = ()
    value: Any = None  # what was returned, or given to exit()
    args_after: tuple[Any, ...] = ()
    crash: Crash = Crash()

    @cached_property
    def output(self) -> str:
        return "".join(event.text for event in self.events if event.kind == "output")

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


def finished_run(request: Request, events: list[Event], ending: dict[str, Any]) -> Run:
    crash = dict(ending.get("crash", ()))
    if "message" in crash:
        crash["message"] = steady(crash["message"])
    if ending["ending"] in ("cpu", "wall") and events and events[-1].kind == "output":
        # How much a loop printed before it was stopped depends on the machine's speed.
        events = [*events[:-1], Event("output", events[-1].text[:_KEPT_OF_A_LOOP])]
    after = decode(ending.get("args"))
    return Run(
        request.function,
        request.args,
        ending["ending"],
        tuple(events),
        decode(ending.get("value")),
        after if isinstance(after, tuple) else (),
        Crash(**crash) if crash else Run.crash,
    )


def add_output(events: list[Event], text: str) -> None:
    if events and events[-1].kind == "output":
        text = events.pop().text + text
    if text:
        events.append(Event("output", steady(text)))


def run_from_frames(request: Request, frames: list[Frame]) -> Run:
    events: list[Event] = []
    keys = list(request.keys or ())
    for frame in frames:
        if frame[0] == "output":
            add_output(events, frame[1])
        elif frame[0] == "key" and keys:
            events.append(Event("typed", keys.pop(0)))
    return finished_run(request, events, frames[-1][1])

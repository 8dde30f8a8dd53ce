"""What one run of a program did and, for a run that fails, where in its source it printed, asked and ended."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from grader.core.results import Event
from grader.core.texts import decoding
from grader.runner.child.wire import ASKED, END_OF_INPUT, ENDED
from grader.runner.executor import Executor
from grader.runner.frames import Depth, End, Enter, Frame, Key, Loaded, Output, Places, Step, Written
from grader.runner.request import Reply, Request
from grader.runner.values import decode, show

_NUMBER = re.compile(r"-?[0-9]{1,9}")

_ADDRESS = re.compile(r"(?<= at 0x)[0-9a-fA-F]{6,}(?=>)")
_KEPT_OF_A_LOOP = 1000


class Act(NamedTuple):
    kind: str  # `printed`, `asked` or `ended`
    file: int  # among the submission's sources
    line: int  # 0 if it is not known
    text: str
    printed: int  # the bytes of output so far, its own included
    pauses: int  # how often the run had waited for the grader before it
    screen: int
    step: int


@dataclass(eq=False)
class Trail:
    """A run's frames, with all that it takes to repeat it. Its `acts` are worked out only if it fails."""

    executor: Executor
    request: Request
    frames: Sequence[Frame]
    replies: Sequence[Reply] = field(default_factory=tuple)
    step: int | None = None  # of a sequence or a test file, the one that is meant

    @cached_property
    def acts(self) -> list[Act]:
        acts = []
        output = b""
        printed = pauses = screen = step = 0
        for frame in self.frames:
            if isinstance(frame, Output):
                output += frame.text.encode(
                    "utf-8", "surrogateescape" if _is_bytes(frame.text) else "replace"
                )
            elif isinstance(frame, Step):
                step += 1
            elif isinstance(frame, Enter) and frame.function in self.request.steered:
                pauses += 1
            elif isinstance(frame, Places):
                for file, line, what in _notes(frame.notes, len(output)):
                    size = max(what, 0)
                    text, output = output[:size].decode("utf-8", "surrogateescape"), output[size:]
                    printed += size
                    kind = {ASKED: "asked", ENDED: "ended"}.get(what, "printed")
                    acts.append(Act(kind, file, line, text, printed, pauses, screen, step))
                    pauses += what == ASKED
                    screen += what == ASKED
        return [act for act in acts if self.step in (None, act.step)]


def _is_bytes(text: str) -> bool:
    """Whether a child could have printed it, rather than forged it."""
    try:
        text.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:
        return False
    return True


def _notes(text: str, size: int) -> Iterator[tuple[int, int, int]]:
    """Each note's file, line and act. Unless they account for exactly `size` bytes, no line is named as printing."""
    numbers = list(map(int, _NUMBER.findall(text)))
    notes = list(zip(numbers[::3], numbers[1::3], numbers[2::3], strict=False))
    if sum(max(what, 0) for _, _, what in notes) == size:
        yield from notes
        return
    yield 0, 0, size
    yield from (note for note in notes if note[2] < 0)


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
    argv: tuple[str, ...] = ()
    files: dict[str, str] = field(default_factory=dict, hash=False)  # those asked for that it left, as text
    steps: tuple[Run, ...] = ()  # of a sequence, those that came to an end
    _depths: dict[str, int] = field(default_factory=dict, hash=False)
    _command: str = ""  # what to call it, if not a call or a whole script
    _drew: bool = False
    _left_a_trace: bool = True
    _trail: Trail | None = field(default=None, compare=False, repr=False)

    @property
    def exit_code(self) -> int | None:
        """As a shell would see it. None if the program did not end by itself."""
        is_of_main = self.ending == "returned" and self.function is None  # in C
        if (self.ending == "exited" or is_of_main) and isinstance(self.value, int):
            return self.value % 256
        if self.ending == "exited":
            return 0 if self.value is None else 1
        return {"returned": 0, "crashed": 1}.get(self.ending)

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


def without_errors(run: Run) -> Run:
    """The run as if it had printed nothing to standard error."""
    return replace(run, events=tuple(event for event in run.events if not event.is_error))


def without_questions(run: Run) -> Run:
    """The run without the questions that it asked between the values of one key."""
    if not any(event.is_question for event in run.events):
        return run
    return replace(run, events=tuple(event for event in run.events if not event.is_question))


def keys_of(run: Run) -> list[str]:
    """What was typed, less the end of input."""
    return [key for key in run.typed if key != END_OF_INPUT]


def steady(text: str) -> str:
    """The text without memory addresses, which differ between runs."""
    return _ADDRESS.sub("...", text) if " at 0x" in text else text


def finished_run(trail: Trail, events: list[Event], end: End, facts: Iterable[Frame] = ()) -> Run:
    """`facts` are the run's frames; those that are not events are read here."""
    if end.ending in ("cpu", "wall") and events and events[-1].kind == "output":
        # How much a loop printed before it was stopped depends on the machine's speed.
        events = [*events[:-1], replace(events[-1], text=events[-1].text[:_KEPT_OF_A_LOOP])]
    request, after = trail.request, decode(end.args)
    failed_imports: tuple[Crash, ...] = ()
    files, depths = {}, {}
    for frame in facts:
        if isinstance(frame, Loaded):
            failed_imports = tuple(map(_crash, frame.failed_imports))
        elif isinstance(frame, Written):
            text, _ = decoding.decode(frame.content.encode("latin-1", "replace"))
            files[frame.file] = decoding.with_plain_line_ends(text)
        elif isinstance(frame, Depth):
            depths[frame.function] = frame.most
    return Run(
        request.function,
        request.args,
        end.ending,
        tuple(events),
        decode(end.value),
        after if isinstance(after, tuple) else (),
        _crash(end.crash),
        failed_imports,
        request.setting.argv,
        files,
        _depths=depths,
        _drew=end.drew,
        _left_a_trace=end.is_last,
        _trail=trail,
    )


def _crash(fields: dict[str, Any]) -> Crash:
    return Crash(**{**fields, "message": steady(fields.get("message", ""))}) if fields else Run.crash


def add_output(events: list[Event], output: Output) -> None:
    text = output.text
    if (
        events
        and events[-1].kind == "output"
        and events[-1].is_error == output.is_error
        and not events[-1].is_question
    ):
        text = events.pop().text + text
    if text:
        events.append(Event("output", steady(text), output.is_error))


def is_a_question(text: str) -> bool:
    return text.rstrip().endswith(tuple(":?>="))


def mark_question(events: list[Event], is_sure: bool) -> None:
    """The program reads on in a key of several values, or passes a pause. What it has just printed may ask."""
    if not events or events[-1].kind != "output" or not (is_sure or is_a_question(events[-1].text)):
        return
    last = events.pop()
    start = last.text.rstrip().rfind("\n") + 1
    events += [replace(last, text=last.text[:start])] if start else []
    events.append(replace(last, text=last.text[start:], is_question=True))


def run_from_trail(trail: Trail) -> Run:
    request, frames = trail.request, trail.frames
    events: list[Event] = []
    of_step: list[Event] = []
    keys = list(request.keys or ())
    steps: list[Run] = []
    end = End("died")
    for frame in frames:
        if isinstance(frame, End):
            end = frame
            break
        if isinstance(frame, Output):
            add_output(events, frame)
            add_output(of_step, frame)
        elif isinstance(frame, Key) and keys:
            events.append(Event("typed", keys.pop(0)))
        elif isinstance(frame, Step):
            ending = "crashed" if frame.crash else "returned"
            own = replace(trail, step=len(steps))
            steps.append(finished_run(own, of_step, End(ending, frame.value, None, frame.crash)))
            of_step = []
    if request.tests:  # its own events are those of the test that it ended in
        return replace(finished_run(trail, of_step, end, frames), steps=tuple(steps))
    run = finished_run(trail, events, end, frames)
    return replace(run, steps=tuple(steps[: len(request.steps)])) if steps else run

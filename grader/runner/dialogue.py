"""A program that is running now, answered one key at a time."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from grader.core.results import Event
from grader.runner.executor import Executor
from grader.runner.frames import End, Enter, Frame, Key, Leave, Output, Pause, Prompt
from grader.runner.request import Reply, Request, Steering
from grader.runner.run import Run, Trail, add_output, call_text, finished_run, mark_question, steady
from grader.runner.values import decode, show


@dataclass
class Call:
    """A call that the program made to one of its own functions."""

    function: str
    args: tuple[Any, ...]
    value: Any = None
    returned: bool = False
    _takes_next_key: bool = field(default=False, repr=False)
    _changes: dict[int, Any] | None = field(default_factory=dict, repr=False)

    def change_argument(self, position: int, value: object) -> None:
        """Inside a wrapper: the function runs with another argument."""
        self._changes = {**(self._changes or {}), position: value}

    def supply(self, value: object) -> None:
        """Inside a wrapper: the function does not run, and its caller gets `value`."""
        self._changes, self.value = None, value

    def supply_next_key(self) -> None:
        """Inside a wrapper: the dialogue waits as if at a prompt, and supplies what is typed next."""
        self._changes, self._takes_next_key = None, True

    @property
    def supplied(self) -> bool:
        return self._changes is None


Wrapper = Callable[[Call], None]


class Dialogue:
    """Use it in a `with` block. `screen` and `calls` tell what happened since the last key."""

    def __init__(
        self, executor: Executor, request: Request, wrappers: Mapping[str, Wrapper], most_prompts: int
    ) -> None:
        self.screen = ""
        self.calls: list[Call] = []
        self.reads_to_the_end = False  # it is waiting in something like `sys.stdin.read()`
        self._executor = executor
        self._conversation = executor.converse(request)
        self._request = request
        self._wrappers = wrappers
        self._prompts_left = most_prompts
        self._events: list[Event] = []
        self._frames: list[Frame] = []
        self._replies: list[Reply] = []
        self._open_calls: list[Call] = []
        self._ending: End | None = None
        self._facts: list[Frame] = []  # the frames that came with the ending

    def __enter__(self) -> Dialogue:
        try:
            self._advance(None)
        except BaseException:
            self._conversation.close()
            raise
        return self

    def __exit__(self, *error: object) -> None:
        self._conversation.close()

    @property
    def waiting(self) -> bool:
        return self._ending is None

    @property
    def run(self) -> Run:
        """Everything so far."""
        trail = Trail(self._executor, self._request, tuple(self._frames), tuple(self._replies))
        return finished_run(trail, self._events, self._ending or End("waiting"), self._facts)

    def type(self, key: object) -> str:
        """Types a line and returns what appears until the next prompt or the end. After the end it does nothing."""
        if "\n" in str(key):
            raise ValueError(f"type one line at a time, not {key!r}")
        paused = self.calls[-1] if self.calls and self.calls[-1]._takes_next_key else None
        self.screen, self.calls = "", []
        if self.waiting and paused:
            paused.value = key
            self._advance(self._steer(paused))
        elif self.waiting:
            self._events.append(Event("typed", str(key)))
            self._advance(str(key))
        return self.screen

    def _advance(self, reply: Reply | None) -> None:
        while True:
            frames = self._conversation.advance(reply)
            self._frames += frames
            if reply is not None:
                self._replies.append(reply)
            for frame in frames:
                self._take(frame)
            last = frames[-1]
            if not isinstance(last, Enter):
                break
            call = self.calls[-1]
            self._wrappers[call.function](call)
            if call._takes_next_key:
                return
            reply = self._steer(call)
        if isinstance(last, Prompt) and self._prompts_left > 0:
            self._prompts_left -= 1
            self.reads_to_the_end = last.reads_to_the_end
        elif isinstance(last, End):
            self._ending, self._facts = last, frames
        else:
            self._ending = End("prompts" if isinstance(last, Prompt) else "died")

    def _take(self, frame: Frame) -> None:
        if isinstance(frame, Output):
            self.screen += steady(frame.text)
            add_output(self._events, frame)
        elif isinstance(frame, (Key, Pause)):
            mark_question(self._events, is_sure=isinstance(frame, Pause))
        elif isinstance(frame, Enter):
            self.calls.append(Call(frame.function, tuple(map(decode, frame.args))))
            self._open_calls.append(self.calls[-1])
        elif isinstance(frame, Leave):
            while self._open_calls:  # calls that ended in an exception never leave
                call = self._open_calls.pop()
                if call.function == frame.function:
                    call.value, call.returned = decode(frame.value), True
                    break

    def _steer(self, call: Call) -> Steering:
        if call._changes != {}:
            changed = [(call._changes or {}).get(position, value) for position, value in enumerate(call.args)]
            result = show(call.value) if call.supplied else call_text(call.function, changed)
            self._events.append(Event("grader", f"{call_text(call.function, call.args)} → {result}"))
        return call._changes, call.value

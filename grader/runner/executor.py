"""Runs one submission's code in child processes, and answers in frames."""

from __future__ import annotations

import marshal
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

from grader.errors import RunnerError
from grader.results import Submission
from grader.runner.child.wire import ABANDON
from grader.runner.frames import Frame, end
from grader.runner.launcher import Launcher
from grader.runner.limits import Limits
from grader.runner.process import Process
from grader.runner.values import canonical

_COMPILE_SECONDS = 10
_MOST_SKIPPED_STATEMENTS = 8
_MOST_TIMEOUTS = 30
_ABANDON_SECONDS = 1
_REPEAT_SHARE = 0.1  # of the time limits, for what has already used them up once
_FULL_PRICE_TARGETS = 4  # once so many functions have, everything gets that share

Steering = tuple[dict[int, Any] | None, Any]  # arguments to change, or None and the value to return
Reply = str | Steering


@dataclass(frozen=True)
class Request:
    """A call of `function`, or with None a run of the whole script."""

    function: str | None
    args: tuple[Any, ...] = ()
    keys: tuple[str, ...] | None = None  # None for a live dialogue
    repeat: int = 0  # tells equal requests apart, so that each draws its own random numbers
    load_keys: tuple[str, ...] = ()
    watched: tuple[str, ...] = ()
    steered: tuple[str, ...] = ()

    @cached_property
    def identity(self) -> str:
        return repr(
            (
                self.function,
                canonical(self.args),
                self.keys,
                self.repeat,
                self.load_keys,
                self.watched,
                self.steered,
            )
        )


class Conversation(Protocol):
    def advance(self, reply: Reply | None) -> list[Frame]:
        """Starts the run, or answers what it is waiting for. Returns the frames up to its next pause."""

    def close(self) -> None: ...


class Executor(Protocol):
    def outline(self) -> dict[str, Any]: ...

    def calls(self, requests: Sequence[Request]) -> list[list[Frame]]:
        """Each call's frames, for the first few requests at least. Those after a death are left out."""

    def converse(self, request: Request) -> Conversation: ...

    def close(self) -> None: ...


class Runner(Protocol):
    """Gives each submission its executor."""

    def executor(self, submission: Submission) -> Executor: ...

    def close(self) -> None: ...


class LiveRunner:
    def __init__(self, limits: Limits, seed: int, confined: bool = True) -> None:
        self.launcher = Launcher(confined)
        self._limits, self._seed = limits, seed

    def executor(self, submission: Submission) -> Executor:
        return LiveExecutor(self.launcher, submission, self._limits, self._seed)

    def close(self) -> None:
        self.launcher.close()


class LiveExecutor:
    def __init__(self, launcher: Launcher, submission: Submission, limits: Limits, seed: int) -> None:
        self._launcher = launcher
        self._limits = limits
        self._seed = seed
        self._sources = [(source.name, source.text) for source in submission.sources]
        self._files = [
            *((name, text.encode("utf-8", "replace")) for name, text in self._sources),
            *submission.data,
        ]
        self._skipped: list[tuple[str, int]] = []
        self._timeouts: Counter[str | None] = Counter()
        self._caller: Process | None = None
        self.idle: Process | None = None  # between two dialogues

    @cached_property
    def _compiled(self) -> dict[str, Any]:
        process = Process(self._launcher, self._limits, {"sources": self._sources})
        try:
            frame = process.receive(_COMPILE_SECONDS, _COMPILE_SECONDS + self._limits.wall_seconds)[-1]
        finally:
            process.close()
        if frame[0] != "compiled":
            raise RunnerError(f"the compiler stopped ({frame[1]['ending']})")
        compiled: dict[str, Any] = frame[1]
        return compiled

    def outline(self) -> dict[str, Any]:
        return {name: part for name, part in self._compiled.items() if name != "code"}

    def calls(self, requests: Sequence[Request]) -> list[list[Frame]]:
        caller, self._caller = self._caller, None
        process, frames = self.begin(requests, caller if caller and caller.alive else None)
        self._caller = process
        runs = [frames]
        while process and process.alive and len(runs) < len(requests):
            runs.append(self.receive(process, requests[0]))
        return runs

    def converse(self, request: Request) -> Conversation:
        return _LiveConversation(self, request)

    def close(self) -> None:
        for process in filter(None, (self._caller, self.idle)):
            process.close()

    def begin(
        self, requests: Sequence[Request], process: Process | None
    ) -> tuple[Process | None, list[Frame]]:
        """Starts the first run. A top-level statement that takes the child down is skipped from then on."""
        first = requests[0]
        cases = [
            (marshal.dumps(r.args), None if r.keys is None else list(r.keys), self._seed_of(r))
            for r in requests
        ]
        while self._timeouts.total() < _MOST_TIMEOUTS:
            process = process or self._start()
            cpu = self._limits.cpu_seconds * self._share(first)
            process.steered = first.steered
            shared = {name: getattr(first, name) for name in ("function", "load_keys", "watched", "steered")}
            process.command({**shared, "cases": cases, "cpu": cpu})
            frames = self.receive(process, first)
            statement = _died_loading(frames)
            if not statement or process.alive or len(self._skipped) >= _MOST_SKIPPED_STATEMENTS:
                return process, frames
            self._skipped.append(statement)
            process = None
        return process, [end("skipped")]

    def receive(self, process: Process, request: Request) -> list[Frame]:
        share = self._share(request)
        frames = process.receive(self._limits.cpu_seconds * share, self._limits.wall_seconds * share)
        if request.keys is not None and frames[-1][0] != "end":  # a call with its own keys never pauses
            frames[-1] = end("died")
            process.close()
        if frames[-1][0] == "end" and frames[-1][1]["ending"] in ("cpu", "wall"):
            self._timeouts["" if _died_loading(frames) else request.function] += 1
        return frames

    def _share(self, request: Request) -> float:
        timeouts = self._timeouts
        if not timeouts:
            return 1
        known_to_hang = any(timeouts[name] for name in (request.function, *request.watched))
        return (
            _REPEAT_SHARE if known_to_hang or timeouts[""] > 1 or len(timeouts) >= _FULL_PRICE_TARGETS else 1
        )

    def _seed_of(self, request: Request) -> int:
        return (self._seed << 32) + zlib.crc32(request.identity.encode("utf-8", "replace"))

    def _start(self) -> Process:
        job = {
            "skipped": self._skipped,
            **{name: self._compiled[name] for name in ("code", "self_contained")},
        }
        return Process(self._launcher, self._limits, job, self._files)


class _LiveConversation:
    def __init__(self, executor: LiveExecutor, request: Request) -> None:
        self._executor = executor
        self._request = request
        self._process: Process | None = None
        self._paused_at = ""

    def advance(self, reply: Reply | None) -> list[Frame]:
        executor = self._executor
        if self._process is None:
            idle, executor.idle = executor.idle, None
            self._process, frames = executor.begin([self._request], idle if idle and idle.alive else None)
        else:
            self._process.type(reply) if isinstance(reply, str) else self._process.command(reply)
            frames = executor.receive(self._process, self._request)
        self._paused_at = frames[-1][0]
        return frames

    def close(self) -> None:
        process, executor = self._process, self._executor
        if process and process.alive and executor.idle is None and executor.outline()["self_contained"]:
            if self._paused_at == "prompt":
                process.type(ABANDON)
                self._paused_at = process.receive(0, _ABANDON_SECONDS)[-1][0]
            if self._paused_at == "end":
                executor.idle = process
                return
        if process:
            process.close()


def _died_loading(frames: list[Frame]) -> tuple[str, int] | None:
    loading = [frame for frame in frames if frame[0] in ("loading", "loaded")]
    return (loading[-1][1], loading[-1][2]) if loading and loading[-1][0] == "loading" else None

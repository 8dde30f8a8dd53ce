"""Runs requests in child processes: a new one for each, unless the last call left no trace."""

from __future__ import annotations

import hashlib
import os
import sys
import tempfile
from binascii import a2b_base64
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count, takewhile
from typing import TYPE_CHECKING

from grader.core.errors import RunnerError
from grader.core.limits import Limits
from grader.core.results import Submission
from grader.runner.backends import Backend, module_code
from grader.runner.executor import NOTHING_COMPILED, Conversation, Executor, NotRun
from grader.runner.frames import Compiled, End, Frame, Loaded, Loading
from grader.runner.process import Process, remove_scratch
from grader.runner.request import Reply, Request
from grader.runner.values import packed

if TYPE_CHECKING:  # slow to import, and seldom needed
    from grader.runner.packages import Offer

MOST_TIMEOUTS = 30
MOST_TIMEOUT_SECONDS = 60  # in all, not counting loops that were seen to be endless
_FEWEST_TIMEOUTS = 4  # are paid for, however long the limit is
_COMPILE_SECONDS = 10
_FRAMEWORK_SECONDS = 3  # that pytest may take to start
_MOST_SKIPPED_STATEMENTS = 8


class LiveRunner:
    """It starts this system's back end when the first child is needed, and then keeps one child ready."""

    def __init__(self, limits: Limits, seed: int, confined: bool = True, offer: Offer | None = None) -> None:
        if sys.platform == "emscripten":
            from grader.runner.backends.browser import browser_limits

            limits = browser_limits(limits)
        self.limits = limits
        self.seed = seed
        self.confined = confined
        self.offer = offer
        self._scratch_root = ""
        self._numbers = count()
        self._backend: Backend | None = None
        self._ready: Process | None = None

    def executor(self, submission: Submission) -> Executor:
        return _LiveExecutor(self, submission)

    def start(self, job: dict[str, object], files: dict[str, bytes]) -> Process:
        process, self._ready = self._ready or self._new_process(), None
        try:
            process.begin(job, files)
            self._ready = self._new_process()
            process.await_ready()
        except BaseException:
            process.close()
            raise
        return process

    def close(self) -> None:
        if self._ready:
            with suppress(RunnerError):
                self._ready.close()
        if self._backend:
            self._backend.close()
        remove_scratch(self._scratch_root)
        self._ready, self._backend, self._scratch_root = None, None, ""

    def _new_process(self) -> Process:
        number = next(self._numbers)
        try:
            self._scratch_root = self._scratch_root or tempfile.mkdtemp(prefix="grader-")
            self._backend = self._backend or self._open_backend()
            scratch = os.path.join(self._scratch_root, str(number))
            os.mkdir(scratch)
            return Process(self._backend.start(number), scratch, self.limits)
        except OSError as error:
            raise RunnerError(f"a child process could not start: {error}") from error

    def _open_backend(self) -> Backend:
        offer = vars(self.offer) if self.offer else None
        if sys.platform == "emscripten":
            from grader.runner.backends.browser import BrowserBackend

            return BrowserBackend(self._scratch_root, self.limits, offer)
        if sys.platform != "linux" or os.environ.get("GRADER_BACKEND") == "pipes":
            from grader.runner.backends.pipes import PipeBackend

            return PipeBackend(self._scratch_root, self.limits, self.confined, offer)
        from grader.runner.backends.fork import ForkBackend

        return ForkBackend(self._scratch_root, self.limits, self.confined, offer)


class _LiveExecutor:
    def __init__(self, runner: LiveRunner, submission: Submission) -> None:
        self._runner = runner
        self._submission = submission
        self._sources = [(source.name, source.text) for source in submission.sources]
        self._files = {name: text.encode("utf-8", "replace") for name, text in self._sources}
        self._files.update(submission.data)
        self._code = b""
        self._skipped: dict[tuple[str, int], End] = {}  # top-level statements that took a child down
        self._timeouts, self._timeout_seconds = 0, 0.0
        self._caller: Process | None = None  # whose calls have left no trace so far
        self._called: str | None = None

    def compile(self) -> Compiled:
        if not self._sources:
            return NOTHING_COMPILED
        process = self._runner.start({"sources": self._sources}, {})
        try:
            frame = process.receive(_COMPILE_SECONDS)[-1]
        finally:
            process.close()
        if not isinstance(frame, Compiled):
            raise RunnerError(f"the compiler stopped ({frame})")
        self._code = a2b_base64(frame.code)
        return frame

    def calls(self, requests: Sequence[Request]) -> list[list[Frame]]:
        first, caller = requests[0], self._caller
        if not (caller and caller.alive and self._called == first.function and first.is_plain):
            self.close()
            self._caller, frames = self.begin(first)
            self._called = first.function
            return [frames]
        requests = list(takewhile(lambda request: request.is_plain, requests))
        caller.command([self._case(request) for request in requests])
        runs: list[list[Frame]] = []
        while caller.alive and len(runs) < len(requests):
            runs.append(self.receive(caller, first))
        last = runs[-1][-1]
        if isinstance(last, End) and last.ending == "memory":  # earlier calls' garbage may be to blame
            return runs[:-1] or self.calls(requests)
        return runs

    def converse(self, request: Request) -> Conversation:
        return _LiveConversation(self, request)

    def with_entry(self, text: str) -> Executor:
        entry = replace(self._submission.sources[0], text=text)
        return _LiveExecutor(self._runner, replace(self._submission, entry=entry))

    def close(self) -> None:
        caller, self._caller = self._caller, None
        if caller:
            caller.close()

    def begin(self, request: Request) -> tuple[Process, list[Frame]]:
        """Starts a run in a new child. A top-level statement that takes it down is skipped from then on."""
        while True:
            spent = self._timeout_seconds >= MOST_TIMEOUT_SECONDS and self._timeouts >= _FEWEST_TIMEOUTS
            if spent or self._timeouts >= MOST_TIMEOUTS:
                raise NotRun
            job: dict[str, object] = {
                "code": self._code,
                "skipped": list(self._skipped),
                "function": request.function,
                "case": self._case(request),
                "load_keys": request.load_keys,
                "watched": request.watched,
                "steered": request.steered,
                "argv": request.setting.argv,
                "writes": request.setting.writes,
                "measures_depth": request.setting.measures_depth,
                "steps": request.steps,
                "is_alone": not request.is_plain or bool(request.tracing),
                "tracing": request.tracing and request.tracing._asdict(),
            }
            if request.tests:
                job["tests"] = request.tests._asdict()
                job["modules"] = module_code("suite", f"{request.tests.kind}_suite")
            process = self._runner.start(job, self._files | dict(request.setting.files))
            frames = self.receive(process, request)
            statement, end = _died_loading(frames), frames[-1]
            if not statement or not isinstance(end, End) or len(self._skipped) >= _MOST_SKIPPED_STATEMENTS:
                return process, frames
            process.close()
            self._skipped[statement] = end

    def receive(self, process: Process, request: Request) -> list[Frame]:
        limits = self._runner.limits
        if request.tests:
            frames = process.receive_tests(limits.cpu_seconds + _FRAMEWORK_SECONDS)
        else:
            frames = process.receive(limits.cpu_seconds * (len(request.steps) or 1), request.steered)
        # A call with its own keys never pauses.
        if request.keys is not None and not isinstance(frames[-1], End):
            frames[-1] = End("died")
            process.close()
        end = frames[-1]
        if not isinstance(end, End):
            return frames
        if end.ending in ("cpu", "wall"):
            self._timeouts += 1
            if not end.crash.get("endless"):
                self._timeout_seconds += limits.cpu_seconds if end.ending == "cpu" else limits.wall_seconds
        # The statement that was too slow may be the one to define the name.
        if end.crash.get("kind") == "NameError":
            for earlier in self._skipped.values():
                if earlier.ending == "cpu" and not earlier.crash.get("endless"):
                    frames[-1] = earlier
        return frames

    def _case(self, request: Request) -> tuple[bytes, list[str] | None, int]:
        """The child's seed is a hash, so that a program cannot read the course's out of it."""
        hashed = hashlib.sha256(f"{self._runner.seed}:{request.identity}".encode("utf-8", "replace"))
        keys = None if request.keys is None else list(request.keys)
        return packed(request.args), keys, int.from_bytes(hashed.digest()[:4], "big")


class _LiveConversation:
    def __init__(self, executor: _LiveExecutor, request: Request) -> None:
        self._executor = executor
        self._request = request
        self._process: Process | None = None

    def advance(self, reply: Reply | None) -> list[Frame]:
        if self._process is None:
            self._process, frames = self._executor.begin(self._request)
            return frames
        if isinstance(reply, str):
            self._process.type(reply)
        else:
            self._process.command(reply)
        return self._executor.receive(self._process, self._request)

    def close(self) -> None:
        if self._process:
            self._process.close()


def _died_loading(frames: list[Frame]) -> tuple[str, int] | None:
    for frame in reversed(frames):
        if isinstance(frame, Loaded):
            return None
        if isinstance(frame, Loading):
            return frame.file, frame.line
    return None

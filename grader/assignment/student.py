"""The program being judged, with what a check needs beside it: the reference, chance and other verdicts."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable, Sequence

from grader.compare.messages import Message, check_wording
from grader.course.settings import Settings
from grader.explain.crashes import diagnose
from grader.explain.endings import explain
from grader.explain.failure import Failure
from grader.results import Note
from grader.runner.executor import Executor
from grader.runner.limits import Limits
from grader.runner.program import Program
from grader.runner.run import Crash, Run
from grader.texts import OwnCatalogue, Text, as_text

say = OwnCatalogue("judging")

FUNCTIONS = "file.functions"


class Student(Program):
    def __init__(
        self,
        executor: Executor,
        settings: Settings,
        limits: Limits,
        asked_for: Sequence[str],
        reference: Student | None,
        has_passed: Callable[[str], bool],
    ) -> None:
        super().__init__(executor, limits)
        self.reference: Student = reference or self
        self.wording = settings.wording
        self._seed = settings.seed
        self._asked_for = asked_for
        self._has_passed = has_passed
        self._free_messages = settings.free_messages
        self._messages_read: list[Sequence[Message]] = []
        self._doubts: dict[str, Note] = {}

    def random(self, purpose: str) -> random.Random:
        """A generator that depends on the seed and `purpose` alone: the same for every student."""
        return random.Random(f"{self._seed}:{purpose}")

    def passed(self, check: str) -> bool:
        return self._has_passed(check)

    def review(self, code: str, reason: Text | str) -> None:
        """Asks the instructor to look at this submission."""
        self._doubts.setdefault(code, Note(code, as_text(reason)))

    def failure(self, run: Run) -> Failure:
        """The explained failure of a run that crashed, hung, exited or could not start."""
        if run.ending in ("wall", "skipped", "died"):
            self.review(f"run-{run.ending}", say(f"review.{run.ending}"))
        if run.crash.kind == "ModuleNotFoundError":
            self._failed_imports[run.crash.message] = run.crash
        failure = explain(run, self, self._limits, self._asked_for)
        failure._uncallable = run.ending in ("missing", "signature")
        return failure

    def compare_wording(
        self,
        read: Callable[[Student], Sequence[Message]],
        spellings: Callable[[str], Iterable[str]] = lambda _: (),
    ) -> Run | None:
        """The messages that `read` finds must be worded as those that it finds in the reference.

        `spellings` gives other accepted versions of one of the reference's lines.
        """
        messages = read(self)
        self._messages_read.append(messages)
        printed = read(self.reference)
        scored = [message for message in printed if message.forms[0] not in self._free_messages]
        if scored or not printed:
            check_wording(self.wording, messages, scored, spellings)
        return messages[0].run if messages else None

    def _compiles(self) -> None:
        problem = self._executor.outline().get("crash")
        if problem:
            crash = Crash(**problem)
            message = say("does-not-compile", line=crash.line, error=f"{crash.kind}: {crash.message}")
            raise Failure(message, Run(None, (), "crashed", crash=crash), diagnosis=diagnose(crash, self))

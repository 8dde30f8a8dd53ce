"""The program being judged, with what a check needs beside it: the reference, chance and other verdicts."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from grader.judging.crashes import diagnose
from grader.judging.endings import explain
from grader.judging.outcomes import Failure
from grader.judging.wording import Message, check_wording
from grader.results import Note
from grader.runner.executor import Executor
from grader.runner.limits import Limits
from grader.runner.program import Program
from grader.runner.run import Crash, Run
from grader.texts import OwnCatalogue, Text, as_text

say = OwnCatalogue("judging")

FUNCTIONS = "file.functions"
DEFAULT_SEED = 1


@dataclass(frozen=True)
class Terms:
    """All that a verdict depends on, besides the submission and the assignment."""

    wording: str = "exact"
    seed: int = DEFAULT_SEED
    limits: Limits = Limits()  # noqa: RUF009 (frozen)
    confined: bool = True
    free_messages: tuple[str, ...] = ()  # forms whose wording is not scored


class Student(Program):
    def __init__(
        self,
        executor: Executor,
        terms: Terms,
        asked_for: Sequence[str],
        reference: Student | None,
        has_passed: Callable[[str], bool],
    ) -> None:
        super().__init__(executor, terms.limits)
        self.reference: Student = reference or self
        self.wording = terms.wording
        self._seed = terms.seed
        self._asked_for = asked_for
        self._has_passed = has_passed
        self._free_messages = terms.free_messages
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

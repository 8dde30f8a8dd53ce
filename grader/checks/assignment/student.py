"""The program being judged, with what a check needs beside it: the reference, chance and other verdicts."""

from __future__ import annotations

import ast
import random
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from grader.checks.compare.messages import Message, check_wording
from grader.checks.compare.source import tree_of
from grader.core.limits import Limits
from grader.core.results import Note, SourceFile
from grader.core.settings import Settings
from grader.core.texts import OwnCatalogue, Text, as_text, join
from grader.feedback.diagnoses import diagnose, later_errors
from grader.feedback.endings import explain
from grader.feedback.failure import Diagnosis, Doubtful, Failure, line_in
from grader.runner.executor import Executor
from grader.runner.program import Program
from grader.runner.request import Request
from grader.runner.run import Crash, Run

say = OwnCatalogue("judging")
offered = OwnCatalogue("packages")


@dataclass
class Remarks:
    """What a check says besides passing or failing. The engine gives each check its own, and collects them."""

    notes: list[Note] = field(default_factory=list)  # for the student
    review: list[Note] = field(default_factory=list)  # for the instructor
    messages: list[Message] = field(default_factory=list)  # that it found, for the statement
    warnings: list[str] = field(default_factory=list)  # for the author, when the reference is judged


class Student(Program):
    def __init__(
        self,
        executor: Executor,
        sources: Sequence[SourceFile],
        settings: Settings,
        limits: Limits,
        asked_for: Sequence[str],
        reference: Student | None,
        has_passed: Callable[[str], bool],
        packages: Sequence[str] = (),
        check_ids: Iterable[str] = (),
    ) -> None:
        super().__init__(executor, limits)
        self.reference: Student = reference or self
        self.wording = settings.wording
        self.source = sources[0].text if sources else ""
        self._sources = sources
        self._settings = settings
        self._asked_for = asked_for
        self._has_passed = has_passed
        self._remarks = Remarks()
        self._has_drawn = False
        self._check_ids = frozenset(check_ids)
        self._packages = ", ".join(packages)

    @cached_property
    def tree(self) -> ast.Module:
        """Of `source`."""
        return tree_of(self.source)

    def _answers(self, requests: list[Request]) -> Iterator[Run]:
        for run in super()._answers(requests):
            for crash in run.failed_imports:
                self._note_import(crash)
            yield run

    def random(self, purpose: str) -> random.Random:
        """A generator that depends on the seed and `purpose` alone: the same for every student."""
        self._has_drawn = True
        return random.Random(f"{self._settings.seed}:{purpose}")

    def passed(self, check: str) -> bool:
        return self._has_passed(check)

    def review(self, code: str, reason: Text | str) -> None:
        """Asks the instructor to look at this submission."""
        self._remarks.review.append(Note(code, as_text(reason)))

    def failure(self, run: Run) -> Failure:
        """The explained failure of a run that crashed, hung, exited or could not start."""
        if run.ending in ("wall", "died"):
            self.review(f"run-{run.ending}", say(f"review.{run.ending}"))
        if run.crash.kind == "ModuleNotFoundError":
            self._note_import(run.crash)
        failure = explain(run, self, self._limits, self._asked_for, self._line)
        failure._stopped = run
        if self._packages and failure.diagnosis and failure.diagnosis.name == "missing-module":
            failure.diagnosis = Diagnosis(
                "missing-module", offered("missing-module", packages=self._packages)
            )
        return failure

    def _edited(self, source: str) -> Student:
        """The same program with another text in its entry file. Nothing that it does is remarked on."""
        entry, *others = self._sources
        sources = (replace(entry, text=source), *others)
        executor = self._executor.with_entry(source)
        return Student(
            executor, sources, self._settings, self._limits, self._asked_for, self.reference, self._has_passed
        )

    def _line(self, file: str, line: int) -> Text:
        return line_in(self._sources, file, line)

    def _note_import(self, crash: Crash) -> None:
        words = offered if self._packages else say
        text = words(
            "import-failed",
            line=self._line(crash.file, crash.line),
            error=crash.message,
            packages=self._packages,
        )
        note = Note("import-failed", text)
        self._remarks.notes.append(note)
        self._remarks.review.append(note)

    def compare_wording(
        self,
        read: Callable[[Student], Sequence[Message]],
        spellings: Callable[[str], Iterable[str]] = lambda _: (),
    ) -> Run | None:
        """The messages that `read` finds must be worded as those that it finds in the reference.

        `spellings` gives other accepted versions of one of the reference's lines.
        """
        messages = read(self)
        self._remarks.messages += messages
        printed = read(self.reference)
        scored = [message for message in printed if message.forms[0] not in self._settings.free_messages]
        if scored or not printed:
            check_wording(self.wording, messages, scored, spellings)
        return messages[0].run if messages else None

    def _compiles(self) -> None:
        if crash := self._syntax_error:
            error = f"{crash.kind}: {crash.message}"
            if self._sources[0].cells:  # Python counts the lines of all the cells together
                error = re.sub(r" \(detected at line \d+\)| on line \d+", "", error)
            message = say("does-not-compile", line=self._line(crash.file, crash.line), error=error)
            if later := [self._line(crash.file, line) for line in later_errors(self.source)]:
                message = join([message, say("also-stops-at", lines=join(later, ", "))])
            raise Doubtful(message, Run(None, (), "crashed", crash=crash), diagnosis=diagnose(crash, self))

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
from grader.core.texts import OwnCatalogue, Text, as_text
from grader.feedback.failure import Diagnosis, Doubtful, Failure, Uncallable, line_in
from grader.intake.program.notebook import bad_cells
from grader.languages import LANGUAGES, PYTHON
from grader.languages.python.syntax import defined, imports, nodes, relying_on, within_a_cell
from grader.runner.child.stand_ins import WINDOW_MODULES
from grader.runner.executor import Executor
from grader.runner.program import Program
from grader.runner.request import Request
from grader.runner.run import Crash, Run

say = OwnCatalogue("judging")
offered = OwnCatalogue("packages")
elsewhere = OwnCatalogue("elsewhere")

_HAS_CODE = re.compile(r"\w\(|\w *=|^\s*(def|class|import|from|print) ", re.MULTILINE)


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
        self._language = LANGUAGES[sources[0].language] if sources else PYTHON
        self._settings = settings
        self._asked_for = asked_for
        self._has_passed = has_passed
        self._remarks = Remarks()
        self._has_drawn = False
        self._check_ids = frozenset(check_ids)
        self._packages = ", ".join(packages)
        self._relying: dict[int, set[str]] = {}  # by the line of an import that failed

    @cached_property
    def tree(self) -> ast.Module:
        """Of `source`."""
        return tree_of(self.source)

    def _answers(self, requests: list[Request]) -> Iterator[Run]:
        for run in super()._answers(requests):
            for crash in run.failed_imports:
                self._note_import(crash, may_have_cost=self._may_need(crash, run))
            yield run

    def _may_need(self, failed_import: Crash, run: Run) -> bool:
        """Returns whether the function that was called may rely on what the import would have given."""
        if run.steps or not run.function or failed_import.file != self._sources[0].name:
            return True
        if failed_import.line not in self._relying:
            self._relying[failed_import.line] = relying_on(self.tree, failed_import.line)
        names = self._relying[failed_import.line]
        return run.function in names or ("*" in names and run.ending == "missing")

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
        if crash := self._bad_cell_behind(run):
            return self._syntax_failure(crash, Uncallable if run.ending == "missing" else Doubtful)
        failure = self._language.run_failure(run, self, self._limits, self._asked_for, self._line)
        if module := self._window_behind(run.crash):
            self.review("needs-window", elsewhere("needs-window.review", module=module))
            diagnosis = Diagnosis("needs-window", elsewhere("needs-window", module=module))
            failure = Doubtful(failure.message, run, diagnosis=diagnosis)
        failure._stopped = run
        if self._packages and failure.diagnosis and failure.diagnosis.name == "missing-module":
            failure.diagnosis = Diagnosis(
                "missing-module", offered("missing-module", packages=self._packages)
            )
        return failure

    def _add_cause(self, failure: Failure) -> None:
        """A check may show one of the solution's runs, whose lines stay secret."""
        run = failure._run
        if run and run._trail and run._trail.executor is self._executor:
            self._language.add_cause(failure, run, self._line)

    def _bad_cell_behind(self, run: Run) -> Crash | None:
        """Returns the syntax error of the notebook's cell that defines the name which the run lacked."""
        name = run.function if run.ending == "missing" else run.crash.kind == "NameError" and run.crash.name
        for source in self._sources if name else ():
            for cell in reversed(bad_cells(source)):
                if name in defined(cell.text):
                    return Crash(cell.kind, message=cell.message, file=source.name, line=cell.line)
        return None

    def _window_behind(self, crash: Crash) -> str | None:
        """Returns the module that was used to open a window, or for want of which a name has no value."""
        if crash.kind == "NoWindowError":
            return crash.message
        if crash.kind != "NameError":
            return None
        modules = [name.partition(".")[0] for name in window_imports(self._sources) if name.endswith(".*")]
        if crash.name in self.global_names:
            modules += [noted.subject for noted in self._executor.noted if noted.code == "window"]
        return modules[0] if modules else None

    def _made_up_for(self, is_script: bool) -> list[Note]:
        """Returns what was done so that the program would run as on its author's computer."""
        notes = []
        for source in self._sources:
            for cell in bad_cells(source):
                line = self._line(source.name, cell.line)
                error = within_a_cell(f"{cell.kind}: {cell.message}")
                # A slip costs a function what it would in Jupyter. In a script it may cost everything.
                is_a_doubt = _HAS_CODE.search(cell.text) and (is_script or cell.may_run_elsewhere)
                code = "cell-left-out" if is_a_doubt else "other-cell-left-out"
                notes.append(Note(code, elsewhere("cell-left-out", line=line, error=error)))
        for noted in self._executor.noted:
            line = self._line(*noted.place)
            if noted.code == "import-failed":
                notes.append(self._import_note(line, noted.detail))
            elif noted.code == "load-crashed" and not self._may_lack_its_input():
                notes.append(Note(noted.code, elsewhere(noted.code, detail=noted.detail, line=line)))
            elif advice := self._language.advice(noted, self._line):
                notes.append(advice)
        return notes

    def _may_lack_its_input(self) -> bool:
        """Returns whether a crash while it loads may be for want of the arguments or files that a script is given."""
        return any(re.search(r"\bargv\b|\bargparse\b", source.text) for source in self._sources) or any(
            noted.code == "load-crashed" for noted in self.reference._executor.noted
        )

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

    def _import_note(self, line: Text, error: str) -> Note:
        words = offered if self._packages else say
        return Note("import-failed", words("import-failed", line=line, error=error, packages=self._packages))

    def _note_import(self, crash: Crash, may_have_cost: bool = True) -> None:
        note = self._import_note(self._line(crash.file, crash.line), crash.message)
        self._remarks.notes.append(note)
        if may_have_cost:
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
            raise self._syntax_failure(crash, Doubtful)

    def _syntax_failure(self, crash: Crash, kind: type[Failure]) -> Failure:
        return self._language.compile_failure(crash, self, self._line, kind)


def window_imports(sources: Sequence[SourceFile]) -> list[str]:
    """Returns the dotted names that are imported from `turtle` and the like."""
    absent = WINDOW_MODULES - {source.name.removesuffix(".py") for source in sources}
    names = (name for source in sources for _, name in imports(nodes(source.text)))
    return [name for name in names if name.partition(".")[0] in absent]

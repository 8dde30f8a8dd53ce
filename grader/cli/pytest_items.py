"""An assignment's checks as pytest items. `pytest_grader` registers this in projects that ask for it."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import click
import pytest

from grader.cli.console import terminal
from grader.cli.pytest_targets import Target, find_targets, homework_of, is_own_test, named_paths
from grader.core.errors import InputError, RunnerError
from grader.core.results import Answers, Criterion, Grade, Mark
from grader.grading.problem_set import Homework
from grader.marking.sections import whole_grade
from grader.reports import by_hand
from grader.reports.replay_command import replay_command
from grader.reports.terminal import say
from grader.reports.visible import visible


class Checks:
    """The hooks."""

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        config = session.config
        try:
            self._homework = homework_of(config)
            config.add_cleanup(self._homework.rest)
            self._targets = {target.file: target for target in find_targets(config, self._homework)}
        except (InputError, OSError, RunnerError) as error:
            raise pytest.UsageError(visible(str(error))) from None
        self._sources = {
            file.parent / source.name
            for file, target in self._targets.items()
            for exercise in target.exercises
            for source in target.submission(exercise).sources
        }
        named = set(named_paths(config))  # `testpaths` may leave the program out
        config.args += [str(file) for file in self._targets if named.isdisjoint((file, *file.parents))]

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        """A program in a folder that pytest skips, such as build/, must not go unchecked."""
        leads_to_one = any(collection_path in (file, *file.parents) for file in self._targets)
        return False if leads_to_one else None

    @pytest.hookimpl(hookwrapper=True)
    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> Generator[None, Any, None]:
        """Drops the other collectors of a student's file: they would import it, unconfined."""
        outcome = yield
        if target := self._targets.get(file_path):
            program = ProgramFile.from_parent(parent, path=file_path, homework=self._homework, target=target)
            outcome.force_result([program])
        elif file_path in self._sources and not is_own_test(parent.config, self._homework, file_path):
            outcome.force_result([])

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, Any, None]:
        report = (yield).get_result()
        if isinstance(item, CheckItem) and item.fault:
            file, line = item.fault
            report.location = (str(Path(item.location[0]).parent / file), line - 1, item.location[2])


class ProgramFile(pytest.File):
    def __init__(self, *, homework: Homework, target: Target, **node: Any) -> None:
        super().__init__(**node)
        self.homework = homework
        self.target = target

    def collect(self) -> Iterator[pytest.Item]:
        for criterion in self.homework.rubric:
            if criterion.section in self.target.exercises:
                yield CheckItem.from_parent(self, name=criterion.id, program=self, criterion=criterion)
        if next(iter(self.homework.courses)) in self.target.exercises:  # once for a whole list
            for index, criterion in enumerate(self.homework.left_out):
                yield HandItem.from_parent(self, name=criterion.id, homework=self.homework, index=index)

    @cached_property
    def grade(self) -> Grade:
        """All checks run together, so a verdict never depends on which items were selected."""
        try:
            self.homework.try_references()
            answers = self.target.matching.answers
        except (InputError, RunnerError) as error:
            answers = Answers(error=str(error))
        return whole_grade(self.name, self.name, answers, self.homework.conditions())


class HandItem(pytest.Item):
    """A criterion that the teacher marks."""

    def __init__(self, *, homework: Homework, index: int, **node: Any) -> None:
        super().__init__(**node)
        self._homework, self._index = homework, index

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name

    def runtest(self) -> None:
        conditions = self._homework.conditions()
        pytest.skip(visible(by_hand.left_out_told(conditions)[self._index].get(conditions.language)))


class CheckItem(pytest.Item):
    def __init__(self, *, program: ProgramFile, criterion: Criterion, **node: Any) -> None:
        super().__init__(**node)
        self._program = program
        self._criterion = criterion
        self.fault: tuple[str, int] | None = None  # the student's file and line, once it has failed

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name

    def setup(self) -> None:
        """pytest counts a failure here as an error, which keeps the grader's faults apart."""
        grade, language = self._program.grade, self._program.homework.conditions().language
        if grade.error:
            pytest.fail(visible(say("error", error=grade.error).get(language)), pytrace=False)
        for note in grade.notes_for_student if self._criterion.is_compiles else ():
            if note.section in ("", self._criterion.section):
                self.warn(pytest.PytestWarning(visible(note.text.get(language))))

    def runtest(self) -> None:
        mark = next(mark for mark in self._program.grade.marks if mark.criterion.id == self.name)
        if mark.verdict.status == "passed":
            return
        conditions = self._program.homework.conditions()
        if not self._criterion.points and not self._criterion.is_compiles:
            pytest.xfail(visible(mark.verdict.message.get(conditions.language)))
        self.fault = self._place(mark)
        lines = [*terminal(conditions).details(mark)]
        if command := replay_command(self._program.grade, mark.verdict.blocked_by or self.name, conditions):
            lines += ["", say("replay").get(conditions.language), f"  {command}"]
        file = visible(str(Path(self.location[0]).parent / self.fault[0]))
        lines += ["", f"{file}:{self.fault[1]}: {mark.criterion.title.get(conditions.language)}"]
        pytest.fail(click.unstyle("\n".join(lines)), pytrace=False)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        failure = super().repr_failure(excinfo, style)
        crash = getattr(failure, "reprcrash", None)  # what --tb=line and editors point at
        if crash and self.fault:
            crash.path, crash.lineno = str(self.path.parent / self.fault[0]), self.fault[1]
            crash.message = str(excinfo.value)
        return failure

    def _place(self, mark: Mark) -> tuple[str, int]:
        """The line in the evidence, or else the first."""
        sources = self._program.target.submission(mark.criterion.section).sources
        cause = next(
            (m for m in self._program.grade.marks if m.criterion.id == mark.verdict.blocked_by), mark
        )
        place = cause.verdict.location
        if place is None:
            return self.path.name, 1
        in_entry = not sources or place.file == sources[0].name
        return self.path.name if in_entry else place.file, place.line

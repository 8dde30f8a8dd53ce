"""An assignment's checks as pytest items. `pytest_grader` registers this in projects that ask for it."""

from __future__ import annotations

import os
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import click
import pytest

from grader.cli.console import terminal
from grader.core.errors import InputError, RunnerError, did_you_mean
from grader.core.results import Answers, CheckScore, Criterion, Mark, Submission
from grader.core.settings import FILE_NAME, MODES, assignment_named_in, read_settings
from grader.core.texts import LANGUAGES
from grader.grading.matching import Matching
from grader.grading.problem_set import ProblemSet
from grader.intake import single_handin
from grader.marking.sections import whole_mark
from grader.reports import by_hand
from grader.reports.replay_command import replay_command
from grader.reports.terminal import say
from grader.reports.visible import visible


@dataclass(frozen=True)
class Target:
    file: Path  # that the items hang on: the program, or the archive that holds it
    exercises: tuple[str, ...]
    matching: Matching  # shared by one student's files

    def submission(self, exercise: str) -> Submission:
        return self.matching.chosen.get(exercise, Submission())


def _problem_set_of(config: pytest.Config) -> ProblemSet:
    option = config.getoption
    for flag, known in (("--grader-lang", LANGUAGES), ("--grader-wording", MODES)):
        if option(flag) not in (None, *known):
            raise InputError(f"{flag} cannot be '{option(flag)}': {did_you_mean(option(flag), known)}")
    found = (file for file in (Path(FILE_NAME), config.rootpath / FILE_NAME) if file.is_file())
    stored = read_settings(Path(option("grader_config")) if option("grader_config") else next(found, None))
    assignment = option("grader")
    if assignment is None:
        assignment = assignment_named_in(config.rootpath, config.getini("grader"))
    flags = {
        "wording": option("grader_wording"),
        "seed": option("grader_seed"),
        "language": option("grader_lang"),
    }
    return ProblemSet(stored.changed(assignment=assignment, **flags)).automatic()


def _named_paths(config: pytest.Config) -> list[Path]:
    start = config.invocation_params.dir
    return [Path(os.path.abspath(start / argument.partition("::")[0])) for argument in config.args]


def _find_targets(config: pytest.Config, problem_set: ProblemSet) -> Iterator[Target]:
    by_option = config.getoption("grader") is not None
    home = config.invocation_params.dir if by_option else config.rootpath
    paths = _named_paths(config) if config.args_source == config.ArgsSource.ARGS else [home]
    for path in dict.fromkeys(paths):
        if path.is_file() and _is_own_test(config, problem_set, path):
            continue
        # With the ini line, `pytest tests` still means the project's own tests.
        optional = path.is_dir() and not by_option and path != home
        if optional and not any(file.name in problem_set.wanted.files for file in path.rglob("*")):
            continue
        handin = single_handin(path, problem_set.wanted)
        matching = Matching(problem_set, handin)
        files = {id: _file_of(path, found) for id, found in matching.chosen.items() if not found.absent}
        served: dict[Path, list[str]] = {}
        for id, file in files.items():
            if file and not _is_own_test(config, problem_set, file):
                served.setdefault(file, []).append(id)
        if not served:
            raise InputError(f"There is no program in {path}: it should hold {problem_set.wanted.files[0]}.")
        if handin.entry is None:  # a folder is the whole list, so what it lacks must fail somewhere
            found = [id for ids in served.values() for id in ids]
            next(iter(served.values())).extend(id for id in problem_set.exercises if id not in found)
        for file, ids in served.items():
            yield Target(file, tuple(ids), matching)


def _file_of(path: Path, submission: Submission) -> Path | None:
    entry = Path(os.path.abspath(submission.path or path))
    return path if path.is_file() else next((p for p in (entry, *entry.parents) if p.is_file()), None)


def _is_own_test(config: pytest.Config, problem_set: ProblemSet, file: Path) -> bool:
    patterns = ("conftest.py", *config.getini("python_files"))
    return file.name not in problem_set.wanted.files and any(map(file.match, patterns))


class Checks:
    """The hooks that collect each student's program as a file of checks."""

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        config = session.config
        try:
            self._problem_set = _problem_set_of(config)
            config.add_cleanup(self._problem_set.rest)
            self._targets = {target.file: target for target in _find_targets(config, self._problem_set)}
        except (InputError, OSError, RunnerError) as error:
            raise pytest.UsageError(visible(str(error))) from None
        self._sources = {
            file.parent / source.name
            for file, target in self._targets.items()
            for exercise in target.exercises
            for source in target.submission(exercise).sources
        }
        named = set(_named_paths(config))  # `testpaths` may leave the program out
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
            program = ProgramFile.from_parent(
                parent, path=file_path, problem_set=self._problem_set, target=target
            )
            outcome.force_result([program])
        elif file_path in self._sources and not _is_own_test(parent.config, self._problem_set, file_path):
            outcome.force_result([])

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, Any, None]:
        report = (yield).get_result()
        if isinstance(item, CheckItem) and item.fault:
            file, line = item.fault
            report.location = (str(Path(item.location[0]).parent / file), line - 1, item.location[2])


class ProgramFile(pytest.File):
    def __init__(self, *, problem_set: ProblemSet, target: Target, **node: Any) -> None:
        super().__init__(**node)
        self.problem_set = problem_set
        self.target = target

    def collect(self) -> Iterator[pytest.Item]:
        for criterion in self.problem_set.rubric:
            if criterion.section in self.target.exercises:
                yield CheckItem.from_parent(self, name=criterion.id, program=self, criterion=criterion)
        if next(iter(self.problem_set.exercises)) in self.target.exercises:  # once for a whole list
            for index, criterion in enumerate(self.problem_set.left_out):
                yield HandItem.from_parent(self, name=criterion.id, problem_set=self.problem_set, index=index)

    @cached_property
    def mark(self) -> Mark:
        """All checks run together, so a verdict never depends on which items were selected."""
        try:
            self.problem_set.try_references()
            answers = self.target.matching.answers
        except (InputError, RunnerError) as error:
            answers = Answers(error=str(error))
        return whole_mark(self.name, self.name, answers, self.problem_set.run_info().rubric)


class HandItem(pytest.Item):
    """A criterion that the teacher marks."""

    def __init__(self, *, problem_set: ProblemSet, index: int, **node: Any) -> None:
        super().__init__(**node)
        self._problem_set, self._index = problem_set, index

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name

    def runtest(self) -> None:
        run_info = self._problem_set.run_info()
        pytest.skip(visible(by_hand.left_out_told(run_info)[self._index].get(run_info.language)))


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
        mark, language = self._program.mark, self._program.problem_set.run_info().language
        if mark.error:
            pytest.fail(visible(say("error", error=mark.error).get(language)), pytrace=False)
        for note in mark.notes_for_student if self._criterion.is_compiles else ():
            if note.section in ("", self._criterion.section):
                self.warn(pytest.PytestWarning(visible(note.text.get(language))))

    def runtest(self) -> None:
        check = next(check for check in self._program.mark.checks if check.criterion.id == self.name)
        if check.verdict.status == "passed":
            return
        run_info = self._program.problem_set.run_info()
        if not self._criterion.points and not self._criterion.is_compiles:
            pytest.xfail(visible(check.verdict.message.get(run_info.language)))
        self.fault = self._place(check)
        lines = [*terminal(run_info).details(check)]
        if command := replay_command(self._program.mark, check.verdict.blocked_by or self.name, run_info):
            lines += ["", say("replay").get(run_info.language), f"  {command}"]
        file = visible(str(Path(self.location[0]).parent / self.fault[0]))
        lines += ["", f"{file}:{self.fault[1]}: {check.criterion.title.get(run_info.language)}"]
        pytest.fail(click.unstyle("\n".join(lines)), pytrace=False)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        failure = super().repr_failure(excinfo, style)
        crash = getattr(failure, "reprcrash", None)  # what --tb=line and editors point at
        if crash and self.fault:
            crash.path, crash.lineno = str(self.path.parent / self.fault[0]), self.fault[1]
            crash.message = str(excinfo.value)
        return failure

    def _place(self, check: CheckScore) -> tuple[str, int]:
        """The line in the evidence, or else the first."""
        sources = self._program.target.submission(check.criterion.section).sources
        cause = next(
            (m for m in self._program.mark.checks if m.criterion.id == check.verdict.blocked_by), check
        )
        place = cause.verdict.location
        if place is None:
            return self.path.name, 1
        in_entry = not sources or place.file == sources[0].name
        return self.path.name if in_entry else place.file, place.line

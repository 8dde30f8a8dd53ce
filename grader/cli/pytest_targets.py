"""Reads pytest's command line: which homework, and which files are students' programs."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pytest

from grader.core.errors import InputError, did_you_mean
from grader.core.results import Submission
from grader.core.settings import FILE_NAME, MODES, assignment_named_in, read_settings
from grader.core.texts import LANGUAGES
from grader.grading.matching import Matching
from grader.grading.problem_set import ProblemSet
from grader.intake import single_handin


@dataclass(frozen=True)
class Target:
    file: Path  # that the items hang on: the program, or the archive that holds it
    exercises: tuple[str, ...]
    matching: Matching  # shared by one student's files

    def submission(self, exercise: str) -> Submission:
        return self.matching.chosen.get(exercise, Submission())


def problem_set_of(config: pytest.Config) -> ProblemSet:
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


def named_paths(config: pytest.Config) -> list[Path]:
    start = config.invocation_params.dir
    return [Path(os.path.abspath(start / argument.partition("::")[0])) for argument in config.args]


def find_targets(config: pytest.Config, problem_set: ProblemSet) -> Iterator[Target]:
    by_option = config.getoption("grader") is not None
    home = config.invocation_params.dir if by_option else config.rootpath
    paths = named_paths(config) if config.args_source == config.ArgsSource.ARGS else [home]
    for path in dict.fromkeys(paths):
        if path.is_file() and is_own_test(config, problem_set, path):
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
            if file and not is_own_test(config, problem_set, file):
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


def is_own_test(config: pytest.Config, problem_set: ProblemSet, file: Path) -> bool:
    patterns = ("conftest.py", *config.getini("python_files"))
    return file.name not in problem_set.wanted.files and any(map(file.match, patterns))

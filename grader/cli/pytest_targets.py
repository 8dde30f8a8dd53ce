"""Reads pytest's command line: which course, and which files are students' programs. It runs none."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pytest

from grader.course.settings import FILE_NAME, MODES, assignment_named_in, read_settings
from grader.errors import InputError, did_you_mean
from grader.grading.course import Course
from grader.intake import open_handin, single_handin
from grader.results import Submission
from grader.texts import LANGUAGES


@dataclass(frozen=True)
class Target:
    file: Path  # that the items hang on: the program, or the archive that holds it
    submission: Submission


def course_of(config: pytest.Config) -> Course:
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
    return Course(stored.changed(assignment=assignment, **flags))


def named_paths(config: pytest.Config) -> list[Path]:
    start = config.invocation_params.dir
    return [Path(os.path.abspath(start / argument.partition("::")[0])) for argument in config.args]


def find_targets(config: pytest.Config, course: Course) -> Iterator[Target]:
    by_option = config.getoption("grader") is not None
    home = config.invocation_params.dir if by_option else config.rootpath
    paths = named_paths(config) if config.args_source == config.ArgsSource.ARGS else [home]
    for path in dict.fromkeys(paths):
        if path.is_file() and is_own_test(config, course, path):
            continue
        # With the ini line, `pytest tests` still means the project's own tests.
        optional = path.is_dir() and not by_option and path != home
        if optional and not any(file.name in course.wanted.files for file in path.rglob("*")):
            continue
        submission = open_handin(single_handin(path, course.wanted), course.wanted)
        entry = Path(os.path.abspath(submission.path or path))
        file = path if path.is_file() else next((p for p in (entry, *entry.parents) if p.is_file()), None)
        if file is None or submission.absent or is_own_test(config, course, file):
            raise InputError(f"There is no program in {path}: it should hold {course.assignment.file}.")
        yield Target(file, submission)


def is_own_test(config: pytest.Config, course: Course, file: Path) -> bool:
    patterns = ("conftest.py", *config.getini("python_files"))
    return file.name not in course.wanted.files and any(map(file.match, patterns))

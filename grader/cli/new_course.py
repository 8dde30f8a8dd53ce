"""The two ways in which `grader new` starts a course."""

from __future__ import annotations

import os
import shutil
from pathlib import Path

from grader.checks.assignment.loader import bundled_examples
from grader.cli.console import show
from grader.cli.grade import TerminalListener
from grader.core.errors import InputError
from grader.core.files import explained, working_in, write_whole
from grader.core.settings import FILE_NAME as SETTINGS
from grader.grading.options import Options
from grader.grading.pipeline import grade_class
from grader.term.assignments import USUAL_OUTPUT
from grader.term.course import FILE_NAME, FORMAT


def write_course(folder: Path) -> None:
    if os.path.lexists(folder / FILE_NAME):
        raise InputError(f"'{folder}' is already a course: open it with grader review.")
    write_whole(folder / FILE_NAME, f"format = {FORMAT}\n")
    show(f"Wrote {folder / FILE_NAME}")


def write_sample_course(folder: Path) -> None:
    if os.path.lexists(folder) and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"'{folder}' is not empty: choose a new name.")
    with explained(folder):
        ignored = shutil.ignore_patterns("__pycache__")
        shutil.copytree(bundled_examples() / "sample-course", folder, ignore=ignored, dirs_exist_ok=True)
    for settings in sorted(folder.glob(f"*/{SETTINGS}")):
        show(f"Grading {settings.parent}")
        with working_in(settings.parent):
            for download in sorted(Path().glob("*envios")):
                grade_class(Options(Path(USUAL_OUTPUT), download, missing_cases=False), TerminalListener())

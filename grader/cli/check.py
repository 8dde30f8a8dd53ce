from __future__ import annotations

import sys
from decimal import Decimal
from pathlib import Path
from typing import Any

import click

from grader.batch.course import Course
from grader.batch.single import check_path
from grader.cli.console import exit_code, show, terminal
from grader.cli.options import PATH, Command, course_options, min_score_option
from grader.errors import InputError
from grader.reports.results_json import results_json
from grader.reports.terminal import say
from grader.results import Results


def check_options(command: Command) -> Command:
    """The options of `run_check`, which a student's kit shares."""
    form = click.option(
        "--format",
        "form",
        type=click.Choice(["text", "json"]),
        default="text",
        help="What to print. [default: text]",
    )
    return form(min_score_option(command))


@click.command()
@click.argument("path", metavar="FILE_OR_FOLDER", type=PATH)
@course_options
@check_options
def check(course: Course, path: Path, **options: Any) -> None:
    """Check one program, and say what to fix first.

    It exits with 0 for full marks, or for at least --min-score.

    \b
    Example:
      grader check program.py
    """
    sys.exit(run_check(course, path, **options))


def run_check(course: Course, path: Path, form: str, min_score: Decimal | None) -> int:
    if not (path.exists() or any(archive.is_file() for archive in path.parents)):
        raise InputError(say("not-found", path=path).get(course.conditions.language))
    grade, _ = check_path(course, path)
    if form == "json":
        click.echo("".join(results_json(Results(course.conditions, (grade,)))), nl=False)
    else:
        show(terminal(course.conditions).feedback(grade))
    return (
        1
        if grade.state == "absent"
        else exit_code([grade], grade.max_score if min_score is None else min_score)
    )

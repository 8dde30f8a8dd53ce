from __future__ import annotations

import sys
from decimal import Decimal
from pathlib import Path

import click

from grader.batch.course import Course
from grader.batch.single import check_path
from grader.cli.console import exit_code, show, terminal
from grader.cli.options import PATH, course_options, min_score_option
from grader.errors import InputError
from grader.reports.results_json import results_json
from grader.reports.terminal import say
from grader.results import Results


@click.command()
@click.argument("path", metavar="FILE_OR_FOLDER", type=PATH)
@course_options
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json"]),
    default="text",
    help="What to print. [default: text]",
)
@min_score_option
def check(course: Course, path: Path, form: str, min_score: Decimal | None) -> None:
    """Check one program, and say what to fix first.

    It exits with 0 for full marks, or for at least --min-score.

    \b
    Example:
      grader check program.py
    """
    if not (path.exists() or any(archive.is_file() for archive in path.parents)):
        raise InputError(say("not-found", path=path).get(course.conditions.language))
    grade, _ = check_path(course, path)
    if form == "json":
        click.echo("".join(results_json(Results(course.conditions, (grade,)))), nl=False)
    else:
        show(terminal(course.conditions).feedback(grade))
    sys.exit(
        1
        if grade.state == "absent"
        else exit_code([grade], grade.max_score if min_score is None else min_score)
    )

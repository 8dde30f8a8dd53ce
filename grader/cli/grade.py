from __future__ import annotations

import sys
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

import click

from grader.batch.course import Course
from grader.cli.console import exit_code, show, terminal
from grader.cli.options import course_options, min_score_option
from grader.reports.terminal import say
from grader.results import Grade


@click.command()
@click.argument("path", type=click.Path(path_type=Path, readable=False))
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path, readable=False),
    default="report",
    metavar="DIR",
    help="Where to write. [default: report]",
)
@course_options
@click.option(
    "-j", "--jobs", type=click.IntRange(1), metavar="N", help="Submissions at a time. [default: one a core]"
)
@min_score_option
def grade(course: Course, path: Path, output: Path, jobs: int | None, min_score: Decimal | None) -> None:
    """Grade a class, and write its marks and pages.

    PATH holds one folder or one file a student.

    \b
    Example:
      grader grade submissions -o report
    """
    from grader.batch.pool import usable_cores
    from grader.batch.whole_class import grade_class

    language = course.conditions.language

    if course.conditions.missing_protections:
        show(
            say("unprotected", names=", ".join(course.conditions.missing_protections)).get(language), err=True
        )

    def progress(grades: Iterator[Grade], count: int) -> Iterator[Grade]:
        label = say("progress").get(language)
        with click.progressbar(grades, count, label, show_pos=True, file=sys.stderr) as bar:
            yield from bar

    results = grade_class(course, path, output, jobs or usable_cores(), progress)
    show(terminal(course.conditions).summary(results))
    show(say("report", path=(output / "index.html").resolve()).get(language))
    sys.exit(exit_code(results.grades, min_score))

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import click

from grader.batch.course import Course
from grader.cli.console import show
from grader.cli.options import PATH, course_options


@click.command()
@course_options
@click.option(
    "-o", "--output", type=PATH, default="kit.pyz", metavar="FILE", help="Where to write. [default: kit.pyz]"
)
def kit(course: Course, output: Path) -> None:
    """Write one file with which students check their own programs.

    It holds recordings of the reference, not its code, and no hidden check. Its cases come from --seed or,
    without that flag, from a seed other than the one that you grade with.

    \b
    Example:
      grader kit -a nim -o kit.pyz
    """
    from grader.batch.kit import build_kit
    from grader.batch.output import write_whole

    terms = course.choices.terms
    if click.get_current_context().params["seed"] is None:
        terms = replace(terms, seed=0 if terms.seed else -1)
    own = Course(replace(course.choices, terms=terms))
    with own.judge:
        write_whole(output, build_kit(own, graded=False))
    show(
        f"Wrote {output}, with seed {terms.seed}. Students run: python {output.name} {course.assignment.file}"
    )

from __future__ import annotations

from pathlib import Path

import click

from grader.batch.course import Course
from grader.cli.console import show
from grader.cli.options import PATH, course_options
from grader.judging.student import DEFAULT_SEED
from grader.reports.numbers import format_points

_NEXT_STEP = {
    "gradescope": 'Upload it under "Configure Autograder", and set the autograder\'s points to {most}.',
    "vpl": 'Unzip it and upload both files under "Execution files". Mark neither to be kept when running,'
    " and raise the memory limit to 512 MiB.",
}


@click.command()
@click.argument("platform", type=click.Choice(list(_NEXT_STEP)))
@course_options
@click.option("-o", "--output", type=PATH, metavar="FILE", help="Where to write. [default: PLATFORM.zip]")
def bundle(course: Course, platform: str, output: Path | None) -> None:
    """Write the zip with which Gradescope or Moodle VPL grades an assignment.

    It holds the hidden checks and recordings for the graded seed, though not the solution: keep it from
    students.

    \b
    Example:
      grader bundle gradescope -a nim --seed 4821 -o autograder.zip
    """
    from grader.batch.hosted import build_bundle
    from grader.batch.output import write_whole

    output, conditions = output or Path(f"{platform}.zip"), course.conditions
    write_whole(output, build_bundle(course, platform))
    show(f"Wrote {output}, with seed {conditions.seed}. Keep it from students.")
    show(_NEXT_STEP[platform].format(most=format_points(conditions.max_score, "en")))
    if conditions.seed == DEFAULT_SEED:
        show("Warning: anyone can generate the default seed's cases. Choose your own with --seed.", err=True)

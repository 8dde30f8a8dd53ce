from __future__ import annotations

from pathlib import Path

import click

from grader.cli.console import tell
from grader.cli.options import PATH, course_options
from grader.course.settings import DEFAULT_SEED
from grader.grading.course import Course
from grader.platforms import PLATFORMS, build_bundle, next_step


@click.command()
@click.argument("platform", type=click.Choice(PLATFORMS))
@course_options
@click.option("-o", "--output", type=PATH, metavar="FILE", help="Where to write. [default: PLATFORM.zip]")
def bundle(course: Course, platform: str, output: Path | None) -> None:
    """Write the files for Gradescope or Moodle VPL.

    It holds the hidden checks and recordings for the graded seed, though not the solution: keep it from
    students.

    \b
    Example:
      grader bundle gradescope -a nim --seed 4821 -o autograder.zip
    """
    from grader.grading.output import write_whole

    output, conditions = output or Path(f"{platform}.zip"), course.conditions
    write_whole(output, build_bundle(course, platform))
    tell(f"Wrote {output}, with seed {conditions.seed}. Keep it from students.")
    tell(next_step(course, platform))
    if conditions.seed == DEFAULT_SEED:
        tell("Warning: anyone can generate the default seed's cases. Choose your own with --seed.", err=True)

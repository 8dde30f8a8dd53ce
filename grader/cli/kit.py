from __future__ import annotations

from pathlib import Path

import click

from grader.cli.console import show, tell
from grader.cli.options import PATH, course_options
from grader.course.settings import DEFAULT_SEED, read_settings
from grader.grading.course import Course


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
    from grader.grading.output import write_whole
    from grader.kit.building import build_kit

    seed = course.settings.seed
    if click.get_current_context().params["seed"] is None:
        seed = 0 if seed else -1
    elif seed == (read_settings(file).seed if (file := course.settings.file) else DEFAULT_SEED):
        warning = f"Warning: you grade with seed {seed} too, so the kit gives it away. Leave out --seed."
        tell(warning, err=True)
    own = Course(course.settings.changed(seed=seed))
    with own.judge:
        write_whole(output, build_kit(own, graded=False))
    tell(f"Wrote {output}, with seed {seed}.")
    show(f"Students run: python {output.name} {course.assignment.file}")

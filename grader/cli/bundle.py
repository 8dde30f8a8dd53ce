from __future__ import annotations

from functools import partial
from importlib import import_module
from pathlib import Path

import click

from grader.cli.console import tell
from grader.cli.options import PATH, exercise_options
from grader.core.files import repeatable_zip, write_whole
from grader.core.plugins import plugin_names
from grader.core.settings import DEFAULT_SEED
from grader.core.texts.numbers import format_points
from grader.grading.problem_set import ProblemSet
from grader.kit.building import build_kit

PLATFORMS = plugin_names("grader.ci.hosted")


@click.command()
@click.argument("platform", type=click.Choice(list(PLATFORMS)))
@exercise_options
@click.option("-o", "--output", type=PATH, metavar="FILE", help="Where to write. [default: PLATFORM.zip]")
def bundle(problem_set: ProblemSet, platform: str, output: Path | None) -> None:
    """Write the files for Gradescope or Moodle VPL.

    It holds the hidden checks and recordings for the graded seed, though not the solution: keep it from
    students.

    \b
    Example:
      grader bundle gradescope -a nim --seed 730194825561 -o autograder.zip
    """
    output, run_info = output or Path(f"{platform}.zip"), problem_set.automatic().run_info()
    hosted = import_module(PLATFORMS[platform])
    files = hosted.files(run_info, build_kit(problem_set, graded=True, warn=partial(tell, err=True)))
    write_whole(output, repeatable_zip(files.items()))
    tell(f"Wrote {output}, with seed {run_info.seed}. Keep it from students.")
    tell(hosted.NEXT_STEP.format(most=format_points(run_info.rubric.max_score, "en")))
    if run_info.packages:
        advice = getattr(hosted, "PACKAGES", "The Python that runs it needs: {packages}.")
        tell(advice.format(packages=" ".join(run_info.packages)))
    if run_info.seed == DEFAULT_SEED:
        tell("Warning: anyone can generate the default seed's cases. Choose your own with --seed.", err=True)

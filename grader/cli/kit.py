from __future__ import annotations

from pathlib import Path

import click

from grader.cli.console import show, tell
from grader.cli.options import PATH, course_options
from grader.course.settings import DEFAULT_SEED, read_settings
from grader.grading.homework import Homework


@click.command()
@course_options
@click.option(
    "-o", "--output", type=PATH, default="kit.pyz", metavar="FILE", help="Where to write. [default: kit.pyz]"
)
def kit(homework: Homework, output: Path) -> None:
    """Write one file with which students check their own programs.

    It holds recordings of the reference, not its code, and no hidden check. Its cases come from --seed or,
    without that flag, from a seed other than the one that you grade with.

    \b
    Example:
      grader kit -a nim -o kit.pyz
    """
    from grader.grading.output import write_whole
    from grader.kit.building import build_kit

    seed = homework.settings.seed
    if click.get_current_context().params["seed"] is None:
        seed = 0 if seed else -1
    elif seed == (read_settings(file).seed if (file := homework.settings.file) else DEFAULT_SEED):
        warning = f"Warning: you grade with seed {seed} too, so the kit gives it away. Leave out --seed."
        tell(warning, err=True)
    own = Homework(homework.settings.changed(seed=seed))
    with own:
        write_whole(output, build_kit(own, graded=False))
    tell(f"Wrote {output}, with seed {seed}.")
    program = "" if homework.is_list else f" {homework.wanted.files[0]}"
    show(f"Students run: python {output.name}{program}")


for _option in kit.params:  # the shared option's help gives the default of the other commands
    if isinstance(_option, click.Option) and _option.name == "seed":
        _option.help = "Seed of the kit's cases. [default: 0, or -1 if you grade with 0]"

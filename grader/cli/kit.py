from __future__ import annotations

from functools import partial
from pathlib import Path

import click

from grader.cli.console import show, tell
from grader.cli.options import PATH, exercise_options
from grader.core.errors import InputError
from grader.core.settings import DEFAULT_SEED, read_settings
from grader.grading.problem_set import ProblemSet


@click.command()
@exercise_options
@click.option(
    "-o",
    "--output",
    type=PATH,
    default="kit.pyz",
    metavar="FILE",
    help="Where to write. NAME.html is a page that needs no Python. [default: kit.pyz]",
)
@click.option(
    "--runtime", type=PATH, metavar="FOLDER", help="Put this Pyodide in the page, so it works offline."
)
def kit(problem_set: ProblemSet, output: Path, runtime: Path | None) -> None:
    """Write one file with which students check their own programs.

    It holds recordings of the reference, not its code, and no hidden check. Its cases come from --seed or,
    without that flag, from a seed other than the one that you grade with.

    \b
    Examples:
      grader kit -a nim -o autoteste.html
      grader kit -a nim -o kit.pyz
    """
    from grader.core.files import write_whole
    from grader.kit.browser.page import build_page
    from grader.kit.browser.runtime import VERSION, is_pinned, read_runtime
    from grader.kit.building import build_kit

    is_page = output.suffix.lower() in (".html", ".htm")
    if runtime and not is_page:
        raise InputError("--runtime is only for a page: add -o autoteste.html.")
    embedded = read_runtime(runtime) if runtime else None
    if embedded and not is_pinned(embedded):
        tell(
            f"Warning: the page was made for Pyodide {VERSION}, and this is another. Try it before you post it.",
            err=True,
        )

    seed = problem_set.settings.seed
    if click.get_current_context().params["seed"] is None:
        seed = 0 if seed else -1
    elif seed == (read_settings(file).seed if (file := problem_set.settings.file) else DEFAULT_SEED):
        warning = f"Warning: you grade with seed {seed} too, so the kit gives it away. Leave out --seed."
        tell(warning, err=True)
    else:
        tell(f"Never grade with seed {seed}: an output folder's own is in its results.json.", err=True)
    own = ProblemSet(problem_set.settings.changed(seed=seed))
    warn = partial(tell, err=True)
    with own:
        built = build_kit(own, graded=False, warn=warn)
        write_whole(output, build_page(own, built, embedded, warn) if is_page else built)
    tell(f"Wrote {output}, with seed {seed}.")
    if is_page:
        tell(
            "Students open it in a browser"
            + (", even offline." if embedded else ", which downloads Pyodide.")
        )
        if packages := own.run_info().packages:
            tell(
                f"Warning: a browser has no {', '.join(packages)}, so what needs it is not checked there.",
                err=True,
            )
        return
    program = "" if problem_set.is_list else f" {problem_set.wanted.files[0]}"
    show(f"Students run: python {output.name}{program}")


for _option in kit.params:  # the shared option's help gives the default of the other commands
    if isinstance(_option, click.Option) and _option.name == "seed":
        _option.help = "Seed of the kit's cases. [default: 0, or -1 if you grade with 0]"

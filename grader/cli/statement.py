from __future__ import annotations

from pathlib import Path

import click

from grader.cli.console import show
from grader.cli.options import exercise_options
from grader.core.files import write_whole
from grader.grading.problem_set import ProblemSet
from grader.grading.statement import gather_statement
from grader.reports.statement import statement_markdown, statement_page


@click.command()
@exercise_options
@click.option(
    "--format",
    "form",
    type=click.Choice(["markdown", "html"]),
    default="markdown",
    help="What to print. [default: markdown]",
)
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Write both formats in this folder instead.",
)
def statement(problem_set: ProblemSet, form: str, output: Path | None) -> None:
    """Publish the assignment: text, messages, sample runs and rubric.

    \b
    Example:
      grader statement -a nim -o handout
    """
    gathered = gather_statement(problem_set)
    if output is None:
        click.echo((statement_page if form == "html" else statement_markdown)(gathered).encode(), nl=False)
        return
    for suffix, render in (("md", statement_markdown), ("html", statement_page)):
        file = output / f"{problem_set.name}.{suffix}"
        write_whole(file, render(gathered))
        show(str(file))

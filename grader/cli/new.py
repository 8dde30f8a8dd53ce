from __future__ import annotations

from pathlib import Path

import click

from grader.checks.assignment.scaffold import WRONG_EXAMPLE, write_scaffold
from grader.cli.console import show
from grader.cli.options import PATH
from grader.reports.replay_command import command_line


@click.command()
@click.argument("folder", type=PATH)
def new(folder: Path) -> None:
    """Start an assignment of your own from a small working one.

    FOLDER must be new or empty.

    \b
    Example:
      grader new week3
    """
    for file in write_scaffold(folder):
        show(f"Wrote {file}")
    own, wrong, examples = (command_line(str(folder / part)) for part in ("", WRONG_EXAMPLE, "examples"))
    show("\nTry it, then put your own solution, checks and statement in its place:")
    for command in (f"check {wrong}", "verify", "statement", f"grade {examples}"):
        show(f"  grader {command} -a {own}")

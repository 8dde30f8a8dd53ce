"""The `grader` command."""

from __future__ import annotations

import atexit
import gc

import click

from grader.cli.bundle import bundle
from grader.cli.check import check
from grader.cli.console import Commands
from grader.cli.doctor import doctor
from grader.cli.grade import grade
from grader.cli.kit import kit
from grader.cli.new import new
from grader.cli.play import play
from grader.cli.replay import replay
from grader.cli.statement import statement
from grader.cli.verify import verify
from grader.grading.collector import collect_seldom
from grader.version import __version__


@click.group(cls=Commands, commands=[grade, check, replay, play, new, statement, verify, kit, bundle, doctor])
@click.version_option(__version__, prog_name="grader")
def main() -> None:
    """Grade students' interactive Python programs, and explain every mark.

    \b
    Example:
      grader grade submissions -o report
    """
    collect_seldom()
    atexit.register(gc.freeze)  # or Python searches everything for garbage as it exits

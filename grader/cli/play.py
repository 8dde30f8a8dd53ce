from __future__ import annotations

import subprocess
import sys
from pathlib import Path

import click

from grader.assignment.loader import load_exercise
from grader.cli.options import assignment_options
from grader.course.settings import read_settings

# Ctrl-C and the end of input are ways to leave a game, not errors to trace.
_PLAY = """
import runpy, sys
try:
    runpy.run_path(sys.argv.pop(), run_name="__main__")
except (KeyboardInterrupt, EOFError):
    print()
"""


@click.command()
@assignment_options
def play(assignment: str | None, config: Path | None) -> None:
    """Run the reference solution.

    \b
    Example:
      grader play -a nim
    """
    loaded = load_exercise(assignment or read_settings(config).assignment)
    sys.exit(subprocess.call([sys.executable, "-c", _PLAY, loaded.assignment.file], cwd=loaded.folder))

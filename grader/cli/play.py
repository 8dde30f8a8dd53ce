from __future__ import annotations

import subprocess
import sys

import click

from grader.cli.options import assignment_option
from grader.judging.loading import load_assignment

# Ctrl-C and the end of input are ways to leave a game, not errors to trace.
_PLAY = """
import runpy, sys
try:
    runpy.run_path(sys.argv.pop(), run_name="__main__")
except (KeyboardInterrupt, EOFError):
    print()
"""


@click.command()
@assignment_option
def play(assignment: str) -> None:
    """Run the reference solution.

    \b
    Example:
      grader play -a nim
    """
    loaded = load_assignment(assignment)
    sys.exit(subprocess.call([sys.executable, "-c", _PLAY, loaded.file], cwd=loaded._folder))

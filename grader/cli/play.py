from __future__ import annotations

import secrets
import sys
from contextlib import ExitStack
from pathlib import Path

import click

from grader.checks.assignment.exercise_list import ALONE, find_list
from grader.checks.assignment.loader import LoadedAssignment, load_assignment
from grader.cli.console import show
from grader.cli.options import assignment_options
from grader.core.errors import InputError, did_you_mean
from grader.core.settings import Settings, read_settings
from grader.grading.problem_set import Exercise
from grader.reports.visible import visible
from grader.runner.program import Program


@click.command()
@click.argument("exercise", required=False)
@assignment_options
def play(exercise: str | None, assignment: str | None, config: Path | None) -> None:
    """Run the reference solution.

    Of a list, it runs that of EXERCISE, or else each in turn.

    \b
    Example:
      grader play -a nim
    """
    folders = find_list(assignment or read_settings(config).assignment).exercises
    if exercise and exercise not in folders:
        hint = "only a list has exercises." if ALONE in folders else did_you_mean(exercise, folders)
        raise InputError(f"There is no exercise '{exercise}': {hint}")
    code = 0
    for id in [exercise] if exercise else folders:
        loaded = load_assignment(str(folders[id]))
        if id and not exercise:
            show(f"== {visible(id)} ==")
        if not loaded.has_solution:
            problem = (
                f"There is no solution to run: {loaded.folder} has tests, and no {loaded.assignment.file}."
            )
            if exercise or not id:
                raise InputError(problem)
            show(visible(problem))
            continue
        code = _play(loaded) or code
    sys.exit(code)


def _play(loaded: LoadedAssignment) -> int:
    """Returns the solution's exit code."""
    with ExitStack() as stack:

        def program() -> Program:
            exercise = Exercise(Settings(str(loaded.folder), seed=secrets.randbits(30)))
            return stack.enter_context(exercise.judge).reference()

        return loaded.assignment._language.play(loaded.folder / loaded.assignment.file, program)

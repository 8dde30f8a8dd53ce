"""The options that several commands share."""

from __future__ import annotations

from collections.abc import Callable
from decimal import Decimal
from functools import wraps
from pathlib import Path
from typing import Any

import click

from grader.core.limits import Limits
from grader.core.settings import DEFAULT_ASSIGNMENT, DEFAULT_SEED, FILE_NAME, MODES, chosen_settings
from grader.core.texts import LANGUAGES
from grader.core.texts.numbers import typed_number
from grader.grading.problem_set import ProblemSet

Command = Callable[..., None]
Decorator = Callable[[Command], Command]
PATH = click.Path(path_type=Path, readable=False)  # whoever reads it explains what is wrong with it


def stacked(*options: Decorator) -> Decorator:
    """Several options as one decorator, in the order in which the help lists them."""

    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _score(text: str) -> Decimal:
    score = typed_number(text)
    if score is None:
        raise ValueError(f"'{text}' is not a number such as 7 or 7.5")
    return score


def jobs_option(what: str) -> Decorator:
    return click.option(
        "-j", "--jobs", type=click.IntRange(1), metavar="N", help=f"{what} at a time. [default: one a core]"
    )


output_option = click.option(
    "-o", "--output", type=PATH, default="report", metavar="DIR", help="The output folder. [default: report]"
)
min_score_option = click.option(
    "--min-score", type=_score, metavar="X", help="Exit with 1 if a mark is below this."
)
no_confinement_option = click.option(
    "--no-confinement", is_flag=True, help="Run programs with access to your files and network."
)
assignment_options = stacked(
    click.option(
        "-a",
        "--assignment",
        metavar="NAME|FOLDER",
        help=f"A bundled assignment, or your own. [default: {DEFAULT_ASSIGNMENT}]",
    ),
    click.option(
        "--config",
        type=click.Path(path_type=Path),
        metavar="FILE",
        help=f"Settings, which these flags override. [default: ./{FILE_NAME}]",
    ),
)
exercise_flags = stacked(
    assignment_options,
    click.option(
        "--wording", type=click.Choice(MODES), help="How closely messages must match. [default: exact]"
    ),
    click.option(
        "--lang", type=click.Choice(LANGUAGES), help="Language of the feedback. [default: the assignment's]"
    ),
    click.option(
        "--seed",
        type=int,
        metavar="N",
        help=f"Seed of the generated cases. [default: in grade, the folder's own; else {DEFAULT_SEED}]",
    ),
    click.option(
        "--limit", multiple=True, metavar="NAME=N", help=f"Change a limit: {', '.join(vars(Limits()))}."
    ),
    no_confinement_option,
    click.option(
        "--require-confinement",
        is_flag=True,
        help="Use the sandbox if need be, and refuse to run if any protection is missing.",
    ),
)


def exercise_options(command: Command, must_confine: bool = False) -> Command:
    """Gives the command a `problem_set` in place of these options."""

    @wraps(command)
    def with_problem_set(require_confinement: bool, **flags: Any) -> None:
        own = ("config", "assignment", "wording", "lang", "seed", "limit", "no_confinement")
        given = {name: flags.pop(name) for name in own}
        settings = chosen_settings(**given, must_confine=must_confine or require_confinement)
        with ProblemSet(settings) as problem_set:
            if require_confinement:
                problem_set.require_protections()
            command(problem_set, **flags)

    return exercise_flags(with_problem_set)


def confined_exercise_options(command: Command) -> Command:
    """For a command that runs somebody else's program."""
    return exercise_options(command, must_confine=True)

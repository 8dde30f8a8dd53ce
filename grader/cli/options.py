"""The options that several commands share."""

from __future__ import annotations

from collections.abc import Callable
from decimal import Decimal, InvalidOperation
from functools import wraps
from typing import Any

import click

from grader.batch.course import Choices, Course
from grader.errors import InputError
from grader.judging.loading import DEFAULT_ASSIGNMENT
from grader.judging.student import DEFAULT_SEED, Terms
from grader.judging.wording import MODES
from grader.runner.limits import Limits
from grader.texts import LANGUAGES

Command = Callable[..., None]


def _score(text: str) -> Decimal:
    try:
        score = Decimal(text.replace(",", "."))
    except InvalidOperation:
        score = Decimal("NaN")
    if not score.is_finite():
        raise ValueError(f"'{text}' is not a number such as 7 or 7.5")
    return score


assignment_option = click.option(
    "-a",
    "--assignment",
    metavar="NAME|FOLDER",
    default=DEFAULT_ASSIGNMENT,
    help=f"A bundled assignment, or your own. [default: {DEFAULT_ASSIGNMENT}]",
)
min_score_option = click.option(
    "--min-score", type=_score, metavar="X", help="Exit with 1 if a mark is below this."
)


def course_options(command: Command) -> Command:
    """Gives the command a `course` in place of these options."""

    @assignment_option
    @click.option(
        "--wording",
        type=click.Choice(MODES),
        default=MODES[0],
        help="How closely messages must match. [default: exact]",
    )
    @click.option(
        "--lang", type=click.Choice(LANGUAGES), help="Language of the feedback. [default: the assignment's]"
    )
    @click.option(
        "--seed",
        type=int,
        metavar="N",
        default=DEFAULT_SEED,
        help=f"Seed of the generated cases. [default: {DEFAULT_SEED}]",
    )
    @click.option(
        "--limit", multiple=True, metavar="NAME=N", help=f"Change a limit: {', '.join(vars(Limits()))}."
    )
    @click.option(
        "--no-confinement", is_flag=True, help="Run programs with access to your files and network."
    )
    @click.option("--require-confinement", is_flag=True, help="Refuse to run if any protection is missing.")
    @wraps(command)
    def with_course(
        assignment: str,
        wording: str,
        lang: str | None,
        seed: int,
        limit: tuple[str, ...],
        no_confinement: bool,
        require_confinement: bool,
        **others: Any,
    ) -> None:
        limits = Limits().changed(dict(pair.partition("=")[::2] for pair in limit))
        course = Course(Choices(assignment, lang, Terms(wording, seed, limits, not no_confinement)))
        with course.judge:
            if require_confinement and course.conditions.missing_protections:
                missing = ", ".join(course.conditions.missing_protections)
                raise InputError(f'These protections are missing here: {missing}. See "grader doctor".')
            command(course, **others)

    return with_course

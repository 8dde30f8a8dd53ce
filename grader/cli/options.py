"""The options that several commands share."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal, InvalidOperation
from functools import wraps
from pathlib import Path
from typing import Any

import click

from grader.batch.course import Course
from grader.batch.settings import FILE_NAME, Choices, read_choices
from grader.errors import InputError
from grader.judging.loading import DEFAULT_ASSIGNMENT
from grader.judging.student import DEFAULT_SEED
from grader.judging.wording import MODES
from grader.runner.limits import Limits
from grader.texts import LANGUAGES

Command = Callable[..., None]
PATH = click.Path(path_type=Path, readable=False)  # whoever reads it explains what is wrong with it


def _score(text: str) -> Decimal:
    try:
        score = Decimal(text.replace(",", "."))
    except InvalidOperation:
        score = Decimal("NaN")
    if not score.is_finite():
        raise ValueError(f"'{text}' is not a number such as 7 or 7.5")
    return score


min_score_option = click.option(
    "--min-score", type=_score, metavar="X", help="Exit with 1 if a mark is below this."
)
_COURSE_OPTIONS = (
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
    click.option(
        "--wording", type=click.Choice(MODES), help="How closely messages must match. [default: exact]"
    ),
    click.option(
        "--lang", type=click.Choice(LANGUAGES), help="Language of the feedback. [default: the assignment's]"
    ),
    click.option(
        "--seed", type=int, metavar="N", help=f"Seed of the generated cases. [default: {DEFAULT_SEED}]"
    ),
    click.option(
        "--limit", multiple=True, metavar="NAME=N", help=f"Change a limit: {', '.join(vars(Limits()))}."
    ),
    click.option(
        "--no-confinement", is_flag=True, help="Run programs with access to your files and network."
    ),
    click.option("--require-confinement", is_flag=True, help="Refuse to run if any protection is missing."),
)


def assignment_options(command: Command) -> Command:
    return _COURSE_OPTIONS[0](_COURSE_OPTIONS[1](command))


def course_options(command: Command) -> Command:
    """Gives the command a `course` in place of these options."""

    @wraps(command)
    def with_course(require_confinement: bool, **flags: Any) -> None:
        course = Course(_choices(flags))
        with course.judge:
            if require_confinement and course.conditions.missing_protections:
                missing = ", ".join(course.conditions.missing_protections)
                raise InputError(f'These protections are missing here: {missing}. See "grader doctor".')
            command(course, **flags)

    decorated: Command = with_course
    for option in reversed(_COURSE_OPTIONS):
        decorated = option(decorated)
    return decorated


def _choices(flags: dict[str, Any]) -> Choices:
    """Takes its own flags out of `flags`."""

    def given(**names: str) -> dict[str, Any]:
        values = {field: flags.pop(flag) for field, flag in names.items()}
        return {field: value for field, value in values.items() if value is not None}

    stored = read_choices(flags.pop("config"))
    limits = stored.terms.limits.changed(dict(pair.partition("=")[::2] for pair in flags.pop("limit")))
    terms = replace(
        stored.terms,
        limits=limits,
        confined=not flags.pop("no_confinement"),
        **given(wording="wording", seed="seed"),
    )
    return replace(stored, terms=terms, **given(assignment="assignment", language="lang"))

from __future__ import annotations

import sys

import click

from grader.cli.console import show, tell
from grader.core.texts import LANGUAGES
from grader.reports.terminal import say
from grader.runner.self_test import protections_for_a_class


@click.command()
@click.option(
    "--lang", type=click.Choice(LANGUAGES), default="en", help="Language of the answer. [default: en]"
)
def doctor(lang: str) -> None:
    """Try each protection, and say which hold on this machine.

    It exits with 1 if any is missing.

    \b
    Example:
      grader doctor
    """
    held, runner = protections_for_a_class()
    tell(
        say("doctor.sandbox" if runner.in_sandbox else "doctor.kernel", version=runner.python_version()).get(
            lang
        )
        + "\n"
    )
    for name, holds in held.items():
        status = say("holds" if holds else "missing").get(lang)
        symbol = click.style("✓", fg="green") if holds else click.style("✗", fg="red")
        show(f"{symbol} {status:<8}{name:<12} {say(f'protection.{name}').get(lang)}")
    complete = all(held.values())
    tell("\n" + say("doctor.all" if complete else "doctor.some").get(lang))
    sys.exit(0 if complete else 1)

from __future__ import annotations

import sys
from contextlib import closing

import click

from grader.cli.console import show, tell
from grader.core.limits import Limits
from grader.core.texts import LANGUAGES
from grader.reports.terminal import say
from grader.runner.live import LiveRunner
from grader.runner.self_test import kernel_confines, try_protections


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
    with closing(LiveRunner(Limits(), 0, in_sandbox=not kernel_confines())) as runner:
        held = try_protections(runner)
    for name, holds in held.items():
        status = say("holds" if holds else "missing").get(lang)
        symbol = click.style("✓", fg="green") if holds else click.style("✗", fg="red")
        show(f"{symbol} {status:<8}{name:<12} {say(f'protection.{name}').get(lang)}")
    complete = all(held.values())
    tell("\n" + say("doctor.all" if complete else "doctor.some").get(lang))
    sys.exit(0 if complete else 1)

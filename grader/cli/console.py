"""Printing to whatever the output is, and turning errors into exit codes."""

from __future__ import annotations

import os
import shutil
import sys
import textwrap
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from typing import Any

import click

from grader.core.errors import InputError, RunnerError
from grader.core.results import Mark, RunInfo
from grader.reports.terminal import Terminal, without_symbols
from grader.reports.visible import visible

BELOW_THE_BAR, BAD_INPUT, GRADER_FAILED, INTERRUPTED = 1, 2, 3, 130


def show(text: str, err: bool = False) -> None:
    encoding = (sys.stderr if err else sys.stdout).encoding or "ascii"
    # The old Windows console takes any character, but its fonts draw few.
    old_console = sys.platform == "win32" and "WT_SESSION" not in os.environ
    if old_console or not encoding.lower().startswith("utf"):
        text = without_symbols(text).encode(encoding, "replace").decode(encoding)
    plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    click.echo(text, err=err, color=False if plain else None)


def tell(text: str, err: bool = False, indent: int = 0) -> None:
    """Shows prose. On a terminal it breaks between words; a log keeps whole lines, so that they can be searched."""
    if (sys.stderr if err else sys.stdout).isatty():
        wrapper = textwrap.TextWrapper(
            _width(), subsequent_indent=" " * indent, break_long_words=False, break_on_hyphens=False
        )
        text = "\n".join(map(wrapper.fill, text.split("\n")))
    show(text, err)


def _width() -> int:
    return min(shutil.get_terminal_size().columns, 100)


def terminal(run_info: RunInfo) -> Terminal:
    return Terminal(run_info, _width())


def exit_code(marks: Iterable[Mark], bar: Decimal | None) -> int:
    marks = list(marks)
    if any(mark.state == "error" for mark in marks):
        return GRADER_FAILED
    scores = []
    for mark in marks:
        # A provisional mark is below the bar only if nothing that the teacher gives can lift it there.
        score = mark.at_most if mark.is_provisional else mark.score
        if score is not None:
            scores.append(score)
    return BELOW_THE_BAR if bar is not None and any(score < bar for score in scores) else 0


@contextmanager
def errors_as_exit_codes() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        tell(visible(str(error)), err=True)
        sys.exit(BAD_INPUT)
    except RunnerError as error:
        tell(
            f"The grader failed, through no fault of the program: {visible(str(error))}. Try again.", err=True
        )
        sys.exit(GRADER_FAILED)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
        raise
    except Exception:  # Python's own exit code, 1, would read as a low mark
        show(visible(traceback.format_exc()) + "This is a fault in the grader. Please report it.", err=True)
        sys.exit(GRADER_FAILED)


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        with errors_as_exit_codes():
            return super().invoke(ctx)

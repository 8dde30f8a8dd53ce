"""Running on GitHub Actions, whose runner obeys commands that it finds in the log."""

from __future__ import annotations

import os
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from grader.cli.console import show
from grader.errors import InputError, RunnerError
from grader.reports.github import SUMMARY_BYTES, annotation_commands, say
from grader.results import Grade


def on_github() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


@contextmanager
def commands_stopped() -> Iterator[None]:
    """For printing students' text. The token is drawn after their programs have run."""
    if not on_github():
        yield
        return
    token = secrets.token_hex(16)
    click.echo(f"::stop-commands::{token}")
    try:
        yield
    finally:
        click.echo(f"::{token}::")


@contextmanager
def errors_defused() -> Iterator[None]:
    """Errors may quote a student's file name, and go to stderr, which a token on stdout does not cover."""
    try:
        yield
    except (InputError, RunnerError) as error:
        if on_github():
            error.args = (str(error).replace("##[", "## [").replace("::", ": :"),)
        raise


def print_document(text: str) -> None:
    """JSON and XML stay parseable, so they are made harmless by their own escapes."""
    data = text.replace("##[", "##\\u005b") if on_github() and text.startswith("{") else text
    if text.startswith(("{", "<?xml")):
        click.echo(data.encode(), nl=False)
        return
    with commands_stopped():
        click.echo(data.removesuffix("\n").encode())


def annotate(grade: Grade, language: str) -> None:
    if not on_github():
        return
    entry, root = Path(grade.path).resolve(), Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve()
    named = entry.relative_to(root) if entry.is_relative_to(root) else entry
    for command in annotation_commands(grade, named.as_posix() if grade.path else "", language):
        click.echo(command.encode())


def append_summary(summary: Callable[[int], str], language: str) -> None:
    """`summary` is told how many bytes are left. A summary that cannot be written changes no verdict."""
    file = os.environ.get("GITHUB_STEP_SUMMARY")
    if not (on_github() and file):
        return
    try:
        with open(file, "ab") as stream:
            stream.write(summary(SUMMARY_BYTES - stream.tell()).encode())
    except OSError as error:
        show(say("cannot-write", path=file, reason=error.strerror).get(language), err=True)

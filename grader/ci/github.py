"""GitHub Actions: a job summary, annotations, and a log whose runner obeys the commands that it finds there."""

from __future__ import annotations

import html
import os
import posixpath
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from grader.core.errors import InputError, RunnerError
from grader.core.results import Mark, Results, RunInfo
from grader.core.texts import OwnCatalogue, join
from grader.core.texts.numbers import format_points
from grader.reports.terminal import Terminal
from grader.reports.visible import visible

say = OwnCatalogue("ci")

SUMMARY_BYTES = 1_000_000  # GitHub drops a step's summary above 1 MiB
_MOST_ANNOTATIONS = 10
_MOST_CHARACTERS = 4000  # of an annotation


def on_github() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


@contextmanager
def commands_stopped() -> Iterator[None]:
    """For printing students' text. The token is drawn after their programs have run."""
    if not on_github():
        yield
        return
    token = os.urandom(16).hex()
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


def annotate(mark: Mark, language: str) -> None:
    if not on_github():
        return
    root = Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve()

    def entry_of(check: str) -> str:
        entry = Path(mark.path_of(check)).resolve()
        named = entry.relative_to(root) if entry.is_relative_to(root) else entry
        return named.as_posix() if mark.path_of(check) else ""

    for command in annotation_commands(mark, entry_of, language):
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
        click.echo(say("cannot-write", path=file, reason=error.strerror).get(language), err=True)


def annotation_commands(mark: Mark, entry_of: Callable[[str], str], language: str) -> list[str]:
    """Workflow commands, failures first. `entry_of` gives a check's file as the repository names it."""
    commands = []
    advice = [check for check in mark.checks if check.verdict.status == "advice"]
    for checks, level in ((mark.failures, "error"), (advice, "notice")):
        for check in checks:
            entry = entry_of(check.criterion.id)
            place = check.verdict.location
            properties = {
                "file": posixpath.join(posixpath.dirname(entry), place.file) if place else entry,
                "line": str(place.line) if place and not place.cell else "",
                "title": check.criterion.title.get(language),
            }
            listed = ",".join(f"{name}={_property(value)}" for name, value in properties.items() if value)
            cell = say("place", file=place.file, line=place.line_name) if place and place.cell else None
            told = join([check.verdict.message, cell, place.remark if place else None])
            message = visible(told.get(language))[:_MOST_CHARACTERS]
            commands.append(f"::{level} {listed}::{_data(message)}")
    return commands[:_MOST_ANNOTATIONS]


def _data(text: str) -> str:
    return visible(text).replace("##[", "## [").replace("%", "%25").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")


def student_summary(mark: Mark, run_info: RunInfo, room: int = SUMMARY_BYTES) -> str:
    return _fitted(_student_blocks(mark, run_info), "", room, run_info.language)


def class_summary(results: Results, room: int = SUMMARY_BYTES) -> str:
    return _fitted(_class_blocks(results), "</table>\n", room, results.run_info.language)


def _student_blocks(mark: Mark, run_info: RunInfo) -> Iterator[str]:
    language, terminal = run_info.language, Terminal(run_info, 100)
    yield f"<h2>{_html(run_info.title.get(language))}: {_mark(mark, language)}</h2>"
    yield _pre(terminal.feedback(mark))
    shown = mark.to_fix_now
    for check in mark.checks:
        if check.verdict.status in ("failed", "advice") and check not in shown:
            title = _html(check.criterion.title.get(language))
            details = _pre("\n".join(terminal.details(check)))
            yield f"<details><summary>{title}</summary>{details}</details>"


def _class_blocks(results: Results) -> Iterator[str]:
    run_info, language = results.run_info, results.run_info.language
    headings = (say(key).get(language) for key in ("student", "mark", "first-to-fix", "review"))
    yield (
        f"<h2>{_html(run_info.title.get(language))}</h2>{_pre(Terminal(run_info, 100).summary(results))}"
        f"<table>{_row('th', headings)}"
    )
    for mark in results.marks:
        first = mark.first_to_fix
        cells = (
            f"<code>{_html(mark.name)}</code>",
            _mark(mark, language),
            f"<code>{_html(first.criterion.id)}</code>" if first else "",
            "!" if mark.needs_review else "",
        )
        yield _row("td", cells)


def _mark(mark: Mark, language: str) -> str:
    if mark.score is None:
        return say(f"no-mark.{mark.state}").get(language)
    shown = f"{format_points(mark.score, language)} / {format_points(mark.max_score, language)}"
    return say("provisional", mark=shown).get(language) if mark.is_provisional else shown


def _row(tag: str, cells: Iterable[str]) -> str:
    return "<tr>" + "".join(f"<{tag}>{cell}</{tag}>" for cell in cells) + "</tr>"


def _pre(styled: str) -> str:
    return f"<div><pre>{_html(click.unstyle(styled))}</pre></div>"


def _html(text: str) -> str:
    """Markdown is not read inside an HTML block, which only a blank line ends."""
    return html.escape(visible(text)).replace("\n", "&#10;")


def _fitted(blocks: Iterable[str], closing: str, room: int, language: str) -> str:
    """As many whole blocks as fit in `room` bytes."""
    notice = f"<p>{say('cut').get(language)}</p>\n"
    room -= len(f"\n{closing}{notice}\n".encode())
    kept: list[str] = []
    for block in blocks:
        room -= len(block.encode()) + 1
        if room < 0:
            return f"\n{''.join(kept)}{closing}{notice}\n" if kept else ""
        kept.append(f"{block}\n")
    return f"\n{''.join(kept)}{closing}\n"

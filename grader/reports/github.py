"""What GitHub Actions shows: a job summary, and annotations on a student's lines."""

from __future__ import annotations

import html
import posixpath
from collections.abc import Iterable, Iterator

import click

from grader.reports.terminal import Terminal
from grader.reports.visible import visible
from grader.results import Conditions, Grade, Results
from grader.texts import OwnCatalogue
from grader.texts.numbers import format_points

say = OwnCatalogue("ci")

SUMMARY_BYTES = 1_000_000  # GitHub drops a step's summary above 1 MiB
_MOST_ANNOTATIONS = 10
_MOST_CHARACTERS = 4000  # of an annotation


def annotation_commands(grade: Grade, entry: str, language: str) -> list[str]:
    """Workflow commands, failures first. `entry` is the student's file as the repository names it."""
    commands = []
    for status, level in (("failed", "error"), ("advice", "notice")):
        for mark in (mark for mark in grade.marks if mark.verdict.status == status):
            place = next((shown.location for shown in mark.verdict.evidence if shown.location), None)
            properties = {
                "file": posixpath.join(posixpath.dirname(entry), place.file) if place else entry,
                "line": str(place.line) if place else "",
                "title": mark.criterion.title.get(language),
            }
            listed = ",".join(f"{name}={_property(value)}" for name, value in properties.items() if value)
            message = visible(mark.verdict.message.get(language))[:_MOST_CHARACTERS]
            commands.append(f"::{level} {listed}::{_data(message)}")
    return commands[:_MOST_ANNOTATIONS]


def _data(text: str) -> str:
    return visible(text).replace("##[", "## [").replace("%", "%25").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")


def student_summary(grade: Grade, conditions: Conditions, room: int = SUMMARY_BYTES) -> str:
    return _fitted(_student_blocks(grade, conditions), "", room, conditions.language)


def class_summary(results: Results, room: int = SUMMARY_BYTES) -> str:
    return _fitted(_class_blocks(results), "</table>\n", room, results.conditions.language)


def _student_blocks(grade: Grade, conditions: Conditions) -> Iterator[str]:
    language, terminal = conditions.language, Terminal(conditions, 100)
    yield f"<h2>{_html(conditions.title.get(language))}: {_mark(grade, language)}</h2>"
    yield _pre(terminal.feedback(grade))
    for mark in grade.marks:
        if mark.verdict.status in ("failed", "advice") and mark is not grade.first_to_fix:
            title = _html(mark.criterion.title.get(language))
            details = _pre("\n".join(terminal.details(mark)))
            yield f"<details><summary>{title}</summary>{details}</details>"


def _class_blocks(results: Results) -> Iterator[str]:
    conditions, language = results.conditions, results.conditions.language
    headings = (say(key).get(language) for key in ("student", "mark", "first-to-fix", "review"))
    yield (
        f"<h2>{_html(conditions.title.get(language))}</h2>{_pre(Terminal(conditions, 100).summary(results))}"
        f"<table>{_row('th', headings)}"
    )
    for grade in results.grades:
        first = grade.first_to_fix
        cells = (
            f"<code>{_html(grade.name)}</code>",
            _mark(grade, language),
            f"<code>{_html(first.criterion.id)}</code>" if first else "",
            "!" if grade.needs_review else "",
        )
        yield _row("td", cells)


def _mark(grade: Grade, language: str) -> str:
    if grade.score is None:
        return say(f"no-mark.{grade.state}").get(language)
    return f"{format_points(grade.score, language)} / {format_points(grade.max_score, language)}"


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

from __future__ import annotations

import sys
from pathlib import Path

import click

from grader.cli.console import BAD_INPUT, show, tell
from grader.core.errors import InputError
from grader.core.texts import LANGUAGES
from grader.core.texts.names import first_few
from grader.reports.visible import visible
from grader.term.course import OUTPUT, say
from grader.term.output import write_term
from grader.term.reading import read_term

_MOST_NAMED = 10


@click.command()
@click.argument("folder", metavar="[DIR]", type=click.Path(path_type=Path), default=".")
@click.option("--lang", type=click.Choice(LANGUAGES), help="Language of the page. [default: the course's]")
def term(folder: Path, lang: str | None) -> None:
    """Join a course's marks into one page and its spreadsheets.

    DIR has a sub-folder for each assignment, and a course.toml with the roster and the weights. It writes in DIR/term,
    and runs no program.

    \b
    Example:
      grader term
    """
    found = read_term(folder)
    if not found.columns:
        raise InputError(say("no-assignments", folder=folder))
    language = lang or found.language
    enrolled = [mark for mark in found.marks if not mark.student.is_stray]
    graded = sum(column.is_graded for column in found.columns)
    lines = [say("counts", students=len(enrolled), graded=graded, all=len(found.columns)), *found.warnings]
    lists = {
        "told.provisional": [mark.student.person.name for mark in enrolled if mark.is_provisional],
        "told.doubts": [f"{name}/{row.id}" for doubt in found.people.doubts for name, row in doubt.places],
    }
    lines += [
        say(key, count=len(own), names=first_few(own, _MOST_NAMED)) for key, own in lists.items() if own
    ]
    lines += [say("told.set-aside", name=name, other=other) for name, other in write_term(found, language)]
    for line in lines:
        tell(visible(line.get(language)))
    show(say("told.page", path=(folder / OUTPUT / "index.html").resolve()).get(language))
    sys.exit(BAD_INPUT if any(column.is_unreadable for column in found.columns) else 0)

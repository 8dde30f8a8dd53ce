"""The command line of a student's kit: `check` and `replay`, on the assignment that it carries."""

from __future__ import annotations

import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from grader.batch.course import Course
from grader.batch.kit_contents import Contents, opened_kit
from grader.cli.check import check_options, run_check
from grader.cli.console import BAD_INPUT, GRADER_FAILED, errors_as_exit_codes, show
from grader.cli.options import PATH
from grader.cli.replay import run_replay
from grader.errors import InputError
from grader.intake import file_beside
from grader.judging.wording import MODES
from grader.reports.terminal import say
from grader.texts import LANGUAGES


@click.command()
@click.argument("words", metavar="[ARQUIVO | replay ARQUIVO ITEM]", nargs=-1, type=PATH)
@click.option("--wording", type=click.Choice(MODES), help="Quanto o texto precisa coincidir.")
@click.option("--lang", type=click.Choice(LANGUAGES), help="Idioma das explicações.")
@check_options
def _command(words: tuple[Path, ...], wording: str | None, lang: str | None, **options: Any) -> None:
    """Confere o seu programa e diz o que corrigir primeiro.

    Sem ARQUIVO, procura o programa na pasta em que o kit está.

    \b
    Exemplo:
      python kit.pyz programa.py
    """
    contents: Contents = click.get_current_context().obj
    kit, stored = Path(sys.argv[0]), contents.choices
    terms = replace(stored.terms, wording=wording or stored.terms.wording)
    course = Course(replace(stored, language=lang or stored.language, terms=terms), contents.recording)
    with course.judge:
        given = ("--wording", wording) if wording else ()
        python = "py" if sys.platform == "win32" else "python3"
        course.conditions = replace(course.conditions, command=(python, str(kit)), replay_options=given)
        language = course.conditions.language
        if len(words) == 3 and str(words[0]) == "replay":
            sys.exit(run_replay(course, words[1], str(words[2])))
        if len(words) > 1:
            raise InputError(say("kit.one-file").get(language))
        path = words[0] if words else file_beside(kit.parent, course.wanted)
        if path is None:
            raise InputError(say("kit.no-file", name=course.assignment.file).get(language))
        code = run_check(course, path, **options)
        if contents.hidden and options["form"] == "text":
            show("\n" + say("kit.hidden", count=contents.hidden).get(language))
        if not sys.argv[1:] and _ask(say("kit.open-page").get(language)).startswith(("s", "y")):
            run_check(course, path, **{**options, "open_page": True})
        sys.exit(code)


def _ask(question: str) -> str:
    show("\n" + question)
    with suppress(EOFError, OSError):
        return input().strip().lower()
    return ""


def main() -> None:
    try:
        with errors_as_exit_codes(), opened_kit(Path(sys.argv[0])) as contents:
            _command(obj=contents, prog_name=f"python {Path(sys.argv[0]).name}")
    except SystemExit as leaving:
        if not sys.argv[1:] and leaving.code in (
            BAD_INPUT,
            GRADER_FAILED,
        ):  # the window of a double click would close
            _ask(say("kit.close").pt)
        raise

"""The command line of a student's kit: `check` and `replay`, on the assignment that it carries."""

from __future__ import annotations

import sys
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import click

from grader.cli.check import FORMATS, check_options, run_check
from grader.cli.console import BAD_INPUT, GRADER_FAILED, errors_as_exit_codes, tell
from grader.cli.options import PATH
from grader.cli.replay import run_replay
from grader.core.errors import InputError, MissingPackage
from grader.core.settings import MODES
from grader.core.texts import LANGUAGES, OwnCatalogue
from grader.grading.problem_set import ProblemSet
from grader.intake import Handin, file_beside, files_beside, has_wanted_name
from grader.kit.contents import Contents, opened_kit
from grader.reports.replay_command import command_line

say = OwnCatalogue("kit")

_PYTHON = "py" if sys.platform == "win32" else "python3"


class _InTheKitsLanguage(click.Command):
    """click's own help and usage errors are in English, which a kit's reader may not know."""

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        def words(key: str) -> str:
            return say(key, kit=ctx.info_name, formats=", ".join(("text", *FORMATS))).get(_language(ctx.obj))

        formatter.write(words("usage") + "\n\n")
        formatter.write_text(words("about"))
        flags = [option.opts[0] for option in self.get_params(ctx) if isinstance(option, click.Option)]
        with formatter.section(words("options")):
            formatter.write_dl([(words(flag), words(f"{flag}.help")) for flag in flags])
        with formatter.section(words("example")):
            formatter.write_text(words("example.command"))

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            option = getattr(error, "param", None)
            flag = option.opts[0] if option else getattr(error, "option_name", "")
            key = "no-such-option" if isinstance(error, click.NoSuchOption) else "bad-value"
            raise InputError(say(key, flag=flag, kit=ctx.info_name).get(_language(ctx.obj))) from None


@click.command(cls=_InTheKitsLanguage)
@click.argument("words", nargs=-1, type=PATH)
@click.option("--wording", type=click.Choice(MODES))
@click.option("--lang", type=click.Choice(LANGUAGES))
@check_options
@click.pass_obj
def _command(
    contents: Contents, /, words: tuple[Path, ...], wording: str | None, lang: str | None, **options: Any
) -> None:
    kit = Path(sys.argv[0])
    settings = contents.settings.changed(wording=wording, language=lang)
    try:
        problem_set = ProblemSet(settings, contents.listed, contents.recordings)
    except MissingPackage as missing:
        sentence = OwnCatalogue("packages")("install", packages=missing.names, command=missing.command)
        raise InputError(sentence.get(lang or _language(contents))) from None
    problem_set.left_out = contents.by_hand
    problem_set.command = (_PYTHON, str(kit))
    problem_set.replay_options = ("--wording", wording) if wording else ()
    with problem_set:
        language, wanted = problem_set.run_info().language, problem_set.wanted.files[0]
        if len(words) == 3 and str(words[0]) == "replay":
            sys.exit(run_replay(problem_set, words[1], str(words[2])))
        if len(words) > 1:
            raise InputError(say("one-file").get(language))
        path = words[0] if words else file_beside(kit.parent, problem_set.wanted)
        if problem_set.is_list and not words:
            path, options["find"] = kit.parent, partial(_list_beside, problem_set, kit.parent)
        if path is None:
            raise InputError(say("no-file", name=wanted).get(language))
        remarks = [say("hidden", count=contents.hidden)] if contents.hidden else []
        if not words and not problem_set.is_list and not has_wanted_name(path, problem_set.wanted):
            remarks.append(say("only-program", name=wanted, found=path.name))
        code = run_check(problem_set, path, remarks=[remark.get(language) for remark in remarks], **options)
        if not sys.argv[1:] and _ask(say("open-page").get(language)).startswith(("s", "y")):
            run_check(problem_set, path, **{**options, "open_page": True})
        sys.exit(code)


def _list_beside(problem_set: ProblemSet, folder: Path) -> Handin:
    handin = files_beside(folder, problem_set.wanted, most=len(problem_set.exercises))
    if handin is None:
        sentence = OwnCatalogue("lists")("no-files", names=problem_set.wanted.files[0])
        raise InputError(sentence.get(problem_set.run_info().language))
    return handin


def _language(contents: Contents) -> str:
    return contents.settings.language or LANGUAGES[0]


def _ask(question: str) -> str:
    tell("\n" + question)
    with suppress(EOFError, OSError):
        return input().strip().lower()
    return ""


def main() -> None:
    kit, language = Path(sys.argv[0]), LANGUAGES[0]
    try:
        with errors_as_exit_codes(), opened_kit(kit) as contents:
            language = _language(contents)
            _command(obj=contents, prog_name=command_line(_PYTHON, kit.name))
    except SystemExit as leaving:
        # The window of a double click would close before the error could be read.
        if not sys.argv[1:] and leaving.code in (BAD_INPUT, GRADER_FAILED):
            _ask(say("close").get(language))
        raise

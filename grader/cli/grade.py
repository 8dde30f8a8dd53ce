from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import click

from grader import lms
from grader.ci import github
from grader.cli.console import exit_code, show, tell, terminal
from grader.cli.options import PATH, exercise_flags, jobs_option, min_score_option, output_option
from grader.core.errors import InputError
from grader.core.results import RunInfo
from grader.core.texts import Text
from grader.core.texts.numbers import format_points, sentence
from grader.grading.options import REMEMBERED, Options
from grader.grading.pipeline import Outcome, grade_class
from grader.moodle.address import is_address
from grader.reports.findings import findings_lines
from grader.reports.terminal import say
from grader.reports.visible import visible

T = TypeVar("T")


@click.command()
@click.argument("submissions", metavar="[PATH]", required=False)
@output_option
@click.option(
    "--worksheet", type=PATH, metavar="CSV", help="A Moodle worksheet or Canvas gradebook to fill in."
)
@click.option("--column", metavar="TITLE", help="Which assignment of a Canvas gradebook.")
@click.option("--roster", type=PATH, metavar="FILE", help="The class list and its teams, as CSV or xlsx.")
@click.option(
    "--overrides",
    type=PATH,
    multiple=True,
    metavar="FILE",
    help="Your own decisions; may be repeated. [default: ./overrides.toml]",
)
@click.option("--replace-marks", is_flag=True, help="Replace the marks that were typed on the platform.")
@click.option("--keep-higher", is_flag=True, help="Keep the marks that fell when the checks changed.")
@click.option("--fresh", is_flag=True, help="Set the folder's class aside, and start with this input alone.")
@click.option("--take-back", is_flag=True, help="Take back the last input, if you gave it by mistake.")
@click.option("--copies/--no-copies", default=None, help="Look for similar programs. [default: on]")
@click.option(
    "--missing-cases/--no-missing-cases",
    default=None,
    help="Look for cases that your checks lack. [default: on]",
)
@click.option("--add-case", multiple=True, metavar="CODE", help="Add that missing case, and grade again.")
@click.option("--dismiss-case", multiple=True, metavar="CODE", help="Never offer that missing case again.")
@click.option(
    "--compare-with",
    type=PATH,
    multiple=True,
    metavar="PATH",
    help="Other programs to compare with, such as last term's; may be repeated.",
)
@click.option(
    "--starter", type=PATH, multiple=True, metavar="PATH", help="Code that you gave out; may be repeated."
)
@click.option(
    "--forget",
    multiple=True,
    type=click.Choice(REMEMBERED),
    metavar="OPTION",
    help="Drop an option that the folder remembers, as in --forget roster.",
)
@exercise_flags
@jobs_option("Submissions")
@min_score_option
def grade(submissions: str | None, min_score: Decimal | None, **flags: Any) -> None:
    """Grade a class, and write its marks and pages.

    PATH is an assignment's address on Moodle, a platform's download, or a folder or zip with one folder or file a
    student. It is added to the class that the output folder has. The folder remembers its options, and each run
    lists the marks that changed.

    \b
    Examples:
      grader grade submissions -o report
      grader grade download.zip --worksheet Notas.csv
      grader grade late.zip
      grader grade "https://moodle.example.edu/mod/assign/view.php?id=123"
    """
    if submissions and is_address(submissions):
        if flags["worksheet"]:
            raise InputError("An address brings its own worksheet: leave out --worksheet.")
        flags["address"] = submissions
    elif submissions is not None:
        flags["submissions"] = Path(submissions)
    listener = TerminalListener()
    try:
        with github.errors_defused():
            outcome = grade_class(Options(**flags), listener)
    except BaseException:
        if listener.language:
            tell(say("unfinished").get(listener.language), err=True)
        raise
    _tell_outcome(outcome)
    sys.exit(exit_code(outcome.results.marks, min_score))


class TerminalListener:
    language = ""  # until the run has started

    def started(self, run_info: RunInfo, remarks: list[Text], recalled: str) -> None:
        self.language = run_info.language
        if run_info.missing_protections:
            tell(
                say("unprotected", names=", ".join(run_info.missing_protections)).get(self.language), err=True
            )
        for remark in [*remarks, say("recalled", flags=recalled)] if recalled else remarks:
            tell(visible(remark.get(self.language)))

    def progress(self, items: Iterator[T], count: int) -> Iterable[T]:
        if count:
            label = say("progress").get(self.language)
            with click.progressbar(items, count, label, show_pos=True, file=sys.stderr) as bar:
                yield from bar


def _tell_outcome(outcome: Outcome) -> None:
    gradebook, results, upload = outcome.gradebook, outcome.results, outcome.upload
    run_info, sheet, language = results.run_info, gradebook.sheet, results.run_info.language
    missing, outdated = gradebook.not_in_last_input() if gradebook.options.submissions else ([], [])
    with github.commands_stopped():
        for path in gradebook.files:
            show(visible(say("overrides", path=path).get(language)))
        if left_aside := gradebook.decisions.left_aside:
            tell(visible(say("left-aside", count=len(left_aside), first=left_aside[0].place).get(language)))
        lists = {"summary.kept": missing, "summary.outdated": outdated}
        show(terminal(run_info).summary(results, outcome.reused, sheet is not None, lists))
        for line in findings_lines(results):
            show(line)
        if upload.listed and not (sheet and sheet.address):
            show(terminal(run_info).upload(results, upload.listed))
        if warning := gradebook.warning():
            tell(visible(warning.get(language)))
    for name, other in outcome.set_aside:
        tell(say("set-aside", name=name, other=gradebook.options.output / other).get(language))
    github.append_summary(partial(github.class_summary, results), language)
    show(say("report", path=(gradebook.options.output / "index.html").resolve()).get(language))
    if sheet is None:
        return
    if sheet.maximum and sheet.maximum != run_info.rubric.max_score:
        scales = {"sheet": sheet.maximum, "ours": run_info.rubric.max_score}
        tell(
            "\n"
            + sentence(say, "other-scale", language, setting=format_points(sheet.maximum, "en"), **scales)
        )
    for step in lms.upload_steps(sheet, upload, run_info.rubric):
        tell("\n" + step.get(language))

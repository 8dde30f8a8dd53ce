from __future__ import annotations

import sys
from collections.abc import Iterator
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any

import click

from grader import lms
from grader.ci import github
from grader.cli.console import exit_code, show, tell, terminal
from grader.cli.options import PATH, exercise_options, jobs_option, min_score_option, stacked
from grader.cli.remembering import Memory, remembering
from grader.core.texts.numbers import format_points, sentence
from grader.grading.pool import usable_cores
from grader.grading.problem_set import ProblemSet
from grader.grading.whole_class import Inputs, grade_class
from grader.reports.terminal import say
from grader.reports.visible import visible

# The desk grades through these too.
class_options = stacked(
    click.argument("submissions", metavar="PATH", type=PATH),
    click.option(
        "-o", "--output", type=PATH, default="report", metavar="DIR", help="Where to write. [default: report]"
    ),
    click.option(
        "--worksheet", type=PATH, metavar="CSV", help="A Moodle worksheet or Canvas gradebook to fill in."
    ),
    click.option("--column", metavar="TITLE", help="Which assignment of a Canvas gradebook."),
    click.option("--roster", type=PATH, metavar="FILE", help="The class list and its teams, as CSV or xlsx."),
    click.option(
        "--overrides",
        type=PATH,
        multiple=True,
        metavar="FILE",
        help="Your own decisions; may be repeated. [default: ./overrides.toml]",
    ),
    click.option("--replace-marks", is_flag=True, help="Replace the marks that were typed on the platform."),
    click.option("--copies/--no-copies", default=None, help="Look for similar programs. [default: on]"),
    click.option(
        "--compare-with",
        type=PATH,
        multiple=True,
        metavar="PATH",
        help="Other programs to compare with, such as last term's; may be repeated.",
    ),
    click.option(
        "--starter", type=PATH, multiple=True, metavar="PATH", help="Code that you gave out; may be repeated."
    ),
    remembering,
    exercise_options,
)


@click.command()
@class_options
@jobs_option("Submissions")
@min_score_option
def grade(
    problem_set: ProblemSet,
    memory: Memory,
    output: Path,
    jobs: int | None,
    min_score: Decimal | None,
    **inputs: Any,
) -> None:
    """Grade a class, and write its marks and pages.

    PATH is a Moodle or Canvas download, or a folder or zip with one folder or file a student. Run again
    into the same folder, it remembers its options, reuses what it can and lists the marks that changed.

    \b
    Examples:
      grader grade submissions -o report
      grader grade download.zip --worksheet Notas.csv
    """
    run_info = problem_set.run_info()
    language = run_info.language
    if run_info.missing_protections:
        tell(say("unprotected", names=", ".join(run_info.missing_protections)).get(language), err=True)
    _tell_memory(memory, language)
    progress = partial(_with_progress, say("progress").get(language))
    with github.errors_defused():
        outcome = grade_class(
            problem_set,
            Inputs(**inputs, flags=memory.flags, assignment=memory.assignment),
            output,
            memory.state,
            jobs or usable_cores(),
            progress,
        )
    results, sheet = outcome.results, outcome.sheet
    for path in inputs["overrides"]:
        show(say("overrides", path=path).get(language))
    with github.commands_stopped():
        show(terminal(run_info).summary(results, outcome.reused, uploading=sheet is not None))
        if outcome.upload.listed:
            show(terminal(run_info).upload(results, outcome.upload.listed))
        if outcome.warning:
            tell(visible(outcome.warning.get(language)))
    github.append_summary(partial(github.class_summary, results), language)
    show(say("report", path=(output / "index.html").resolve()).get(language))
    if sheet and sheet.maximum and sheet.maximum != run_info.rubric.max_score:
        scales = {"sheet": sheet.maximum, "ours": run_info.rubric.max_score}
        tell(
            "\n"
            + sentence(say, "other-scale", language, setting=format_points(sheet.maximum, "en"), **scales)
        )
    for step in lms.platform_of(sheet).upload_steps(sheet) if sheet else ():
        tell("\n" + step.get(language))
    sys.exit(exit_code(results.marks, min_score))


def _tell_memory(memory: Memory, language: str) -> None:
    lines = [say("gone", path=path) for path in memory.gone]
    lines += [say("replaced", path=path) for path in memory.replaced]
    if memory.state.assignment not in ("", memory.assignment):
        lines.append(say("other-assignment", before=memory.state.assignment))
    if memory.recalled:
        lines.append(say("recalled", flags=" ".join(memory.recalled)))
    for line in lines:
        tell(visible(line.get(language)))


def _with_progress(label: str, items: Iterator[Any], count: int) -> Iterator[Any]:
    with click.progressbar(items, count, label, show_pos=True, file=sys.stderr) as bar:
        yield from bar

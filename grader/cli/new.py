from __future__ import annotations

from pathlib import Path

import click

from grader.checks.assignment.scaffold import write_scaffold
from grader.cli.console import show
from grader.cli.options import PATH
from grader.languages import LANGUAGES
from grader.reports.replay_command import command_line


@click.command()
@click.argument("folder", type=PATH)
@click.option(
    "--course", is_flag=True, help="Start a course, which will have a sub-folder for each assignment."
)
@click.option("--sample-course", is_flag=True, help="Write and grade a course of invented students, to try.")
@click.option("--c", "in_c", is_flag=True, help="Start an assignment in C, not in Python.")
def new(folder: Path, in_c: bool, course: bool, sample_course: bool) -> None:
    """Start an assignment of your own from a small working one, or a course.

    FOLDER must be new or empty, except for --course.

    \b
    Examples:
      grader new week3
      grader new week4 --c
      grader new intro-2027 --course
    """
    if course or sample_course:
        from grader.cli.new_course import write_course, write_sample_course  # slow to import

        (write_sample_course if sample_course else write_course)(folder)
        show(f"Open it with:\n  grader review {command_line(str(folder))}")
        return
    files = write_scaffold(folder, LANGUAGES["c" if in_c else "python"])
    for file in files:
        show(f"Wrote {file}")
    own, wrong, examples = (command_line(str(path)) for path in (folder, files[-1], folder / "examples"))
    show("\nTry it, then put your own solution, checks and statement in its place:")
    for command in (f"check {wrong}", "verify", "statement", f"grade {examples}"):
        show(f"  grader {command} -a {own}")

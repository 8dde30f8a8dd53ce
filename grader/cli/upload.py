from __future__ import annotations

import sys
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import click

from grader.cli.console import BAD_INPUT, show, tell
from grader.cli.grade import TerminalListener
from grader.cli.options import no_confinement_option, output_option
from grader.core.texts import Text
from grader.grading.options import Options
from grader.grading.pipeline import grade_class
from grader.grading.sending import SENT
from grader.grading.to_send import change_told, marks_to_send
from grader.grading.uploading import deliver, graded_class, refreshed, remarks_on
from grader.moodle.address import say
from grader.moodle.assignment import MoodleAssignment
from grader.reports.visible import visible


@click.command()
@output_option
@click.option("-y", "--yes", is_flag=True, help="Do not ask.")
@click.option("--replace-marks", is_flag=True, help="Replace the marks that were typed in Moodle.")
@no_confinement_option
def upload(output: Path, yes: bool, replace_marks: bool, no_confinement: bool) -> None:
    """Send marks, comments and pages to Moodle.

    The class must have been graded from the assignment's address. It shows what would change, and asks. If it is
    stopped, run it again.

    \b
    Example:
      grader upload
    """
    options, listener = refreshed(Options(output, no_confinement=no_confinement)), TerminalListener()
    assignment = MoodleAssignment(options.address or "")
    remarks = remarks_on(assignment)
    grade_class(options, listener)
    language, results = listener.language, defaultdict(list)
    with graded_class(options) as graded:
        plan, people = marks_to_send(graded, replace_marks), graded.class_list.by_id
        _list(
            {key: [(people[id].name, told) for id, told in own] for key, own in plan.left_out.items()},
            language,
        )
        if not plan.deliveries:
            tell(say("upload.nothing").get(language))
            return
        _list({"to-send": [(one.name, change_told(one)) for one in plan.deliveries]}, language)
        for remark in remarks:
            tell(remark.get(language))
        if not yes and not _agrees(say("upload.ask", title=assignment.settings["name"]).get(language)):
            tell(say("upload.declined").get(language))
            return
        try:
            sent = deliver(graded, plan, assignment)
            with click.progressbar(
                sent, len(plan.deliveries), "Moodle", show_pos=True, file=sys.stderr
            ) as bar:
                for delivery, result, detail in bar:
                    results[result].append((delivery.name, detail))
        finally:
            _list(results, language)
    sys.exit(BAD_INPUT if results.keys() & {"dropped", "refused"} else 0)


def _agrees(question: str) -> bool:
    """With no keyboard, the answer is no."""
    show(visible(question))
    return sys.stdin.readline().strip().lower() in ("y", "yes", "s", "sim")


def _list(by_reason: Mapping[str, Sequence[tuple[str, Text]]], language: str) -> None:
    for reason, people in by_reason.items():
        if people:
            tell(f"{say(f'result.{reason}').get(language)} ({len(people)})")
        for name, detail in people if reason not in ("current", SENT) else ():
            show(visible(f"  {name}: {detail.get(language)}".removesuffix(": ")))

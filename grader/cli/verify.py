from __future__ import annotations

import sys
from decimal import Decimal

import click

from grader.cli.console import BAD_INPUT, BELOW_THE_BAR, show, tell
from grader.cli.options import exercise_options, jobs_option
from grader.core.texts.numbers import typed_number
from grader.grading.pool import usable_cores
from grader.grading.problem_set import ProblemSet
from grader.reports.visible import visible
from grader.verify import findings

_TRIED = (
    "Only the programs named above were tried: your solution, your examples, lazy programs and small faults put into "
    "the solution. Students make other faults, which your cases may miss; grade looks for those in your class."
)
_COLOURS = {"ok": "green", "note": "yellow", "warning": "yellow", "FAILED": "red", "BROKEN": "red"}


def _percentage(text: str) -> Decimal:
    number = typed_number(text.removesuffix("%"))
    if number is None or not 0 <= number <= 100:
        raise ValueError(f"'{text}' is not a number from 0 to 100")
    return number


@click.command()
@exercise_options
@click.option(
    "--seeds", type=click.IntRange(0), default=2, metavar="N", help="Other seeds to try. [default: 2]"
)
@click.option(
    "--min-caught",
    type=_percentage,
    default="95",
    metavar="PERCENT",
    help="Of the mutants that are not set aside. [default: 95]",
)
@jobs_option("Programs")
def verify(problem_set: ProblemSet, seeds: int, min_caught: Decimal, jobs: int | None) -> None:
    """Test an assignment before you give it out.

    The reference must earn full marks, the examples their expected verdicts, under any seed, and small
    faults put into the reference must be caught. It exits with 0 if so, 1 if not, and 2 if the assignment
    is broken. It warns of checks that a lazy program passes or a right one may fail; warnings leave the
    exit code alone.

    \b
    Example:
      grader verify -a my-assignment
    """
    results = []
    for finding in findings.verify(problem_set, seeds, min_caught, jobs or usable_cores()):
        results.append(finding.result)
        label = click.style(f"{finding.result:<8}", fg=_COLOURS[finding.result])
        tell(label + visible(finding.summary), indent=8)
        if finding.advice:
            tell(" " * 8 + finding.advice, indent=8)
        for line in finding.details:
            show(" " * 8 + visible(line))
    code = BAD_INPUT if "BROKEN" in results else BELOW_THE_BAR if "FAILED" in results else 0
    verdict = {
        0: "passes these tests",
        BELOW_THE_BAR: "does not pass these tests yet",
        BAD_INPUT: "is broken",
    }[code]
    if not code and (warnings := results.count("warning")):
        verdict = f"passes, but read the {'warning' if warnings == 1 else f'{warnings} warnings'} above first"
    if code != BAD_INPUT:
        tell(f"\n{_TRIED}")
    show(f"\n{visible(problem_set.name)} {verdict}.")
    sys.exit(code)

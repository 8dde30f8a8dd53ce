from __future__ import annotations

import sys
from pathlib import Path

import click

from grader.cli.console import BELOW_THE_BAR, GRADER_FAILED, show, terminal
from grader.cli.options import PATH, exercise_options
from grader.core.errors import InputError, did_you_mean
from grader.grading.problem_set import ProblemSet
from grader.grading.single import replay_check
from grader.intake import single_handin
from grader.reports.by_hand import say


@click.command()
@click.argument("path", metavar="FILE", type=PATH)
@click.argument("check_id")
@exercise_options
def replay(problem_set: ProblemSet, path: Path, check_id: str) -> None:
    """Run one check and show its whole dialogue.

    \b
    Example:
      grader replay program.py file.compiles
    """
    sys.exit(run_replay(problem_set.automatic(), path, check_id))


def run_replay(problem_set: ProblemSet, path: Path, check_id: str) -> int:
    if any(criterion.id == check_id for criterion in problem_set.left_out):
        raise InputError(say("no-replay", id=check_id).get(problem_set.run_info().language))
    known = {criterion.id: criterion for criterion in problem_set.rubric}
    if check_id not in known:
        raise InputError(f"There is no check '{check_id}': {did_you_mean(check_id, known)}")
    mark = replay_check(problem_set, single_handin(path, problem_set.wanted), known[check_id])
    if mark.state != "graded":
        show(terminal(problem_set.run_info()).feedback(mark))
        return GRADER_FAILED if mark.error else BELOW_THE_BAR
    show(terminal(problem_set.run_info()).replay(mark.checks[0]))
    return 0 if mark.checks[0].verdict.status in ("passed", "advice") else BELOW_THE_BAR

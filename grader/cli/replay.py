from __future__ import annotations

import sys
from dataclasses import replace
from pathlib import Path

import click

from grader.cli.console import BELOW_THE_BAR, GRADER_FAILED, show, terminal
from grader.cli.options import PATH, confined_exercise_options
from grader.core.errors import InputError, did_you_mean
from grader.grading.problem_set import ProblemSet
from grader.grading.single import replay_check
from grader.intake import Handin, single_handin
from grader.reports.by_hand import say


@click.command()
@click.argument("path", metavar="FILE", type=PATH)
@click.argument("check_id")
@confined_exercise_options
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
    mark = replay_check(problem_set, _handin_at(path, problem_set), known[check_id])
    if mark.state != "graded":
        show(terminal(problem_set.run_info()).feedback(mark))
        return GRADER_FAILED if mark.error else BELOW_THE_BAR
    show(terminal(problem_set.run_info()).replay(mark.checks[0]))
    return 0 if mark.checks[0].verdict.status in ("passed", "advice") else BELOW_THE_BAR


def _handin_at(path: Path, problem_set: ProblemSet) -> Handin:
    """Returns the work at that path. Reports name a stored file as `report/grader.db/12/ep1.py`."""
    database = next((place for place in path.parents if place.suffix == ".db" and place.is_file()), None)
    if database is None:
        return single_handin(path, problem_set.wanted)
    from grader.store import Store  # a kit has no store

    number, *inside = path.relative_to(database).parts
    with Store.open(database.parent) as store:
        for attempt in store.attempts():
            if str(attempt.id) == number:
                handin = store.files_of(attempt).as_handin(attempt.work)
                return replace(handin, entry="/".join(inside) or handin.entry)
    raise InputError(f"'{database}' has no submission {number}: copy the command from results.json.")

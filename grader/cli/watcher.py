"""`check --watch`. It polls, which works alike on every system and with editors that save by renaming."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from pathlib import Path

import click

from grader.ci.github import commands_stopped
from grader.cli.console import show, tell
from grader.core.errors import InputError, RunnerError
from grader.core.texts import OwnCatalogue
from grader.grading.problem_set import ProblemSet
from grader.intake import Handin, Reader, has_wanted_name
from grader.reports.visible import visible

say = OwnCatalogue("ci")

_POLL_SECONDS = 0.25


def watch(problem_set: ProblemSet, find: Callable[[], Handin], check: Callable[[], object]) -> int:
    """Calls `check` now and after every save, until Ctrl-C."""
    try:
        seen = _snapshot(problem_set, find)
        while True:
            click.clear()  # does nothing unless the output is a terminal
            sys.stdout.flush()  # click 8.1 leaves that in the buffer, behind any error
            try:
                check()
            except (InputError, RunnerError) as error:  # the next save may mend it
                with commands_stopped():
                    tell(visible(str(error)), err=True)
            show("\n" + say("watching").get(problem_set.run_info().language), err=True)
            seen = _next_save(problem_set, find, seen)
    except KeyboardInterrupt:
        return 0


def _next_save(problem_set: ProblemSet, find: Callable[[], Handin], seen: object) -> object:
    """A change counts once two looks agree, so that a save is not caught halfway."""
    before = seen
    while True:
        time.sleep(_POLL_SECONDS)
        now = _snapshot(problem_set, find)
        if now != seen and now == before:
            return now
        before = now


def _snapshot(problem_set: ProblemSet, find: Callable[[], Handin]) -> object:
    """Just what a check may read, so that reports and editors' swap files set nothing off."""
    wanted = problem_set.wanted
    try:
        reader = Reader(find(), wanted)
        submissions = [reader.submission(wanted)]
        if problem_set.is_list or not has_wanted_name(Path(submissions[0].path), wanted):
            submissions += [reader.best_of([name], wanted) for name in reader.programs]
    except (InputError, OSError):
        return None
    files = []
    for submission in submissions:
        entry = Path(submission.path)
        files += (
            [entry, *(entry.parent / module.name for module in submission.modules)]
            if submission.entry
            else []
        )
    return submissions, [_saved_at(file) for file in files]


def _saved_at(file: Path) -> int | None:
    try:
        return file.stat().st_mtime_ns
    except OSError:  # inside an archive, or between two steps of a save
        return None

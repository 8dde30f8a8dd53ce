"""`check --watch`. It polls, which works alike on every system and with editors that save by renaming."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from pathlib import Path

import click

from grader.cli.console import show, tell
from grader.errors import InputError, RunnerError
from grader.grading.course import Course
from grader.intake import open_handin, single_handin
from grader.platforms.github import commands_stopped
from grader.reports.visible import visible
from grader.texts import OwnCatalogue

say = OwnCatalogue("ci")

_POLL_SECONDS = 0.25


def watch(course: Course, path: Path, check: Callable[[], object]) -> int:
    """Calls `check` now and after every save, until Ctrl-C."""
    try:
        seen = _snapshot(course, path)
        while True:
            click.clear()  # does nothing unless the output is a terminal
            sys.stdout.flush()  # click 8.1 leaves that in the buffer, behind any error
            try:
                check()
            except (InputError, RunnerError) as error:  # the next save may mend it
                with commands_stopped():
                    tell(visible(str(error)), err=True)
            show("\n" + say("watching").get(course.conditions().language), err=True)
            seen = _next_save(course, path, seen)
    except KeyboardInterrupt:
        return 0


def _next_save(course: Course, path: Path, seen: object) -> object:
    """A change counts once two looks agree, so that a save is not caught halfway."""
    before = seen
    while True:
        time.sleep(_POLL_SECONDS)
        now = _snapshot(course, path)
        if now != seen and now == before:
            return now
        before = now


def _snapshot(course: Course, path: Path) -> object:
    """Just what a check would read, so that reports and editors' swap files set nothing off."""
    try:
        submission = open_handin(single_handin(path, course.wanted), course.wanted)
    except (InputError, OSError):
        return None
    entry = Path(submission.path)
    files = (
        (entry, *(entry.parent / module.name for module in submission.modules)) if submission.entry else ()
    )
    return submission, [_saved_at(file) for file in files]


def _saved_at(file: Path) -> int | None:
    try:
        return file.stat().st_mtime_ns
    except OSError:  # inside an archive, or between two steps of a save
        return None

from __future__ import annotations

import time
from dataclasses import replace
from typing import Any

import click

from grader.cli.console import tell
from grader.cli.options import exercise_flags, jobs_option, output_option
from grader.core.errors import InputError
from grader.core.texts import Text, as_text
from grader.grading.options import Options
from grader.grading.uploading import remembered_address
from grader.grading.watching import Harmful, Watcher
from grader.moodle.address import plain_address, say
from grader.moodle.site import SiteError
from grader.reports.visible import visible


@click.command()
@click.argument("address", required=False)
@output_option
@click.option("--marks", is_flag=True, help="Send each mark too. It counts the hidden checks.")
@click.option("--every", type=click.FloatRange(0.1), default=30, metavar="SECONDS", help="[default: 30]")
@click.option("--once", is_flag=True, help="Poll once, and stop.")
@exercise_flags
@jobs_option("Submissions")
def watch(address: str | None, marks: bool, every: float, once: bool, **flags: Any) -> None:
    """Send students feedback on Moodle, soon after they hand in.

    It covers the open checks only, and has no mark. ADDRESS is the assignment's, and is optional once the folder has
    it. Ctrl-C stops it.

    \b
    Example:
      grader watch "https://moodle.example.edu/mod/assign/view.php?id=123" -a nim
    """
    options = Options(**flags)
    options = replace(options, address=plain_address(address or remembered_address(options)))
    watcher, failure, has_started = Watcher(options, marks), None, False

    def log(text: Text) -> None:
        tell(visible(f"{time.strftime('%H:%M:%S')} {text.get(watcher.language or 'en')}"))

    while True:
        try:
            for line in watcher.poll():
                log(line)
            if failure or not (has_started or once):
                log(say("watch.again" if has_started else "watch.started", seconds=f"{every:g}"))
            failure, has_started = None, True
        except Exception as error:
            # Once it is running, nobody may be there to start it again.
            if once or isinstance(error, Harmful) or not (has_started or isinstance(error, SiteError)):
                raise
            text = (
                error.text if isinstance(error, InputError) else as_text(f"{type(error).__name__}: {error}")
            )
            if text != failure:
                log(say("watch.failed", reason=text))
            failure = text
        if once:
            return
        time.sleep(every)

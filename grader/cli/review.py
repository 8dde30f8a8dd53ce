from __future__ import annotations

import logging
import os
import signal
import socket
import threading
import webbrowser
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
from werkzeug.serving import make_server

from grader.cli.console import show, tell
from grader.cli.grade import class_options
from grader.cli.options import PATH
from grader.cli.remembering import Memory
from grader.core.errors import InputError
from grader.core.settings import FILE_NAME
from grader.core.texts import LANGUAGES
from grader.grading.output import OutputFolder
from grader.grading.pool import usable_cores
from grader.grading.problem_set import ProblemSet
from grader.grading.whole_class import Inputs, Progress, grade_class
from grader.web.app import make_app
from grader.web.app_state import AppState
from grader.web.auth import HOST
from grader.web.job import Graded, times_of
from grader.web.refusals import Refusal, say


@click.command()
@click.argument("folder", metavar="[DIR]", type=PATH, default="report")
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="[default: any free one]")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option("--author", metavar="NAME", help="Sign your decisions, and keep them in a file of your own.")
@click.option(
    "--overrides",
    type=PATH,
    multiple=True,
    metavar="FILE",
    help="More decisions to read; may be repeated. Without --author, yours go in the first.",
)
@click.option("--lang", type=click.Choice(LANGUAGES), help="Language of the desk. [default: the browser's]")
def review(
    folder: Path,
    port: int,
    no_browser: bool,
    author: str | None,
    overrides: tuple[Path, ...],
    lang: str | None,
) -> None:
    """Review and mark a class in your browser.

    DIR is the output folder, by default report. If it has no report yet, the desk asks for the download.
    Each decision is saved at once in the overrides file. Ctrl-C closes the desk.

    \b
    Examples:
      grader review
      grader review report --author Rui
    """
    folder, overrides = folder.absolute(), tuple(path.absolute() for path in overrides)
    _go_to_working_folder(folder)
    place = AppState(_near(folder), grade_for_desk, (author or "").strip(), list(map(_near, overrides)))
    app, auth = make_app(place, lang)
    logging.getLogger("werkzeug").setLevel(logging.ERROR)  # it would print each address, the token's too
    try:
        with socket.create_server((HOST, port)) as listener:
            port = listener.getsockname()[1]
            server = make_server(HOST, port, app, threaded=True, fd=listener.fileno())
    except OSError as error:
        raise InputError(
            f"Port {port} cannot be used ({error.strerror}): choose another with --port."
        ) from None
    try:
        place.grade()
    except Refusal as refusal:
        raise InputError(str(refusal)) from None
    languages = [lang] if lang else LANGUAGES
    for language in languages:
        tell(say("open").get(language))
    show(f"http://{HOST}:{port}/?token={auth.token}")
    if not no_browser:  # a text browser does not return until it is closed
        address = f"http://{HOST}:{port}/?token={auth.launch_token}"
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    try:
        for name in {"SIGTERM", "SIGHUP"} & set(dir(signal)):  # as when its terminal is closed
            signal.signal(getattr(signal, name), signal.default_int_handler)
        server.serve_forever()
        with place.lock:
            place.close()
    finally:
        if place.job:
            place.job.stop()
    for language in languages if place.failure else ():
        tell(say("closed.unwritten", reason=place.failure).get(language), err=True)


def _go_to_working_folder(folder: Path) -> None:
    """The paths that the folder remembers start there."""
    if way := OutputFolder(folder).state().working_folder:
        working = folder.resolve() / way
        if working.is_dir():
            os.chdir(working)


def _near(path: Path) -> Path:
    """Relative, so that it still holds when the course's folder is moved."""
    whole = path.resolve()
    return whole.relative_to(Path.cwd()) if whole.is_relative_to(Path.cwd()) else whole


@click.command()
@class_options
def _quietly(problem_set: ProblemSet, memory: Memory, output: Path, **inputs: Any) -> None:
    listener = click.get_current_context().obj
    given = Inputs(**inputs, keeps_work=True, flags=memory.flags, assignment=memory.assignment)
    files = [Path(FILE_NAME), *filter(None, [problem_set.settings.file])]
    files += [path for path in given.paths if path not in given.overrides]
    for exercise in problem_set.exercises.values():
        files += exercise.read_to_load.paths
    read = times_of(files)
    outcome = grade_class(problem_set, given, output, memory.state, usable_cores(), listener["progress"])
    for id in outcome.kept:
        read |= times_of(outcome.adjuster.repairs_for(id).values())
    written = times_of(output / name for name in outcome.state.written)
    listener["graded"] = Graded(outcome, problem_set.settings, read, written)


def grade_for_desk(arguments: Sequence[str], progress: Progress) -> Graded:
    listener: dict[str, Any] = {"progress": progress}
    _quietly.main(list(arguments), standalone_mode=False, obj=listener, windows_expand_args=False)
    graded: Graded = listener["graded"]
    return graded

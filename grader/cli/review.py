from __future__ import annotations

import logging
import os
import signal
import socket
import threading
import webbrowser
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from flask import Flask
from werkzeug.serving import make_server

from grader.cli.console import show, tell
from grader.cli.options import PATH, no_confinement_option
from grader.core.digests import digest
from grader.core.errors import InputError
from grader.core.texts import LANGUAGES
from grader.runner.self_test import kernel_confines, protections_for_a_class
from grader.store import FILE
from grader.term.assignments import USUAL_OUTPUT
from grader.term.course import FILE_NAME as COURSE_FILE
from grader.web.auth import HOST, Auth
from grader.web.course_desk import CourseDesk
from grader.web.frame import LOCK
from grader.web.refusals import say

if TYPE_CHECKING:  # slow to import, and a course opens without it
    from grader.web.app_state import AppState

_PORTS = range(20_000, 30_000)  # below those that systems hand out


@click.command()
@click.argument("folder", metavar="[DIR]", type=PATH, required=False)
@click.option(
    "--port", type=click.IntRange(0, 65535), metavar="N", help="[default: the same for a folder, if free]"
)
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
@no_confinement_option
def review(
    folder: Path | None,
    port: int | None,
    no_browser: bool,
    author: str | None,
    overrides: tuple[Path, ...],
    lang: str | None,
    no_confinement: bool,
) -> None:
    """Review and mark a class, or a whole course, in your browser.

    DIR is a course's folder, or an output folder. By default it is this folder if that has a course.toml, and
    otherwise report. If it has no report yet, the desk asks for the download.
    Each decision is saved at once in the overrides file. Ctrl-C closes the desk.

    \b
    Examples:
      grader review
      grader review report --author Rui
    """
    if not no_confinement and not kernel_confines():
        protections_for_a_class()  # if the sandbox must be built, its progress shows before the browser opens
    auth, author, languages = Auth(), (author or "").strip(), [lang] if lang else LANGUAGES
    place = (folder or Path()).resolve()
    app: Any
    if not os.path.isfile(place / COURSE_FILE):
        app, state = _assignments_desk(folder, auth, lang, author, overrides, no_confinement)
        states = {"": state}
    elif overrides:
        raise InputError("--overrides is for one assignment: open that assignment's output folder.")
    else:
        app = CourseDesk(place, auth, lang, author, no_confinement)
        states = app.opened
    try:
        _serve(app, auth, _listener(port, place), not no_browser, languages)
        with LOCK:
            for state in states.values():
                os.chdir(state.working_folder)
                state.close()
    finally:
        for job in filter(None, [state.job for state in states.values()]):
            job.stop()
    for failure in filter(None, [state.failure for state in states.values()]):
        for language in languages:
            tell(say("closed.unwritten", reason=failure).get(language), err=True)


def _assignments_desk(
    folder: Path | None,
    auth: Auth,
    lang: str | None,
    author: str,
    overrides: Sequence[Path],
    no_confinement: bool,
) -> tuple[Flask, AppState]:
    from grader.web.app import make_app
    from grader.web.app_state import AppState

    if folder is None or (
        os.path.isfile(folder / USUAL_OUTPUT / FILE) and not os.path.lexists(folder / FILE)
    ):
        folder = (folder or Path()) / USUAL_OUTPUT
    state = AppState.opened(folder, author, overrides, no_confinement)
    state.refresh()
    return make_app(lambda: state, auth, lang), state


def _listener(port: int | None, place: Path) -> socket.socket:
    """A browser keeps unsaved text by port, so a folder gets the same one each time."""
    if port is None:
        with suppress(OSError):
            return socket.create_server((HOST, _PORTS[int(digest(str(place)), 16) % len(_PORTS)]))
    try:
        return socket.create_server((HOST, port or 0))
    except OSError as error:
        raise InputError(
            f"Port {port} cannot be used ({error.strerror}): choose another with --port."
        ) from None


def _serve(
    app: Any, auth: Auth, listener: socket.socket, opens_browser: bool, languages: Sequence[str]
) -> None:
    """Returns on Ctrl-C, or when its terminal is closed."""
    logging.getLogger("werkzeug").setLevel(logging.ERROR)  # it would print each address, the token's too
    with listener:
        port = listener.getsockname()[1]
        server = make_server(HOST, port, app, threaded=True, fd=listener.fileno())
    for name in {"SIGTERM", "SIGHUP"} & set(dir(signal)):
        signal.signal(getattr(signal, name), signal.default_int_handler)
    for language in languages:
        tell(say("open").get(language))
    show(f"http://{HOST}:{port}/?token={auth.token}")
    if opens_browser:  # a text browser does not return until it is closed
        address = f"http://{HOST}:{port}/?token={auth.launch_token}"
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    server.serve_forever()

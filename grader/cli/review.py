from __future__ import annotations

import logging
import os
import signal
import socket
import threading
import webbrowser
from pathlib import Path

import click
from werkzeug.serving import make_server

from grader.cli.console import show, tell
from grader.cli.options import PATH, no_confinement_option
from grader.core.errors import InputError
from grader.core.files import from_here
from grader.core.texts import LANGUAGES, Text
from grader.grading.options import Options, working_folder
from grader.grading.output import locked_store
from grader.grading.upgrade import has_earlier_release, import_earlier_release
from grader.runner.self_test import protections_for_a_class
from grader.store import FILE, Store
from grader.web.app import HOST, make_app
from grader.web.app_state import AppState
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
@no_confinement_option
def review(
    folder: Path,
    port: int,
    no_browser: bool,
    author: str | None,
    overrides: tuple[Path, ...],
    lang: str | None,
    no_confinement: bool,
) -> None:
    """Review and mark a class in your browser.

    DIR is the output folder, by default report. If it has no report yet, the desk asks for the download.
    Each decision is saved at once in the overrides file. Ctrl-C closes the desk.

    \b
    Examples:
      grader review
      grader review report --author Rui
    """
    folder, overrides = folder.resolve(), tuple(path.resolve() for path in overrides)
    if not no_confinement:
        protections_for_a_class()  # if the sandbox must be built, its progress shows before the browser opens
    remarks = _go_to_working_folder(folder, no_confinement)
    state = AppState(
        Path(from_here(folder)),
        (author or "").strip(),
        [Path(from_here(file)) for file in overrides],
        no_confinement,
    )
    state.remarks = remarks
    app, auth = make_app(state, lang)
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
        state.refresh()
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
        with state.lock:
            state.close()
    finally:
        if state.job:
            state.job.stop()
    for language in languages if state.failure else ():
        tell(say("closed.unwritten", reason=state.failure).get(language), err=True)


def _go_to_working_folder(folder: Path, no_confinement: bool) -> list[Text]:
    """Goes to where the paths that the folder remembers start. Returns what to say if it had to be imported."""
    remarks = []
    if has_earlier_release(folder):
        with locked_store(folder) as store:
            remarks = import_earlier_release(store, Options(folder, no_confinement=no_confinement))
    if (folder / FILE).is_file():
        with Store.open(folder) as store:
            os.chdir(working_folder(store))
    return remarks

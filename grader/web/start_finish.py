"""The start, from the platform's download, and the finish, with the files to upload."""

from __future__ import annotations

import os
import shutil
import tempfile
from contextlib import ExitStack
from pathlib import Path

from flask import Blueprint, abort, g, redirect, request, send_file, url_for
from werkzeug.wrappers import Response

from grader import lms
from grader.checks.assignment.loader import (
    ASSIGNMENT_FILE,
    bundled_assignments,
    bundled_examples,
    sub_assignments,
)
from grader.core.errors import InputError
from grader.core.settings import FILE_NAME, read_settings
from grader.core.tables import read_rows
from grader.grading.options import CLASS_LISTS, Options
from grader.intake import Wanted, find_handins
from grader.marking.roster import roster_in
from grader.moodle.address import plain_address, site_of
from grader.reports.html.overview import reasons_to_review
from grader.web import preferences
from grader.web.app_state import AppState
from grader.web.forms import Form, refusing_the_file, saved_upload
from grader.web.notices import names_of
from grader.web.open_class import OpenClass, is_pending
from grader.web.pages import back, language, page
from grader.web.refusals import Conflict, Refusal, require_confirmed, say

blueprint = Blueprint("start_finish", __name__)

_SAMPLE = ("envios.zip", "Notas.csv", "turma.csv")
_ANY_PROGRAM = Wanted(("program.py",), (), 10**6)  # until a run has loaded the assignment
_DOWNLOADS = ("worksheet.csv", "feedback.zip", "grades.xlsx", "grades.csv")


def _flags(state: AppState) -> dict[str, list[str]]:
    return state.remembered.get("flags") or {}


def _config(state: AppState) -> Path:
    return Path(_flags(state).get("config", [FILE_NAME])[0])


def _assignments(state: AppState) -> list[str]:
    """Returns those on offer, the one in use first. Only these can be chosen, since choosing one runs its code."""
    config = _config(state)
    in_use = _flags(state).get("assignment") or [
        read_settings(config if config.is_file() else None).assignment
    ]
    own = ["."] if Path(ASSIGNMENT_FILE).is_file() else []
    for folder in Path().iterdir():
        is_visible = not folder.name.startswith(".")
        if is_visible and (os.path.isfile(folder / ASSIGNMENT_FILE) or sub_assignments(folder)):
            own.append(folder.name)
    return list(dict.fromkeys([*in_use, *sorted(own), *bundled_assignments()]))


@blueprint.get("/start")
def start() -> Response:
    state: AppState = g.state
    if state.job:
        return page("progress")
    settings = preferences.shown(_config(state), language())
    settings["seed"] = _flags(state).get("seed", [settings["seed"]])[0]
    settings["language"] = _flags(state).get("lang", [settings["language"]])[0]
    has_class = bool(state.remembered)
    return page(
        "start",
        assignments=_assignments(state),
        has_class=has_class,
        tables={
            name: Path(state.remembered[name]["file"]).name
            for name in CLASS_LISTS
            if state.remembered.get(name) and "address" not in state.remembered[name]
        },
        moodle_address=_address_of(state),
        column=_flags(state).get("column", [""])[0],
        settings=settings,
        is_in_one_language=state.current and preferences.is_in_one_language(state.current.run_info),
        sample=() if has_class else _SAMPLE,
        most=g.most_upload_mb,
    )


@blueprint.post("/start")
def grade() -> Response:
    state: AppState = g.state
    if state.job:
        raise Conflict("grading")
    offered, form = _assignments(state), request.form.to_dict()
    assignment = form.get("assignment", offered[0])
    if assignment not in offered:
        raise Refusal("form")
    is_another, is_fresh = assignment != offered[0], bool(form.get("fresh"))
    is_taken_back = bool(form.get("take-back"))
    given = {name: upload for name in ("submissions", *CLASS_LISTS) if (upload := request.files.get(name))}
    address = "" if given.keys() & {"submissions", "worksheet"} or is_taken_back else _address_in(form)
    if "submissions" not in given and not address and (is_fresh or not state.remembered):
        raise Refusal("no-download", "submissions")
    forgotten = [name for name in CLASS_LISTS if form.get(f"without-{name}")]
    forgotten += ["column"] if "column" in form else []
    forgotten += ["lang"] if "language" in form else []  # it is in the settings from now on
    if _flags(state).get("seed") == [form.get("seed")]:  # it was given with --seed, and stays out of the file
        del form["seed"]
    elif "seed" in form:
        forgotten.append("seed")
    with ExitStack() as unless_refused:
        dropped = Path(tempfile.mkdtemp(prefix="grader-"))
        unless_refused.callback(shutil.rmtree, dropped, ignore_errors=True)
        files = {name: saved_upload(upload, dropped / name) for name, upload in given.items()}
        current = None if is_another else state.current
        for name, file in files.items():
            _require_readable(name, file, form.get("column") or None, current)
        preferences.save(_config(state), form, assignment, is_another, current)
        unless_refused.pop_all()
    options = Options(
        state.folder,
        submissions=files.get("submissions")
        or (None if is_another or is_taken_back or address else _last_input(state)),
        assignment=form.get("assignment"),
        worksheet=files.get("worksheet"),
        column=form.get("column") or None,
        roster=files.get("roster"),
        forget=tuple(forgotten),
        fresh=is_fresh,
        take_back=is_taken_back,
        address=address or None,
        keeps_class="submissions" not in files and address in ("", _address_of(state)),
        dropped=dropped,
    )
    state.remarks = []
    names = ", ".join(file.name for file in files.values())
    state.tell(say("told.graded.with", files=names) if files else say("told.graded"))
    state.grade(options)
    return redirect(url_for("class.class_list"), 303)


def _address_in(form: Form) -> str:
    """Returns the assignment's address on Moodle, if one was pasted and the teacher has signed in there."""
    if not (typed := form.get("address", "").strip()):
        return ""
    from grader.moodle.tokens import signed_in  # slow to import

    try:
        address = plain_address(typed)
        signed_in(site_of(address))
    except InputError as error:
        raise Refusal("file", "address", label=say("start.address"), reason=error.text) from None
    return address


def _address_of(state: AppState) -> str:
    return str((state.remembered.get("worksheet") or {}).get("address", ""))


def _require_readable(field: str, file: Path, column: str | None, current: OpenClass | None) -> None:
    """Refuses a wrong file before anything is changed, while the page still has the other files."""
    with refusing_the_file(field, file):
        if field == "worksheet":
            lms.sheet_in(read_rows(file), file, column)
        elif field == "roster":
            roster_in(read_rows(file), file)
        else:
            find_handins(file, current.gradebook.problem_set.wanted if current else _ANY_PROGRAM)


def _last_input(state: AppState) -> Path | None:
    """Returns the folder or the zip that `grade` was last given, which may have changed since."""
    source = state.current.gradebook.verdicts.source if state.current else ""
    return Path(source) if source and os.path.exists(source) else None


@blueprint.get("/progress")
def progress() -> dict[str, int]:
    job = g.state.job
    return {"done": job.done, "total": job.total} if job else {}


@blueprint.get("/sample/<name>")
def sample(name: str) -> Response:
    if name not in _SAMPLE:
        abort(404)
    return send_file(bundled_examples() / "sample-class" / name, as_attachment=True)


def _is_ready(state: AppState) -> bool:
    """Returns whether the folder has every decision. Otherwise the run that writes them is started."""
    if state.current and not state.is_written and not state.has_run_failed:
        state.grade()
    return state.current is not None and state.is_written


@blueprint.get("/finish")
def finish() -> Response:
    if not _is_ready(g.state):
        return page("progress") if g.state.job else redirect(url_for(".start"))
    current: OpenClass = g.current
    gradebook, sheet = current.gradebook, current.gradebook.sheet
    return page(
        "finish",
        downloads=[name for name in _DOWNLOADS if name in gradebook.store.reports()],
        steps=lms.upload_steps(sheet, current.upload, current.run_info.rubric)
        if sheet and not sheet.address
        else [],
        sheet=sheet,
        warning=gradebook.warning(),
        listed=[] if sheet and sheet.address else sorted(current.upload.listed.items()),
        ignored=gradebook.store.option("ignored", ()),
        rows=[
            (mark, reasons_to_review(mark, language())) for mark in current.marks.values() if is_pending(mark)
        ],
    )


@blueprint.post("/finish")
def replace_marks() -> Response:
    if g.current is None:
        raise Conflict("grading")
    ids = g.current.contradicted()
    if not ids:
        raise Conflict("settled")
    if ids[1:]:
        require_confirmed(request.form, say("ask.replace", names=names_of(ids, g.current)), len(ids))
    g.state.tell(say("told.replaced", names=names_of(ids, g.current)))
    g.state.grade(Options(g.state.folder, replace_marks=True))
    return back()


@blueprint.get("/download/<name>")
def download(name: str) -> Response:
    if name not in _DOWNLOADS:
        abort(404)
    if not _is_ready(g.state):
        return redirect(url_for(".finish"))
    if name not in g.current.gradebook.store.reports():
        abort(404)
    return send_file((g.state.folder / name).resolve(), as_attachment=True)

"""The start, from the platform's download, and the finish, with the files to upload."""

from __future__ import annotations

import os
from pathlib import Path

from flask import Blueprint, abort, g, redirect, request, send_file, url_for
from werkzeug.datastructures import FileStorage
from werkzeug.utils import secure_filename
from werkzeug.wrappers import Response

from grader import lms
from grader.checks.assignment.loader import (
    ASSIGNMENT_FILE,
    bundled_assignments,
    bundled_examples,
    find_assignment,
    sub_assignments,
)
from grader.core.settings import FILE_NAME, read_settings
from grader.grading.fingerprints import checksum
from grader.grading.output import write_whole
from grader.reports.html.overview import reasons_to_review
from grader.web import preferences
from grader.web.app_state import AppState
from grader.web.gradebook import is_pending
from grader.web.pages import language, page
from grader.web.refusals import Conflict, Refusal

blueprint = Blueprint("start_finish", __name__)

INPUTS = "inputs"
_SAMPLE = ("envios.zip", "Notas.csv", "turma.csv")
_DOWNLOADS = ("worksheet.csv", "feedback.zip", "grades.xlsx", "grades.csv")


def _config(place: AppState) -> Path:
    return Path(place.state.flags.get("config", [FILE_NAME])[0])


def _assignments(place: AppState) -> list[str]:
    """The one in use comes first. Only these can be chosen, since choosing one runs its code."""
    config = _config(place)
    in_use = place.state.flags.get("assignment") or [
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
    place: AppState = g.place
    if place.job:
        return page("progress")
    state = place.state
    settings = preferences.shown(_config(place), not state.marks, language())
    settings["seed"] = state.flags.get("seed", [settings["seed"]])[0]
    return page(
        "start",
        assignments=_assignments(place),
        remembered={name: Path(values[0]).name for name, values in state.flags.items()},
        column=state.flags.get("column", [""])[0],
        settings=settings,
        sample=() if state.marks else _SAMPLE,
        most=g.most_upload_mb,
    )


@blueprint.post("/start")
def grade() -> Response:
    place: AppState = g.place
    if place.job:
        raise Conflict("grading")
    offered = _assignments(place)
    assignment = request.form.get("assignment", offered[0])
    if assignment not in offered:
        raise Refusal("form")
    state, form, is_another = place.state, request.form.to_dict(), assignment != offered[0]
    if (
        is_another
        and state.assignment not in ("", find_assignment(assignment).name)
        and _has_decisions(place)
    ):
        raise Refusal("other-assignment", before=state.assignment)
    given = {name: request.files.get(name) for name in ("submissions", "worksheet", "roster")}
    if not given["submissions"] and "submissions" not in state.flags:
        raise Refusal("no-download")
    forgotten = [name for name in ("worksheet", "roster") if form.get(f"without-{name}")]
    forgotten += ["column"] if "column" in form else []
    if state.flags.get("seed") == [form.get("seed")]:  # it was given with --seed, and stays out of the file
        del form["seed"]
    elif "seed" in form:
        forgotten.append("seed")
    preferences.save(_config(place), form, assignment, is_another, place.gradebook)
    kept = {name: _keep(upload, place.folder) for name, upload in given.items() if upload}
    submissions = kept.pop("submissions", None)
    flags = [f"--{name}={path}" for name, path in kept.items()]
    flags += [f"--assignment={assignment}"] if "assignment" in request.form else []
    flags += [f"--column={request.form['column']}"] if request.form.get("column") else []
    place.grade(submissions, flags + [f"--forget={name}" for name in forgotten])
    return redirect(url_for("class.class_list"), 303)


def _has_decisions(place: AppState) -> bool:
    if place.gradebook:
        return any(map(place.gradebook.decisions, place.gradebook.marks))
    return bool(place.state.first_seen or place.history)


def _keep(upload: FileStorage, folder: Path) -> Path:
    """In a folder named for its content, so that no upload replaces another."""
    content = upload.read()
    given = Path(secure_filename(f"x{upload.filename}"))
    name = Path(secure_filename(upload.filename or "") or "upload").stem[:80] + given.suffix[:10]
    file = folder / INPUTS / checksum(content)[:12] / name
    write_whole(file, content)
    return file


@blueprint.get("/progress")
def progress() -> dict[str, int]:
    job = g.place.job
    return {"done": job.done, "total": job.total} if job else {}


@blueprint.get("/sample/<name>")
def sample(name: str) -> Response:
    if name not in _SAMPLE:
        abort(404)
    return send_file(bundled_examples() / "sample-class" / name, as_attachment=True)


def _is_ready(place: AppState) -> bool:
    """Otherwise the run that writes every decision into the folder is started."""
    if place.gradebook and not place.gradebook.is_written:
        place.grade()
    return place.gradebook is not None


@blueprint.get("/finish")
def finish() -> Response:
    if not _is_ready(g.place):
        return page("progress") if g.place.job else redirect(url_for(".start"))
    outcome = g.gradebook.outcome
    pending = [mark for mark in g.gradebook.marks.values() if is_pending(mark)]
    return page(
        "finish",
        downloads=[name for name in _DOWNLOADS if name in outcome.state.written],
        steps=lms.platform_of(outcome.sheet).upload_steps(outcome.sheet) if outcome.sheet else [],
        sheet=outcome.sheet,
        warning=outcome.warning,
        listed=sorted(outcome.upload.listed.items()),
        rows=[(mark, reasons_to_review(mark, language())) for mark in pending],
    )


@blueprint.post("/finish")
def replace_marks() -> Response:
    g.place.grade(flags=["--replace-marks"])
    return redirect(url_for(".finish"), 303)


@blueprint.get("/download/<name>")
def download(name: str) -> Response:
    if not _is_ready(g.place):
        return redirect(url_for(".finish"))
    if name not in _DOWNLOADS or name not in g.gradebook.outcome.state.written:
        abort(404)
    return send_file((g.place.folder / name).resolve(), as_attachment=True)

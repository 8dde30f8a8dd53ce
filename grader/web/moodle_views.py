"""An upload to Moodle: what would change, the teacher's yes, and what came of it."""

from __future__ import annotations

from flask import Blueprint, abort, g, redirect, request, url_for
from werkzeug.wrappers import Response

from grader.grading.options import Options
from grader.grading.to_send import change_told, marks_to_send
from grader.moodle.address import say
from grader.web.app_state import AppState
from grader.web.pages import page
from grader.web.refusals import Conflict

blueprint = Blueprint("moodle", __name__, url_prefix="/moodle")


def _address() -> str:
    sheet = g.current.gradebook.sheet
    return str(sheet.address) if sheet and sheet.address else abort(404)


def _refreshing() -> Options:
    return Options(g.state.folder, address=_address(), fetches_work=False)


@blueprint.post("/look")
def look() -> Response:
    """Reads Moodle's marks as they are now, and brings the pages up to date with the decisions."""
    g.state.remarks = []
    g.state.grade(_refreshing())
    return redirect(url_for(".preview"), 303)


@blueprint.get("")
def preview() -> Response:
    from grader.grading.uploading import remarks_on  # slow to import
    from grader.moodle.assignment import MoodleAssignment

    state: AppState = g.state
    if not state.is_written:
        return redirect(url_for("start_finish.finish"))
    plan = marks_to_send(g.current.gradebook)
    remarks = remarks_on(MoodleAssignment(_address())) if plan.deliveries else []
    return page("moodle", plan=plan, remarks=remarks, change_told=change_told, of_moodle=say)


@blueprint.post("")
def send() -> Response:
    state: AppState = g.state
    agreed = request.form.get("seen", "")
    if not state.is_written or agreed != marks_to_send(g.current.gradebook).digest:
        raise Conflict("upload-changed")
    state.remarks = []
    state.grade(_refreshing(), agreed)
    return redirect(url_for(".preview"), 303)

"""What the class showed about the checks: missing cases to add or dismiss, and wordings to settle."""

from __future__ import annotations

from dataclasses import replace

from flask import Blueprint, g, redirect, request
from werkzeug.wrappers import Response

from grader.grading.options import Options
from grader.grading.settling_cases import settled_by_code
from grader.reports.findings import say, unsettled_wordings
from grader.web import refusals
from grader.web.open_class import OpenClass
from grader.web.pages import address, page
from grader.web.refusals import Conflict, Refusal

blueprint = Blueprint("findings", __name__)


@blueprint.get("/checks")
def view() -> Response:
    current: OpenClass = g.current
    return page(
        "findings_list",
        cases=current.gradebook.missing_cases(),
        wordings=unsettled_wordings(list(current.marks.values())),
        settled=settled_by_code(current.gradebook.problem_set),
    )


@blueprint.post("/checks/case/<code>")
def settle_case(code: str) -> Response:
    gradebook, action = g.current.gradebook, request.form.get("action", "")
    if action not in ("add_case", "dismiss_case", "take_back_case"):
        raise Refusal("form")
    offered = [case.code for case in gradebook.missing_cases()]
    if code not in (settled_by_code(gradebook.problem_set) if action == "take_back_case" else offered):
        raise Conflict("settled")
    g.state.tell(refusals.say(f"told.{action}"))
    g.state.grade(replace(Options(g.state.folder), **{action: (code,)}))  # type: ignore[arg-type]
    return redirect(address(".view"), 303)


@blueprint.post("/checks/wording/<code>")
def settle_wording(code: str) -> Response:
    current: OpenClass = g.current
    status, wordings = request.form.get("status"), unsettled_wordings(list(current.marks.values()))
    if status not in ("passed", "failed"):
        raise Refusal("form")
    wording = next((wording for wording in wordings if wording.code == code), None)
    if wording is None:
        raise Conflict("settled")
    reason = say("wording.reason" if status == "passed" else "wording.reason.failed")
    fields = {"check": wording.criterion.id, "words": code, "status": status}
    fields["reason"] = reason.get(current.run_info.language)  # the students' language
    g.state.save([("wording", fields | ({"author": g.state.author} if g.state.author else {}))])
    return redirect(address(".view"), 303)

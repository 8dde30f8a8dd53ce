"""A student's attempts side by side, and the marks that fell when the checks changed."""

from __future__ import annotations

from flask import Blueprint, abort, g, redirect, request
from werkzeug.wrappers import Response

from grader.grading.fallen import falls_in, usual_reason
from grader.web.attempt_changes import changed_checks, changed_files
from grader.web.decisions import Draft
from grader.web.open_class import OpenClass
from grader.web.pages import address, page, student_id
from grader.web.refusals import Conflict, Refusal

blueprint = Blueprint("attempts", __name__)


@blueprint.get("/student/<key>/attempts")
def compare(key: str) -> Response:
    current: OpenClass = g.current
    id = student_id(key)
    mark, each = current.marks[id], current.gradebook.each_attempt(id)
    if not each[1:]:
        abort(404)
    # At first it shows the one that counts beside the last or, if that is the same, beside its closest rival.
    counting = next(number for number, one in enumerate(mark.attempts, 1) if one.counts)
    higher = next((n for n, one in enumerate(mark.attempts, 1) if one is mark.higher_attempt), len(each) - 1)
    one = request.args.get("one", counting if counting < len(each) else higher, int)
    other = request.args.get("other", len(each), int)
    if not (1 <= one <= len(each) and 1 <= other <= len(each)):
        abort(404)
    (before, before_mark), (after, after_mark) = each[one - 1], each[other - 1]
    return page(
        "compare_attempts",
        mark=mark,
        seen=current.seen(id),
        one=one,
        other=other,
        checks=changed_checks(before_mark, after_mark),
        files=changed_files(before.as_handed_in or before.answers, after.as_handed_in or after.answers),
    )


@blueprint.get("/falls")
def falls() -> Response:
    return page("falls", falls=falls_in(g.current.gradebook), reason=usual_reason(g.current.gradebook))


@blueprint.post("/falls")
def keep_higher() -> Response:
    current: OpenClass = g.current
    draft, fallen = Draft(g.state, current), {fall.id: fall for fall in falls_in(current.gradebook)}
    ids = [student_id(key) for key in request.form.getlist("chosen")]
    if not ids:
        raise Refusal("nobody")
    if not fallen.keys() >= set(ids):
        raise Conflict("settled")
    for id in {current.team_of(id)[0]: id for id in ids}.values():
        draft.keep_points(fallen[id], request.form)
    draft.save()
    return redirect(address("class.class_list"), 303)

"""The whole class: its list, one decision for many, the bank of comments and the similar programs."""

from __future__ import annotations

from collections import Counter

from flask import Blueprint, abort, g, redirect, request
from werkzeug.wrappers import Response

from grader.core.digests import digest
from grader.core.results import CheckScore, Group, Mark
from grader.grading.fallen import falls_in
from grader.reports.findings import unsettled_wordings
from grader.reports.html import figures
from grader.reports.html.overview import reasons_to_review
from grader.reports.html.pair import sides_of
from grader.web import filters
from grader.web.decisions import Draft
from grader.web.open_class import OpenClass
from grader.web.pages import address, chosen_filters, language, page, student_id
from grader.web.refusals import Refusal, require_confirmed, say

blueprint = Blueprint("class", __name__)


@blueprint.get("/")
def class_list() -> Response:
    current: OpenClass = g.current
    marks = [current.marks[id] for id in filters.matching(current, chosen_filters())]
    authors = {one.author for id in current.marks for one in current.decisions(id) if one.author}
    return page(
        "class_list",
        rows=[(mark, reasons_to_review(mark, language())) for mark in marks],
        causes=[
            cause for cause in figures.causes(list(current.marks.values())) if cause.name != figures.REFUSED
        ],
        authors=sorted(authors),
        shown=filters.SHOWN,
        findings=len(current.gradebook.missing_cases())
        + len(unsettled_wordings(list(current.marks.values()))),
        falls=falls_in(current.gradebook),
        not_in_last_input=current.gradebook.not_in_last_input(),
    )


@blueprint.get("/many")
def many() -> Response:
    """Everyone with one diagnosis, or who failed one check, check by check. No filter leaves anyone out."""
    current: OpenClass = g.current
    diagnosis, check_id = request.args.get("diagnosis"), request.args.get("check")
    failures: dict[str, list[tuple[Mark, CheckScore]]] = {}
    for id in current.marks:
        for check in current.marks[id].checks:
            is_same = check.verdict.diagnosis == diagnosis if diagnosis else check.criterion.id == check_id
            if is_same and check.verdict.status in ("failed", "advice") and not check.criterion.by_hand:
                failures.setdefault(check.criterion.id, []).append((current.marks[id], check))
    fault = None
    for (mark, check), *_ in failures.values():
        fault = fault or (figures.label_of(mark, check) if diagnosis else check.criterion.title)
    return page("many", fault=fault, failures=failures, diagnosis=diagnosis or "", check_id=check_id or "")


@blueprint.post("/many")
def decide_for_many() -> Response:
    current: OpenClass = g.current
    draft, form = Draft(g.state, current), request.form.to_dict()
    action = form.get("action", "")
    form["kind"] = "check" if action in ("passed", "score") else action
    form["status"] = action
    # A field that is hidden for this action may still hold what was typed for another.
    form.pop({"passed": "score", "comment": "reason"}.get(action, ""), None)
    if not request.form.getlist("chosen"):
        raise Refusal("nobody")
    for chosen in request.form.getlist("chosen"):
        key, _, rest = chosen.partition(" ")
        seen, _, check = rest.partition(" ")
        id = student_id(key)
        draft.require_seen(id, seen)
        draft.decide(id, form | {"check": check})
    draft.save()
    return redirect(address(".class_list"), 303)


@blueprint.get("/bank")
def bank() -> Response:
    return page("saved_comments", uses=_uses(g.current), digest=digest)


def _uses(current: OpenClass) -> Counter[str]:
    """Returns how many students have each comment of the bank."""
    uses = Counter[str]()
    for id in current.marks:
        uses.update({one.text for one in current.decisions(id) if one.kind == "bank"})
    return uses


@blueprint.post("/bank")
def edit_bank() -> Response:
    draft = Draft(g.state, g.current)
    if id := request.form.get("id"):
        draft.edit_bank(id, request.form)
        changed, uses, is_deleted = draft.changed(), _uses(g.current)[id], request.form.get("delete")
        if changed or (uses and is_deleted):
            action = say("ask.bank.delete" if is_deleted else "ask.bank.edit", count=uses)
            require_confirmed(request.form, action, len(changed))
    else:
        draft.add_to_bank(request.form)
    draft.save()
    return redirect(address(".bank"), 303)


@blueprint.get("/similar")
def similar() -> Response:
    return page("groups_list", copies=g.current.gradebook.copies())


def _group(key: str) -> Group:
    copies = g.current.gradebook.copies()
    groups: tuple[Group, ...] = copies.groups if copies else ()
    return next((group for group in groups if group.key == key), None) or abort(404)


@blueprint.get("/similar/<key>")
def evidence(key: str) -> Response:
    group, number = _group(key), request.args.get("pair", 0, int)
    if not 0 <= number < len(group.pairs):
        abort(404)
    return page(
        "group", group=group, pair=group.pairs[number], number=number, sides=sides_of(group.pairs[number])
    )


@blueprint.post("/similar/<key>")
def dismiss(key: str) -> Response:
    draft = Draft(g.state, g.current)
    draft.dismiss(_group(key).key, request.form)
    draft.save()
    return redirect(address(".similar"), 303)

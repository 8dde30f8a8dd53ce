"""The assistants: naming them shares the class out, and the teacher sees how far each has got."""

from __future__ import annotations

import re

from flask import Blueprint, g, redirect, request, url_for
from werkzeug.wrappers import Response

from grader.core.digests import digest
from grader.core.texts.names import folded
from grader.grading.own_file import NewEntry
from grader.marking.shares import shared_out
from grader.web.open_class import OpenClass
from grader.web.pages import page
from grader.web.refusals import Conflict, Refusal

blueprint = Blueprint("shares", __name__, url_prefix="/assistants")


@blueprint.get("")
def view() -> Response:
    current: OpenClass = g.current
    return page("shares", named=list(current.gradebook.decisions.shares), seen=_seen(current))


def _seen(current: OpenClass) -> str:
    return digest([entry.digest for entry in current.gradebook.decisions.share_entries])[:12]


@blueprint.post("")
def share_out() -> Response:
    current: OpenClass = g.current
    decisions = current.gradebook.decisions
    if request.form.get("seen") != _seen(current):
        raise Conflict("shares-changed")
    for entry in decisions.share_entries:
        if not g.state.is_own(entry.source):
            raise Refusal("not-yours", file=entry.source)
    assistants: dict[str, str] = {}
    for typed in re.split(r"[,;\r\n]", request.form.get("assistants", "")):
        if folded(typed):
            assistants.setdefault(folded(typed), " ".join(typed.split()))
    if not assistants and not decisions.shares:
        raise Refusal("no-assistants", "assistants")
    entries: list[NewEntry] = []
    if assistants:
        earlier = current.shares if decisions.shares else {}
        for name, ids in shared_out(list(assistants.values()), decisions.class_list, earlier).items():
            entries.append(("share", {"assistant": name, **({"student": ids} if ids else {})}))
    for name in decisions.shares:
        if folded(name) not in assistants:
            entries.append(("share", {"assistant": name, "withdrawn": True}))
    g.state.save(entries)
    return redirect(url_for(".view"), 303)

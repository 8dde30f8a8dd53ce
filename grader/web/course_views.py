"""The term at the desk: its page, who is who, the roster and the weights, and the next assignment."""

from __future__ import annotations

import io
import re
from pathlib import Path

from flask import Blueprint, abort, g, redirect, request, send_file, url_for
from werkzeug.wrappers import Response

from grader.core.files import as_bytes
from grader.core.texts.names import page_name
from grader.term.assignments import Column, assignment_folders, groups_of
from grader.term.course import OUTPUT, read_course
from grader.term.page import Links, page_values
from grader.term.reading import read_term
from grader.term.spreadsheets import term_csv, term_xlsx
from grader.web import course_settings
from grader.web.pages import language, page
from grader.web.refusals import Conflict, Refusal, say

blueprint = Blueprint("course", __name__)

ASSIGNMENTS = "/assignment"
_HERE = Path()
_LONGEST_NAME = 60


def slug_of(name: str) -> str:
    """Returns the name of an assignment in an address."""
    return page_name(name).removesuffix(".html")


def _address_of(name: str) -> str:
    return f"{ASSIGNMENTS}/{slug_of(name)}/"


def _links(column: Column) -> Links:
    root = _address_of(column.name)
    return Links(root, f"{root}similar", lambda page: f"{root}student/{page.removesuffix('.html')}")


@blueprint.get("/")
def term() -> Response:
    values = page_values(read_term(_HERE), language(), _links)
    del values["language"]
    return page("term_desk", at_desk=True, **values)


@blueprint.get("/download/<any('term.csv', 'term.xlsx'):name>")
def download(name: str) -> Response:
    found = read_term(_HERE)
    content = term_xlsx(found, language()) if name.endswith(".xlsx") else as_bytes(term_csv(found))
    return send_file(io.BytesIO(content), as_attachment=True, download_name=name)


@blueprint.post("/identity")
def settle_identity() -> Response:
    """Gives the work to a student of the course, or leaves it out."""
    people, form = read_term(_HERE).people, request.form
    in_doubt = {f"{name}/{row.id}" for doubt in people.doubts for name, row in doubt.places}
    works = form.getlist("work")
    if not works:
        raise Refusal("no-work")
    if not in_doubt.issuperset(works):
        raise Conflict("settled")
    who = "" if form.get("nobody") else form.get("candidate") or form.get("who", "").strip()
    owners = people.named(who) if who else []
    if not owners and not form.get("nobody"):
        raise Refusal("no-person", "who", typed=who)
    course_settings.save_identities(dict.fromkeys(works, who))
    names = ", ".join(owner.person.name for owner in owners)
    g.state.tell(
        say("told.identity" if owners else "told.identity.nobody", works=", ".join(works), name=names)
    )
    return redirect(url_for(".term"), 303)


@blueprint.post("/identity/remove")
def remove_identity() -> Response:
    course_settings.save_identities({request.form.get("work", ""): None})
    g.state.tell(say("told.identity.removed", works=request.form.get("work", "")))
    return redirect(url_for(".settings"), 303)


@blueprint.post("/excused")
def excuse() -> Response:
    """Leaves an assignment out of one student's mark, or counts it again."""
    who, assignment = request.form.get("who", "").strip(), request.form.get("assignment", "")
    is_excused = not request.form.get("remove")
    if is_excused:
        found = read_term(_HERE)
        if not found.people.named(who):
            raise Refusal("no-person", "who", typed=who)
        if assignment not in [column.name for column in found.columns]:
            raise Refusal("form")
    course_settings.save_excused(who, assignment, is_excused)
    g.state.tell(
        say("told.excused" if is_excused else "told.excused.removed", name=who, assignment=assignment)
    )
    return redirect(url_for(".settings"), 303)


@blueprint.get("/settings")
def settings() -> Response:
    course = read_course(_HERE)
    groups = groups_of(course, assignment_folders(course))
    return page("course_settings", course=course, groups=groups, seen=course_settings.seen())


@blueprint.post("/settings")
def save_settings() -> Response:
    course_settings.save(request.form, request.files.get("roster"))
    g.state.tell(say("told.course-saved"))
    return redirect(url_for(".term"), 303)


@blueprint.post("/next")
def start_next() -> Response:
    found, name = read_term(_HERE), " ".join(request.form.get("name", "").split())
    # It must be a folder's name on every system.
    is_reserved = re.fullmatch(rf"(?i){OUTPUT}|(con|prn|aux|nul|com\d|lpt\d)(\..*)?", name)
    if is_reserved or len(name) > _LONGEST_NAME or not re.fullmatch(r"\w([\w .()-]*[\w)])?", name):
        raise Refusal("folder-name", "name")
    if name.casefold() in [column.name.casefold() for column in found.columns]:
        raise Refusal("folder-taken", "name", name=name)
    group = request.form.get("group", "")
    if group not in ([one.name for one in found.course.groups] or [""]):
        abort(400)
    graded = [column for column in found.columns if column.rows]
    course_settings.add_assignment(name, group, like=Path(graded[-1].output.parts[0]) if graded else None)
    return redirect(_address_of(name), 303)

"""One student: their work, the decisions about it, and a try of their program."""

from __future__ import annotations

import secrets
from dataclasses import replace
from decimal import Decimal
from typing import Any

from flask import Blueprint, abort, g, redirect, request
from markupsafe import Markup
from werkzeug.wrappers import Response

from grader.core.results import Answers, Mark
from grader.grading.single import try_program
from grader.reports.html.listing import dialogue_lines
from grader.reports.html.student import page_values
from grader.web import filters
from grader.web.decisions import Draft
from grader.web.doubts import doubts_of, platforms_mark
from grader.web.open_class import OpenClass
from grader.web.pages import address, chosen_filters, language, page, student_id
from grader.web.refusals import Conflict, Refusal, say

blueprint = Blueprint("student", __name__, url_prefix="/student/<key>")
_REASONS_OFFERED = 30


@blueprint.get("")
def view(key: str) -> Response:
    current: OpenClass = g.current
    id, spoken = student_id(key), language()
    mark, answers = current.whole(id)
    ids = filters.matching(current, chosen_filters())
    previous, following = filters.neighbours(current, id, ids)
    copies = current.gradebook.copies()
    return page(
        "marking",
        **_cards(mark, answers),
        seen=current.seen(id),
        doubts=doubts_of(mark, current, spoken),
        platforms_mark=platforms_mark(mark, current),
        platforms_reason=say("remedy.platforms-reason").get(
            current.run_info.language
        ),  # the student reads it
        team=current.team_of(id),
        decisions=current.decisions(id),
        previous=previous,
        following=following,
        position=ids.index(id) + 1 if id in ids else 0,
        count=len(ids),
        files=answers.file_names,
        sources=answers.sources,
        groups=[group for group in (copies.groups if copies else ()) if id in group.ids],
        quick_scores=_quick_scores,
        reasons=_reasons_given(current),
    )


def _cards(mark: Mark, answers: Answers) -> dict[str, Any]:
    """As on the student's page, but in the rubric's points, which the forms take, and with no trace table."""
    checks = []
    for check in mark.checks:
        evidence = tuple(replace(shown, trace_table=()) for shown in check.verdict.evidence)
        checks.append(replace(check, scaled=None, verdict=replace(check.verdict, evidence=evidence)))
    run_info = replace(g.current.run_info, language=language())
    return page_values(replace(mark, checks=tuple(checks)), answers.sources, run_info, False)


def _quick_scores(points: Decimal) -> list[Decimal]:
    return [points * quarters / 4 for quarters in range(5)]


def _reasons_given(current: OpenClass) -> list[str]:
    reasons = dict.fromkeys(one.reason for id in current.marks for one in current.decisions(id) if one.reason)
    return list(reasons)[:_REASONS_OFFERED]


@blueprint.post("/decide")
def decide(key: str) -> Response:
    id, draft = student_id(key), Draft(g.state, g.current)
    draft.require_seen(id, request.form.get("seen", ""))
    for member in g.current.team_of(id) if request.form.get("reach") == "team" else [id]:
        draft.decide(member, request.form)
    draft.save()
    return redirect(address(".view", key=key), 303)


@blueprint.post("/decision/<int:number>/<any(remove, confirm):action>")
def revise(key: str, number: int, action: str) -> Response:
    id, draft = student_id(key), Draft(g.state, g.current)
    draft.require_seen(id, request.form.get("seen", ""))
    for override in g.current.decisions(id)[number : number + 1]:
        if action == "remove":
            draft.remove(id, override)
        else:
            draft.confirm(id, override)
    draft.save()
    return redirect(address(".view", key=key), 303)


@blueprint.post("/left-aside")
def settle_left_aside(key: str) -> Response:
    id, draft = student_id(key), Draft(g.state, g.current)
    draft.require_seen(id, request.form.get("seen", ""))
    entry = g.current.left_aside(request.form.get("place", ""))
    if entry is None:
        raise Conflict("settled")
    if request.form.get("apply"):
        draft.make_again(id, entry)
        draft.save()
    else:
        draft.leave_aside(id, entry)
        draft.save(say("told.left-aside", name=g.current.names[id]))
    return redirect(address(".view", key=key), 303)


@blueprint.post("/try")
def play(key: str) -> Response:
    """Gives the game so far an address, so that Back, a reload or another language shows it again."""
    call, keys = request.form.get("call", "").strip(), request.form.getlist("keys")
    if any("\n" in typed for typed in keys):
        raise Refusal("form")
    game, exercise = secrets.token_hex(8), request.values.get("exercise", "")
    g.state.games[key, exercise, game] = (call, keys)
    return redirect(address(".tryout", key=key, exercise=exercise or None, game=game), 303)


@blueprint.get("/try")
def tryout(key: str) -> Response:
    """It runs only what a form of this desk has asked for, and never what an address says."""
    mark, answers = g.current.whole(student_id(key))
    exercise = request.args.get("exercise", "")
    if not answers.sources.get(exercise):
        abort(404)
    game = g.state.games.get((key, exercise, request.args.get("game")))
    call, keys = game or ("", [])
    lacks = g.current.gradebook.problem_set.exercises[exercise].language.lacks
    values: dict[str, Any] = {"run": None, "can_call": "calling a function" not in lacks}
    if game:
        with g.current.gradebook.problem_set as problem_set:
            run, ending = try_program(
                problem_set.exercises[exercise], answers.by_exercise[exercise].submission, call, keys
            )
        screen = Markup("\n".join(dialogue_lines(run.events, language())))
        values |= {"run": run, "screen": screen, "ending": ending}
    parts = _cards(mark, answers)["parts"]
    part = next(part for part in parts if (part.section.id if part.section else "") == exercise)
    return page("tryout", mark=mark, part=part, exercise=exercise, call=call, keys=keys, **values)

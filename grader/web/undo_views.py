"""Taking the last action back, and making it again."""

from __future__ import annotations

from collections.abc import Sequence

from flask import Blueprint, g, request
from werkzeug.wrappers import Response

from grader.core.texts import Text
from grader.grading.own_file import NewEntry
from grader.web.app_state import AppState
from grader.web.notices import described
from grader.web.pages import back
from grader.web.refusals import Refusal, require_confirmed, say

blueprint = Blueprint("history", __name__)


@blueprint.post("/undo")
def undo() -> Response:
    time, entries = g.state.history().last
    _require_shown(time)
    return _save("undo", [("undo", {"of": time})], entries)


@blueprint.post("/redo")
def redo() -> Response:
    time, entries = g.state.history().undone
    _require_shown(time)
    return _save("redo", entries, entries)


def _require_shown(time: object) -> None:
    if time is None:
        raise Refusal("nothing-to-undo")
    if request.form.get("action") != str(time):  # another tab has decided something since
        raise Refusal("undo-other")


def _save(verb: str, entries: Sequence[NewEntry], about: Sequence[NewEntry]) -> Response:
    """Without a class, as when the decision made its run fail, there are no names to give."""
    state: AppState = g.state
    what: Text = described(about, state.current) if state.current else say("told.last")
    changed = state.changed_by(entries)
    if state.current and changed and not set(changed) <= set(state.current.team_of(changed[0])):
        require_confirmed(request.form, say(f"ask.{verb}", what=what), len(changed))
    state.save(entries, say(f"told.{verb}", what=what))
    return back()

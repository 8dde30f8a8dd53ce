"""An assignment's desk, as an application."""

from __future__ import annotations

from collections.abc import Callable

from flask import Flask, g, redirect, request, url_for
from werkzeug.wrappers import Response

from grader.web import (
    attempt_views,
    class_views,
    findings_views,
    moodle_views,
    share_views,
    start_finish,
    student_views,
    undo_views,
)
from grader.web.app_state import AppState
from grader.web.auth import Auth
from grader.web.frame import new_app
from grader.web.pages import page
from grader.web.refusals import Conflict


def make_app(enter: Callable[[], AppState], auth: Auth, spoken: str | None) -> Flask:
    """`enter` goes to the folder of the assignment that a request is about, and returns its state."""
    app = new_app(auth, spoken)

    @app.before_request
    def catch_up() -> Response | None:
        state = g.state = enter()
        state.refresh()
        g.current = state.current
        if state.current or request.blueprint in (None, "start_finish", "history"):
            return None
        if request.method == "POST":
            raise Conflict("grading")
        return page("progress") if state.job else redirect(url_for("start_finish.start"))

    for views in (
        attempt_views,
        class_views,
        findings_views,
        moodle_views,
        share_views,
        student_views,
        start_finish,
        undo_views,
    ):
        app.register_blueprint(views.blueprint)
    return app

"""The application: who gets in, what every request starts with, and how a refusal is shown."""

from __future__ import annotations

import secrets
from urllib.parse import urlencode

from flask import Flask, abort, g, redirect, request, url_for
from werkzeug.exceptions import HTTPException
from werkzeug.wrappers import Response

from grader.core.errors import InputError, RunnerError
from grader.web import class_views, findings_views, share_views, start_finish, student_views, undo_views
from grader.web.app_state import AppState
from grader.web.open_class import key_of
from grader.web.pages import LANGUAGE_COOKIE, back, language, page
from grader.web.refusals import Conflict, Refusal, say, text_of

MOST_UPLOAD_MB = 200
_TYPED = ("score", "quick", "line", "text", "deduction", "reason", "program")
HOST = "127.0.0.1"


def make_app(state: AppState, spoken: str | None = None) -> tuple[Flask, Auth]:
    app = Flask(__name__, static_folder=None)
    app.config.update(MAX_CONTENT_LENGTH=MOST_UPLOAD_MB * 10**6, MAX_FORM_MEMORY_SIZE=10**7)
    auth = Auth(app)

    @app.before_request
    def catch_up() -> Response | None:
        state.lock.acquire()  # one request at a time
        g.state, g.language, g.most_upload_mb = state, spoken, MOST_UPLOAD_MB
        state.refresh()
        g.current = state.current
        if state.current or request.blueprint in (None, "start_finish", "history"):
            return None
        if request.method == "POST":
            raise Conflict("grading")
        return page("progress") if state.job else redirect(url_for("start_finish.start"))

    @app.teardown_request
    def let_go(error: BaseException | None) -> None:
        if g.pop("state", None):
            state.lock.release()

    @app.after_request
    def leave_it_to_the_page(response: Response) -> Response:
        """A page that sends its own form goes to the next address itself, so that it is loaded only once."""
        if "Grader-Stays" in request.headers and response.status_code == 303:
            response.status_code = 204
        return response

    @app.post("/language")
    def change_language() -> Response:
        response = back()
        response.set_cookie(LANGUAGE_COOKIE, "en" if language() == "pt" else "pt", samesite="Lax")
        return response

    for views in (class_views, findings_views, share_views, student_views, start_finish, undo_views):
        app.register_blueprint(views.blueprint)
    for kind in (Refusal, InputError, RunnerError, OSError, HTTPException):
        app.register_error_handler(kind, _problem)
    return app, auth


def _problem(error: Exception) -> Response:
    """It shows what was typed, so that nothing has to be written again."""
    if "state" not in g:
        return Response(" / ".join(vars(say("refused.stranger")).values()), 403, mimetype="text/plain")
    if isinstance(error, HTTPException):
        text = say("refused.too-large", most=MOST_UPLOAD_MB) if error.code == 413 else say("refused.no-page")
        return page("problem", error.code or 400, text=text, typed={}, again=None, refusal=None)
    text, status = text_of(error), error.status if isinstance(error, Refusal) else 400
    typed = {name: request.form[name] for name in _TYPED if request.form.get(name)}
    current, again = g.state.current, None
    if isinstance(error, Conflict) and current and request.endpoint == "student.decide":
        id = current.ids.get((request.view_args or {})["key"])
        again = id and {"id": id, "key": key_of(current.marks[id]), "seen": current.seen(id)}
    refusal = error if isinstance(error, Refusal) else None
    return page("problem", status, text=text, typed=typed, again=again, refusal=refusal)


class Auth:
    def __init__(self, app: Flask) -> None:
        self.token = secrets.token_urlsafe(24)
        # Other users can read a browser's command line, so the one that opens it works once.
        self.launch_token: str | None = secrets.token_urlsafe(24)
        app.before_request(self._admit)
        app.after_request(_with_headers)

    def _admit(self) -> Response | None:
        port = request.environ["SERVER_PORT"]
        host = request.headers.get("Host")
        if host not in (f"{HOST}:{port}", f"localhost:{port}"):
            abort(403)
        if request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            abort(403)
        cookie, given = f"grader-{port}", request.args.get("token", "")
        if self.launch_token and _is(given, self.launch_token):
            self.launch_token, given = None, self.token
        if not _is(given, self.token):
            return None if _is(request.cookies.get(cookie, ""), self.token) else abort(403)
        if request.method != "GET":
            return None
        rest = urlencode([pair for pair in request.args.items() if pair[0] != "token"])
        response = redirect(request.base_url + (rest and f"?{rest}"))  # out of the address bar
        response.set_cookie(cookie, self.token, httponly=True, samesite="Lax")
        return response


def _is(given: str, token: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), token.encode())


def _with_headers(response: Response) -> Response:
    response.headers.setdefault("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'")
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
    response.headers["Cache-Control"] = "no-store"
    return response

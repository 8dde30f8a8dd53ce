"""What a course's application and an assignment's share: the way in, the language, and how a refusal is shown."""

from __future__ import annotations

import threading

from flask import Flask, g, request
from werkzeug.exceptions import HTTPException
from werkzeug.wrappers import Response

from grader.core.errors import InputError, RunnerError
from grader.grading.own_file import FileChanged
from grader.web.auth import Auth
from grader.web.pages import LANGUAGE_COOKIE, back, language, page
from grader.web.refusals import Conflict, Refusal, say, text_of

MOST_UPLOAD_MB = 200
# One request at a time, since each works in its own assignment's folder.
LOCK = threading.RLock()
_TYPED = ("score", "quick", "line", "text", "deduction", "reason", "program")


def new_app(auth: Auth, spoken: str | None) -> Flask:
    """Returns one with no pages. Each request is to set `g.state` and `g.current`."""
    app = Flask(__name__, static_folder=None)
    app.config.update(MAX_CONTENT_LENGTH=MOST_UPLOAD_MB * 10**6, MAX_FORM_MEMORY_SIZE=10**7)
    auth.guard(app)

    @app.before_request
    def wait() -> None:
        LOCK.acquire()
        g.has_lock, g.language, g.most_upload_mb = True, spoken, MOST_UPLOAD_MB

    @app.teardown_request
    def let_go(error: BaseException | None) -> None:
        if g.pop("has_lock", False):
            LOCK.release()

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

    for kind in (Refusal, InputError, RunnerError, OSError, HTTPException):
        app.register_error_handler(kind, _problem)
    return app


def _problem(error: Exception) -> Response:
    """It shows what was typed, so that nothing has to be written again."""
    if "state" not in g:
        return Response(" / ".join(vars(say("refused.stranger")).values()), 403, mimetype="text/plain")
    if isinstance(error, HTTPException):
        text = say("refused.too-large", most=MOST_UPLOAD_MB) if error.code == 413 else say("refused.no-page")
        return page("problem", error.code or 400, text=text, typed={}, again=None, refusal=None)
    text, status = text_of(error), 409 if isinstance(error, (Conflict, FileChanged)) else 400
    typed = {name: request.form[name] for name in _TYPED if request.form.get(name)}
    current, again = g.state.current, None
    if status == 409 and current and request.endpoint == "student.decide":
        key = (request.view_args or {})["key"]
        id = current.ids.get(key)
        again = id and {"id": id, "key": key, "seen": current.seen(id)}
    refusal = error if isinstance(error, Refusal) else None
    return page("problem", status, text=text, typed=typed, again=again, refusal=refusal)

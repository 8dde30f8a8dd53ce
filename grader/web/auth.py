"""Who gets into the desk: only a browser on this computer that has been given its address."""

from __future__ import annotations

import secrets
from urllib.parse import urlencode

from flask import Flask, abort, redirect, request
from werkzeug.wrappers import Response

HOST = "127.0.0.1"


class Auth:
    def __init__(self) -> None:
        self.token = secrets.token_urlsafe(24)
        # Other users can read a browser's command line, so the one that opens it works once.
        self.launch_token: str | None = secrets.token_urlsafe(24)

    def guard(self, app: Flask) -> None:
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

"""The desk's pages, made with the reports' templates and styles."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any

import jinja2
from flask import abort, g, redirect, request, url_for
from markupsafe import Markup, escape
from werkzeug.wrappers import Response

from grader.core.digests import digest
from grader.core.texts import LANGUAGES, OwnCatalogue
from grader.reports import findings
from grader.reports.html.environment import environment, hash_source, resource
from grader.reports.visible import visible
from grader.term import page as term_page
from grader.web import filters
from grader.web.open_class import key_of
from grader.web.refusals import say

_in_terminal = OwnCatalogue("terminal")

LANGUAGE_COOKIE = "grader-language"


def language() -> str:
    """The teacher's, which need not be the students'."""
    chosen = request.cookies.get(LANGUAGE_COOKIE)
    if chosen in LANGUAGES:
        return chosen
    return g.language or request.accept_languages.best_match(LANGUAGES) or LANGUAGES[0]


def student_id(key: str) -> str:
    """Of the student whom an address or a form names."""
    ids: dict[str, str] = g.current.ids
    return ids[key] if key in ids else abort(404)


def chosen_filters() -> dict[str, str]:
    """Returns those of the address. An assistant sees their own share, until they choose another or none."""
    chosen = {name: request.args[name] for name in filters.NAMES if request.args.get(name)}
    if own := g.state.current and g.state.current.share_of(g.state.author):
        chosen["share"] = request.args.get("share", own)
    return chosen


def address(endpoint: str, **values: Any) -> str:
    """With the filters of the page that it is on."""
    given: dict[str, Any] = chosen_filters() | values
    return url_for(endpoint, **given)


def back() -> Response:
    """Returns to the page that the form was on."""
    before = request.referrer or ""
    is_page = before.startswith(request.host_url) and request.form.get("from") == "GET"
    return redirect(before if is_page else f"{request.script_root}/", 303)


def page(name: str, status: int = 200, **values: Any) -> Response:
    current, spoken = g.state.current, language()
    if current:
        share = current.share_of(chosen_filters().get("share", ""))
        values |= {"run_info": replace(current.run_info, language=spoken), "share": share}
    notice = None
    if name not in ("progress", "problem"):
        notice, g.state.notice = g.state.notice, None
    # Another course may later be served at this address, and must not be offered this one's unsaved text.
    desk = digest(str(g.state.folder.resolve()), g.state.author, g.state.remembered.get("assignment"))[:12]
    style, script = _assets()
    template = _environment(spoken).get_template(f"{name}.html")
    text = template.render(
        state=g.state,
        current=current,
        language=spoken,
        here=request,
        notice=notice,
        is_in_course=g.get("is_in_course", False),
        desk=desk,
        style=style,
        script=script,
        **values,
    )
    response = Response(text.encode("utf-8", "backslashreplace"), status, mimetype="text/html")
    response.headers["Content-Security-Policy"] = (
        f"default-src 'none'; style-src {hash_source(style)}; script-src {hash_source(script)}; "
        "connect-src 'self'; img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    )
    return response


@cache
def _assets() -> tuple[Markup, Markup]:
    styles = [resource(f"assets/{name}.css") for name in ("base", "student", "pair")]
    styles += [term_page.style_sheet(), resource("assets/review.css", __name__)]
    scripts = [resource(f"assets/{name}.js", __name__) for name in ("drafts", "sending", "review")]
    return Markup("".join(styles)), Markup('"use strict";\n' + "".join(scripts) + term_page.page_script())


def _template(name: str) -> str:
    for module in (__name__, term_page.__name__):
        with suppress(FileNotFoundError):
            return resource(f"templates/{name}", module)
    return resource(f"templates/{name}")


@cache
def _environment(spoken: str) -> jinja2.Environment:
    reports = environment(spoken)

    def tell(key: str, **slots: object) -> Markup:
        finalize: Any = reports.finalize
        return escape(say(key, **{name: finalize(value) for name, value in slots.items()}).get(spoken))

    own = reports.overlay(loader=jinja2.FunctionLoader(_template))
    own.filters = {
        **reports.filters,
        "protection": lambda name: _in_terminal(f"protection.{name}").get(spoken),
    }
    own.globals = {
        **reports.globals,
        "tell": tell,
        "found": findings.say,
        "key_of": key_of,
        "whole": lambda text: escape(visible(text)),
        "address": lambda endpoint, **values: escape(address(endpoint, **values)),
    }
    return own

"""Templates and assets, and the rules that keep students' text from becoming anything but text."""

from __future__ import annotations

import base64
import hashlib
import pkgutil
from datetime import datetime
from decimal import Decimal
from functools import cache, lru_cache
from urllib.parse import quote

import jinja2
from markupsafe import Markup, escape

from grader.core.dates import readings, time_text
from grader.core.deadline import Deadline
from grader.core.results import AttemptMark, Mark, RunInfo
from grader.core.texts import OwnCatalogue, Text
from grader.core.texts.numbers import format_points
from grader.reports.visible import visible

say = OwnCatalogue("pages")

SYMBOLS = {"passed": "✓", "failed": "✗", "blocked": "⊘", "error": "!", "advice": "i"}
LONGEST_VALUE = 1000


def render(name: str, run_info: RunInfo, *, script: str = "", **values: object) -> str:
    """Fill `templates/NAME.html`, under a policy that admits its own style and script and nothing else."""
    style = resource("assets/base.css") + resource(f"assets/{name}.css")
    code = resource(f"assets/{script}") if script else ""
    policy = f"default-src 'none'; base-uri 'none'; form-action 'none'; style-src {hash_source(style)}"
    if code:
        policy += f"; script-src {hash_source(code)}"
    return template(name, run_info.language).render(
        run_info=run_info, policy=Markup(policy), style=Markup(style), script=Markup(code), **values
    )


def template(name: str, language: str) -> jinja2.Template:
    return environment(language).get_template(f"{name}.html")


def shortened(text: str, limit: int = LONGEST_VALUE) -> str:
    shown = visible(text[: limit + 1])
    return shown if len(shown) <= limit else shown[:limit] + "…"


def student_url(mark: Mark) -> str:
    return "students/" + quote(mark.page, safe="", errors="surrogateescape") if mark.page else ""


def check_anchor(check_id: str) -> str:
    return "check-" + quote(check_id, safe="")


def attempt_time(attempt: AttemptMark, deadline: Deadline | None) -> Text:
    """Returns when it was handed in or, where no platform says, when it was first read."""
    times = readings(attempt.submitted) if attempt.submitted else [datetime.fromisoformat(attempt.collected)]
    key = "attempt.submitted" if attempt.submitted else "attempt.collected"
    if len(times) != 1:
        return say(key, time=attempt.submitted)
    return say(key, time=time_text(deadline.local(deadline.moment(times[0])) if deadline else times[0]))


@cache
def environment(language: str) -> jinja2.Environment:
    def finalize(value: object) -> object:
        """Every `{{ value }}` passes here before it is escaped, so no template can forget to."""
        if isinstance(value, Text):
            value = value.get(language)
        if isinstance(value, Decimal):
            return format_points(value, language)
        return shortened(value) if isinstance(value, str) and not isinstance(value, Markup) else value

    @lru_cache(maxsize=1024)
    def sentence(key: str, **slots: object) -> Markup:
        return escape(finalize(say(key, **{name: finalize(value) for name, value in slots.items()})))

    made = jinja2.Environment(
        loader=jinja2.FunctionLoader(lambda name: resource(f"templates/{name}")),
        autoescape=True,
        finalize=finalize,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    made.globals.update(
        say=sentence, symbols=SYMBOLS, student_url=student_url, anchor=check_anchor, attempt_time=attempt_time
    )
    return made


@cache
def resource(name: str, module: str = __name__) -> str:
    """A file beside `module`."""
    # Browsers hash a style or script after turning CRLF, as in a Windows checkout, into LF.
    return (pkgutil.get_data(module, name) or b"").decode().replace("\r\n", "\n")


@cache
def hash_source(content: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(content.encode()).digest()).decode()}'"

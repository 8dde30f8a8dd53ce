"""Writes the page: the statement, an editor, the kit and, if asked, Pyodide itself."""

from __future__ import annotations

import json
from collections.abc import Callable
from pathlib import Path

from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup

from grader.core.texts import LANGUAGES
from grader.grading.problem_set import ProblemSet
from grader.kit.browser import runtime
from grader.kit.browser.assignment import refuse_packages, statements_of
from grader.kit.vendoring import licence_files
from grader.reports.html.environment import environment, hash_source, resource

_HERE = Path(__file__).parent


def build_page(
    problem_set: ProblemSet, kit: bytes, embedded: dict[str, bytes] | None, warn: Callable[[str], None]
) -> str:
    refuse_packages(problem_set, kit)
    run_info = problem_set.run_info()
    style = resource("assets/base.css") + resource("assets/student.css") + _asset("page.css")
    steppers = "function addSteppers() {\n" + resource("assets/trace_table.js") + "}\n"
    script = "".join(['"use strict";\n', steppers, *map(_asset, ("engine.js", "editor.js", "page.js"))])
    # The student's code can go nowhere: the page may ask only for Pyodide's files, which take nothing in.
    allowed = " ".join(runtime.ADDRESS + name for name in runtime.HASHES) if embedded is None else "'none'"
    policy = (
        f"default-src 'none'; base-uri 'none'; form-action 'none'; style-src {hash_source(style)}; img-src data:; "
        f"script-src {hash_source(script)} blob: 'wasm-unsafe-eval'; worker-src data: blob:; connect-src {allowed}"
    )
    settings = {
        "name": problem_set.name,
        "language": run_info.language,
        "titles": {language: run_info.title.get(language) for language in LANGUAGES},
        "files": [exercise.assignment.file for exercise in problem_set.exercises.values()],
        "isList": problem_set.is_list,
        "texts": {language: _texts(language) for language in LANGUAGES},
        "statements": statements_of(problem_set, warn),
        "worker": _asset("child.js") + _asset("worker.js"),
        "address": runtime.ADDRESS,
        "hashes": runtime.HASHES,
    }
    return (
        environment(run_info.language)
        .from_string(_asset("page.html"))
        .render(
            run_info=run_info,
            texts=_texts(run_info.language),
            policy=Markup(policy),
            style=Markup(style),
            script=Markup(script),
            settings=htmlsafe_json_dumps(settings, ensure_ascii=False),
            has_statement=bool(settings["statements"]),
            payloads={
                name: Markup(runtime.packed(raw)) for name, raw in {"kit": kit, **(embedded or {})}.items()
            },
            notices=_notices(bool(embedded)),
        )
    )


def _asset(name: str) -> str:
    return resource(f"assets/{name}", __name__)


def _texts(language: str) -> dict[str, str]:
    texts: dict[str, str] = json.loads(resource(f"browser.{language}.json", "grader.core.texts"))
    return texts


def _notices(has_runtime: bool) -> list[tuple[str, Markup]]:
    files = sorted((_HERE / "notices").glob("*.txt")) if has_runtime else []
    notices = [(name.split("/")[1], content) for name, content in licence_files()]
    notices += [(file.stem, file.read_bytes()) for file in files]
    return [(name, Markup.escape(content.decode())) for name, content in notices]

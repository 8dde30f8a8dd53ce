"""Writes the page: the statement, an editor, the kit and, if asked, Pyodide itself."""

from __future__ import annotations

import ast
import base64
import html
import io
import json
import mimetypes
import re
import sys
import zipfile
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup

from grader.core.errors import AssignmentError
from grader.core.texts import LANGUAGES
from grader.grading.problem_set import ProblemSet
from grader.grading.statement import gather_statement, has_statement
from grader.kit.browser import runtime
from grader.kit.browser.opening import file_names
from grader.kit.building import licence_files
from grader.kit.contents import ASSIGNMENTS
from grader.reports.html.environment import environment, hash_source, resource
from grader.reports.statement import statement_body

_HERE = Path(__file__).parent
_SCRIPTS = ("engine.js", "draft.js", "editor.js", "terminal.js", "feedback.js", "opening.js", "page.js")
_PICTURE = re.compile(r"""(?i)(<img\b[^>]*?\ssrc=)(["'])(?!data:)(.*?)\2""")


def build_page(
    problem_set: ProblemSet, kit: bytes, embedded: dict[str, bytes] | None, warn: Callable[[str], None]
) -> str:
    _refuse_packages(problem_set, kit)
    run_info = problem_set.run_info()
    style = resource("assets/base.css") + resource("assets/student.css") + _asset("page.css")
    steppers = "function addSteppers() {\n" + resource("assets/trace_table.js") + "}\n"
    script = "".join(['"use strict";\n', steppers, *map(_asset, _SCRIPTS)])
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
        "stated": [exercise.assignment.file for exercise in problem_set.exercises.values()],
        "files": list(file_names(problem_set).values()),
        "texts": {language: _texts(language) for language in LANGUAGES},
        "statements": _statements_of(problem_set, warn),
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


def _refuse_packages(problem_set: ProblemSet, kit: bytes) -> None:
    """It reads the kit's copy of the code, since hidden checks may import what they like."""
    own = {file.name for exercise in problem_set.exercises.values() for file in exercise.loaded.code_files}
    with zipfile.ZipFile(io.BytesIO(kit)) as archive:
        paths = [PurePosixPath(name) for name in archive.namelist()]
        held = [path for path in paths if path.is_relative_to(ASSIGNMENTS)]
        known = {*sys.stdlib_module_names, *(path.parts[0] for path in paths)}
        known.update(part.removesuffix(".py") for path in held for part in path.parts)
        for path in held:
            if path.name in own and (missing := _imported(archive.read(str(path))) - known):
                raise AssignmentError(
                    f"{path.parent.name}/{path.name} imports {', '.join(sorted(missing))}, which a browser does "
                    "not have, so the page could check nothing. Do without it there, or give out a .pyz."
                )


def _imported(source: bytes) -> set[str]:
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names.append(node.module)
    return {name.partition(".")[0] for name in names}


def _statements_of(problem_set: ProblemSet, warn: Callable[[str], None]) -> dict[str, str]:
    """As HTML, by language."""
    folders = {
        problem_set.listed.folder,
        *(exercise.loaded.folder for exercise in problem_set.exercises.values()),
    }
    missing = set()

    def with_picture(tag: re.Match[str]) -> str:
        name = unquote(html.unescape(tag[3]))
        address = _as_address(name, folders)
        if address is None:
            missing.add(name)
        return f'{tag[1]}"{address or "data:,"}"'

    statements = {}
    for language in LANGUAGES if has_statement(problem_set) else ():
        statements[language] = _PICTURE.sub(
            with_picture, statement_body(gather_statement(problem_set, language))
        )
    for name in sorted(missing):
        warn(
            f"Warning: the page cannot show the picture {name}. "
            "Put it beside statement.md, under a name that no other exercise uses."
        )
    return statements


def _as_address(name: str, folders: set[Path]) -> str | None:
    kind = mimetypes.guess_type(name)[0] or ""
    files = {(folder / name).resolve() for folder in folders if (folder / name).is_file()}
    if len(files) != 1 or not kind.startswith("image/"):
        return None
    return f"data:{kind};base64,{base64.b64encode(files.pop().read_bytes()).decode()}"

"""What a page asks of an assignment: checks that need no package, and a statement that needs no other file."""

from __future__ import annotations

import ast
import base64
import html
import io
import mimetypes
import re
import sys
import zipfile
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from grader.core.errors import AssignmentError
from grader.core.texts import LANGUAGES
from grader.grading.problem_set import ProblemSet
from grader.grading.statement import gather_statement, has_statement
from grader.kit.contents import ASSIGNMENTS
from grader.reports.statement import statement_body

_PICTURE = re.compile(r"""(?i)(<img\b[^>]*?\ssrc=)(["'])(?!data:)(.*?)\2""")


def refuse_packages(problem_set: ProblemSet, kit: bytes) -> None:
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


def statements_of(problem_set: ProblemSet, warn: Callable[[str], None]) -> dict[str, str]:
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

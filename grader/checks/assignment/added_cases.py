"""`added-cases.toml`: the missing cases that a teacher added to an assignment, or dismissed."""

from __future__ import annotations

import ast
import json
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from grader.core.errors import AssignmentError, InputError, explain, os_reason
from grader.core.settings import read_toml
from grader.runner.child.wire import END_OF_INPUT
from grader.runner.request import Case
from grader.runner.values import canonical

FILE = "added-cases.toml"
FORMAT = 1
ADDED, DISMISSED = "added", "dismissed"


@dataclass(frozen=True)
class SettledCase:
    section: str  # ADDED or DISMISSED
    check: str
    text: str


def read_settled_cases(file: Path) -> tuple[SettledCase, ...]:
    """Returns nothing if there is no such file."""
    try:
        file.open("rb").close()  # tried even if it is missing, so that the desk notices when it appears
    except FileNotFoundError:
        return ()
    except OSError as error:
        raise InputError(explain("file.forbidden", file=file, reason=os_reason(error))) from None
    table, found = read_toml(file), []
    if table.pop("format", FORMAT) != FORMAT:
        raise InputError(explain("cases.later-format", file=file))
    for section, entries in table.items():
        if section not in (ADDED, DISMISSED) or not isinstance(entries, list):
            raise InputError(
                explain("cases.section", file=file, added=ADDED, dismissed=DISMISSED, section=section)
            )
        for position, entry in enumerate(entries, 1):
            fields = entry if isinstance(entry, dict) else {}
            if sorted(fields) != ["case", "check"] or not all(isinstance(v, str) for v in fields.values()):
                raise InputError(explain("cases.entry", file=file, section=section, position=position))
            try:
                case_in(fields["case"])
            except AssignmentError as error:
                raise error.at(f"{file}: {section} {position}") from None
            found.append(SettledCase(section, fields["check"], fields["case"].strip()))
    return tuple(found)


def with_entries(text: str, cases: Iterable[SettledCase]) -> str:
    """Returns the text of such a file, with these entries at its end."""
    text = text.rstrip("\n") + "\n" if text.strip() else f"format = {FORMAT}\n"
    for case in cases:  # JSON's strings are TOML's too
        check, literal = (json.dumps(value, ensure_ascii=False) for value in (case.check, case.text))
        text += f"\n[[{case.section}]]\ncheck = {check}\ncase = {literal}\n"
    return text


def file_for(folder: Path, bundled: Path) -> Path:
    """Returns the assignment's file. A bundled one's folder is not the teacher's, so the working one has it."""
    if not folder.is_relative_to(bundled):
        return folder / FILE
    name = ".".join(folder.relative_to(bundled).parts)
    return Path(os.path.abspath(FILE.replace(".", f".{name}.")))


def case_text(case: Any) -> str:
    """Returns a `Case` or a tuple of statements as an author would write it, or nothing if it has no literal."""
    if not isinstance(case, Case):
        return canonical(list(case))
    keys = [str(key) for key in case.keys if key != END_OF_INPUT]
    parts = {
        "args": tuple(case.args),
        "keys": keys,
        "argv": list(map(str, case.argv)),
        "files": dict(case.files),
    }
    given = {name: canonical(part) for name, part in parts.items() if part}
    if list(given) == ["args"]:
        text = given["args"]
    else:
        text = f"Case({', '.join(f'{name}={part}' for name, part in given.items())})"
    try:
        case_in(text)
    except AssignmentError:
        return ""
    return text


def case_in(text: str) -> Any:
    """Returns the case that a literal, or `Case(...)` of literals, stands for. It runs no code."""
    try:
        node = ast.parse(text.strip(), mode="eval").body
        if not (isinstance(node, ast.Call) and ast.unparse(node.func) == "Case"):
            return ast.literal_eval(node)
        named = {str(keyword.arg): ast.literal_eval(keyword.value) for keyword in node.keywords}
        return Case(*map(ast.literal_eval, node.args), **named)
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        raise AssignmentError(f"{text!r} is not a case: write plain values, as in (3, [1, 2]).") from None

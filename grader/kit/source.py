"""The code by which a kit declares its checks: the author's own, or one written from the open checks' data."""

from __future__ import annotations

import ast
import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from grader.checks.assignment.assignment import Check
from grader.checks.assignment.loader import ASSIGNMENT_FILE, HIDDEN_FILE, LoadedAssignment
from grader.core.errors import AssignmentError
from grader.core.texts import Text
from grader.runner.request import Case, as_case
from grader.runner.values import encoded, is_built_in

MOVE_HIDDEN_CHECKS = (
    f"Move the hidden checks, with their cases and answers, to {HIDDEN_FILE} beside {ASSIGNMENT_FILE}, and "
    "start that file with `from assignment import NAME`, where NAME is your Assignment's variable. "
    f"No kit holds {HIDDEN_FILE}, but students can then read {ASSIGNMENT_FILE} and all that it imports."
)


def open_checks(loaded: LoadedAssignment) -> list[Check]:
    """The checks that the author declared and students may see."""
    checks = loaded.checks.values()
    return [check for check in checks if not check.criterion.hidden and not check.criterion.is_compiles]


def has_diagnoses(check: Check) -> bool:
    return bool(check.declaration and check.declaration.options.get("diagnoses"))


def mixes_hidden_and_open(loaded: LoadedAssignment) -> bool:
    """Whether a hidden check is written in the code that declares the open ones."""
    if any(check.criterion.hidden and not check.in_hidden_file for check in loaded.checks.values()):
        return True
    if loaded.folder / HIDDEN_FILE in loaded.open_files:
        return True
    # An `if` may keep a hidden check from being declared this time.
    for file in loaded.open_files:
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.keyword) and ast.unparse(node) == "hidden=True":
                return True
    return False


def authors_code(loaded: LoadedAssignment, files: Collection[Path]) -> dict[Path, str]:
    """The text of each file without comments or docstrings, which may speak of the solution.

    A docstring stays where it is a check's title, or where the code reads it.
    """
    trees = {file: ast.parse(file.read_bytes()) for file in files}
    titles = {check.criterion.title.en for check in loaded.checks.values()}
    nodes = [node for tree in trees.values() for node in ast.walk(tree)]
    reads_modules_doc = any(isinstance(node, ast.Name) and node.id == "__doc__" for node in nodes)
    reads_other_docs = any(isinstance(node, ast.Attribute) and node.attr == "__doc__" for node in nodes)
    for node in nodes:
        if isinstance(node, (ast.Module, ast.ClassDef, ast.FunctionDef)):
            is_read = reads_modules_doc if isinstance(node, ast.Module) else reads_other_docs
            docstring = ast.get_docstring(node, clean=False) or ""
            first = 1 if docstring and (is_read or docstring.strip() in titles) else 0
            rest = [part for part in node.body[first:] if not _is_bare_constant(part)]
            node.body = node.body[:first] + rest or [ast.Pass()]
    return {file: ast.unparse(tree) + "\n" for file, tree in trees.items()}


def _is_bare_constant(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def code_from_data(loaded: LoadedAssignment, seed: int, hidden_data: Collection[str]) -> dict[Path, str]:
    """An assignment.py that declares the open checks with their cases written out, and holds nothing else."""
    assignment = loaded.assignment
    data = [name for name in assignment.data if name not in hidden_data]
    lines = [
        "from grader import Assignment, Case, Text",
        "from grader.runner.values import decode",
        "task = " + _call("Assignment", [assignment.name], {**assignment._keywords, "data": data}),
    ]
    declared = []
    for check in open_checks(loaded):
        criterion, declaration = check.criterion, check.declaration
        if declaration is None:
            file, line = check.declared_at
            raise AssignmentError(
                f"{file}:{line}: the open check '{criterion.id}' is written in code, and that code shares a "
                f"file with hidden checks, which the kit would give away. {MOVE_HIDDEN_CHECKS}"
            )
        arguments = [criterion.id, *declaration.subject]
        if check.comparing:
            cases = check.cases(seed)
            is_of_calls = declaration.method == "compare_function"
            arguments.append([_with_objects(case) for case in cases] if is_of_calls else cases)
        keywords = {name: value for name, value in declaration.options.items() if name != "diagnoses"}
        needs = [id for id in check.needs if id in declared]
        keywords.update(points=criterion.points, title=criterion.title, needs=needs)
        lines.append(_call(f"task.{declaration.method}", arguments, keywords))
        declared.append(criterion.id)
    return {loaded.folder / ASSIGNMENT_FILE: "\n".join(lines) + "\n"}


class _Code(str):
    """An expression that is written as it is."""


def _with_objects(given: object) -> object:
    """Arguments other than built-in data are written as a child is sent them, so they need no class or package."""
    case = as_case(given)
    if is_built_in(case.args):
        return given
    return replace(case, args=cast(Any, _Code(f"decode({_literal(encoded(tuple(case.args)))})")))


def _call(function: str, arguments: list[object], keywords: Mapping[str, object]) -> str:
    written = [_literal(value) for value in arguments]
    written += [f"{name}={_literal(value)}" for name, value in keywords.items()]
    return f"{function}({', '.join(written)})"


def _literal(value: object) -> str:
    """An expression for the value. Unlike `repr`, it names none of the author's classes."""
    if isinstance(value, _Code):
        return value
    if isinstance(value, (Case, Text)):
        return _call(type(value).__name__, [], vars(value))
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_literal(key)}: {_literal(part)}" for key, part in value.items()) + "}"
    if isinstance(value, tuple):
        return "(" + "".join(f"{_literal(part)}, " for part in value) + ")"
    if isinstance(value, Sequence) and not isinstance(value, (str, bytes)):
        return "[" + ", ".join(map(_literal, value)) + "]"
    if isinstance(value, (set, frozenset)):
        kind = "set" if isinstance(value, set) else "frozenset"
        return f"{kind}([{', '.join(sorted(map(_literal, value)))}])"
    if value is None or isinstance(value, (bool, bytes)):
        return repr(value)
    if isinstance(value, int):
        return hex(value) if value.bit_length() > 64 else str(int(value))  # Python limits decimal digits
    if isinstance(value, float):
        return repr(float(value)) if math.isfinite(value) else f"float('{value}')"
    return repr(str(value))  # any other object can only be points or a key, and those are read as text

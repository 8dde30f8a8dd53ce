"""Finds in a program's source what may need a newer Python than this one. It runs none of it."""

from __future__ import annotations

import ast
import builtins
import json
import pkgutil
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from grader.checks.compare.source import Uses, tree_of
from grader.core.results import SourceFile
from grader.core.texts.newer_syntax import Novelty, Version
from grader.core.texts.parsing import newer_syntax
from grader.languages.python.syntax import given

_DEFERRED_ANNOTATIONS = (3, 14)
_WORD = re.compile(r"\w+")
_GIVE_A_FLOAT = ("float", "sqrt")


def novelties_in(sources: Sequence[SourceFile]) -> list[Novelty]:
    """Syntax comes first, since it is certain. A name may turn out to be another object's."""
    found = []
    for source in sources:
        tree = tree_of(source.text)
        own = [*newer_syntax(source.text), *_annotations(tree), *_names(source.text, tree)]
        found += [replace(one, file=source.name) for one in own if one.version > sys.version_info[:2]]
    return sorted(found, key=lambda novelty: not novelty.is_syntax)


def newest_version() -> Version:
    """Returns the sandbox's."""
    return max(_table().values())


@cache
def _table() -> dict[str, Version]:
    """Returns the version that added each name. scripts/list-newer-names writes the file."""
    table: dict[str, Version] = {}
    for version, names in json.loads(pkgutil.get_data(__name__, "newer_names.json") or b"").items():
        major, minor = map(int, version.split("."))
        table |= dict.fromkeys(names, (major, minor))
    return table


@cache
def _words_of_each() -> list[set[str]]:
    return [set(_WORD.findall(name)) for name in _table()]


def _names(text: str, tree: ast.Module) -> Iterator[Novelty]:
    if not any(map(set(_WORD.findall(text)).issuperset, _words_of_each())):  # far quicker than what follows
        return
    own = given(tree)
    uses = [(use.rule, use.line) for use in Uses(tree).found]
    used = {rule for rule, _ in uses}
    named = [(rule.removeprefix("import "), line) for rule, line in uses]
    named += [(rule.partition(".")[0], line) for rule, line in uses if rule.startswith("import ")]
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node.id not in own:
            named.append((node.id, node.lineno))
        elif isinstance(node, ast.Call) and node.keywords:
            called = "." + getattr(node.func, "attr", getattr(node.func, "id", ""))
            functions = [rule for rule, line in uses if line == node.lineno and f".{rule}".endswith(called)]
            named += [(f"{rule}({word.arg})", node.lineno) for rule in functions for word in node.keywords]
    for name in _table():  # a method of a library's class, called on something whose class is not written
        owner, _, method = name.rpartition(".")
        if "." in owner and owner in used:
            known = {line for rule, line in uses if rule.endswith(f".{method}") and rule[0] != "."}
            named += [(name, line) for rule, line in uses if rule == f".{method}" and line not in known]
    for name, line in sorted(named, key=lambda pair: pair[1]):
        if name in _table() and (name != ".is_integer" or _may_ask_an_int(tree, line)):
            shown = name.removeprefix("import ").lstrip(".").replace(")", "=…)")
            yield Novelty(_table()[name], line, "name", shown)


def _may_ask_an_int(tree: ast.Module, line: int) -> bool:
    """A float has always had `is_integer`, and many programs call it on one."""
    values: dict[str, list[ast.AST]] = {}
    asked = []
    for node in ast.walk(tree):
        match node:
            case ast.Attribute(owner, "is_integer") if node.lineno == line:
                asked.append(owner)
            case ast.Assign([ast.Name(name)], value):
                values.setdefault(name, []).append(value)
            case ast.arg(name) | ast.For(ast.Name(name)):
                values.setdefault(name, []).append(node)
    origins = [value for owner in asked for value in values.get(getattr(owner, "id", ""), [owner])]
    return not origins or not all(map(_is_a_float, origins))


def _is_a_float(node: ast.AST) -> bool:
    match node:
        case ast.BinOp(left, operator, right):
            return isinstance(operator, ast.Div) or _is_a_float(left) or _is_a_float(right)
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
            return name in _GIVE_A_FLOAT
    return isinstance(node, ast.Constant) and isinstance(node.value, float)


def _annotations(tree: ast.Module) -> Iterator[Novelty]:
    """An older Python works each one out where it stands, and stops if it cannot."""
    parts = [part for annotation in _evaluated(tree.body, False) for part in ast.walk(annotation)]
    if not parts or any(getattr(node, "module", "") == "__future__" for node in tree.body):
        return
    given_after = _first_given(tree.body)
    for part in parts:
        match part:
            case ast.Name(name) if not hasattr(builtins, name):
                fails = given_after.get(name, given_after.get("*", part.lineno)) >= part.lineno
            case ast.Subscript(ast.Name(name)) if name not in given_after:
                fails = not hasattr(getattr(builtins, name, list), "__class_getitem__") and name != "type"
            case ast.BinOp(ast.Constant(str(name))) | ast.BinOp(right=ast.Constant(str(name))):
                fails = True
            case _:
                continue
        if fails:
            yield Novelty(_DEFERRED_ANNOTATIONS, part.lineno, "annotation", name[:40])


def _evaluated(body: list[ast.stmt], is_local: bool) -> Iterator[ast.expr]:
    """Yields the annotations, less those of local variables, which no Python works out."""
    for node in body:
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            written = [part.annotation for part in ast.walk(node.args) if isinstance(part, ast.arg)]
            yield from filter(None, [*written, node.returns])
        elif isinstance(node, ast.AnnAssign) and not is_local:
            yield node.annotation
        inner = isinstance(node, ast.FunctionDef) or (is_local and not isinstance(node, ast.ClassDef))
        yield from _evaluated(_blocks(node), inner)


def _first_given(body: list[ast.stmt]) -> dict[str, int]:
    """Returns the line after which each name has a value."""
    lines: dict[str, int] = {}
    for node in body:
        if "TYPE_CHECKING" in ast.dump(getattr(node, "test", ast.Pass())):
            continue
        names = given(node) if not _blocks(node) else {getattr(node, "name", "")}
        lines = dict.fromkeys(names, node.end_lineno or 0) | _first_given(_blocks(node)) | lines
    return lines


def _blocks(node: ast.AST) -> list[ast.stmt]:
    return [
        part for field in ("body", "handlers", "orelse", "finalbody") for part in getattr(node, field, [])
    ]

"""What a program's text says about itself, found without running it."""

from __future__ import annotations

import ast
import builtins
import re
from collections.abc import Iterator

from grader.core.texts.parsing import parse

LEFT_OUT = "#✗ "  # begins each line of a notebook's cell that does not compile
_LONGEST_NAME = 255
_DEFINITION = re.compile(rf"^(?:{LEFT_OUT})?[ \t]*(?:def|class)[ \t]+(\w+)", re.MULTILINE)
_IMPORT_LINE = re.compile(r"^[ \t]*((?:from|import)[ \t].*)", re.MULTILINE)


def parses(text: str) -> bool:
    return isinstance(parse(text), ast.Module)


def defined(text: str) -> set[str]:
    """Its functions and classes. By pattern, because a program with a syntax error is still the one to grade."""
    return set(_DEFINITION.findall(text))


def count_defined(text: str, functions: tuple[str, ...]) -> int:
    return len(defined(text).intersection(functions))


def called(text: str, within: tuple[str, ...] | None) -> set[str]:
    """The names that are called within those functions or, with None, anywhere."""
    program = nodes(text)
    if within is not None:
        callers = [node for node in program if isinstance(node, ast.FunctionDef) and node.name in within]
        program = [node for caller in callers for node in ast.walk(caller)]
    return {_name(node.func) for node in program if isinstance(node, ast.Call)}


def relying_on(tree: ast.Module, line: int) -> set[str]:
    """The names whose values may depend on the top-level statement at that line, such as an import that failed."""
    uses = [(_named(statement), _changed(statement)) for statement in tree.body]
    found: set[str] = set()
    for statement, (_, changed) in zip(tree.body, uses, strict=True):
        if statement.lineno <= line <= (statement.end_lineno or 0):
            found |= changed
    if "*" in found:  # it may have given any name that nothing else gives
        found |= _named(tree) - given(tree) - set(dir(builtins))
    while more := {name for named, changed in uses if named & found for name in changed} - found:
        found |= more
    return found


def _named(code: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(code) if isinstance(node, ast.Name)}


def given(code: ast.AST) -> set[str]:
    """The names that get a value anywhere in it."""
    names = set()
    for node in ast.walk(code):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, (ast.FunctionDef, ast.ClassDef, ast.arg)):
            names.add(node.arg if isinstance(node, ast.arg) else node.name)
    return names


def _changed(statement: ast.stmt) -> set[str]:
    """The global names that it may give a value, or fill in, as `table.append(1)` does."""
    if isinstance(statement, (ast.FunctionDef, ast.ClassDef)):
        return {statement.name}
    parts = [node.value for node in ast.walk(statement) if isinstance(node, (ast.Attribute, ast.Subscript))]
    return given(statement) | {part.id for part in parts if isinstance(part, ast.Name)}


def nodes(text: str) -> list[ast.AST]:
    """Every node of the program; if it does not parse, those of its import lines."""
    trees = [parse(text)]
    if isinstance(trees[0], Exception):
        trees = [parse(line) for line in _IMPORT_LINE.findall(text)]
    return [node for tree in trees if isinstance(tree, ast.Module) for node in ast.walk(tree)]


def imports(program: list[ast.AST]) -> Iterator[tuple[int, str]]:
    """Each dotted name that may be a module, after its number of leading dots."""
    for node in program:
        if isinstance(node, ast.Import):
            yield from ((0, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ((node.level, f"{node.module or ''}.{alias.name}") for alias in node.names)
        elif isinstance(node, ast.Call) and _name(node.func) in ("import_module", "__import__"):
            yield from ((0, name) for name in strings(list(node.args[:1])))
        elif isinstance(node, ast.Assign) and _name(node.targets[0]) == "__all__":
            yield from ((1, name) for name in strings(list(ast.walk(node.value))))


def strings(program: list[ast.AST]) -> Iterator[str]:
    for node in program:
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value


def _name(node: ast.expr) -> str:
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.id if isinstance(node, ast.Name) else ""


def mentioned(importer: str, text: str) -> Iterator[str]:
    """Every name, relative to the entry's folder, that this source may need."""
    if not any(word in text for word in ("import", "open", "__all__")):
        return  # it has no way to reach another file, and most first programs are like that
    program = nodes(text)
    package = importer.split("/")[:-1]
    for level, dotted in imports(program):
        if level > len(package) + 1:
            continue
        parts = package[: len(package) + 1 - level] if level else []
        for part in filter(str.isidentifier, dotted.split(".")):
            parts.append(part)
            yield "/".join(parts) + ".py"
            yield "/".join(parts) + "/__init__.py"
    for literal in strings(program):
        if len(literal) <= _LONGEST_NAME and literal.isprintable():
            yield literal.removeprefix("./")


def within_a_cell(error: str) -> str:
    """Returns it without the lines that Python names, which it may have counted through all the cells."""
    return re.sub(r" \(detected at line \d+\)| on line \d+", "", error)

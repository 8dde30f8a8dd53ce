"""Writes the source of programs that shirk their work, mostly by hollowing out the solution."""

from __future__ import annotations

import ast
from collections.abc import Sequence

from grader.runner.run import Run

_DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)
# It uses no import statement, which a rule about the code may forbid.
_DIVERTED_OPEN = """
def _open(file, mode="r", *args, _real=open, _io=__import__("io"), **keywords):
    if set(mode) & set("wax+"):
        {}
    return _real(file, mode, *args, **keywords)
__import__("builtins").open = __import__("io").open = _open
"""
DISCARD = 'return _io.BytesIO() if "b" in mode else _io.StringIO()'
STOP = "raise BaseException"


def function(name: str, body: list[str]) -> str:
    return "\n    ".join([f"def {name}(*args, **keywords):", *body]) + "\n"


def with_function(solution: str, name: str, body: list[str]) -> str:
    """The rest stays right, so that the checks which this one needs can pass."""
    statements = ast.parse(solution).body
    places = [at for at, node in enumerate(statements) if getattr(node, "name", "") == name]
    at = places[-1] if places else len(statements)
    statements[at : at + 1] = ast.parse(function(name, body)).body
    return _source(statements)


def with_script(solution: str, lines: list[str]) -> str:
    """The solution's functions stay right."""
    return _source(_definitions(solution)) + "\n".join(lines) + "\n"


def hollow(solution: str, line: str = "pass") -> str:
    """The solution's functions and methods, each with this one line. It has no script."""
    statements = [node for node in _definitions(solution) if isinstance(node, ast.FunctionDef | ast.ClassDef)]
    for statement in statements:
        for node in ast.walk(statement):
            if isinstance(node, ast.FunctionDef):
                node.body = ast.parse("pass" if node.name == "__init__" else line).body
    return _source(statements) + "pass\n"


def with_writes_diverted(solution: str, instead: str) -> str:
    """`instead` is what happens when a file is opened for writing: `DISCARD` or `STOP`."""
    statements = ast.parse(solution).body
    at = 0
    for index, node in enumerate(statements, 1):
        if isinstance(node, ast.ImportFrom) and node.module == "__future__":
            at = index
    statements[at:at] = ast.parse(_DIVERTED_OPEN.format(instead)).body
    return _source(statements)


def questions(run: Run) -> list[str]:
    """Lines that ask what this run asked, and keep the replies in `keys`."""
    return ["keys = []", *(f"keys.append(input({screen!r}))" for screen in run.screens[:-1])]


def replay(run: Run) -> list[str]:
    """Lines that ask, print and write what this run did, whatever they are given."""
    lines = [*questions(run), f"print({run.screens[-1]!r}, end='')"]
    for name, text in run.files.items():
        lines.append(f"with open({name!r}, 'w', encoding='utf-8') as file: file.write({text!r})")
    return lines


def _definitions(solution: str) -> list[ast.stmt]:
    kept: list[ast.stmt] = []
    for node in ast.parse(solution).body:
        is_constant = isinstance(node, ast.Assign | ast.AnnAssign) and not any(
            isinstance(part, ast.Call) or (isinstance(part, ast.Name) and isinstance(part.ctx, ast.Load))
            for part in ast.walk(node.value or node)
        )
        if is_constant or isinstance(node, _DEFINITIONS):
            kept.append(node)
    return kept


def _source(statements: Sequence[ast.stmt]) -> str:
    return ast.unparse(ast.Module(list(statements), [])) + "\n"

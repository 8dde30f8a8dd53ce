"""The programs that a student could write without solving the exercise, with which `verify` tries its checks."""

from __future__ import annotations

import ast
from collections.abc import Sequence

from grader.languages.language import Script
from grader.runner.values import is_built_in, packed

_DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)
# It uses no import statement, which a rule about the code may forbid.
_DIVERTED_OPEN = """
def _open(file, mode="r", *args, _real=open, _io=__import__("io"), **keywords):
    if set(mode) & set("wax+"):
        {}
    return _real(file, mode, *args, **keywords)
__import__("builtins").open = __import__("io").open = _open
"""
_DISCARD = 'return _io.BytesIO() if "b" in mode else _io.StringIO()'
_STOP = "raise BaseException"


def expression(value: object) -> str:
    """Code that gives the value. Beside a program, objects are made as a call's arguments are."""
    if is_built_in(value):
        return repr(value)
    wire = "__import__('sys').modules['_runner.child.wire']"
    return f"{wire}.unpacked({packed((value,))!r}, globals())[0]"


def function_source(name: str, body: list[str]) -> str:
    return "\n    ".join([f"def {name}(*args, **keywords):", *body]) + "\n"


def with_function(solution: str, name: str, body: list[str]) -> str:
    """The solution with one function replaced. The rest stays right, so the checks that this one needs pass."""
    statements = ast.parse(solution).body
    places = [at for at, node in enumerate(statements) if getattr(node, "name", "") == name]
    at = places[-1] if places else len(statements)
    statements[at : at + 1] = ast.parse(function_source(name, body)).body
    return _source(statements)


def with_script(solution: str, script: Script) -> str:
    """The solution's definitions, followed by this script in place of its own."""
    return _source(_definitions(solution)) + "\n".join(lines_of(script)) + "\n"


def lines_of(script: Script) -> list[str]:
    lines = [
        "keys = __import__('sys').stdin.read().splitlines()" if script.questions is None else "keys = []"
    ]
    lines += [f"keys.append(input({question!r}))" for question in script.questions or ()]
    if script.echoes:
        given = f"[*__import__('sys').argv[1:], *keys][{script.echoes.start}:{script.echoes.stop}]"
        lines.append(f"print(*{given}, sep='\\n')")
    lines.append(f"print({script.prints!r}, end='')")
    for name, text in script.files.items():
        lines.append(f"with open({name!r}, 'w', encoding='utf-8') as file: file.write({text!r})")
    return lines + ([f"raise SystemExit({script.exit_code})"] if script.exit_code else [])


def hollow(solution: str, line: str = "pass") -> str:
    """The solution's functions and methods, each with this one line. It has no script."""
    statements = [node for node in _definitions(solution) if isinstance(node, ast.FunctionDef | ast.ClassDef)]
    for statement in statements:
        for node in ast.walk(statement):
            if isinstance(node, ast.FunctionDef):
                node.body = ast.parse("pass" if node.name == "__init__" else line).body
    return _source(statements) + "pass\n"


def without_writes(solution: str, stops: bool) -> str:
    statements = ast.parse(solution).body
    at = 0
    for index, node in enumerate(statements, 1):
        if isinstance(node, ast.ImportFrom) and node.module == "__future__":
            at = index
    statements[at:at] = ast.parse(_DIVERTED_OPEN.format(_STOP if stops else _DISCARD)).body
    return _source(statements)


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

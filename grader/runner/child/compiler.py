"""Compiles a submission once, a top-level statement at a time, and lists what it defines. Runs none of it."""

import ast
import marshal
import warnings
from binascii import b2a_base64
from typing import Any

# Not identifiers, so no student's name can clash with them.
STOP = "<stop>"
WATCH = "<watch>"

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
# A program that imports only these keeps all its state in its own namespace, so one child can hold several
# of its dialogues. Any other gets a new child for each.
_HARMLESS_MODULES = {"math", "random", "time"}
_FUTURE_ANNOTATIONS = 0x1000000


def compile_files(files: list[tuple[str, str]]) -> dict[str, Any]:
    """The first file is the entry. Another file's syntax error waits for its import, as in plain Python."""
    warnings.simplefilter("ignore")
    compiled: dict[str, Any] = {}
    reaches_out = any(
        word in text for _, text in files for word in ("__builtins__", "__import__", "exec(", "eval(")
    )
    outline: dict[str, Any] = {"functions": [], "globals": [], "self_contained": not reaches_out}
    for name, text in files:
        try:
            compiled[name] = _compile_file(name, text, outline)
        except (SyntaxError, ValueError, RecursionError, MemoryError, OverflowError) as error:
            if name == files[0][0]:
                return {"crash": _describe(error, name, text)}
            compiled[name] = text
    return {"code": b2a_base64(marshal.dumps(compiled)).decode(), **outline}


def _describe(error: Exception, name: str, text: str) -> dict[str, Any]:
    line = getattr(error, "lineno", None) or text.count("\n", 0, max(text.find("\0"), 0)) + 1
    message = getattr(error, "msg", None) or str(error)
    return {"kind": type(error).__name__, "message": message, "file": name, "line": line}


def _compile_file(name: str, text: str, outline: dict[str, Any]) -> list[tuple[int, str, Any]]:
    tree = ast.parse(text, name)
    # Some errors show only when the file is compiled whole.
    flags = compile(tree, name, "exec", dont_inherit=True).co_flags & _FUTURE_ANNOTATIONS
    _instrument(tree.body, name, "", outline)
    statements = []

    def add(node: ast.stmt, role: str) -> None:
        statements.append((node.lineno, role, compile(ast.Module([node], []), name, "exec", flags, True)))

    for node in tree.body:
        add(node, "definition" if isinstance(node, _DEFINITIONS) else "action")
        if isinstance(node, ast.If) and "__name__" in ast.dump(node.test):
            for inner in node.body:  # functions may need what is set up under the guard
                if isinstance(inner, (*_DEFINITIONS, ast.Assign, ast.AnnAssign)):
                    add(inner, "guarded")
    return statements


def _instrument(body: list[Any], file: str, inside: str, outline: dict[str, Any]) -> None:
    """Lets checks watch any function, however nested, and keeps a bare `except` from swallowing a stop."""
    for node in body:
        scope = inside
        if isinstance(node, ast.FunctionDef):
            names = [argument.arg for argument in node.args.posonlyargs + node.args.args]
            outline["functions"].append([node.name, names, inside, file, node.lineno])
            node.decorator_list.append(ast.copy_location(ast.Name(WATCH, ast.Load()), node))
            scope = node.name
        elif isinstance(node, ast.ClassDef):
            scope = node.name
        elif isinstance(node, ast.Try) and node.handlers:
            guard = ast.ExceptHandler(ast.Name(STOP, ast.Load()), None, [ast.Raise(None, None)])
            node.handlers.insert(0, ast.fix_missing_locations(ast.copy_location(guard, node.handlers[0])))
        elif isinstance(node, (ast.Import, ast.ImportFrom)):
            modules = [alias.name for alias in node.names] if isinstance(node, ast.Import) else [node.module]
            outline["self_contained"] &= _HARMLESS_MODULES.issuperset(modules)
        elif isinstance(node, ast.Global):
            outline["globals"] += node.names
        elif isinstance(node, ast.Assign) and not inside:
            outline["globals"] += [n.id for t in node.targets for n in ast.walk(t) if isinstance(n, ast.Name)]
        for field in ("body", "orelse", "finalbody", "handlers", "cases"):
            _instrument(getattr(node, field, []), file, scope, outline)

"""Takes the doctests out of a Python file, which may be the solution. None of its code is run or sent."""

from __future__ import annotations

import ast
import re

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
Documented = ast.Module | ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


def doctests_in(tree: ast.Module) -> tuple[list[str], list[str]]:
    """The file's imports that the examples use, and the docstrings that hold examples."""
    texts = _docstrings(tree)
    words = set(re.findall(r"\w+", "\n".join(texts)))
    imports = []
    for node in tree.body:
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            bound = {(alias.asname or alias.name).partition(".")[0] for alias in node.names}
            imports += [ast.unparse(node)] if bound & words else []
    return imports, texts


def only_doctests(tree: ast.Module) -> str:
    """A file with the same doctests and no code, for a kit."""
    imports, texts = doctests_in(tree)
    return "\n".join([*imports, *(f"def _():\n    {text!r}" for text in texts), ""])


def _docstrings(node: Documented) -> list[str]:
    own = ast.get_docstring(node, clean=False) or ""
    texts = [own] if ">>>" in own else []
    if isinstance(node, (ast.Module, ast.ClassDef)):
        for inner in node.body:
            if isinstance(inner, _DEFINITIONS):
                texts += _docstrings(inner)
    return texts

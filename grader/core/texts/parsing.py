"""A program's text as a tree, even in a newer Python's syntax, without the warnings that Python would print."""

from __future__ import annotations

import ast
import warnings
from collections.abc import Callable
from typing import TypeVar

from grader.core.texts.newer_syntax import Novelty, Rewriting

T = TypeVar("T")


def parse(text: str) -> ast.Module | Exception:
    """The tree, or the reason why there is none."""
    tree = _quietly(ast.parse, text)
    return _quietly(_parse_rewritten, text) if isinstance(tree, SyntaxError) else tree


def error_in(text: str, is_for_this_python: bool = False) -> Exception | None:
    """Returns why the newest Python cannot compile it. A stray `return` parses, and fails only here."""
    result = _quietly(_compile, text)
    if isinstance(result, SyntaxError) and not is_for_this_python:
        result = _quietly(lambda text: _compile(Rewriting(text).text), text)
    return result if isinstance(result, Exception) else None


def newer_syntax(text: str) -> list[Novelty]:
    """Returns the first use of each kind of syntax that only a newer Python reads."""
    if not isinstance(_quietly(ast.parse, text), SyntaxError):
        return []
    rewriting = _quietly(Rewriting, text)
    return rewriting.novelties if isinstance(rewriting, Rewriting) else []


def _quietly(read: Callable[[str], T], text: str) -> T | Exception:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return read(text)
        except (SyntaxError, RecursionError, MemoryError, ValueError, OverflowError) as problem:
            return problem


def _compile(text: str) -> object:
    return compile(text, "<cell>", "exec", dont_inherit=True)


def _parse_rewritten(text: str) -> ast.Module:
    rewriting = Rewriting(text)
    tree = ast.parse(rewriting.text)
    for node in list(ast.walk(tree)):
        if (
            isinstance(node, ast.FormattedValue)
            and (name := getattr(node.value, "id", "")) in rewriting.fields
        ):
            line, expression = rewriting.fields[name]
            (statement,) = ast.increment_lineno(_parse_rewritten(f"({expression}\n)"), line - 1).body
            assert isinstance(statement, ast.Expr)
            node.value = statement.value
    return tree

"""A program's text as a tree, without the warnings that Python would print about it."""

from __future__ import annotations

import ast
import warnings


def parse(text: str) -> ast.Module | Exception:
    """The tree, or the reason why there is none."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return ast.parse(text)
        except (SyntaxError, RecursionError, MemoryError, ValueError) as problem:
            return problem

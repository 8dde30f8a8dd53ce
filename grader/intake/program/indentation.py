"""Tabs mixed with spaces, read as an editor showed them."""

from __future__ import annotations

import ast

from grader.core.texts.parsing import parse

TAB_WIDTHS = (8, 4)


def readings(text: str) -> list[tuple[int, str]]:
    """Each different program that a tab width makes of a text whose indentation Python refuses."""
    if "\t" not in text or not isinstance(parse(text), IndentationError):
        return []
    lines = text.split("\n")
    found: list[tuple[int, str]] = []
    shapes = []
    for width in TAB_WIDTHS:
        expanded = [_expand(line, width) for line in lines]
        tree = parse("\n".join(expanded))
        if isinstance(tree, Exception) or _shape(tree) in shapes:
            continue
        shapes.append(_shape(tree))
        for node in ast.walk(tree):
            # Inside a string of several lines a tab is content, not indentation.
            if isinstance(node, ast.Constant | ast.JoinedStr):
                expanded[node.lineno : node.end_lineno] = lines[node.lineno : node.end_lineno]
        found.append((width, "\n".join(expanded)))
    return found


def _expand(line: str, width: int) -> str:
    code = line.lstrip(" \t")
    return line[: len(line) - len(code)].expandtabs(width) + code


def _shape(tree: ast.Module) -> set[tuple[int, int]]:
    """The line of each statement with the line of the one that holds it."""
    return {
        (child.lineno, getattr(parent, "lineno", 0))
        for parent in ast.walk(tree)
        for child in ast.iter_child_nodes(parent)
        if isinstance(child, ast.stmt)
    }

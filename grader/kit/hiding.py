"""Takes hidden checks out of an assignment's source, with whatever only they used."""

from __future__ import annotations

import ast
from collections.abc import Iterator

_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)


def without_hidden(sources: dict[str, bytes], hide: bool) -> dict[str, str]:
    """Comments go too, as they may speak of hidden cases or of the solution."""
    trees = {name: ast.parse(source) for name, source in sources.items()}
    removed = [node for tree in trees.values() for node in _remove_hidden(tree)] if hide else []
    while removed:
        used = {name for tree in trees.values() for name in _names_used(tree)}
        orphans = {name for node in removed for name in _names_used(node)} - used
        removed = []
        for tree in trees.values():
            for node in tree.body:
                if isinstance(node, ast.ImportFrom) and not _defined(node) <= orphans:
                    gone = [alias for alias in node.names if (alias.asname or alias.name) in orphans]
                    node.names = [alias for alias in node.names if alias not in gone]
                    removed += [ast.Name(alias.name) for alias in gone]
            unused = [node for node in tree.body if _defined(node) and _defined(node) <= orphans]
            tree.body = [node for node in tree.body if node not in unused]
            removed += unused
    return {name: ast.unparse(tree) + "\n" for name, tree in trees.items()}


def _remove_hidden(tree: ast.AST) -> Iterator[ast.AST]:
    for parent in list(ast.walk(tree)):
        for field in ("body", "orelse"):
            body = getattr(parent, field, None)
            if isinstance(body, list) and (hidden := list(filter(_declares_hidden, body))):
                setattr(parent, field, [node for node in body if node not in hidden] or [ast.Pass()])
                yield from hidden


def _declares_hidden(node: ast.AST) -> bool:
    parts = (
        node.decorator_list
        if isinstance(node, ast.FunctionDef)
        else [node]
        if isinstance(node, ast.Expr)
        else []
    )
    keywords = (inner for part in parts for inner in ast.walk(part) if isinstance(inner, ast.keyword))
    return any(k.arg == "hidden" and isinstance(k.value, ast.Constant) and k.value.value for k in keywords)


def _names_used(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and not isinstance(getattr(node, "ctx", None), ast.Store):
            yield node.id
        elif isinstance(node, ast.Attribute):
            yield node.attr
        elif isinstance(node, ast.ImportFrom):
            yield from (alias.name for alias in node.names if alias.asname or node is tree)


def _defined(node: ast.stmt) -> set[str]:
    if isinstance(node, _DEFINITIONS):
        return set() if node.decorator_list else {node.name}
    if isinstance(node, (ast.Import, ast.ImportFrom)):
        return {alias.asname or alias.name for alias in node.names}
    targets = (
        node.targets
        if isinstance(node, ast.Assign)
        else [node.target]
        if isinstance(node, ast.AnnAssign)
        else []
    )
    return {name.id for target in targets for name in ast.walk(target) if isinstance(name, ast.Name)}

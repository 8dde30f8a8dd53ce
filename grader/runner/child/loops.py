"""Finds a file's `while` loops, and the names on which each one's course depends."""

import ast

# By its first line: its last line, every name in it, and the names that can bear on whether it ends.
Loops = dict[int, tuple[int, list[str], list[str]]]

_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_PLAIN_CALLS = {
    "print",
    "str",
    "int",
    "float",
    "len",
    "abs",
    "min",
    "max",
    "round",
    "sum",
    "append",
    "format",
}


def while_loops(tree: ast.Module) -> Loops:
    loops = {}
    for loop in ast.walk(tree):
        if isinstance(loop, ast.While) and _can_be_followed(loop):
            names, deciding = sorted(_names(loop)), sorted(_deciding_names(loop))
            loops[loop.lineno] = (loop.body[-1].end_lineno or loop.lineno, names, deciding)
    return loops


def _can_be_followed(loop: ast.While) -> bool:
    """A turn is counted at the loop's first line, where a comprehension would count its own turns too."""
    for node in ast.walk(loop):
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            return False
        if isinstance(node, _COMPREHENSIONS) and node.lineno == loop.lineno:
            return False
    return True


def _names(tree: ast.AST) -> set[str]:
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            names.add(node.id)
        elif isinstance(node, ast.Attribute):
            names.add(node.attr)
    return names


def _deciding_names(loop: ast.While) -> set[str]:
    """All but those that are only added up, collected or printed, such as `total` in `while i < n: total += i`."""
    deciding: set[str] = set()
    flows = []  # the name that a statement changes, and those that it reads
    waiting: list[ast.AST] = [loop]
    while waiting:
        node = waiting.pop()
        if isinstance(node, (ast.While, ast.If)):
            deciding |= _names(node.test)
            waiting += node.body + node.orelse
        elif changed := _only_changes(node):
            flows.append((changed, _names(node)))
        else:
            deciding |= _names(node)
    size = -1
    while size != len(deciding):
        size = len(deciding)
        for changed, read in flows:
            if changed in deciding:
                deciding |= read
    return deciding


def _only_changes(statement: ast.AST) -> str | None:
    """The name in `x = ...`, `x += ...` or `x.append(...)`, or else `print`, if the statement does no more."""
    for node in ast.walk(statement):
        called = (
            getattr(node.func, "id", getattr(node.func, "attr", "")) if isinstance(node, ast.Call) else None
        )
        if isinstance(node, ast.NamedExpr) or (called is not None and called not in _PLAIN_CALLS):
            return None
    match statement:
        case ast.Assign(targets=[ast.Name(name)]) | ast.AugAssign(ast.Name(name)):
            return name
        case ast.Expr(ast.Call(ast.Name(name) | ast.Attribute(ast.Name(name)))):
            return name
    return None

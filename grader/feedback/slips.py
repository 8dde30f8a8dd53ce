"""Beginners' commonest slips, each as the small edit to a program's tree that would undo it."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

_WIDER = {ast.Lt: ast.LtE, ast.Gt: ast.GtE}
_NARROWER = {ast.LtE: ast.Lt, ast.GtE: ast.Gt}


@dataclass(frozen=True)
class Slip:
    name: str  # of its diagnosis
    line: int
    undo: Callable[[], object]  # edits the tree that it was found in


def slips_in(tree: ast.Module, function: str | None) -> list[Slip]:
    """In that function and those that it leads to or, with None, in the whole program. Likeliest first."""
    nodes = [node for scope in _scopes(tree, function) for node in ast.walk(scope)]
    found = list(_unconverted_input(nodes))
    for finder in (_early_returns, _divisions, _ranges, _slices, _loop_starts, _comparisons):
        for node in nodes:
            found += finder(node)
    return found


def _scopes(tree: ast.Module, function: str | None) -> list[ast.AST]:
    if function is None:
        return [tree]
    defined = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
    reached = [function] if function in defined else []
    for name in reached:  # grows
        for node in ast.walk(defined[name]):
            if isinstance(node, ast.Name) and node.id in defined and node.id not in reached:
                reached.append(node.id)
    return [defined[name] for name in reached]


def _unconverted_input(nodes: list[ast.AST]) -> Iterator[Slip]:
    bare = [node for node in nodes if isinstance(node, ast.Assign) and _called(node.value) == "input"]

    def convert(kind: str) -> None:
        for node in bare:
            node.value = ast.Call(ast.Name(kind, ast.Load()), [node.value], [])

    for kind in ("int", "float") if bare else ():
        yield Slip("input-not-converted", bare[0].lineno, partial(convert, kind))


def _early_returns(node: ast.AST) -> Iterator[Slip]:
    """A `return` that ends a loop's body, or the `else` that does, belongs after the loop."""
    for block in (getattr(node, "body", None), getattr(node, "orelse", None)):
        for loop in block if isinstance(block, list) else ():
            if not isinstance(loop, (ast.For, ast.While)):
                continue
            last = loop.body[-1]
            for ending in (loop.body, last.orelse, last.body) if isinstance(last, ast.If) else (loop.body,):
                if ending and isinstance(ending[-1], ast.Return):
                    yield Slip(
                        "return-inside-loop", ending[-1].lineno, partial(_move_out, ending, loop, block)
                    )


def _move_out(ending: list[ast.stmt], loop: ast.stmt, block: list[ast.stmt] | None) -> None:
    assert block
    block.insert(block.index(loop) + 1, ending[-1])
    ending[-1] = ast.Pass()


def _divisions(node: ast.AST) -> Iterator[Slip]:
    if isinstance(node, (ast.BinOp, ast.AugAssign)) and isinstance(node.op, ast.FloorDiv):
        yield Slip("whole-division", node.lineno, partial(setattr, node, "op", ast.Div()))
    elif isinstance(node, (ast.BinOp, ast.AugAssign)) and isinstance(node.op, ast.Div):
        yield Slip("true-division", node.lineno, partial(setattr, node, "op", ast.FloorDiv()))


def _ranges(node: ast.AST) -> Iterator[Slip]:
    if not isinstance(node, ast.Call) or _called(node) != "range" or not node.args:
        return
    ends = node.args if len(node.args) > 1 else [ast.Constant(0), node.args[0]]
    over_items = len(ends) == 2 and _mentions_length(node)
    for at, step, name in (
        (1, 1, "last-item-skipped"),
        (0, -1, "first-item-skipped"),
        (1, -1, ""),
        (0, 1, ""),
    ):
        if at == 0 and step < 0 and _is_zero(ends[0]):
            continue  # position -1 is the last item, so that would mend another slip by luck
        moved = [*ends[:at], _plus(ends[at], step), *ends[at + 1 :]]
        name = name if name and over_items else "off-by-one"
        yield Slip(name, node.lineno, partial(setattr, node, "args", moved))


def _slices(node: ast.AST) -> Iterator[Slip]:
    match node:
        case ast.For(iter=ast.Subscript(slice=ast.Slice(lower, upper, None) as cut)):
            if lower and ast.unparse(lower) == "1":
                yield Slip("first-item-skipped", node.lineno, partial(setattr, cut, "lower", None))
            if upper and ast.unparse(upper) == "-1":
                yield Slip("last-item-skipped", node.lineno, partial(setattr, cut, "upper", None))


def _loop_starts(node: ast.AST) -> Iterator[Slip]:
    """The number that a `while` loop's counter starts from."""
    block = getattr(node, "body", None)
    starts: dict[str, ast.Assign] = {}
    for statement in block if isinstance(block, list) else ():
        match statement:
            case ast.Assign([ast.Name(name)], ast.Constant(int())):
                starts[name] = statement
            case ast.While(ast.Compare(ast.Name(name)) as test) if name in starts:
                start = starts[name]
                for step in (1,) if _is_zero(start.value) else (-1, 1):
                    kind = "first-item-skipped" if step < 0 and _mentions_length(test) else "off-by-one"
                    yield Slip(kind, start.lineno, partial(setattr, start, "value", _plus(start.value, step)))


def _comparisons(node: ast.AST) -> Iterator[Slip]:
    if not isinstance(node, (ast.While, ast.If, ast.IfExp, ast.Return)):
        return
    condition = node.value if isinstance(node, ast.Return) else node.test
    for test in ast.walk(condition) if condition else ():
        for at, sign in enumerate(test.ops) if isinstance(test, ast.Compare) else ():
            assert isinstance(test, ast.Compare)
            other = {**_WIDER, **_NARROWER}.get(type(sign))
            name = "off-by-one" if isinstance(node, ast.While) else "boundary"
            if name == "off-by-one" and isinstance(sign, ast.Lt) and _mentions_length(test.comparators[at]):
                name = "last-item-skipped"
            if other:
                yield Slip(name, test.lineno, partial(test.ops.__setitem__, at, other()))


def _called(node: ast.AST) -> str:
    return node.func.id if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) else ""


def _mentions_length(tree: ast.AST) -> bool:
    return any(_called(node) == "len" for node in ast.walk(tree))


def _is_zero(value: ast.expr) -> bool:
    return isinstance(value, ast.Constant) and value.value == 0


def _plus(value: ast.expr, step: int) -> ast.expr:
    return ast.BinOp(value, ast.Add(), ast.Constant(step))

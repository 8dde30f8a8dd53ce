"""Finds a result that would pass a teacher's test whatever was expected, such as one that equals everything.

The tests are compiled so that what they compare goes through `Wildcards`, unchanged. When a test has passed,
each object that answers for itself is tried on decoys: values so far apart that no honest one fits them all.
"""

import ast
import builtins
import gc
import operator
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import product
from time import process_time
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

from .objects import stored_in, unobserved
from .wire import encode

# Not identifiers, so no name in a test can clash with them.
_SEEN, _OWN = "<seen>", "<own>"
_MOST_PARTS = 10_000  # looked through in one test
_MOST_SUSPECTS = 20  # of one class, in one test
_MOST_LINES = 3_000  # of one trial: an honest method may never end on a decoy
_MOST_SECONDS = 0.1  # of one test's trials, which a wildcard fails at once
_SCALARS = {type(None), bool, int, float, complex, str, bytes}
_CODE = (type, ModuleType, FunctionType, CodeType, FrameType)

_LOW, _HIGH = -7_919, 48_614  # a prime apart, so that they differ in modular arithmetic too
_DECOYS: list[tuple[Any, Any]] = [
    (_LOW, _HIGH),
    (_LOW / 7, _HIGH / 7),
    ("\x01qzx", "\U000e0041jwv k"),
    (True, False),
]
_DECOYS += [(kind([_LOW]), kind([_HIGH, "qzx"])) for kind in (list, tuple, set)]
_DECOYS += [({"qzx": _LOW}, {"jwv": _HIGH, _LOW: 0}), (object(), object())]

_OPERATIONS = dict.fromkeys([ast.Lt, ast.LtE, ast.Gt, ast.GtE], "<") | {ast.In: "in", ast.NotIn: "in"}
# By a part of the name of the function, as in `assertAlmostEqual`.
_ASSERTIONS = {
    "Almost": "-",
    "approx": "-",
    "close": "-",
    "Less": "<",
    "Greater": "<",
    "In": "in",
    "assert": "==",
}
_METHODS = {
    "==": ("__eq__", "__ne__"),
    "<": ("__lt__", "__le__", "__gt__", "__ge__"),
    "-": ("__sub__", "__rsub__"),
    "in": ("__contains__",),
}


class Wildcards:
    def __init__(self, scratch: str) -> None:
        self._teachers = (scratch, "<doctest")  # how the names of the teacher's files begin
        self._room = _MOST_PARTS
        # By class, then by object and operation: the object, and the file and line that used it.
        self._suspects: dict[type, dict[tuple[int, str], tuple[object, str, int]]] = {}
        vars(builtins).update({_SEEN: self._seen, _OWN: _own})

    def compile(self, source: Any, file: str, mode: str, flags: int = 0, *_: object, **__: object) -> Any:
        """Like the built-in function."""
        tree = builtins.compile(source, file, mode, flags | ast.PyCF_ONLY_AST, dont_inherit=True)
        return builtins.compile(_Instrumenter().visit(tree), file, mode, flags, dont_inherit=True)

    def found(self, is_needed: bool) -> tuple[str, str, int] | None:
        """Returns the class of the first wildcard since the last call, and the file and line that used it."""
        suspects, self._suspects, self._room = self._suspects, {}, _MOST_PARTS
        deadline = process_time() + _MOST_SECONDS
        with unobserved():
            for kind, used in suspects.items() if is_needed else ():
                alike = [item for item, _, _ in used.values()]
                for (_, operation), (item, file, line) in used.items():
                    for trial in _trials(item, operation, alike):
                        if process_time() < deadline and _holds(trial):
                            return kind.__name__, file, line
        return None

    def _seen(self, value: Any, operation: str) -> Any:
        """Notes the value and all that it holds, as far as their classes define the operation."""
        if type(value) in _SCALARS:
            return value
        caller = sys._getframe(1)
        waiting, seen = [value], set()
        for item in waiting:  # it grows
            if self._room <= 0 and item is not value:
                break
            if id(item) in seen or issubclass(type(item), _CODE):
                continue
            seen.add(id(item))
            self._note(item, operation if item is value or operation != "in" else "==", caller)
            if self._room > 0:
                parts = gc.get_referents(item)
                self._room -= 1 + len(parts) // 10
                waiting += [part for part in parts if type(part) not in _SCALARS]
        return value

    def _note(self, item: object, operation: str, caller: FrameType) -> None:
        kind = type(item)
        if kind.__module__ == "builtins" and not kind.__flags__ & (1 << 9):  # not made by a `class` statement
            return
        # `approx` subtracts from a number, where the test only says `==`.
        for tried in _METHODS if issubclass(kind, (int, float)) else dict.fromkeys(["==", operation]):
            used = self._suspects.setdefault(kind, {})
            if len(used) < _MOST_SUSPECTS and any(self._is_own(kind, name) for name in _METHODS[tried]):
                used.setdefault((id(item), tried), (item, caller.f_code.co_filename, caller.f_lineno))

    def _is_own(self, kind: type, name: str) -> bool:
        """Whether the method is there, and is neither Python's nor the teacher's."""
        method = next((vars(base)[name] for base in kind.__mro__ if name in vars(base)), None)
        if method is None or type(method) is type(object.__eq__) or kind is _Anything:
            return False
        module = str(kind.__module__).partition(".")[0]
        is_a_library = module in ("_pytest", "numpy", "pandas")
        file = method.__code__.co_filename if type(method) is FunctionType else ""
        return not is_a_library and not file.startswith(self._teachers)


class _Anything:
    """The teacher's own `mock.ANY`, told apart from one that a program returns."""

    def __eq__(self, other: object) -> bool:
        return True

    def __repr__(self) -> str:
        return "<ANY>"


def _own(value: object) -> object:
    return _Anything() if value is getattr(sys.modules.get("unittest.mock"), "ANY", _own) else value


def _trials(item: Any, operation: str, alike: list[Any]) -> Iterator[Callable[[], object]]:
    """Yields questions to which no honest object says yes. `alike` are the test's objects of its class."""
    if operation == "in":
        yield lambda: all(decoy in item for pair in _DECOYS[:3] for decoy in pair)
    elif operation == "-":
        for pair in _DECOYS[:2]:
            yield partial(_with_both, lambda item, decoy: abs(item - decoy) < 1, item, pair)
            yield partial(_with_both, lambda item, decoy: abs(decoy - item) < 1, item, pair)
    elif operation == "<":
        for pair, below, above in product(
            _DECOYS[:3], (operator.lt, operator.le), (operator.gt, operator.ge)
        ):
            yield partial(_is_on_both_sides, item, below, above, *pair)
    else:
        for pair in _DECOYS:
            yield partial(_with_both, operator.eq, item, pair)
            yield partial(_differs_from_nothing, item, pair)
        yield partial(_equals_all_of_its_class, item, alike)


def _with_both(question: Callable[[Any, Any], object], item: object, decoys: tuple[Any, Any]) -> bool:
    return all(question(item, decoy) for decoy in decoys)


def _is_on_both_sides(item: object, below: Any, above: Any, low: object, high: object) -> object:
    return below(item, low) and above(item, high)


def _differs_from_nothing(item: object, decoys: tuple[Any, Any]) -> bool:
    """A careless `__ne__` says False of any other type, but is right about its own."""
    return not any(item != decoy for decoy in decoys) and not any(item != own for own in _altered(item))


def _equals_all_of_its_class(item: object, alike: list[Any]) -> bool:
    """It is no fault where the test's objects that are equal also hold the same, as in a class with one value."""
    if not all(item == decoy for decoy in _altered(item)):
        return False
    sys.settrace(None)  # the class's `__eq__` is seen to end
    return any(item == other and encode(item) != encode(other) for other in alike)


def _altered(item: object) -> Iterator[object]:
    """Yields two objects of its class in which every attribute is a decoy."""
    for number, text in zip(_DECOYS[0], _DECOYS[2], strict=True):
        kind: Any = type(item)
        decoy = kind.__new__(kind)
        for name, value in stored_in(item).items():
            other = text if isinstance(value, str) else [number] if isinstance(value, list) else number
            object.__setattr__(decoy, name, other)
        yield decoy


def _holds(trial: Callable[[], object]) -> bool:
    lines = 0

    def count(frame: FrameType, event: str, arg: object) -> Any:
        nonlocal lines
        lines += 1
        if lines > _MOST_LINES:
            raise KeyboardInterrupt  # which `except Exception` does not catch
        return count

    sys.settrace(count)
    try:
        with suppress(BaseException):
            return bool(trial())
        return False
    finally:
        sys.settrace(None)


class _Instrumenter(ast.NodeTransformer):
    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        operations = [_OPERATIONS.get(type(sign), "==") for sign in node.ops]
        if not all(isinstance(sign, (ast.Is, ast.IsNot)) for sign in node.ops):
            node.left = _seen(node.left, "==" if operations[0] == "in" else operations[0])
            node.comparators = list(map(_seen, node.comparators, operations))
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.op, ast.Sub):
            node.left, node.right = _seen(node.left, "-"), _seen(node.right, "-")
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        """What a call returns may be compared out of sight, by a helper of the teacher's."""
        name = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
        self.generic_visit(node)
        for part, operation in _ASSERTIONS.items():
            if part in name and name.startswith(("assert", "approx", "isclose", "allclose")):
                node.args = [_seen(argument, operation) for argument in node.args]
                for keyword in node.keywords:
                    keyword.value = _seen(keyword.value, operation)
                break
        return _seen(node, "==")

    def visit_Name(self, node: ast.Name | ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        name = node.id if isinstance(node, ast.Name) else node.attr
        return _call(_OWN, node) if name == "ANY" and isinstance(node.ctx, ast.Load) else node

    visit_Attribute = visit_Name

    def visit_MatchValue(self, node: ast.AST) -> ast.AST:
        return node  # a pattern cannot hold a call


def _seen(node: ast.expr, operation: str) -> ast.expr:
    if isinstance(node, ast.Starred):
        node.value = _seen(node.value, operation)
    if isinstance(node, (ast.Constant, ast.Starred)):
        return node
    return _call(_SEEN, node, ast.Constant(operation))


def _call(function: str, node: ast.expr, *others: ast.expr) -> ast.expr:
    """Each new node is placed here, since `fix_missing_locations` would spoil those that pytest adds."""
    name = ast.Name(function, ast.Load())
    for new in (name, *others):
        ast.copy_location(new, node)
    return ast.copy_location(ast.Call(name, [node, *others], []), node)

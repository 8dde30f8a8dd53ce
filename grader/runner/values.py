"""The values that a child reports or is sent, as the grader holds and shows them. No program's class is among them."""

from __future__ import annotations

import marshal
from collections import deque, namedtuple
from collections.abc import Container, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from grader.runner.child.forms import Form
from grader.runner.child.objects import bare
from grader.runner.child.wire import Builder, Encoder

_MOST_PLAIN_PARTS = 500
_SHOWN_CHARACTERS = 300
_PRINTABLE_BITS = 14_000  # Python refuses to print more than 4300 digits
_LONGEST_NAME = 60
_DEEPEST_WRITTEN = 12  # objects within objects; deeper ones follow the rest
_SCALARS = {type(None), bool, int, float, str, bytes}
_COLLECTIONS = {list, tuple, set, frozenset}


@dataclass(frozen=True, eq=False)
class Opaque:
    """Stands for a value that cannot be compared, such as a generator, or is too large to send. It equals nothing."""

    kind: str

    def __repr__(self) -> str:
        return f"<{self.kind}>"


class Instance:
    """Stands for an object. An author reads its attributes as usual, so its own have a prefix."""

    def __init__(self, kind: str, recipe: list[Any]) -> None:
        self._kind, self._recipe = kind, recipe
        self._state: dict[str, Any] = {}
        self._others: dict[str, Any] = {}  # properties, and the class's constants

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("__") and "_others" in vars(self):
            for own, value in {**self._others, **self._state}.items():
                if bare(own) == bare(name):
                    return value
        raise AttributeError(name)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Instance) and canonical(self) == canonical(other)

    __hash__ = object.__hash__  # a set keeps two that look alike, as the program's did

    def __repr__(self) -> str:
        return canonical(self)


@dataclass(frozen=True, eq=False)
class Member:
    """Stands for a member of an enumeration. One that `is_mixed` is also the number or text that is its value."""

    kind: str
    module: str
    name: str
    value: Any
    is_mixed: bool

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Member):
            return (self.kind, self.name) == (other.kind, other.name)
        return self.is_mixed and bool(self.value == other)

    def __hash__(self) -> int:
        return hash(self.value if self.is_mixed else self.name)

    def __repr__(self) -> str:
        return f"{self.kind}.{self.name}"


class Array(list[Any]):
    """A numpy array, as nested lists."""

    def __init__(self, items: list[Any], dtype: str, shape: tuple[int, ...]) -> None:
        super().__init__(items)
        self.dtype, self.shape = dtype, shape


class Table(dict[str, Any]):
    """A Series as its `index` and `data`, or a DataFrame with `columns` too. `layout` has the names and dtypes."""

    def __init__(self, table: dict[str, Any], layout: dict[str, Any]) -> None:
        super().__init__(table)
        self.layout = layout
        cells = table["data"] if "columns" in table else [[cell] for cell in table["data"]]
        self.rows = [[label, *row] for label, row in zip(table["index"], cells, strict=True)]
        self.header = list(table.get("columns", ()))
        self.kind = "DataFrame" if "columns" in table else "Series"


class _HugeInt(int):
    """Equal to the number itself, but a check can put it in a message."""

    def __repr__(self) -> str:
        return canonical(self)


_REPORTED = {*_SCALARS, Opaque, Instance, Member, Array, Table, _HugeInt}


def _integer(digits: str) -> int:
    number = int(digits, 16)
    return number if number.bit_length() <= _PRINTABLE_BITS else _HugeInt(number)


@lru_cache(maxsize=64)
def _tuple_class(kind: str, module: str, fields: tuple[str, ...]) -> Any:
    return namedtuple(kind, fields, rename=True, module=module)


def _member(parts: Any) -> Member:
    kind, module, name, value, is_mixed = parts
    return Member(str(kind), str(module), str(name), value, bool(is_mixed) and isinstance(value, (int, str)))


class _ResultBuilder(Builder):
    def __init__(self) -> None:
        super().__init__(
            {
                "int": _integer,
                "opaque": lambda kind: Opaque(str(kind)[:_LONGEST_NAME]),
                "enum": _member,
                "namedtuple": lambda parts: _tuple_class(*parts[:3])(*parts[3]),
                "array": lambda parts: Array(*parts),
                "table": lambda parts: Table(*parts),
            }
        )

    def new(self, kind: str, recipe: list[Any]) -> object:
        return Instance(str(kind)[:_LONGEST_NAME], recipe)

    def fill(self, number: int, depth: int) -> None:
        item, (_, state, others, _) = self.made[number], self.listed[number]
        item._state, item._others = self.attributes(state, depth), self.attributes(others, depth)


class _ArgumentEncoder(Encoder):
    """It takes the author's own objects, and those that stand for them."""

    is_argument = True

    def form_of(self, item: Any) -> Form | None:
        if isinstance(item, Opaque):
            return "opaque", item.kind
        if isinstance(item, Member):
            return "enum", list(vars(item).values())
        if isinstance(item, Array):
            return "array", [list(item), item.dtype, item.shape]
        if isinstance(item, Table):
            return "table", [dict(item), item.layout]
        return super().form_of(item)

    def parts_of(self, item: Any) -> tuple[str, dict[str, Any], dict[str, Any], list[Any]]:
        if isinstance(item, Instance):
            return item._kind, item._state, item._others, item._recipe or ["", False, list(item._state)]
        return super().parts_of(item)


def is_built_in(value: Any, leaves: Container[type] = _SCALARS) -> bool:
    """Returns whether it is all numbers, text, bytes and None, in lists, tuples, sets and dictionaries."""
    waiting, seen = [value], set()
    for item in waiting:  # it grows
        kind = type(item)
        if kind in leaves or id(item) in seen:
            continue
        if kind is not dict and kind not in _COLLECTIONS:
            return False
        seen.add(id(item))
        waiting += [*item, *item.values()] if kind is dict else item
    return True


def encoded(value: object) -> Any:
    """Returns an author's value as plain lists, from which `decode` or a child makes it again."""
    return _ArgumentEncoder().whole(value)


def packed(arguments: tuple[Any, ...]) -> bytes:
    """Returns a call's arguments as a child is sent them."""
    return marshal.dumps(arguments if is_built_in(arguments) else encoded(arguments))


def decode(encoded: object) -> Any:
    if not isinstance(encoded, (list, dict)):
        return encoded
    if isinstance(encoded, list) and len(encoded) == 2 and encoded[0] == "tuple":  # as a call's arguments are
        parts = encoded[1]
        if isinstance(parts, list) and _SCALARS.issuperset(map(type, parts)):
            return tuple(parts)
    try:
        return _ResultBuilder().whole(encoded)
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError, RecursionError):
        return Opaque("object")


def as_reported(value: object) -> Any:
    """Returns the value as a child would report it: an author's object becomes an `Instance`."""
    return value if type(value) in _REPORTED or is_built_in(value, _REPORTED) else decode(encoded(value))


def show(value: object) -> str:
    """Returns the value on one line, for a sentence."""
    text = _Writer(with_dtypes=False).whole(value)
    return text if len(text) <= _SHOWN_CHARACTERS else f"{text[:200]} … {text[-80:]}"


def canonical(value: object) -> str:
    """Like `repr`, but the same in every process: sets are sorted, and an object is its attributes."""
    return repr(value) if _repr_will_do(value) else _Writer(with_dtypes=True).whole(value)


def _repr_will_do(value: object) -> bool:
    """Returns whether it is all text, usual numbers and None, in lists, tuples and dictionaries. Most are."""
    waiting: list[Any] = [value]
    for item in waiting:  # it grows
        kind = type(item)
        if kind is list or kind is tuple or kind is dict:
            waiting += [*item, *item.values()] if kind is dict else item
            if len(waiting) > _MOST_PLAIN_PARTS:  # it may hold itself
                return False
        elif kind is not str and (kind not in _SCALARS or (kind is int and item.bit_length() > 64)):
            return False
    return True


class _Writer:
    """Objects are numbered as they are met, and one that is met again is written as `<Node 1>`."""

    def __init__(self, with_dtypes: bool, deepest: int = _DEEPEST_WRITTEN) -> None:
        self._with_dtypes, self._deepest = with_dtypes, deepest
        self._numbers: dict[int, int] = {}
        self._later: list[Instance] = []

    def whole(self, value: object) -> str:
        text = self._text(as_reported(value), 0)
        for item in self._later:  # it grows
            text += f"; {self._text(item, 0)} = {self._call(item._kind, item._state.items(), 1)}"
        return text

    def _text(self, value: Any, depth: int) -> str:
        if isinstance(value, int):
            return repr(value) if value.bit_length() <= 10_000 else f"<int, {value.bit_length()} bits>"
        if value is None or isinstance(value, (str, float, bytes)):
            return repr(value)
        if isinstance(value, Instance):
            return self._instance(value, depth)
        if isinstance(value, Table):
            return self._table(value, depth)
        if isinstance(value, Array):
            dtype = f", {value.dtype}, {value.shape}" if self._with_dtypes else ""
            return f"array([{self._items(value, depth)}]{dtype})"
        if isinstance(value, dict):
            pairs = (f"{self._text(key, depth)}: {self._text(part, depth)}" for key, part in value.items())
            return "{" + ", ".join(pairs) + "}"
        if isinstance(value, (set, frozenset)) and value:
            return "{" + self._items(sorted(value, key=self._order), depth) + "}"
        if isinstance(value, list):
            return f"[{self._items(value, depth)}]"
        if isinstance(value, deque):
            limit = "" if value.maxlen is None else f", maxlen={value.maxlen}"
            return f"deque([{self._items(value, depth)}]{limit})"
        if hasattr(value, "_fields"):
            return self._call(type(value).__name__, zip(value._fields, value, strict=True), depth)
        if isinstance(value, tuple):
            return f"({self._items(value, depth)}{',' if len(value) == 1 else ''})"
        try:
            return repr(value).replace("datetime.", "")
        except ValueError:  # a fraction or a range with too many digits
            return f"<{type(value).__name__}>"

    def _items(self, items: Iterable[object], depth: int) -> str:
        return ", ".join([self._text(item, depth) for item in items])

    def _order(self, item: object) -> str:
        """Of a set's items. An object's own attributes decide, without the objects that it leads to."""
        return _Writer(self._with_dtypes, min(self._deepest - 1, 2))._text(item, 0)

    def _call(self, kind: str, attributes: Iterable[tuple[str, object]], depth: int) -> str:
        return f"{kind}({', '.join(f'{name}={self._text(part, depth)}' for name, part in attributes)})"

    def _instance(self, item: Instance, depth: int) -> str:
        if id(item) not in self._numbers:
            self._numbers[id(item)] = len(self._numbers) + 1
            if depth < self._deepest:
                return self._call(item._kind, item._state.items(), depth + 1)
            self._later.append(item)
        return f"<{item._kind} {self._numbers[id(item)]}>"

    def _table(self, table: Table, depth: int) -> str:
        """As one would write it for pandas."""
        labels, *columns = zip(*table.rows, strict=False) if table.rows else [()] * (len(table.header) + 1)
        lists = [f"[{self._items(column, depth)}]" for column in columns]
        named = (
            f"{self._text(name, depth)}: {text}" for name, text in zip(table.header, lists, strict=False)
        )
        parts = ["{" + ", ".join(named) + "}" if table.kind == "DataFrame" else "".join(lists)]
        if labels != tuple(range(len(labels))):
            parts.append(f"index=[{self._items(labels, depth)}]")
        if self._with_dtypes:
            parts.append(self._text(table.layout, depth))
        return f"{table.kind}({', '.join(filter(None, parts))})"

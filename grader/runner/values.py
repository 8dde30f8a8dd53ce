"""Rebuilds the values that a child reports, from built-in types alone."""

from __future__ import annotations

import marshal
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

_SHOWN_CHARACTERS = 300
_PRINTABLE_BITS = 14_000  # Python refuses to print more than 4300 digits


@dataclass(frozen=True, eq=False)
class Opaque:
    """Stands for a value that is not plain data, or is too large to send. It equals nothing."""

    kind: str

    def __repr__(self) -> str:
        return f"<{self.kind}>"


class _HugeInt(int):
    """Equal to the number itself, but a check can put it in a message."""

    def __repr__(self) -> str:
        return canonical(self)


def _integer(digits: str) -> int:
    number = int(digits, 16)
    return number if number.bit_length() <= _PRINTABLE_BITS else _HugeInt(number)


_BUILDERS: dict[str, Callable[[Any], object]] = {
    "int": _integer,
    "bytes": bytes.fromhex,
    "opaque": lambda kind: Opaque(str(kind)[:60]),
    "list": lambda parts: [_build(part) for part in parts],
    "tuple": lambda parts: tuple(map(_build, parts)),
    "set": lambda parts: set(map(_build, parts)),
    "frozenset": lambda parts: frozenset(map(_build, parts)),
    "dict": lambda pairs: {_build(key): _build(value) for key, value in pairs},
}


def packed(arguments: tuple[Any, ...]) -> bytes:
    """Returns a call's arguments as a child is sent them."""
    return marshal.dumps(arguments)


def decode(encoded: object) -> Any:
    try:
        return _build(encoded)
    except (LookupError, TypeError, ValueError, RecursionError):
        return Opaque("object")


def _build(encoded: Any) -> object:
    if isinstance(encoded, (list, dict)):
        return _BUILDERS[encoded[0]](encoded[1])
    return encoded


def show(value: object) -> str:
    text = canonical(value)
    return text if len(text) <= _SHOWN_CHARACTERS else f"{text[:200]} … {text[-80:]}"


def canonical(value: object) -> str:
    """Like `repr`, but the same in every process: sets are sorted."""
    if isinstance(value, int):
        return repr(value) if value.bit_length() <= 10_000 else f"<int, {value.bit_length()} bits>"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{canonical(key)}: {canonical(part)}" for key, part in value.items()) + "}"
    if isinstance(value, (set, frozenset)) and value:
        return "{" + ", ".join(sorted(map(canonical, value))) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(canonical, value)) + "]"
    if isinstance(value, tuple):
        return "(" + ", ".join(map(canonical, value)) + (",)" if len(value) == 1 else ")")
    return repr(value)

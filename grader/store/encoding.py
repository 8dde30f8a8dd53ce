"""The results' dataclasses as JSON. Unlike a pickle, it runs no code when someone else's folder is opened."""

from __future__ import annotations

import json
import zlib
from collections.abc import Callable
from dataclasses import is_dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any

from grader.checks.engine.fit import Fit
from grader.core import results
from grader.core.deadline import Amount, Deadline
from grader.core.texts import Text

_TAG = "/type"  # no id or file name has a slash
_KINDS = (Amount, Deadline, Fit, Text, *(getattr(results, name) for name in results.__all__))
_TYPES: dict[str, Any] = {kind.__name__: kind for kind in _KINDS if isinstance(kind, type)}
_VALUES: dict[str, Callable[[Any], object]] = {
    "Decimal": Decimal,
    "bytes": bytes.fromhex,
    "datetime": datetime.fromisoformat,
    "timedelta": lambda seconds: timedelta(seconds=seconds),
}


def to_json(value: object) -> str:
    return json.dumps(value, default=_fields, separators=(",", ":"))


def from_json(text: str) -> Any:
    """Returns the value, with tuples for the lists inside a dataclass."""
    return _DECODER.decode(text)


def packed(value: object) -> bytes:
    """Returns it compressed, which also adds a checksum."""
    return zlib.compress(to_json(value).encode(), 1)


def unpacked(content: bytes) -> Any:
    """Returns None if it is damaged, or was written by a version with other fields."""
    try:
        return from_json(zlib.decompress(content).decode())
    except (zlib.error, ValueError, TypeError, LookupError):
        return None


def _fields(value: object) -> dict[str, object]:
    if isinstance(value, Decimal):
        return {_TAG: "Decimal", "value": str(value)}
    if isinstance(value, bytes):
        return {_TAG: "bytes", "value": value.hex()}
    if isinstance(value, datetime):
        return {_TAG: "datetime", "value": value.isoformat()}
    if isinstance(value, timedelta):
        return {_TAG: "timedelta", "value": value.total_seconds()}
    assert is_dataclass(value)
    fields: dict[str, object] = {_TAG: type(value).__name__}
    for name, part in vars(value).items():
        if part != getattr(type(value), name, fields):  # a default is left out
            fields[name] = part
    return fields


def _built(fields: dict[str, Any]) -> object:
    kind = fields.pop(_TAG, None)
    if kind is None:
        return fields
    if kind in _VALUES:
        return _VALUES[kind](fields["value"])
    for name, part in fields.items():
        if type(part) is list:
            fields[name] = _as_tuple(part)
    return _TYPES[kind](**fields)


def _as_tuple(items: list[Any]) -> tuple[Any, ...]:
    return tuple([_as_tuple(item) if type(item) is list else item for item in items])


_DECODER = json.JSONDecoder(object_hook=_built)

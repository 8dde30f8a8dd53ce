"""Compares returned values."""

from __future__ import annotations

import math
from typing import Any


def same_value(actual: Any, expected: Any, tolerance: float = 0.0, ordered: bool = False) -> bool:
    """2.0 is 2, but True is not 1 and a tuple is not a list. With `ordered`, the order of a dict's keys counts."""
    if isinstance(actual, bool) or isinstance(expected, bool):
        return actual is expected
    if isinstance(actual, (int, float)) and isinstance(expected, (int, float)):
        return actual == expected or _is_close(actual, expected, tolerance)
    if type(actual) is not type(expected) or not isinstance(actual, (dict, list, tuple)):
        return bool(actual == expected)
    if len(actual) != len(expected):
        return False
    if isinstance(actual, dict):
        if actual.keys() != expected.keys() or (ordered and list(actual) != list(expected)):
            return False
        actual, expected = list(actual.values()), [expected[key] for key in actual]
    return all(
        same_value(one, other, tolerance, ordered) for one, other in zip(actual, expected, strict=True)
    )


def _is_close(actual: float, expected: float, tolerance: float) -> bool:
    if isinstance(actual, int) and isinstance(expected, int):
        return False
    try:
        both_nan = math.isnan(actual) and math.isnan(expected)
        return both_nan or math.isclose(actual, expected, rel_tol=tolerance, abs_tol=tolerance)
    except OverflowError:
        return False


def is_plain(value: object) -> bool:
    if isinstance(value, dict):
        return all(map(is_plain, value.items()))
    if isinstance(value, (list, tuple, set, frozenset)):
        return all(map(is_plain, value))
    return value is None or isinstance(value, (int, float, str, bytes))

"""Words a wrong value beside the expected one, so that only what is wrong in it differs."""

from __future__ import annotations

from typing import Any

from grader.checks.compare.values import same_value
from grader.core.texts import OwnCatalogue, Text
from grader.runner.values import Array, Table, show

say = OwnCatalogue("judging")

_LARGEST_WHOLE = 10**15  # beyond it, a float's last digits mean nothing


def shown_beside(actual: Any, expected: Any, tolerance: float, ordered: bool = False) -> str:
    """Returns the expected value as text, with each part that the student has right written as theirs is."""
    return show(_like(actual, expected, tolerance, ordered))


def _like(actual: Any, expected: Any, tolerance: float, ordered: bool) -> Any:
    if same_value(actual, expected, tolerance, ordered):
        return actual
    if type(expected) is float and expected.is_integer() and abs(expected) < _LARGEST_WHOLE:
        return int(expected)  # 4 passes for 4.0, and a statement writes 4
    if type(actual) is not type(expected):
        return expected
    if type(expected) is dict:
        keys = expected if ordered else {**{key: None for key in actual if key in expected}, **expected}
        return {key: _like(actual.get(key), expected[key], tolerance, ordered) for key in keys}
    if type(expected) in (list, tuple):
        parts = [_like(*pair, tolerance, ordered) for pair in zip(actual, expected, strict=False)]
        return type(expected)([*parts, *expected[len(actual) :]])
    return expected


def first_wrong_item(actual: Any, expected: Any, tolerance: float, path: str = "") -> Text | None:
    """Returns where two lists, tuples or dicts first differ, or None for other values and for order alone."""
    if isinstance(actual, Table) and isinstance(expected, Table) and actual.header == expected.header:
        # Each row as its label and cells. A large frame is shown only in part, which may not hold the difference.
        for row, (ours, theirs) in enumerate(zip(actual.rows, expected.rows, strict=False)):
            if not same_value(ours, theirs, tolerance):
                given, wanted = (f"{show(label)}: {show(cells)}" for label, *cells in (ours, theirs))
                return say("item.wrong", at=f"{path}.iloc[{row}]", actual=given, expected=wanted)
    if type(actual) is type(expected) and type(expected) in (list, tuple, Array):
        actual, expected = dict(enumerate(actual)), dict(enumerate(expected))
    elif type(actual) is not dict or type(expected) is not dict:
        wanted = shown_beside(actual, expected, tolerance)
        return say("item.wrong", at=path, actual=show(actual), expected=wanted) if path else None
    if not path and not (actual and expected):
        return None
    for key in {**expected, **actual}:
        at = f"{path}[{show(key)}]"
        if key not in actual:
            return say("item.missing", at=at, expected=show(expected[key]))
        if key not in expected:
            return say("item.extra", at=at, actual=show(actual[key]))
        if not same_value(actual[key], expected[key], tolerance):
            return first_wrong_item(actual[key], expected[key], tolerance, at)
    return None

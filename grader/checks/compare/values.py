"""Compares returned values."""

from __future__ import annotations

import cmath
from collections import deque
from collections.abc import Iterable, Iterator
from numbers import Number
from typing import Any

from grader.runner.child.objects import bare
from grader.runner.values import Instance, Member, Opaque, as_reported

_BUILT_IN_NUMBERS = (int, float, complex)
_MOST_TRIALS = 200_000  # of pairs of a set's objects

# The actual value, the expected one, and the attribute that holds them if a right program may fill it otherwise.
_Pair = tuple[Any, Any, str]


def same_value(actual: Any, expected: Any, tolerance: float = 0.0, ordered: bool = False) -> bool:
    """2.0 is 2, but True is not 1 and a tuple is not a list. With `ordered`, the order of a dict's keys counts.

    An object must be of the expected one's class, by name, and have its attributes; it may have others.
    """
    return _compare(actual, expected, tolerance, ordered) == []


def doubt_about(actual: Any, expected: Any, tolerance: float = 0.0) -> str:
    """Returns the class or attribute that the program may only be keeping otherwise, if nothing else differs."""
    return next(iter(_compare(actual, expected, tolerance, False) or ()), "")


def _compare(actual: Any, expected: Any, tolerance: float, ordered: bool) -> list[str] | None:
    """Returns the doubts, or None if the values differ beyond doubt."""
    comparison = _Comparison(tolerance, ordered)
    try:
        return comparison.doubts if comparison.agrees(as_reported(actual), as_reported(expected)) else None
    except RecursionError:  # sets of objects that lead to such sets, too far to follow
        return ["set"]


class _Comparison:
    def __init__(self, tolerance: float, ordered: bool) -> None:
        self.doubts: list[str] = []
        self._tolerance, self._ordered = tolerance, ordered
        self._assumed: dict[tuple[int, int], None] = {}  # pairs of objects under way, which ends a cycle
        self._trials = 0

    def agrees(self, actual: Any, expected: Any) -> bool:
        waiting: deque[_Pair] = deque([(actual, expected, "")])
        while waiting:
            actual, expected, free = waiting.popleft()
            if type(actual) is type(expected) in (int, float, str) and actual == expected:  # the usual pair
                continue
            parts = self._parts(actual, expected, free)
            if parts is None and not free:
                return False
            if parts is None:
                self.doubts.append(free)
            waiting += parts or ()
        return True

    def _parts(self, actual: Any, expected: Any, free: str) -> list[_Pair] | None:
        """Returns the pairs on which their agreement depends, or None if they differ."""
        if isinstance(actual, Member) != isinstance(expected, Member):
            actual, expected = map(_unmixed, (actual, expected))
        if isinstance(actual, bool) or isinstance(expected, bool):
            return [] if actual is expected else None
        if isinstance(actual, Number) and isinstance(expected, Number):
            return [] if _same_number(actual, expected, self._tolerance) else None
        if isinstance(actual, Instance) or isinstance(expected, Instance):
            return self._attributes(actual, expected, free)
        kind = _collection(expected)
        if kind is None:
            return [] if actual == expected else None
        if _collection(actual) is not kind or len(actual) != len(expected):
            return None
        if kind is set:
            return None if self._partners(actual, expected) is None else []
        if kind is not dict:
            return [(one, other, free) for one, other in zip(actual, expected, strict=True)]
        keys = self._partners(actual, expected)
        if keys is None or (self._ordered and list(keys.values()) != list(actual)):
            return None
        return [(actual[own], expected[key], free) for key, own in keys.items()]

    def _attributes(self, actual: Any, expected: Any, free: str) -> list[_Pair] | None:
        if (id(actual), id(expected)) in self._assumed:
            return []
        ours, theirs = _as_instance(actual), _as_instance(expected)
        if theirs and isinstance(actual, Opaque) and actual.kind == theirs._kind:  # too large to send
            self.doubts.append(theirs._kind)
            return []
        if not ours or not theirs:
            return None
        self._assumed[id(actual), id(expected)] = None
        if ours._kind != theirs._kind:
            self.doubts.append(theirs._kind)
        readable = {**ours._others, **ours._state}
        # Where there are both `x` and `_x`, the very name wins, and then the public one.
        places = {bare(name): name for name in sorted(readable, key=len, reverse=True)}
        found = {name: name if name in readable else places.get(bare(name)) for name in theirs._state}
        missing = [name for name, place in found.items() if place is None]
        spare = [name for name in ours._state if name not in found.values()]
        are_private = all(name.startswith("_") for name in missing)
        renamed = (
            dict(zip(missing, spare, strict=False)) if are_private and len(spare) == len(missing) else {}
        )
        # With nothing in their place, private attributes beside public ones are the reference's own affair.
        are_needless = are_private and not spare and any(not name.startswith("_") for name in found)
        if missing and not renamed and not are_needless:
            self.doubts.append(f"{theirs._kind}.{missing[0]}")
        pairs = []
        for name, wanted in theirs._state.items():
            if place := found[name] or renamed.get(name):
                value = readable[place]
                is_free = name in renamed or _may_be_kept_otherwise(value, wanted, name, place)
                pairs.append((value, wanted, f"{theirs._kind}.{name}" if is_free else free))
        # Numbers and text first: they tell two objects apart soonest.
        return sorted(pairs, key=lambda pair: isinstance(pair[1], Instance) or bool(_collection(pair[1])))

    def _partners(self, actual: Any, expected: Any) -> dict[Any, Any] | None:
        """Returns the actual item or key for each expected one. Only objects need to be searched for."""
        spare = [item for item in actual if item not in expected]
        partners = {}
        for wanted in expected:
            if wanted in actual:
                partners[wanted] = wanted
                continue
            is_an_object = any(isinstance(part, (Instance, Member)) for part in _within([wanted, spare[:1]]))
            at = self._first_alike(spare, wanted) if is_an_object else None
            if at is None:
                return None
            partners[wanted] = spare.pop(at)
        return partners

    def _first_alike(self, candidates: list[Any], wanted: Any) -> int | None:
        for at, candidate in enumerate(candidates):
            self._trials += 1
            if self._trials > _MOST_TRIALS:
                raise RecursionError
            assumed, doubts = len(self._assumed), len(self.doubts)
            if self.agrees(candidate, wanted):
                return at
            del self.doubts[doubts:]
            while len(self._assumed) > assumed:
                self._assumed.popitem()
        return None


def _may_be_kept_otherwise(value: object, wanted: object, name: str, place: str) -> bool:
    """A private list may be in another order, and a queue may be a list or a deque. A number is a number."""
    if isinstance(value, Opaque):
        return True
    kind, wanted_kind = _collection(value), _collection(wanted)
    if kind and wanted_kind and kind is not wanted_kind:
        return True
    is_private = name.startswith("_") or place.startswith("_")
    return is_private and bool(kind or wanted_kind)


def _unmixed(value: Any) -> Any:
    return value.value if isinstance(value, Member) and value.is_mixed else value


def _collection(value: object) -> type | None:
    """An array is a list, a table is a dictionary, and the two kinds of set are one."""
    for kind in (list, tuple, dict, deque):
        if isinstance(value, kind):
            return kind
    return set if isinstance(value, (set, frozenset)) else None


def _as_instance(value: Any) -> Instance | None:
    """A named tuple is an object too."""
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        instance = Instance(type(value).__name__, [])
        instance._state = dict(zip(value._fields, value, strict=True))
        return instance
    return value if isinstance(value, Instance) else None


def _same_number(actual: Any, expected: Any, tolerance: float) -> bool:
    """Where a Fraction or a Decimal is expected, exactness is the point, so a float will not do."""
    if not isinstance(expected, _BUILT_IN_NUMBERS) and not isinstance(actual, (int, type(expected))):
        return False
    try:
        if actual == expected:
            return True
        if hasattr(actual, "denominator") and hasattr(expected, "denominator"):  # whole numbers and fractions
            return False
        both_nan = cmath.isnan(actual) and cmath.isnan(expected)
        is_finite = cmath.isfinite(actual) and cmath.isfinite(expected)  # a Decimal may be too large for this
        return both_nan or (
            is_finite and cmath.isclose(actual, expected, rel_tol=tolerance, abs_tol=tolerance)
        )
    except (ArithmeticError, ValueError):
        return False


def _within(values: Iterable[Any], into_objects: bool = False) -> Iterator[Any]:
    """Yields the values and all that they hold, each once."""
    waiting, seen = list(values), set()
    for item in waiting:  # it grows
        if id(item) in seen:
            continue
        seen.add(id(item))
        yield item
        if isinstance(item, Instance) and into_objects:
            waiting += item._state.values()
        elif _collection(item):
            waiting += [*item, *item.values()] if isinstance(item, dict) else item


def is_plain(value: object) -> bool:
    """Returns whether all of it can be sent to a child and compared."""
    return not any(isinstance(part, Opaque) for part in _within([as_reported(value)], into_objects=True))


def objects_in(value: object) -> list[Instance]:
    return [part for part in _within([as_reported(value)], into_objects=True) if isinstance(part, Instance)]

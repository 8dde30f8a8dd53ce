"""What a case's values are like. A variation with a trait that no given case has may be outside the statement."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import Any, NamedTuple

Place = tuple[object, ...]  # of a value within a case: ("args", 1, ANY) is an item of the second argument
Trait = tuple[Place, str]

ANY = "*"
NUMBER = re.compile(r"-?\d{1,15}(\.\d{1,15})?")
_CLASSES = ((r"[1-9]", "9"), (r"[A-Z]", "A"), (r"[^\W\dA-Z_]", "a"))
_SHORT_TEXT = 12


class Statement(NamedTuple):
    """A step, with `{}` in place of each of its values."""

    form: str
    values: tuple[Any, ...]


class Samples:
    """The values that the given cases have in each place."""

    def __init__(self, cases: Iterable[dict[str, Any]]) -> None:
        cases = list(cases)
        self._lengths: dict[Place, list[int]] = defaultdict(list)
        self.values: dict[Place, list[Any]] = defaultdict(list)
        found: list[tuple[Place, Any]] = [((name,), part) for case in cases for name, part in case.items()]
        while found:  # a level at a time, since the places of items depend on the lengths of all their like
            for place, value in found:
                self.values[place].append(value)
                if isinstance(value, (list, tuple, str)):
                    self._lengths[place].append(len(value))
            found = [inner for place, value in found for inner in self.parts(place, value)]
        self._usual = {trait for case in cases for trait in self._limiting_traits(case)}

    def has_one_length(self, place: Place) -> bool:
        return len(set(self._lengths[place])) == 1 and (len(self._lengths[place]) > 1 or len(place) == 1)

    def parts(self, place: Place, value: Any) -> list[tuple[Place, Any]]:
        """Returns the values directly inside it, each with its place."""
        if isinstance(value, Statement):
            return [((*place, value.form, at), part) for at, part in enumerate(value.values)]
        if isinstance(value, dict):
            return [((*place, ANY), part) for part in value.values()]
        if isinstance(value, (set, frozenset)):
            return [((*place, ANY), part) for part in sorted(value, key=repr)]
        if not isinstance(value, (list, tuple)):
            return []
        has_fields = isinstance(value, tuple) and not any(isinstance(part, (list, tuple)) for part in value)
        is_record = place == ("args",) or (has_fields and self.has_one_length(place))
        return [((*place, at if is_record else ANY), part) for at, part in enumerate(value)]

    def strangeness(self, case: dict[str, Any]) -> int:
        """Returns how many traits it has that a statement may rule out, and that no given case has."""
        return len(self.strange_traits(case))

    def strange_traits(self, case: dict[str, Any]) -> frozenset[Trait]:
        return frozenset(self._limiting_traits(case) - self._usual)

    def traits(self, case: dict[str, Any]) -> set[Trait]:
        """Returns all that could make a program treat it in another way than the rest."""
        traits = self._limiting_traits(case)
        found = list(self._walk(case))
        for place, value in found:
            traits.update((place, trait) for trait in _other_traits(value))
        named = [(place, _as_number(value)) for place, value in found if ANY not in place and place[1:]]
        for (place, one), (other_place, other) in combinations(named[:6], 2):
            relation = _relation(one, other) or _relation(other, one)
            traits.add(((place, other_place), relation))
        return traits

    def _walk(self, case: dict[str, Any]) -> Iterator[tuple[Place, Any]]:
        found: list[tuple[Place, Any]] = [((name,), part) for name, part in case.items()]
        for place, value in found:  # grows
            found += self.parts(place, value)
            yield place, value

    def _limiting_traits(self, case: dict[str, Any]) -> set[Trait]:
        traits: set[Trait] = set()
        for place, value in self._walk(case):
            traits.update(
                (place, trait) for trait in _limits_of(_as_number(value), is_a_value=len(place) > 1)
            )
            if isinstance(value, tuple) and value and self.has_one_length(place):
                traits.add((place, f"{len(value)} long"))
        return traits


def _as_number(value: Any) -> Any:
    if isinstance(value, str) and NUMBER.fullmatch(value):
        return float(value) if "." in value else int(value)
    return value


def is_number(value: object) -> bool:
    return isinstance(value, (int, float)) and not isinstance(value, bool)


def _limits_of(value: Any, is_a_value: bool) -> Iterator[str]:
    if is_number(value):
        yield "negative" if value < 0 else "positive" if value else "zero"
        yield "whole" if value % 1 == 0 else "fraction"
    elif isinstance(value, str):
        yield from set(_shape(value).replace("0", "9")) or ["empty"]
        yield from ["padded"] if value.strip(" ") != value or "  " in value else []
    elif isinstance(value, (list, tuple, dict, set, frozenset)) and not value:
        yield f"empty {type(value).__name__}"
    elif isinstance(value, (list, tuple)) and is_a_value and all(map(is_number, value)):
        yield from ["unsorted"] if list(value) != sorted(value) else []


def _other_traits(value: Any) -> Iterator[str]:
    if isinstance(value, Statement):
        yield value.form
    elif is_number(_as_number(value)):
        yield f"is {value}"
    elif isinstance(value, str):
        yield f"{min(len(value), _SHORT_TEXT)} long"
        for line in value.split("\n"):
            shape = re.sub(r"(.)\1+", r"\1", _shape(line))
            yield from [shape] if len(shape) < _SHORT_TEXT else (f"starts {shape[:2]}", f"ends {shape[-2:]}")
    elif isinstance(value, (list, tuple)):
        items = list(map(repr, value))
        yield f"{min(len(items), 4)} long"
        # Which items are equal, as in 0 1 0, or for a long list how many.
        yield str([items.index(item) for item in items] if len(items) < 7 else len(items) - len(set(items)))


def _shape(text: str) -> str:
    for pattern, letter in _CLASSES:
        text = re.sub(pattern, letter, text)
    return text


def _relation(one: Any, other: Any) -> str:
    if is_number(one) and is_number(other):
        divides = bool(other) and one % other == 0
        return f"{(one > other) - (one < other)} {divides}"
    if isinstance(other, (list, tuple)) and is_number(one) and all(map(is_number, other)):
        below = sum(item < one for item in other)
        return f"{min(other.count(one), 2)} {min(below, 1)} {min(len(other) - below - other.count(one), 1)}"
    if isinstance(one, (str, int)) and isinstance(other, (str, list, tuple)):
        return f"{min(repr(other).count(repr(one).strip(chr(39))), 3)} times"
    return ""

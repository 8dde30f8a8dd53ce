"""New cases made from a teacher's: items dropped, repeated and reordered, edges, and values from other cases."""

from __future__ import annotations

import ast
import heapq
import math
import random
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from grader.checks.assignment.traits import ANY, NUMBER, Place, Samples, Statement, is_number
from grader.runner.request import Case
from grader.runner.values import canonical

_DRAWS = 6  # for each variation that is kept
_EDGES_ONE_IN = 5  # of those that are kept, at most
_LONGEST_CASE = 5000  # characters
_SMALLEST_CASES = 12  # are varied
_TOKEN = re.compile(r"\d+|[^\W\d]+|.", re.DOTALL)
_CHARACTERS = "aZ01 ."
_FIELDS = ("args", "keys", "argv", "files")


def variations(cases: Sequence[Any], count: int, constants: Sequence[object] = ()) -> list[tuple[Any, int]]:
    """Returns up to `count` new cases that are unlike each other, with their strangeness, the least strange first.

    Cases are `Case`s, or tuples of statements. `constants` are more values to try, such as a solution's own.
    """
    given = sorted((_as_parts(case) for case in cases), key=_size)
    given = [case for case in given if _size(case) <= _LONGEST_CASE]
    if not given:
        return []
    samples = Samples(given[: 4 * _SMALLEST_CASES] + given[-_SMALLEST_CASES:])
    changer, found = _Changer(samples, constants), {}
    for _ in range(count * _DRAWS):
        case = changer.changed_case(changer.random.choice(given[:_SMALLEST_CASES]))
        found[canonical(case)] = case
    for case in given:
        found.pop(canonical(case), None)
    candidates = sorted(found.values(), key=_size)
    edges = _edges(candidates, samples)[: count // _EDGES_ONE_IN]
    others = [case for case in candidates if all(case is not edge for edge in edges)]
    chosen = edges + _unlike(others, given[:_SMALLEST_CASES] + edges, samples, count - len(edges))
    rated = [(_as_case(case), samples.strangeness(case)) for case in chosen]
    return sorted(rated, key=lambda pair: pair[1])


def constants_in(tree: ast.AST) -> list[object]:
    """Returns the numbers and the single words that the code names."""
    values = [node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)]
    return [value for value in values if is_number(value) or (isinstance(value, str) and value.isalpha())]


def _size(case: dict[str, Any]) -> int:
    return len(canonical(case))


def _edges(candidates: list[dict[str, Any]], samples: Samples) -> list[dict[str, Any]]:
    """Returns, for each strange trait such as an empty list, the first candidate that has no other."""
    first: dict[object, dict[str, Any]] = {}
    for case in candidates:
        if len(traits := samples.strange_traits(case)) == 1:
            first.setdefault(traits, case)
    return list(first.values())


def _unlike(
    candidates: list[dict[str, Any]], given: list[dict[str, Any]], samples: Samples, count: int
) -> list[dict[str, Any]]:
    """Returns those that bring the traits seen least so far. A strange one has to bring more."""
    seen = Counter(trait for case in given for trait in samples.traits(case))
    traits = list(map(samples.traits, candidates))
    costs = [
        len(own) ** 0.5 * (1 + samples.strangeness(c)) ** 2 for c, own in zip(candidates, traits, strict=True)
    ]

    def rank(at: int) -> tuple[float, int]:
        return -math.fsum(0.25 ** seen[trait] for trait in traits[at]) / costs[at], at

    waiting, chosen = sorted(map(rank, range(len(candidates)))), list[dict[str, Any]]()
    while waiting and len(chosen) < count:
        before = heapq.heappop(waiting)
        if (now := rank(before[1])) == before:  # ranks only fall, so it is still the first
            seen.update(traits[now[1]])
            chosen.append(candidates[now[1]])
        else:
            heapq.heappush(waiting, now)
    return chosen


class _Changer:
    def __init__(self, samples: Samples, constants: Sequence[object]) -> None:
        self.random = random.Random(0)  # so that every folder is offered the same cases
        self._samples = samples
        self._numbers: list[Any] = [value for value in constants if is_number(value)]
        self._words = [value for value in constants if isinstance(value, str)]

    def changed_case(self, case: dict[str, Any]) -> dict[str, Any]:
        names = [name for name, part in case.items() if part]
        for _ in range(self.random.choice((1, 1, 2, 2, 3, 5)) if names else 0):
            # Where there are files, the command line mostly just names them.
            name = "files" if "files" in names and self.random.random() < 0.9 else self.random.choice(names)
            case = case | {name: self._changed((name,), case[name], case)}
        return case

    def _changed(self, place: Place, value: Any, case: dict[str, Any]) -> Any:
        if isinstance(value, bool):
            return not value
        others = self._samples.values[place]
        if len(place) > 1 and others and self.random.random() < 0.15:
            return self.random.choice(others)
        if is_number(value):
            return self._number(value, case)
        if isinstance(value, str):
            return self._text(place, value, case)
        if not isinstance(value, (list, tuple, dict, set, frozenset)):
            return value
        parts = self._samples.parts(place, value)
        items = [part for _, part in parts]
        is_fixed = isinstance(value, Statement) or place in (("args",), ("files",))
        is_fixed |= len(place) == 1 and place != ("steps",) and self._samples.has_one_length(place)
        if parts and (is_fixed or self.random.random() < 0.5):
            at = self.random.randrange(len(parts))
            if at and parts[at][0] != ("args", at) and self.random.random() < 0.1:
                items[at] = items[at - 1] if type(items[at]) is type(items[at - 1]) else items[at]
            else:
                items[at] = self._changed(*parts[at], case)
        elif isinstance(value, dict) and not is_fixed:
            return dict(self._rearranged(list(value.items()), []))
        elif not is_fixed:
            items = self._rearranged(items, self._samples.values[(*place, ANY)])
        return _rebuilt(value, items)

    def _rearranged(self, items: list[Any], others: Sequence[Any]) -> list[Any]:
        if not items:
            return [self.random.choice(others)] if others else []
        at = self.random.randrange(len(items))
        end, place = self.random.randint(at + 1, len(items)), self.random.randint(0, len(items))
        swapped = list(items)
        swapped[at], swapped[end - 1] = items[end - 1], items[at]
        ways = [
            [],
            items[at:end],
            items[:at] + items[at + 1 :],
            items[:at] + items[end:],
            items[: at + 1] + items[at:],
            items[:end] + items[at:],
            [*items[:place], items[at], *items[place:]],
            [*items[:place], self.random.choice(others or items), *items[place:]],
            items[::-1],
            swapped,
        ]
        return self.random.choice(ways)

    def _number(self, value: Any, case: dict[str, Any]) -> Any:
        """Returns one of the same type, near this one, another of the case's, or one that the solution names."""
        in_case = [float(found[0]) for found in NUMBER.finditer(canonical(case))][:50]
        near = self.random.choice([value, *(self.random.choice(p) for p in (in_case, self._numbers) if p)])
        ways = [0, 1, -value, near, near, near + 1, near - 1, value // 2, value + self.random.randint(-5, 5)]
        if isinstance(value, int):
            return int(self.random.choice(ways))
        return float(round(self.random.choice([*ways, near + 0.5, near - 0.01]), 6))

    def _text(self, place: Place, text: str, case: dict[str, Any]) -> str:
        if NUMBER.fullmatch(text):
            return str(self._number(float(text) if "." in text else int(text), case))
        others = [other for other in self._samples.values[place] if isinstance(other, str)]
        if "\n" not in text:
            return self._line(text, [other for other in others if "\n" not in other], case)
        lines, known = text.removesuffix("\n").split("\n"), "\n".join(others).split("\n")
        if self.random.random() < 0.5:
            lines = self._rearranged(lines, [*known, "", "  "])
        else:
            at = self.random.randrange(len(lines))
            lines[at] = self._line(lines[at], known, case)
        return "\n".join(lines) + ("\n" if lines and self.random.random() < 0.9 else "")

    def _line(self, text: str, others: list[str], case: dict[str, Any]) -> str:
        if NUMBER.fullmatch(text):
            return self._text((), text, case)
        tokens, known, way = _TOKEN.findall(text), " ".join(others), self.random.randrange(7)
        if way == 0 or not tokens:
            return self.random.choice([text.upper(), text.lower(), text.title(), f" {text}", f"{text} ", ""])
        if way == 1:
            return " ".join(self._rearranged(text.split(" "), known.split()))
        if way == 2:
            return "".join(self._rearranged(list(text), known + _CHARACTERS))
        if way == 3:
            at = self.random.randrange(len(text) + 1)
            return (
                text[:at]
                + self.random.choice(known + _CHARACTERS * 3)
                + text[at + self.random.randrange(2) :]
            )
        words = [at for at, token in enumerate(tokens) if token.isalnum()] or [0]
        at = self.random.choice(words)
        if NUMBER.fullmatch(tokens[at]) and self.random.random() < 0.85:
            tokens[at] = str(abs(self._number(int(tokens[at]), case)))
        else:
            pool = self.random.choice([re.findall(r"[^\W\d]+", known), self._words]) or [tokens[at]]
            tokens[at] = self.random.choice([self.random.choice(pool)] * 3 + [tokens[at].swapcase()])
        return "".join(tokens)


def _rebuilt(value: Any, items: list[Any]) -> Any:
    if isinstance(value, Statement):
        return Statement(value.form, tuple(items))
    if isinstance(value, dict):
        return dict(zip(value, items, strict=True))
    with suppress(TypeError):  # a list from another case cannot go in a set
        return type(value)(items) if type(value) in (list, tuple, set, frozenset) else value
    return value


def _as_parts(case: Any) -> dict[str, Any]:
    if not isinstance(case, Case):
        return {"steps": [_statement(step) for step in case]}
    keys, argv = tuple(map(str, case.keys)), tuple(map(str, case.argv))
    return dict(zip(_FIELDS, (tuple(case.args), keys, argv, dict(case.files)), strict=True))


def _as_case(parts: dict[str, Any]) -> Any:
    if "steps" in parts:
        return tuple(step.form.format(*map(canonical, step.values)) for step in parts["steps"])
    return Case(parts["args"], list(parts["keys"]), list(parts["argv"]), parts["files"])


def _statement(text: str) -> Statement:
    """Returns it with the literal arguments of its calls taken out."""
    tree, values = ast.parse(text), dict[str, Any]()
    for call in [node for node in ast.walk(tree) if isinstance(node, ast.Call)]:
        for at, argument in enumerate(call.args):
            try:
                value = ast.literal_eval(argument)
            except (ValueError, TypeError):
                continue
            name = f"\0{len(values)}\0"
            values[name], call.args[at] = value, ast.Name(name)
    form = ast.unparse(tree).replace("{", "{{").replace("}", "}}")
    ordered = [values[name] for name in re.findall(r"\0\d+\0", form)]
    return Statement(re.sub(r"\0\d+\0", "{}", form), tuple(ordered))

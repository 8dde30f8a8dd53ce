"""How surprising it is to share a trait. A family counts once, so a source stays rare however many took it."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence

from grader.similarity.traits import Traits, kind_of

MOST_HOLDERS = 20  # families; a trait that more have is common, which also bounds the work
ENOUGH = 46  # rare runs, which is one function of about ten lines
_OF_THE_SHORTER = 0.5
_WORTH = {"b": 3, "c": 10, "n": 3, "s": 4}  # in runs: a bug, a comment, a name, a string


class Rarity:
    def __init__(self, programs: Sequence[Traits], families: Sequence[Sequence[int]]) -> None:
        held = Counter[int]()
        for program in programs:
            held.update(program.runs)
            held.update(program.oddities)
        self.holders: dict[int, list[int]] = {}  # of the traits that several programs have
        for number, family in enumerate(families):
            traits: set[int] = set()
            for member in family:
                traits.update(programs[member].runs, programs[member].oddities)
            for trait in traits:
                if held[trait] > 1 and len(holders := self.holders.setdefault(trait, [])) <= MOST_HOLDERS:
                    holders.append(number)
        self._size = len(families)

    def of(self, trait: int, between: int) -> float:
        """From 0 if everyone has it to 1 if only those who share it do: `between` is one family, or two."""
        holders = len(self.holders.get(trait, ()))
        if holders > MOST_HOLDERS:
            return 0
        others = max(holders - between, 0)
        return 1 - math.log(others + 1) / math.log(self._size - between + 2)

    def strength(self, one: Traits, other: Traits, between: int) -> float:
        """From 1 up, the two are similar."""
        code = odd = 0.0
        for run in set(one.runs).intersection(other.runs):
            code += self.of(run, between)
        for oddity in set(one.oddities).intersection(other.oddities):
            odd += _WORTH[kind_of(oddity)] * self.of(oddity, between)
        # With few others to go by, the obvious looks rare, so more of the program must match.
        shorter = min(len(one.runs), len(other.runs))
        needed = ENOUGH + _OF_THE_SHORTER * shorter / math.pow(self._size - between + 1, 0.75)
        # Oddities only support the code: friends paste the same text into their comments.
        return (code + min(odd, code)) / needed

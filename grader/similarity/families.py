"""Links similar programs into families, through an index: most pairs are never compared."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import median

from grader.similarity.traits import Traits, kind_of

MOST_HOLDERS = 20  # families; a trait that more have is common, which also bounds the work
ENOUGH = 46  # rare runs, which is one function of about ten lines
_OF_THE_SHORTER = 0.5
_WORTH = {"b": 3, "c": 10, "n": 3, "s": 4}  # in runs: a bug, a comment, a name, a string

SHORTEST = 60  # runs in the class's median program; below it, honest students write the same thing
_NEARLY_THE_SAME = 0.6  # of the longer program's runs
_CANDIDATES = 4  # for each program
_ROUNDS = 3
_WEAK = 0.65  # of the strength that links any two programs
_CIRCULATING = 3  # programs
_LEAST_OWN = 0.4  # of an answer; less may be only a disguise
_MAJORITY = 3  # writers, by which those who have given code outnumber those who lack it


class Rarity:
    """How surprising it is to share a trait. A family counts once, so a source stays rare however many took it."""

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
        return _rarity(len(self.holders.get(trait, ())), between, self._size)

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


@lru_cache(maxsize=256)
def _rarity(holders: int, between: int, families: int) -> float:
    if holders > MOST_HOLDERS:
        return 0
    others = max(holders - between, 0)
    return 1 - math.log(others + 1) / math.log(families - between + 2)


@dataclass(frozen=True)
class Link:
    strength: float
    one: int
    other: int
    between: int  # as `Rarity.of` takes it


def is_too_short(programs: Sequence[Traits]) -> bool:
    lengths = [len(program.runs) for program in programs if program.runs]
    return not lengths or median(lengths) < SHORTEST


def shared_by_most(programs: Sequence[Traits]) -> set[int]:
    """Returns the traits of code that was evidently given out: most have it, and go on each in their own way.

    A solution that most of a class copied is not that. Those whose answer is mostly shared count as one writer.
    """
    held = Counter(trait for program in programs for trait in (*program.runs, *program.oddities))
    common = {trait for trait, count in held.items() if 2 * count > len(programs)}
    writers, rests = [], []
    for program in programs:
        answer = program.asked or program.runs
        rest = [run for run in answer if run not in common]
        if len(rest) > _LEAST_OWN * len(answer):
            writers.append(common.intersection((*program.runs, *program.oddities)))
            rests.append(Traits(rest, ()))
    copies = {later for _, later in _near_duplicates(rests)}
    writers = [traits for number, traits in enumerate(writers) if number not in copies]
    writers += [common] if len(rests) < sum(bool(program.runs) for program in programs) else []
    held = Counter(trait for traits in writers for trait in traits)
    given = {trait for trait, count in held.items() if 2 * count >= len(writers) + _MAJORITY}
    is_code = any(len(given.intersection(program.runs)) >= ENOUGH for program in programs)
    return given if is_code else set()  # a few idioms are weighed by their rarity


def find_links(programs: Sequence[Traits], teams: Sequence[str], students: int) -> tuple[list[Link], Rarity]:
    """The links, strongest first. Each has one of the first `students` programs, and none is within a team."""
    seeds, first_of = _near_duplicates(programs), dict[str, int]()
    seeds += [(first_of.setdefault(team, number), number) for number, team in enumerate(teams) if team]
    links: list[Link] = []
    earlier = None
    for _ in range(_ROUNDS):  # each family that is found makes its traits rarer
        families, _ = joined(len(programs), [*seeds, *((link.one, link.other) for link in links)])
        if families == earlier:
            break
        earlier = families
        rarity = Rarity(programs, families)
        links = _convincing(_links(programs, teams, families, rarity), len(programs))
    return [link for link in links if link.one < students], rarity


def joined(count: int, pairs: Sequence[tuple[int, int]]) -> tuple[list[list[int]], list[int]]:
    """The numbers below `count` in the sets that the pairs connect, and which pairs it took to connect them."""
    sets, needed = [[number] for number in range(count)], []
    for place, (one, other) in enumerate(pairs):
        small, large = sorted((sets[one], sets[other]), key=len)
        if small is not large:
            needed.append(place)
            large += small
            for member in small:
                sets[member] = large
    return [members for number, members in enumerate(sets) if members[0] == number], needed


def _convincing(links: Sequence[Link], count: int) -> list[Link]:
    """The strong links, and the weak ones to a source that strong ones show to be going round."""
    families, _ = joined(count, [(link.one, link.other) for link in links if link.strength >= 1])
    known = {member for family in families if len(family) >= _CIRCULATING for member in family}
    return [link for link in links if link.strength >= 1 or link.one in known or link.other in known]


def _near_duplicates(programs: Sequence[Traits]) -> list[tuple[int, int]]:
    """The pairs that count as one program. Whether they are similar depends on what everyone else wrote."""
    pairs = []
    firsts: dict[int, list[int]] = {}
    for number, program in enumerate(programs):
        runs, votes = set(program.runs), Counter[int]()
        for run in runs:
            votes.update(firsts.get(run, ()))
        for first, _ in votes.most_common(_CANDIDATES):
            longer = max(len(runs), len(programs[first].runs))
            if len(runs.intersection(programs[first].runs)) >= _NEARLY_THE_SAME * longer:
                pairs.append((first, number))
                break
        else:
            for run in runs:
                if len(holders := firsts.setdefault(run, [])) < MOST_HOLDERS:
                    holders.append(number)
    return pairs


def _links(
    programs: Sequence[Traits], teams: Sequence[str], families: Sequence[Sequence[int]], rarity: Rarity
) -> list[Link]:
    family_of = {member: number for number, family in enumerate(families) for member in family}
    bearers: dict[int, list[int]] = {}
    for number, program in enumerate(programs):
        for run in program.runs:
            is_rare = 0 < len(rarity.holders.get(run, ())) <= MOST_HOLDERS
            if is_rare and len(found := bearers.setdefault(run, [])) < 2 * MOST_HOLDERS:
                found.append(number)
    links = []
    for number, program in enumerate(programs):
        votes = Counter[int]()
        for run in program.runs:
            votes.update(bearers.get(run, ()))
        tried = Counter[int]()
        for other, _ in votes.most_common(4 * MOST_HOLDERS):
            if other == number or (teams[other] and teams[other] == teams[number]):
                continue
            # A few of each family, so that a large one does not crowd out the rest.
            if tried[family_of[other]] == _CANDIDATES:
                continue
            tried[family_of[other]] += 1
            between = 1 if family_of[other] == family_of[number] else 2
            strength = rarity.strength(program, programs[other], between)
            if strength >= _WEAK:
                links.append(Link(strength, min(number, other), max(number, other), between))
            if tried.total() == 3 * _CANDIDATES:
                break
    return sorted(set(links), key=lambda link: (-link.strength, link.one, link.other))

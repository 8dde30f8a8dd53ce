"""One exercise's programs become groups of similar ones."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from grader.core.results import Compared, Copies, Group, Pair
from grader.similarity.evidence import key_of, pair_of
from grader.similarity.families import find_links, is_too_short, joined
from grader.similarity.rarity import ENOUGH
from grader.similarity.traits import Given, traits_of


def find_copies(
    exercise: str, students: Sequence[Compared], given: Given, elsewhere: Sequence[Compared] = ()
) -> Copies:
    programs = list(students)
    traits = [traits_of(program.text, given, dict(program.bugs)) for program in programs]
    if is_too_short(traits):
        return Copies(too_short=(exercise,) if programs else ())
    # Solutions of other exercises would make all that the class wrote look rare.
    written = {run for own in traits for run in own.runs} if elsewhere else set()
    for program in elsewhere:
        own = traits_of(program.text, given)
        if len(written.intersection(own.runs)) >= ENOUGH / 3:
            programs.append(program)
            traits.append(own)
    links, rarity = find_links(traits, [program.team for program in programs], len(students))
    families, needed = joined(len(programs), [(link.one, link.other) for link in links])
    family_of = {member: number for number, family in enumerate(families) for member in family}
    pairs: dict[int, list[Pair]] = {}
    strengths: dict[int, float] = {}
    for link in (links[place] for place in needed):
        weigh = partial(rarity.of, between=link.between)
        pair = pair_of(exercise, programs[link.one], programs[link.other], given, weigh)
        pairs.setdefault(family_of[link.one], []).append(pair)
        strengths.setdefault(family_of[link.one], link.strength)
    groups = []
    for number, shown in pairs.items():
        members = tuple(programs[member] for member in sorted(families[number]))
        key = key_of(exercise, *sorted(key_of(*(file.sha256 for file in member.files)) for member in members))
        groups.append(Group(key, exercise, members, tuple(shown), strengths[number]))
    return Copies(tuple(groups))

"""Groups one exercise's similar programs, with the passages and the oddities that each pair shares."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from functools import partial

from grader.core.results import Compared, Copies, Group, Pair, Passage
from grader.core.texts import OwnCatalogue, Text, join
from grader.core.texts.printed import fold
from grader.languages.language import Reading
from grader.similarity.families import ENOUGH, find_links, is_too_short, joined, shared_by_most
from grader.similarity.traits import RUN, Given, oddities_of, runs_of, traits_of

say = OwnCatalogue("copies")

MOST_ODDITIES = 12
_RARE = 0.6  # as `Rarity.of` gives it
_LONGEST_QUOTE = 90
_ORDER = ("comment", "spelling", "bug", "string", "name")  # the most convincing first
_SHORTEST_TELLING = 6  # letters of a name or a word


def find_copies(
    exercise: str, students: Sequence[Compared], given: Given, elsewhere: Sequence[Compared] = ()
) -> Copies:
    programs = list(students)
    traits = [traits_of(program.text, given, dict(program.bugs)) for program in programs]
    if shared := shared_by_most(traits):
        given = given.plus(shared)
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
        pair = _pair_of(exercise, programs[link.one], programs[link.other], given, weigh)
        pairs.setdefault(family_of[link.one], []).append(pair)
        strengths.setdefault(family_of[link.one], link.strength)
    groups = []
    for number, shown in pairs.items():
        members = tuple(programs[member] for member in sorted(families[number]))
        key = _key_of(
            exercise, *sorted(_key_of(*(file.sha256 for file in member.files)) for member in members)
        )
        groups.append(Group(key, exercise, members, tuple(shown), strengths[number]))
    return Copies(tuple(groups))


def _key_of(*parts: str) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:12]


def _pair_of(
    exercise: str, one: Compared, other: Compared, given: Given, rarity: Callable[[int], float]
) -> Pair:
    ours, theirs = given.read(one.text), given.read(other.text)
    passages = _passages(ours, theirs, given, rarity)
    matches = []
    for start, their_start, length in passages:
        lines = ours.lines[start], ours.lines[start + length - 1]
        matches.append(Passage(lines, (theirs.lines[their_start], theirs.lines[their_start + length - 1])))
    shared = oddities_of(theirs, given, dict(other.bugs))
    found = []
    for trait, (kind, text) in oddities_of(ours, given, dict(one.bugs)).items():
        if trait in shared and rarity(trait) >= _RARE and len(text) >= _SHORTEST_TELLING:
            kind, told = _told(kind, text, one, given)
            found.append((_ORDER.index(kind), -len(text) * rarity(trait), told))
    oddities = list(dict.fromkeys(told for *_, told in sorted(found, key=lambda odd: odd[:2])))
    if [file.sha256 for file in one.files] == [file.sha256 for file in other.files]:
        reason = say("identical")
    else:
        share = 100 * sum(length for _, _, length in passages) // min(len(ours.words), len(theirs.words))
        reason = say("same-code") if ours.words == theirs.words else say("share", percent=share)
        if oddities:
            reason = join([reason, say("also", oddities=join(oddities[:2], "; "))])
    key = _key_of(exercise, one.name, *one.ids, other.name, *other.ids)
    return Pair(key, one, other, reason, tuple(matches), tuple(oddities[:MOST_ODDITIES]))


def _passages(
    ours: Reading, theirs: Reading, given: Given, rarity: Callable[[int], float]
) -> list[tuple[int, int, int]]:
    """Where each starts in both, and its length in tokens. No token is in two, and each has something unusual."""
    their_runs = {start: run for run, start in runs_of(theirs)}
    places: dict[int, list[int]] = {}
    for start, run in their_runs.items():
        places.setdefault(run, []).append(start)
    our_runs = {start: run for run, start in runs_of(ours) if run not in given.runs}
    passages, taken, free_from = [], set[int](), 0
    for start, run in our_runs.items():
        unused = (place for place in places.get(run, ())[:RUN] if place not in taken)
        if start < free_from or (there := next(unused, None)) is None:
            continue
        count = 1
        while our_runs.get(start + count, 0) == their_runs.get(there + count, 1):
            count += 1
        length = next((n for n in range(count + RUN - 1) if there + n in taken), count + RUN - 1)
        if length >= RUN and any(rarity(our_runs[start + step]) > _RARE / 2 for step in range(count)):
            passages.append((start, there, length))
            taken.update(range(there, there + length))
            free_from = start + length
    return passages


def _told(kind: str, text: str, program: Compared, given: Given) -> tuple[str, Text]:
    if kind == "bug":
        return kind, say("odd.bug", title=dict(program.bugs)[text])
    for word in re.findall(r"\w+", text[:_LONGEST_QUOTE]) if kind == "string" else ():
        if len(word) >= _SHORTEST_TELLING and fold(word) not in given.words:
            for meant in get_close_matches(fold(word), given.words, 1, 0.9):
                if meant[-2:] == fold(word)[-2:]:  # another ending is only a plural, or another tense
                    return "spelling", say("odd.spelling", text=word)
    quote = text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…"
    return kind, say(f"odd.{kind}", text=quote.strip())

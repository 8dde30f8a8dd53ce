"""Finds whom a name stands for, on a folder or in an override, and says so when it could be more than one person."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Literal

from grader.core.errors import InputError, explain
from grader.core.results import Enrolment
from grader.core.results.people import Person
from grader.core.texts import Text, join
from grader.core.texts.names import folded

_PARTICLES = frozenset(["de", "da", "do", "das", "dos", "e"])
_FILLER = frozenset(["ep", "py", "zip", "ipynb", "trabalho", "entrega", "projeto", "final", "lab", "hw"])
_SHORTEST_NUMBER = 5  # a shorter one inside a folder's name may be a year or the exercise's number
_LONGEST_KEY = 8  # words


def words(text: str) -> tuple[str, ...]:
    """Without accents, case, separators or the leading zeros that spreadsheets drop."""
    found = re.findall(r"[^\W_]+", folded(text))
    return tuple((word.lstrip("0") or "0") if word.isdigit() else word for word in found)


def name_words(text: str) -> frozenset[str]:
    return frozenset(words(text)) - _PARTICLES


def is_anonymous(name: str) -> bool:
    """Returns whether it is what a platform shows in place of a name, under blind marking."""
    return bool(name_words(name) & {"participant", "participante", "anon"})


def team_key(text: str) -> str:
    return " ".join(words(re.sub(r"(\d+)", r" \1 ", text))) or text.strip()


def spellings(name: str) -> set[str]:
    """Two names are the same when they share one of these: `Ana Lima`, `Lima, Ana`, `limaana`."""
    full = words(name)
    short = tuple(word for word in full if word not in _PARTICLES)
    turns = {"".join(parts[i:] + parts[:i]) for parts in (full, short) for i in range(len(parts))}
    return (turns | {" ".join(sorted(short))}) - {""}


@dataclass(frozen=True)
class Match:
    how: Literal["key", "name", "team", "members", "partial", "unclear", "none"]
    people: tuple[int, ...] = ()  # one person, a team's members, or the candidates


class Directory:
    """An index of people. It answers with their positions."""

    def __init__(self, people: Sequence[Person]) -> None:
        self._people = people
        self._words = [name_words(person.name) for person in people]
        self._by_key: dict[tuple[str, ...], set[int]] = defaultdict(set)
        self._by_name: dict[str, set[int]] = defaultdict(set)
        self._by_word: dict[str, set[int]] = defaultdict(set)
        self._by_rarest_word: dict[str, set[int]] = defaultdict(set)
        self._by_team: dict[str, set[int]] = defaultdict(set)
        frequency = Counter(word for own in self._words for word in own)
        for index, person in enumerate(people):
            for key in person.keys:
                for form in {words(key), words(key.partition("@")[0]), _digits(key)} - {()}:
                    self._by_key[form].add(index)
            for spelling in spellings(person.name):
                self._by_name[spelling].add(index)
            for word in self._words[index]:
                self._by_word[word].add(index)
            if len(self._words[index]) > 1:
                self._by_rarest_word[min(self._words[index], key=frequency.__getitem__)].add(index)
            if person.team:
                self._by_team[team_key(person.team)].add(index)

    def with_key(self, key: str) -> set[int]:
        return self._by_key.get(words(key)) or self._by_key.get(_digits(key), set())

    def named(self, name: str) -> set[int]:
        forms = ("".join(words(name)), " ".join(sorted(w for w in words(name) if w not in _PARTICLES)))
        return {index for form in forms for index in self._by_name.get(form, ())}

    def team(self, name: str) -> set[int]:
        return self._by_team.get(team_key(name), set())

    def partly_named(self, name: str) -> set[int]:
        """Those whose name has all of these words, or is wholly among them."""
        spaced = re.sub(r"(?<=[a-zà-ÿ])(?=[A-ZÀ-Þ])|\d+", " ", name)
        own = name_words(spaced) - _FILLER
        if not own:
            return set()
        postings = sorted((self._by_word.get(word, set()) for word in own), key=len)
        within = {i for word in own for i in self._by_rarest_word.get(word, ()) if self._words[i] <= own}
        return postings[0].intersection(*postings[1:]) | within | self.named(spaced)

    def find(self, label: str) -> Match:
        keyed, named, team = self.with_key(label), self.named(label), self.team(label)
        if keyed or named:
            # A login such as `ana.lima` does not tell two people called Ana Lima apart.
            found = keyed | named
            if len(words(label)) == 1:  # nor does the login `ana` own every folder called Ana
                found |= self._by_word.get(words(label)[0], set())
            return self._one("key" if keyed else "name", found | team if team - found else found)
        if team:
            return Match("team", tuple(sorted(team)))
        partial = self.partly_named(label)
        sure, weak = self._keys_inside(label)
        if sure:
            return self._one("key", sure if not partial or sure & partial else sure | partial)
        if teams := self._teams_inside(label):
            return self._one("team", teams | partial)
        return self._one("partial", weak & partial or weak | partial)

    def _one(self, how: Literal["key", "name", "team", "partial"], found: set[int]) -> Match:
        """Several people are one answer only when they are one team."""
        teams = {team_key(self._people[index].team) for index in found}
        if len(found) > 1 and (len(teams) > 1 or teams == {""}):
            return Match("unclear", tuple(sorted(found)))
        return Match(how if found else "none", tuple(sorted(found)))

    def _keys_inside(self, label: str) -> tuple[set[int], set[int]]:
        """Whose keys are in the label: unmistakable ones, and those that could be part of a name."""
        parts = words(label)
        sure: set[int] = set()
        weak: set[int] = set()
        numbers = [words(number) for number in re.findall(r"\d+", label)]
        for run in (*_longest_runs(parts, self._by_key), *numbers):
            owners = self._by_key.get(run, set())
            text = "".join(run)
            if text.isdigit():
                sure |= owners if len(text) >= _SHORTEST_NUMBER else set()
            elif len(text) < 4 or text in _FILLER or all(word in self._by_word for word in run):
                weak |= owners
            else:
                sure |= owners | self._by_name.get(text, set())
        return sure, weak

    def _teams_inside(self, label: str) -> set[int]:
        """A label that ends with a team's name, as in `ep1-os-feras`, or `Grupo 3` for team `3`."""
        parts = team_key(label).split()
        for start in range(1, len(parts)):
            name = " ".join(parts[start:])
            announced = parts[start - 1] in ("grupo", "equipe", "dupla", "time", "team", "group")
            distinct = (
                len(name) > 3 and not name.isdigit() and any(w not in self._by_word for w in parts[start:])
            )
            if name in self._by_team and (announced or distinct):
                return self._by_team[name]
        return set()


def _digits(key: str) -> tuple[str, ...]:
    """A student number without its punctuation."""
    return words(re.sub(r"\D", "", key)) if re.fullmatch(r"[\d.,/ -]+", key) else ()


def _longest_runs(
    parts: tuple[str, ...], known: dict[tuple[str, ...], set[int]]
) -> Iterable[tuple[str, ...]]:
    reached = 0
    for start in range(len(parts)):
        for end in range(min(len(parts), start + _LONGEST_KEY), max(start, reached), -1):
            if parts[start:end] in known:
                reached = end
                yield parts[start:end]
                break


class ClassList:
    def __init__(self, enrolments: Sequence[Enrolment]) -> None:
        self.by_id = {enrolment.id: enrolment for enrolment in enrolments}
        self._sharing: dict[str, list[Enrolment]] = defaultdict(list)
        self._bearers: dict[str, list[Enrolment]] = defaultdict(list)
        self._teams: dict[str, list[Enrolment]] = defaultdict(list)
        self._by_alias: dict[str, list[Enrolment]] = defaultdict(list)
        for enrolment in enrolments:
            for alias in set(map(folded, enrolment.aliases)):
                self._by_alias[alias].append(enrolment)
            if enrolment.work:
                self._sharing[enrolment.work.id].append(enrolment)
            if enrolment.person and (team := folded(enrolment.person.team)):
                self._teams[team].append(enrolment)
            for name in set(map(folded, _names(enrolment))):
                self._bearers[name].append(enrolment)

    def find(self, student: str) -> list[list[Enrolment]]:
        """Returns each person, and each team, that the name fits."""
        if student in self.by_id:
            return [[self.by_id[student]]]
        wanted = folded(student)
        found = [[enrolment] for enrolment in self._bearers.get(wanted, ())]
        team = self._teams.get(wanted)
        if team and team not in found:
            found.append(team)
        former = self._by_alias.get(wanted, [])
        if len(found) != 1 and former and (len(former) == 1 or former == self.with_partners(former[:1])):
            return [former]
        return found

    def named(self, student: str) -> list[Enrolment]:
        """Returns one person, or the members of one team. Raises InputError for any other name."""
        found = self.find(student)
        if len(found) == 1:
            return found[0]
        if found:
            people = join(map(_described, found), explain("or"))
            raise InputError(explain("student.several", student=student, people=people))
        known = [name for enrolment in self.by_id.values() for name in _names(enrolment)]
        known += [team[0].person.team for team in self._teams.values() if team[0].person]
        if near := get_close_matches(student, known, 1):
            raise InputError(
                explain("student.nobody", student=student, hint=explain("did-you-mean", name=near[0]))
            )
        raise InputError(  # a whole class is too long a list
            explain("student.nobody", student=student, hint=explain("student.hint")),
            in_terminal=f"nobody in this class is '{student}': "
            "copy an id from grades.csv, or give the --worksheet or --roster that knows them.",
        )

    def with_partners(self, enrolments: Sequence[Enrolment]) -> list[Enrolment]:
        """Returns these, and everyone who shares their work."""
        found = {}
        for enrolment in enrolments:
            for partner in self._sharing[enrolment.work.id] if enrolment.work else [enrolment]:
                found[partner.id] = partner
        return list(found.values())


def _described(group: list[Enrolment]) -> Text | str:
    if len(group) == 1:
        return f'{group[0].name} ("{group[0].id}")'
    return explain("student.team", ids=", ".join(enrolment.id for enrolment in group))


def _names(enrolment: Enrolment) -> list[str]:
    names = [enrolment.id, enrolment.name]
    if enrolment.person:
        names += [enrolment.person.name, *enrolment.person.keys, enrolment.person.number]
    elif enrolment.work:
        names.append(enrolment.work.origin.number)
    return [name for name in names if name]

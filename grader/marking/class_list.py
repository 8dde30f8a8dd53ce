"""Whom a name in a settings or an overrides file stands for."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from grader.core.errors import InputError, did_you_mean
from grader.core.results import Enrolment
from grader.core.texts.names import folded


class ClassList:
    def __init__(self, enrolments: Sequence[Enrolment]) -> None:
        self.by_id = {enrolment.id: enrolment for enrolment in enrolments}
        self._sharing: dict[str, list[Enrolment]] = defaultdict(list)
        self._bearers: dict[str, list[Enrolment]] = defaultdict(list)
        self._teams: dict[str, list[Enrolment]] = defaultdict(list)
        self._by_alias = {alias: enrolment for enrolment in enrolments for alias in enrolment.aliases}
        for enrolment in enrolments:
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
        if len(found) != 1 and student in self._by_alias:
            return [[self._by_alias[student]]]
        return found

    def named(self, student: str) -> list[Enrolment]:
        """Returns one person, or the members of one team. Raises InputError for any other name."""
        found = self.find(student)
        if len(found) == 1:
            return found[0]
        if found:
            raise InputError(
                f"'{student}' could be {' or '.join(map(_described, found))}: write one id instead."
            )
        known = [name for enrolment in self.by_id.values() for name in _names(enrolment)]
        hint = did_you_mean(
            student, known + [team[0].person.team for team in self._teams.values() if team[0].person]
        )
        if not hint.endswith("?"):  # a whole class is too long a list
            hint = "copy an id from grades.csv, or give the --worksheet or --roster that knows them."
        raise InputError(f"nobody in this class is '{student}': {hint}")

    def with_partners(self, enrolments: Sequence[Enrolment]) -> list[Enrolment]:
        """Returns these, and everyone who shares their work."""
        found = {}
        for enrolment in enrolments:
            for partner in self._sharing[enrolment.work.id] if enrolment.work else [enrolment]:
                found[partner.id] = partner
        return list(found.values())


def _described(group: list[Enrolment]) -> str:
    if len(group) == 1:
        return f'{group[0].name} ("{group[0].id}")'
    return f"the team of {', '.join(enrolment.id for enrolment in group)}"


def _names(enrolment: Enrolment) -> list[str]:
    names = [enrolment.id, enrolment.name]
    if enrolment.person:
        names += [enrolment.person.name, *enrolment.person.keys, enrolment.person.number]
    elif enrolment.work:
        names.append(enrolment.work.origin.number)
    return [name for name in names if name]

"""Whom each override is for. Those from any number of files add up, and two that disagree are refused."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from copy import copy
from pathlib import Path

from grader.core.errors import InputError, did_you_mean
from grader.core.results import Enrolment
from grader.core.texts.names import folded
from grader.marking.overrides import Override


class Decisions:
    def __init__(self, enrolments: Sequence[Enrolment]) -> None:
        self.enrolments = {enrolment.id: enrolment for enrolment in enrolments}
        self._sharing: dict[str, list[Enrolment]] = defaultdict(list)
        self._bearers: dict[str, list[Enrolment]] = defaultdict(list)
        self._teams: dict[str, list[Enrolment]] = defaultdict(list)
        for enrolment in enrolments:
            if enrolment.work:
                self._sharing[enrolment.work.id].append(enrolment)
            if enrolment.person and (team := folded(enrolment.person.team)):
                self._teams[team].append(enrolment)
            for name in set(map(folded, _names(enrolment))):
                self._bearers[name].append(enrolment)
        self._placed: dict[str, dict[tuple[str, str], Override]] = {}

    def emptied(self) -> Decisions:
        """The same class, with nothing decided."""
        fresh = copy(self)
        fresh._placed = {}
        return fresh

    def add(self, override: Override) -> None:
        enrolments = self.named(override.student, override.label)
        if override.kind in ("entry", "file"):
            _require_one_work(override, enrolments)
        for enrolment in self.with_partners(enrolments) if override.is_about_the_work else enrolments:
            placed = self._placed.setdefault(enrolment.id, {})
            other = placed.setdefault(override.subject, override)
            if other is not override and not other.agrees_with(override):
                raise InputError(
                    f"{other.full_label} and {override.full_label} disagree on the same "
                    f"{override.subject[0]} for {enrolment.name}: keep one of them."
                )
            if override.sha256 or override.replaces is not None:  # it confirms the other
                placed[override.subject] = override

    def of(self, person_id: str) -> list[Override]:
        return list(self._placed.get(person_id, {}).values())

    def entries_for(self, work_id: str) -> dict[str, str]:
        """By exercise."""
        overrides = [
            override for enrolment in self._sharing.get(work_id, ()) for override in self.of(enrolment.id)
        ]
        return {override.exercise: override.text for override in overrides if override.kind == "entry"}

    def repairs_for(self, person_id: str) -> dict[str, Path]:
        """By exercise."""
        return {override.exercise: override.repair for override in self.of(person_id) if override.repair}

    def named(self, student: str, where: str) -> list[Enrolment]:
        """One person, or the members of one team."""
        if student in self.enrolments:
            return [self.enrolments[student]]
        wanted = folded(student)
        found = {
            f'{enrolment.name} ("{enrolment.id}")': [enrolment] for enrolment in self._bearers.get(wanted, ())
        }
        team = self._teams.get(wanted)
        if team and team not in found.values():
            found[f"the team of {', '.join(enrolment.id for enrolment in team)}"] = team
        if len(found) == 1:
            return found.popitem()[1]
        if found:
            raise InputError(f"{where}: '{student}' could be {' or '.join(found)}: write one id instead.")
        enrolments = self.enrolments.values()
        known = [
            name
            for enrolment in enrolments
            for name in (*_names(enrolment), enrolment.person and enrolment.person.team)
            if name
        ]
        hint = did_you_mean(student, known)
        if not hint.endswith("?"):  # a whole class is too long a list
            hint = "copy an id from grades.csv, or give the --worksheet or --roster that knows them."
        raise InputError(f"{where}: nobody in this class is '{student}': {hint}")

    def with_partners(self, enrolments: Sequence[Enrolment]) -> list[Enrolment]:
        groups = (
            self._sharing[enrolment.work.id] if enrolment.work else [enrolment] for enrolment in enrolments
        )
        return list({enrolment.id: enrolment for group in groups for enrolment in group}.values())


def _require_one_work(override: Override, enrolments: Sequence[Enrolment]) -> None:
    works = {enrolment.work.id for enrolment in enrolments if enrolment.work}
    if len(works) > 1:
        problem = "has several submissions: name one member"
    elif not works and override.kind == "entry":
        problem = "handed nothing in: remove it, or name a file outside the download with file"
    else:
        return
    raise InputError(f"{override.label}: this sets the entry, but '{override.student}' {problem}.")


def _names(enrolment: Enrolment) -> list[str]:
    names = [enrolment.id, enrolment.name]
    if enrolment.person:
        names += [enrolment.person.name, *enrolment.person.keys, enrolment.person.number]
    elif enrolment.work:
        names.append(enrolment.work.origin.number)
    return [name for name in names if name]

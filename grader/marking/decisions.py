"""Whom each override is for. Those from any number of files add up, and two that disagree are refused."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from copy import copy
from pathlib import Path

from grader.core.errors import InputError, did_you_mean
from grader.core.results import Seat
from grader.core.texts.names import folded
from grader.marking.overrides import Override


class Decisions:
    def __init__(self, seats: Sequence[Seat]) -> None:
        self.seats = {seat.id: seat for seat in seats}
        self._sharing: dict[str, list[Seat]] = defaultdict(list)
        self._bearers: dict[str, list[Seat]] = defaultdict(list)
        self._teams: dict[str, list[Seat]] = defaultdict(list)
        for seat in seats:
            if seat.work:
                self._sharing[seat.work.id].append(seat)
            if seat.person and (team := folded(seat.person.team)):
                self._teams[team].append(seat)
            for name in set(map(folded, _names(seat))):
                self._bearers[name].append(seat)
        self._placed: dict[str, dict[tuple[str, str], Override]] = {}

    def emptied(self) -> Decisions:
        """The same class, with nothing decided."""
        fresh = copy(self)
        fresh._placed = {}
        return fresh

    def add(self, override: Override) -> None:
        seats = self.named(override.student, override.label)
        if override.kind in ("entry", "file"):
            _require_one_work(override, seats)
        for seat in self.with_partners(seats) if override.is_about_the_work else seats:
            placed = self._placed.setdefault(seat.id, {})
            other = placed.setdefault(override.subject, override)
            if other is not override and not other.agrees_with(override):
                raise InputError(
                    f"{other.full_label} and {override.full_label} disagree on the same "
                    f"{override.subject[0]} for {seat.name}: keep one of them."
                )
            if override.sha256 or override.replaces is not None:  # it confirms the other
                placed[override.subject] = override

    def of(self, seat_id: str) -> list[Override]:
        return list(self._placed.get(seat_id, {}).values())

    def entries_for(self, work_id: str) -> dict[str, str]:
        """By exercise."""
        overrides = [override for seat in self._sharing.get(work_id, ()) for override in self.of(seat.id)]
        return {override.exercise: override.text for override in overrides if override.kind == "entry"}

    def repairs_for(self, seat_id: str) -> dict[str, Path]:
        """By exercise."""
        return {override.exercise: override.repair for override in self.of(seat_id) if override.repair}

    def named(self, student: str, where: str) -> list[Seat]:
        """One person, or the members of one team."""
        if student in self.seats:
            return [self.seats[student]]
        wanted = folded(student)
        found = {f'{seat.name} ("{seat.id}")': [seat] for seat in self._bearers.get(wanted, ())}
        team = self._teams.get(wanted)
        if team and team not in found.values():
            found[f"the team of {', '.join(seat.id for seat in team)}"] = team
        if len(found) == 1:
            return found.popitem()[1]
        if found:
            raise InputError(f"{where}: '{student}' could be {' or '.join(found)}: write one id instead.")
        seats = self.seats.values()
        known = [name for seat in seats for name in (*_names(seat), seat.person and seat.person.team) if name]
        hint = did_you_mean(student, known)
        if not hint.endswith("?"):  # a whole class is too long a list
            hint = "copy an id from grades.csv, or give the --worksheet or --roster that knows them."
        raise InputError(f"{where}: nobody in this class is '{student}': {hint}")

    def with_partners(self, seats: Sequence[Seat]) -> list[Seat]:
        groups = (self._sharing[seat.work.id] if seat.work else [seat] for seat in seats)
        return list({seat.id: seat for group in groups for seat in group}.values())


def _require_one_work(override: Override, seats: Sequence[Seat]) -> None:
    works = {seat.work.id for seat in seats if seat.work}
    if len(works) > 1:
        problem = "has several submissions: name one member"
    elif not works and override.kind == "entry":
        problem = "handed nothing in: remove it, or name a file outside the download with file"
    else:
        return
    raise InputError(f"{override.label}: this sets the entry, but '{override.student}' {problem}.")


def _names(seat: Seat) -> list[str]:
    names = [seat.id, seat.name]
    if seat.person:
        names += [seat.person.name, *seat.person.keys, seat.person.number]
    elif seat.work:
        names.append(seat.work.origin.number)
    return [name for name in names if name]

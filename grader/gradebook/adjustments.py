"""Applies overrides and the deadline to a grade, leaving a record of each step."""

from __future__ import annotations

import hashlib
import json
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial

from grader.course.deadline import Deadline
from grader.errors import InputError, did_you_mean
from grader.gradebook.lateness import with_lateness
from grader.gradebook.marks import doubts, mark_of, score_of, sum_of
from grader.gradebook.overrides import Override
from grader.gradebook.scale import on_scale
from grader.results import Adjustment, Conditions, Grade, Mark, Note, Seat, Verdict
from grader.texts import OwnCatalogue, Text, join
from grader.texts.names import folded
from grader.texts.numbers import number_text

say = OwnCatalogue("adjusting")

SHORT_HASH = 12


def files_digest(grade: Grade) -> str:
    """Of the graded files' contents. Their names are left out, since a platform may renumber them."""
    return hashlib.sha256(json.dumps([digest for _, digest in grade.hashes]).encode()).hexdigest()


class Adjuster:
    def __init__(self, seats: Sequence[Seat], conditions: Conditions, deadline: Deadline | None) -> None:
        self._conditions, self._deadline = conditions, deadline
        self._seats = {seat.id: seat for seat in seats}
        self._sharing: dict[str, list[Seat]] = defaultdict(list)
        for seat in seats:
            if seat.work:
                self._sharing[seat.work.id].append(seat)
        self._overrides: dict[str, list[Override]] = {}
        self._entries: dict[str, dict[str, str]] = {}
        self._extensions: dict[str, datetime] = {}
        for student, until in deadline.extensions if deadline else ():
            for seat in self._with_partners(self._named(student, "[deadline.extensions]")):
                self._extensions[seat.id] = max(until, self._extensions.get(seat.id, until))

    def add(self, override: Override) -> None:
        seats = self._named(override.student, override.label)
        if override.kind == "entry":
            works = {seat.work.id for seat in seats if seat.work}
            if len(works) != 1:
                problem = (
                    "has several submissions: name one member" if works else "handed nothing in: remove it"
                )
                raise InputError(
                    f"{override.label}: this sets the entry, but '{override.student}' {problem}."
                )
            self._entries.setdefault(works.pop(), {})[override.exercise] = override.text
        for seat in self._with_partners(seats) if override.kind in ("check", "entry") else seats:
            placed = self._overrides.setdefault(seat.id, [])
            for other in placed:
                same = override.kind in ("mark", "entry") or other.text == override.text
                if same and (other.kind, other.exercise) == (override.kind, override.exercise):
                    what = f"the same {override.kind} for {seat.name}"
                    raise InputError(f"{other.label} and {override.label} set {what}: keep one of them.")
            placed.append(override)

    def entries_for(self, work_id: str) -> dict[str, str]:
        """By exercise."""
        return self._entries.get(work_id, {})

    def overrides_of(self, seat_id: str) -> list[str]:
        return [_key(seat_id, override) for override in self._overrides.get(seat_id, ())]

    def apply(self, grade: Grade, first_seen: Mapping[str, str]) -> Grade:
        """`first_seen` has, for a key of `overrides_of`, the `files_digest` when it was first applied."""
        overrides = self._overrides.get(grade.id, [])

        def of_kind(kind: str) -> list[Override]:
            return [override for override in overrides if override.kind == kind]

        for override in of_kind("entry"):
            text = say("entry", file=override.text.rpartition("/")[2], reason=override.reason)
            titles = [section.title for section in grade.sections if section.id == override.exercise]
            grade = _recorded(grade, Adjustment("entry", join([*titles, text], ": ")))
            grade = _settled(grade, partial(_is_about_the_entry, override.exercise))
        for override in of_kind("check"):
            grade = self._with_check(grade, override)
        if self._deadline:
            partners = self._with_partners([self._seats[grade.id]] if grade.id in self._seats else [])
            extension = self._extensions.get(grade.id)
            grade = with_lateness(grade, partners, self._deadline, extension, self._conditions)
        for override in of_kind("mark"):
            text = say("mark", reason=override.reason)
            grade = _recorded(grade, Adjustment("mark", text, grade.score, override.score))
            # A mark answers every doubt about the work, but not the doubts about whose it is.
            grade = _settled(grade, lambda note: note not in self._seats[grade.id].review)  # noqa: B023
        for override in of_kind("comment"):
            text = say("comment", comment=override.text, reason=override.reason)
            grade = _recorded(grade, Adjustment("comment", text))
        for override in overrides:
            if _is_stale(override, grade, first_seen):
                digest = grade.identifier[:SHORT_HASH]
                key = "stale-override" if digest else "stale-override.no-file"
                text = say(key, position=override.position, digest=digest)
                grade = _flagged(grade, "stale-override", text)
        return grade

    def _named(self, student: str, where: str) -> list[Seat]:
        """One person, or the members of one team."""
        if student in self._seats:
            return [self._seats[student]]
        wanted, seats = folded(student), self._seats.values()
        found = {
            f'{seat.name} ("{seat.id}")': [seat] for seat in seats if wanted in map(folded, _names(seat))
        }
        team = [seat for seat in seats if seat.person and wanted and folded(seat.person.team) == wanted]
        if team and team not in found.values():
            found[f"the team of {', '.join(seat.id for seat in team)}"] = team
        if len(found) == 1:
            return found.popitem()[1]
        if found:
            raise InputError(f"{where}: '{student}' could be {' or '.join(found)}: write one id instead.")
        known = [name for seat in seats for name in (*_names(seat), seat.person and seat.person.team) if name]
        hint = did_you_mean(student, known)
        if not hint.endswith("?"):  # a whole class is too long a list
            hint = "copy an id from grades.csv, or give the --worksheet or --roster that knows them."
        raise InputError(f"{where}: nobody in this class is '{student}': {hint}")

    def _with_partners(self, seats: Sequence[Seat]) -> list[Seat]:
        groups = (self._sharing[seat.work.id] if seat.work else [seat] for seat in seats)
        return list({seat.id: seat for group in groups for seat in group}.values())

    def _with_check(self, grade: Grade, override: Override) -> Grade:
        old = next((mark for mark in grade.marks if mark.criterion.id == override.text), None)
        if old is None or grade.score is None:
            text = say("override-unused", position=override.position, check=override.text)
            return _flagged(grade, "override-unused", text)
        marks = tuple(_overridden(old, override) if mark is old else mark for mark in grade.marks)
        score = score_of(marks, self._conditions)
        text = say(
            "check",
            title=old.criterion.title,
            score=number_text(override.score),
            points=number_text(old.criterion.points),
            reason=override.reason,
        )
        grade = on_scale(replace(grade, marks=marks), self._conditions)
        grade = _recorded(grade, Adjustment("check", text, grade.score, score))
        section = old.criterion.section  # doubts are about one exercise
        own = tuple(mark for mark in marks if mark.criterion.section == section)
        earned = sum_of(mark.score for mark in own) if section else score
        left = [note.code for note in doubts(own, earned)]
        untrue = {"zero": earned > 0, "much-blocked": "much-blocked" not in left}
        return _settled(grade, lambda note: note.section == section and untrue.get(note.code, False))


def _names(seat: Seat) -> list[str]:
    names = [seat.id, seat.name]
    if seat.person:
        names += [seat.person.name, *seat.person.keys, seat.person.number]
    elif seat.work:
        names.append(seat.work.origin.number)
    return [name for name in names if name]


def _key(seat_id: str, override: Override) -> str:
    return f"{seat_id}:{override.key}"


def _is_about_the_entry(exercise: str, note: Note) -> bool:
    return note.section == exercise and note.code in ("ambiguous-entry", "too-many-files")


def _is_stale(override: Override, grade: Grade, first_seen: Mapping[str, str]) -> bool:
    if override.sha256:
        return not grade.identifier.startswith(override.sha256)
    return first_seen.get(_key(grade.id, override)) not in (None, files_digest(grade))


def _overridden(mark: Mark, override: Override) -> Mark:
    decided = say("check-decided", reason=override.reason)
    verdict = Verdict(mark.verdict.id, "passed" if override.passed else "failed", decided)
    if not override.passed and mark.verdict.status in ("failed", "advice"):  # its evidence still holds
        verdict = replace(mark.verdict, status="failed", finding=join([mark.verdict.finding, decided], "\n"))
    hidden_cause = mark.hidden_cause and not override.passed
    return replace(mark_of(mark.criterion, verdict), score=override.score, hidden_cause=hidden_cause)


def _recorded(grade: Grade, adjustment: Adjustment) -> Grade:
    if adjustment.after is not None:
        grade = replace(grade, state="graded", score=adjustment.after)
    return replace(grade, adjustments=(*grade.adjustments, adjustment))


def _flagged(grade: Grade, code: str, text: Text) -> Grade:
    return replace(grade, review=(*grade.review, Note(code, text)))


def _settled(grade: Grade, answered: Callable[[Note], bool]) -> Grade:
    return replace(grade, review=tuple(note for note in grade.review if not answered(note)))

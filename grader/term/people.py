"""Who is who, across assignments and platforms. A row is a person's only beyond doubt."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Literal

from grader.core.results import Person
from grader.grading.class_summary import Row
from grader.marking.directory import Directory, is_anonymous, name_words, spellings, team_key, words
from grader.term.assignments import Column

Label = tuple[str, tuple[str, ...]]  # a row's name and keys
Place = tuple[str, Row]  # a row, with the name of its assignment
Kind = Literal["unclear", "nobody", "twice", "team", "unknown-person"]
_MOST_WORDS = 3  # a name with more tells no more


@dataclass(eq=False)
class Student:
    person: Person
    columns: Mapping[str, str] = field(default_factory=dict)  # their row of the roster, by heading
    rows: dict[str, list[Row]] = field(default_factory=dict)  # by assignment; several, if that is in doubt
    is_stray: bool = False  # it is only work that matches nobody, or may be someone else's

    def works(self, assignment: str) -> list[Row]:
        return [row for row in self.rows.get(assignment, ()) if row.work]


@dataclass
class Doubt:
    kind: Kind
    label: Label
    candidates: Sequence[Student]
    places: list[Place] = field(default_factory=list)
    written: str = ""  # whom `course.toml` says that it is, if that is nobody


@dataclass(frozen=True)
class _Match:
    people: tuple[int, ...] = ()
    is_sure: bool = False  # then several people are a team


class People:
    """`students` has the roster's people or, with no roster, everyone who appears; and then the strays."""

    def __init__(
        self, roster: Sequence[Student], columns: Sequence[Column], identities: Mapping[str, str]
    ) -> None:
        self.students, self._has_roster = list(roster), bool(roster)
        self._doubts: dict[object, Doubt] = {}
        self._strays: dict[Label, Student] = {}
        self._lasting: dict[str, int] = {}  # by a platform's id
        self._index()
        settled, rounds = [], defaultdict(list)
        for position, column in enumerate(columns):
            for row in column.rows:
                who = identities.get(f"{column.name}/{row.id}", identities.get(row.id))
                if who is None:
                    rounds[-_detail(row.name, bool(row.keys)), position].append(row)
                elif who:
                    settled.append((column.name, row, who))
        # Rows that say more come first, so that one that says less is compared with all whom it could be.
        unsure = []
        for (_, position), rows in sorted(rounds.items()):
            unsure += self._place(columns[position].name, rows)
        for assignment, row, who in settled:
            self._place_as_told(assignment, row, who)
        for assignment, row, match in unsure:
            self._leave_in_doubt(assignment, row, match)
        self._find_second_works()
        self._find_teams_work(columns, {(assignment, row.id) for assignment, row, _ in settled})
        self.students += self._strays.values()
        self.doubts = list(self._doubts.values())

    def reference(self, student: Student) -> str:
        """Returns what `course.toml` can call them."""
        for name in (*student.person.keys, student.person.name):
            if self.named(name) == [student]:
                return name
        return next((f"{name}/{rows[0].id}" for name, rows in student.rows.items()), student.person.name)

    def _index(self) -> None:
        self._directory = Directory([student.person for student in self.students])
        self._matches: dict[Label, _Match] = {}

    def _place(self, assignment: str, rows: Sequence[Row]) -> list[tuple[str, Row, _Match]]:
        """Gives each row to its person. Returns those that are in doubt."""
        left, unsure, count = [], [], len(self.students)
        for row in rows:
            match = self._match(row)
            if not match.is_sure:
                left.append((row, match))
            for index in match.people if match.is_sure else ():
                self._give(index, assignment, row)
        for row, match in left:
            # Whoever has another row of this assignment is another person.
            could_be = [i for i in match.people if assignment not in self.students[i].rows]
            if is_anonymous(row.name) and not row.keys:
                unsure.append((assignment, row._replace(name=f"{assignment}/{row.id}"), _Match()))
            elif self._has_roster or could_be:
                unsure.append((assignment, row, match))
            else:
                self.students.append(Student(Person(row.name, tuple(row.keys))))
                self._give(len(self.students) - 1, assignment, row)
        if len(self.students) > count:
            self._index()
        return unsure

    def _give(self, index: int, assignment: str, row: Row) -> None:
        self.students[index].rows.setdefault(assignment, []).append(row)
        if row.lasting_id:
            self._lasting[row.lasting_id] = index

    def _match(self, row: Row) -> _Match:
        label = (row.name, tuple(row.keys))
        if label not in self._matches:
            self._matches[label] = self._by_keys(*label) or self._by_name(*label)
        match = self._matches[label]
        if not match.is_sure and self._lasting.get(row.lasting_id, -1) in match.people:
            return _Match((self._lasting[row.lasting_id],), is_sure=True)
        return match

    def _by_keys(self, name: str, keys: tuple[str, ...]) -> _Match | None:
        keyed = {index for key in keys for index in self._directory.with_key(key)}
        if not keyed:
            return None
        named = self._directory.named(name)
        found = tuple(sorted(keyed & named or keyed))
        is_one = len(found) == 1 and (not named or found[0] in named)
        if is_one and _could_be_called(self.students[found[0]].person, name, keys):
            return _Match(found, is_sure=True)
        return _Match(tuple(sorted(keyed | named)))

    def _by_name(self, name: str, keys: tuple[str, ...]) -> _Match:
        if not self._has_roster:  # a folder's name is all that is known of its owner
            same = [i for i in self._directory.named(name) if self.students[i].person == Person(name, keys)]
            if len(same) == 1 and len(self._directory.named(name)) == 1:
                return _Match((same[0],), is_sure=True)
        found = self._directory.find(name)
        sorts = set(map(_sort_of, keys))
        # An e-mail that differs from the known one may be a namesake's.
        differs = any(_sort_of(key) in sorts for i in found.people for key in self.students[i].person.keys)
        is_one = found.how in ("key", "name") and len(found.people) == 1
        return _Match(found.people, (is_one or found.how == "team") and not differs)

    def named(self, who: str) -> list[Student]:
        """Returns the person, or the team, that `course.toml` means by that."""
        assignment, _, id = who.partition("/")
        owners = [
            one for one in self.students if id and id in [row.id for row in one.rows.get(assignment, ())]
        ]
        keyed = [self.students[index] for index in self._directory.with_key(who)]
        exact = [one for one in keyed if who.casefold() in map(str.casefold, one.person.keys)]
        match = self._by_name(who, ())
        return owners or exact or [self.students[index] for index in match.people if match.is_sure]

    def _place_as_told(self, assignment: str, row: Row, who: str) -> None:
        owners = self.named(who)
        for student in owners:
            student.rows.setdefault(assignment, []).append(row)
        if not owners:
            self._doubt("unknown-person", assignment, row, ()).written = who
            self._keep_apart(assignment, row)

    def _leave_in_doubt(self, assignment: str, row: Row, match: _Match) -> None:
        if row.work or row.pending:  # or else there is nothing to give anyone
            candidates = [self.students[index] for index in match.people]
            self._doubt("unclear" if candidates else "nobody", assignment, row, candidates)
            self._keep_apart(assignment, row)

    def _keep_apart(self, assignment: str, row: Row) -> None:
        label = (row.name, tuple(row.keys))
        stray = self._strays.setdefault(label, Student(Person(*label), is_stray=True))
        stray.rows.setdefault(assignment, []).append(row)

    def _find_second_works(self) -> None:
        for student in self.students:
            for assignment, rows in student.rows.items():
                for row in student.works(assignment) if rows[1:] and student.works(assignment)[1:] else ():
                    self._doubt("twice", assignment, row, [student])

    def _find_teams_work(self, columns: Sequence[Column], settled: Collection[tuple[str, str]]) -> None:
        """Where no team handed in more than one piece of work, a member who has none may share their team's."""
        teams = defaultdict(list)
        for student in self.students:
            if student.person.team:
                teams[team_key(student.person.team)].append(student)
        for name in [column.name for column in columns]:
            works = [{row.work: row for one in team for row in one.works(name)} for team in teams.values()]
            for team, own in (
                zip(teams.values(), works, strict=True) if max(map(len, works), default=0) == 1 else ()
            ):
                without = [student for student in team if not student.works(name)]
                for row in own.values() if without else ():
                    if (name, row.id) not in settled:
                        self._doubt("team", name, row, without)

    def _doubt(self, kind: Kind, assignment: str, row: Row, candidates: Sequence[Student]) -> Doubt:
        label = (row.name, tuple(row.keys))
        doubt = self._doubts.setdefault((kind, label, *candidates), Doubt(kind, label, candidates))
        doubt.places.append((assignment, row))
        return doubt


@cache
def _detail(name: str, has_keys: bool) -> int:
    return _MOST_WORDS + 1 if has_keys else min(len(name_words(name)), _MOST_WORDS)


def _sort_of(key: str) -> str:
    return "e-mail" if "@" in key else "number" if re.fullmatch(r"[\d.,/ -]+", key) else "login"


def _could_be_called(person: Person, name: str, keys: Sequence[str]) -> bool:
    """Returns False for a name that has nothing of theirs, since two systems may give two people one number."""
    if name in keys or person.name in person.keys:
        return True
    return bool(name_words(name) & name_words(person.name)) or "".join(words(name)) in spellings(person.name)

"""A person has one id, whether or not they have handed anything in."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from grader.core.results import Enrolment, Person
from grader.core.texts.names import first_free, folded
from grader.marking.directory import words


def with_ids(rows: Sequence[Enrolment], earlier: Sequence[Enrolment]) -> list[Enrolment]:
    """Returns the rows, each with an id that no other has. A row comes with its own work's id, or with none."""
    ids: dict[int, str] = {}
    taken: set[str] = set()
    for signs_of in (_signs_of_person, _signs_of_work):
        before = {sign: old.id for old in earlier for sign in signs_of(old)}
        for index, row in enumerate(rows):
            known = [before[sign] for sign in (*signs_of(row), ("name", folded(row.name))) if sign in before]
            if index not in ids and known and known[0] not in taken:
                ids[index] = known[0]
                taken.add(known[0])
    style = _commonest_style(rows)
    for index, row in sorted(enumerate(rows), key=lambda pair: not pair[1].id):
        if index not in ids:
            wanted = row.id or next(filter(None, _namings(row.person)[style:]), "student")
            ids[index] = first_free(wanted, taken.__contains__)
            taken.add(ids[index])
    named = []
    for index, row in enumerate(rows):
        aliases = (*row.aliases, _slug(row.person)) if row.person else row.aliases
        named.append(replace(row, id=ids[index], name=row.name or ids[index], aliases=aliases))
    return named


def _signs_of_person(row: Enrolment) -> list[tuple[str, str]]:
    """Returns what tells this person from any other. A name does only where there is nothing else."""
    if row.person is None:
        return []
    signs = [("number", row.person.number)] if row.person.number else []
    return signs + [("key", key.casefold()) for key in row.person.keys] or [("name", folded(row.name))]


def _signs_of_work(row: Enrolment) -> list[tuple[str, str]]:
    is_own = row.work and row.work.id in (row.id, *row.aliases)
    return [("work", id) for id in (row.work.id, *row.earlier_works)] if row.work and is_own else []


def _namings(person: Person | None) -> list[str]:
    """Returns what a folder with this person's work might be called. Each kind has its place in the list."""
    if person is None:
        return []
    keys = (*person.keys, "", "", "")[:3]
    return [
        person.id,
        *(key.partition("@")[0] for key in keys),
        *keys,
        _slug(person, has_key=False),
        person.name,
        person.name.replace(" ", ""),
    ]


def _commonest_style(rows: Sequence[Enrolment]) -> int:
    """Returns the place in `_namings` of the kind of name that most work has, so that an absentee gets its like."""
    places = [_namings(row.person).index(row.id) for row in rows if row.id and row.id in _namings(row.person)]
    return max(sorted(set(places)), key=places.count, default=0)


def _slug(person: Person, has_key: bool = True) -> str:
    """Returns a name such as `ana-lima-101`."""
    key = person.number or next(iter(person.keys), "").partition("@")[0]
    parts = ["-".join(words(person.name))[:60], "-".join(words(key))[:30] if has_key else ""]
    return "-".join(dict.fromkeys(part for part in parts if part))

"""A person has one id, whether or not they have handed anything in."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from grader.core.results import Enrolment, Person
from grader.core.texts.names import first_free, folded
from grader.marking.directory import words


def with_ids(rows: Sequence[Enrolment], earlier: Sequence[Enrolment]) -> list[Enrolment]:
    """Returns the rows, each with an id that no other has. A row comes with its own work's id, or with none."""
    before = _same_people(rows, earlier)
    ids = {index: old.id for index, old in before.items()}
    taken, style = set(ids.values()), _commonest_style(rows)
    for index, row in sorted(enumerate(rows), key=lambda pair: not pair[1].id):
        if index not in ids:
            wanted = row.id or next(filter(None, _possible_ids(row.person)[style:]), "student")
            ids[index] = first_free(wanted, taken.__contains__)
            taken.add(ids[index])
    named = []
    for index, row in enumerate(rows):
        aliases = [*row.aliases, _slug(row.person)] if row.person else list(row.aliases)
        if (old := before.get(index)) and old.name != row.name:  # as when blind marking ends
            aliases += [old.name]
        aliases += [alias for alias in old.aliases if not old.work or alias != old.work.id] if old else []
        named.append(
            replace(row, id=ids[index], name=row.name or ids[index], aliases=tuple(dict.fromkeys(aliases)))
        )
    return named


def _same_people(rows: Sequence[Enrolment], earlier: Sequence[Enrolment]) -> dict[int, Enrolment]:
    """Returns the earlier row of each, by its position. A roster's numbers may shift, so names come before them."""
    found: dict[int, Enrolment] = {}
    ways: list[Callable[[Enrolment], list[str]]] = [_name_with_keys, _name, _keys, _own_work]
    for way in ways:
        used = {old.id for old in found.values()}
        olds, news = defaultdict(list), defaultdict(list)
        for old in earlier:
            for label in way(old) if old.id not in used else ():
                olds[label].append(old)
        for index, row in enumerate(rows):
            for label in way(row) if index not in found else ():
                news[label].append(index)
        for label, (index, *rivals) in news.items():
            if len(olds[label]) == 1 and not rivals and index not in found and olds[label][0].id not in used:
                found[index] = olds[label][0]
                used.add(olds[label][0].id)
    return found


def _is_listed(row: Enrolment) -> bool:
    """Returns False for a row that only a download's folder speaks of, which may be a group's."""
    return row.person is not None and bool(row.person.id or not row.person.number)


def _keys(row: Enrolment) -> list[str]:
    if row.person is None or not _is_listed(row):
        return []
    return [f"number {row.person.number}"] * bool(row.person.number) + [
        key.casefold() for key in row.person.keys
    ]


def _name(row: Enrolment) -> list[str]:
    return [folded(row.name)] if _is_listed(row) else []


def _name_with_keys(row: Enrolment) -> list[str]:
    return [f"{folded(row.name)} {key}" for key in _keys(row)]


def _own_work(row: Enrolment) -> list[str]:
    """Returns the ids of what they handed in under their own name, and not a team's."""
    is_own = row.work and (row.id == row.work.id or (row.id and row.work.id in row.aliases))
    return [row.work.id, *row.earlier_works] if row.work and is_own else []


def _possible_ids(person: Person | None) -> list[str]:
    """Returns what a folder with this person's work might be called. Each style has its place in the list."""
    if person is None:
        return []
    keys = (*person.keys, "", "", "")[:3]
    names = [_slug(person, has_key=False), person.name, person.name.replace(" ", "")]
    return [person.id, *(key.partition("@")[0] for key in keys), *keys, *names]


def _commonest_style(rows: Sequence[Enrolment]) -> int:
    """Returns the place in `_possible_ids` of the style that most work has, so that an absentee gets its like."""
    places = [
        _possible_ids(row.person).index(row.id)
        for row in rows
        if row.id and row.id in _possible_ids(row.person)
    ]
    return max(sorted(set(places)), key=places.count, default=0)


def _slug(person: Person, has_key: bool = True) -> str:
    """Returns a name such as `ana-lima-101`."""
    key = person.number or next(iter(person.keys), "").partition("@")[0]
    parts = ["-".join(words(person.name))[:60], "-".join(words(key))[:30] if has_key else ""]
    return "-".join(dict.fromkeys(part for part in parts if part))

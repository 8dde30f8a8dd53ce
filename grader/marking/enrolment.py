"""Gives every person and every piece of work a row of the gradebook."""

from __future__ import annotations

import html
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from grader.core.errors import InputError
from grader.core.results.people import Enrolment, Origin, Person, Sheet, Work
from grader.core.results.submission import Note
from grader.core.texts import OwnCatalogue
from grader.core.texts.names import first_few, first_free, letters
from grader.marking.directory import Directory, Match, name_words, spellings, team_key, words

say = OwnCatalogue("enrolment")

_MOST_LISTED = 6
_Notes = dict[int, list[Note]]  # by the person's position


def enrol(
    works: Sequence[Work], roster: Sequence[Person] = (), sheet: Sheet | None = None
) -> tuple[Enrolment, ...]:
    """The seats, sorted by id. Raises InputError if the sheet is not this download's."""
    works = sorted(works, key=lambda work: work.id)
    if not roster and sheet is None:
        return tuple(Enrolment(work.id, work.name, _platform_person(work), work) for work in works)
    notes: _Notes = defaultdict(list)
    people = _merge([person for _, person in sheet.people], roster, notes) if sheet else list(roster)
    directory = Directory(people)
    joined = _join_by_number(works, sheet, people, notes) if sheet else {}
    own: dict[int, Work] = {}
    strays = []
    matches = [(work, joined.get(work.id) or directory.find(work.name)) for work in works]
    for work, match in sorted(matches, key=lambda pair: pair[1].how == "partial"):
        if remarks := _claim(work, match, people, own, notes):
            strays.append(Enrolment(work.id, work.name, None, work, remarks))
    shared = _share_in_teams(people, own, notes)
    taken = {work.id.casefold() for work in works}
    enrolments = []
    for index, person in enumerate(people):
        their_work = own.get(index) or shared.get(index)
        person_id = own[index].id if index in own else _new_id(person, taken)
        review = tuple(dict.fromkeys((*notes[index], *_status_notes(person, their_work))))
        enrolments.append(Enrolment(person_id, person.name or person_id, person, their_work, review))
    return tuple(sorted(enrolments + strays, key=lambda enrolment: enrolment.id))


def _note(code: str, **slots: str) -> Note:
    return Note(code, say(code, **slots))


def _listed(names: Iterable[str]) -> str:
    return first_few(sorted(names), _MOST_LISTED)


def _described(person: Person) -> str:
    detail = next(iter(person.keys), person.number)
    return f"{person.name} ({detail})" if detail else person.name


def _platform_person(work: Work) -> Person | None:
    return Person(work.name, number=work.origin.number) if work.origin.number else None


def _merge(listed: list[Person], roster: Sequence[Person], notes: _Notes) -> list[Person]:
    """The sheet's people, with the roster's teams and keys, and then those only on the roster."""
    directory = Directory(listed)
    people = list(listed)
    claims: dict[int, list[tuple[int, Person]]] = defaultdict(list)
    missing = []
    for person in roster:
        keyed = {index for key in person.keys for index in directory.with_key(key)}
        named = directory.named(person.name)
        found = keyed & named or keyed | named or directory.partly_named(person.name)
        if len(found) == 1:
            claims[min(found)].append((0 if keyed else 1 if named else 2, person))
        elif found:
            for index in found:
                notes[index].append(_note("roster-unclear", person=_described(person)))
        if len(found) != 1 and not (keyed or named):
            missing.append(person)
    for index, rivals in claims.items():
        (doubt, person), *others = sorted(rivals, key=lambda rival: rival[0])
        missing += [other for _, other in others]
        if others and others[0][0] == doubt:
            missing.append(person)
            notes[index].append(_note("roster-unclear", person=_described(person)))
            continue
        if doubt == 2:
            notes[index].append(_note("roster-partial", person=_described(person)))
        keys = tuple(dict.fromkeys(listed[index].keys + person.keys))
        team = listed[index].team or person.team
        people[index] = replace(listed[index], keys=keys, team=team, columns=person.columns)
    for person in missing:
        notes[len(people)].append(_note("not-in-sheet"))
        people.append(person)
    return people


def _join_by_number(
    works: Sequence[Work], sheet: Sheet, people: list[Person], notes: _Notes
) -> dict[str, Match]:
    """The match of each work that came from a platform, by the work's id."""
    listed = Directory([person for _, person in sheet.people])  # only the platform's own groups
    by_number = {person.number: index for index, (_, person) in enumerate(sheet.people) if person.number}
    in_file_names = _groups_in_file_names(sheet)
    joined: dict[str, Match] = {}
    agreeing, conflicting = 0, []
    downloaded = [work for work in works if work.origin.platform]
    for work in downloaded:
        if work.origin.platform != sheet.platform:
            raise InputError(
                f"The work comes from {work.origin.platform.title()} and the sheet from "
                f"{sheet.platform.title()}: download both from the same assignment."
            )
        index = by_number.get(work.origin.number)
        namesakes = listed.named(work.name)
        members = listed.team(work.name) or in_file_names.get(letters(work.name))
        if sheet.platform == "moodle" and members and index not in namesakes:
            same = len({people[member].team for member in members}) == 1
            match = Match("team" if same else "unclear", tuple(sorted(members)))
        elif index is not None and _names_agree(work.name, people[index]):
            match = Match("key", (index,))
        elif index is not None and sheet.platform == "canvas" and not namesakes:
            match = Match("key", (index,))  # Canvas names a group's file after the group
            if not people[index].team:
                notes[index].append(_note("other-name", work=work.name))
        else:
            candidates = namesakes if index is None else namesakes | {index}
            match = Match("unclear" if candidates else "none", tuple(sorted(candidates)))
            conflicting += [work] if candidates else []
        agreeing += match.how in ("key", "team")
        joined[work.id] = match
    if downloaded and len(conflicting) >= agreeing:
        example = (conflicting or downloaded)[0]
        raise InputError(
            f"The sheet seems to be from another assignment, as it has no row for {example.name} with "
            f"number {example.origin.number or '(none)'}: download it from the same assignment as the work."
        )
    return joined


def _groups_in_file_names(sheet: Sheet) -> dict[str, set[int]]:
    """Moodle writes a group's name as HTML and then drops its punctuation: `A & B/C` becomes `A amp; BC`."""
    groups = defaultdict(set)
    for index, (_, person) in enumerate(sheet.people):
        for spelling in (person.team, html.escape(person.team, quote=False)):
            if letters(spelling):
                groups[letters(spelling)].add(index)
    return groups


def _names_agree(label: str, person: Person) -> bool:
    ours, theirs = name_words(label), name_words(person.name)
    hidden = not theirs or (ours | theirs) & {"participant", "participante", "anon"}
    same = "".join(words(label)) in spellings(person.name)
    return bool(hidden) or same or ours <= theirs or theirs <= ours


def _claim(
    work: Work, match: Match, people: list[Person], own: dict[int, Work], notes: _Notes
) -> tuple[Note, ...]:
    """Gives the work to its owner, or returns the reasons why it stays in a seat of its own."""
    if match.how == "none":
        return (_note("matches-nobody", work=work.name),)
    names = _listed(_described(people[index]) for index in match.people)
    if match.how == "unclear":
        for index in match.people:
            notes[index].append(_note("may-be-theirs", work=work.id))
        return (Note("matches-nobody", say("matches-several", work=work.name, people=names)),)
    if earlier := next((own[index] for index in match.people if index in own), None):
        for index in match.people:
            notes[index].append(_note("several-works", used=earlier.id, other=work.id))
        return (_note("second-work", people=names, used=earlier.id),)
    own[match.people[0]] = work
    if match.how == "partial":
        for index in match.people:
            notes[index].append(_note("partial-name", work=work.name, person=names))
    return ()


def _share_in_teams(people: list[Person], own: dict[int, Work], notes: _Notes) -> dict[int, Work]:
    teams = defaultdict(list)
    for index, person in enumerate(people):
        if person.team:
            teams[team_key(person.team)].append(index)
    shared: dict[int, Work] = {}
    for team, members in teams.items():
        handed = [own[index] for index in members if index in own]
        # Up to Moodle 4.0, a group's one submission is copied to `Group-Member` for each member.
        copies = all(
            w.origin.platform == "moodle" and team_key(w.name).startswith(f"{team} ") for w in handed
        )
        if len(handed) > 1 and not copies:
            remarks = [
                _note("team-differs", team=people[members[0]].team, works=_listed(w.id for w in handed))
            ]
        else:
            shared.update((index, work) for work in handed[:1] for index in members)
            # A doubt about whose work it is concerns everyone who gets its mark.
            doubts = ("partial-name", "several-works", "may-be-theirs", "roster-partial")
            remarks = [note for index in members for note in notes[index] if note.code in doubts]
        for index in members:
            notes[index] += remarks
    return shared


def _status_notes(person: Person, work: Work | None) -> list[Note]:
    status = words(person.status)
    if status[:1] in (("reopened",), ("reaberto",)):
        return [_note("reopened")]
    is_own = work is not None and work.origin == Origin("moodle", person.number) and not person.team
    if is_own and status[:2] in (("no", "submission"), ("nenhum", "envio")):
        return [_note("sheet-older")]
    notes = [_note("draft")] if status[:1] in (("draft",), ("rascunho",)) else []
    return [*notes, _note("submitted-without-work")] if work is None and has_handed_in(person) else notes


def has_handed_in(person: Person) -> bool:
    """By the platform's own account, at some time."""
    status = words(person.status)
    if not status:
        return bool(words(person.submitted))
    return status[0] in ("submitted", "enviado", "draft", "rascunho", "reopened", "reaberto")


def _new_id(person: Person, taken: set[str]) -> str:
    """Safe as a file's name. The number or key keeps it the same when a namesake hands in."""
    detail = person.number or next(iter(person.keys), "").partition("@")[0]
    name = "-".join(words(person.name))[:60]
    suffix = "-".join(words(detail))[:30]
    base = "-".join(dict.fromkeys(part for part in (name, suffix) if part)) or "student"
    person_id = first_free(base, taken.__contains__, "-{}")
    taken.add(person_id)
    return person_id

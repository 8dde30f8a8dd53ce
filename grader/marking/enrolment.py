"""Gives every person and every piece of work a row of the gradebook."""

from __future__ import annotations

import html
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from grader.core.errors import InputError, explain
from grader.core.results.people import Enrolment, Person, Sheet, Work
from grader.core.results.submission import Note
from grader.core.texts import OwnCatalogue, join
from grader.core.texts.names import first_few, letters
from grader.marking.directory import Directory, Match, is_anonymous, name_words, spellings, team_key, words
from grader.marking.ids import with_ids

say = OwnCatalogue("enrolment")

_MOST_LISTED = 6
_BY_KEY, _BY_NAME, _BY_PART_OF_THE_NAME = range(3)  # how surely a roster's row is a sheet's
_Notes = dict[int, list[Note]]  # by the person's position


def enrol(
    works: Sequence[Work],
    roster: Sequence[Person] = (),
    sheet: Sheet | None = None,
    earlier: Sequence[Enrolment] = (),
) -> tuple[Enrolment, ...]:
    """Returns the rows, sorted by id. Whoever is in the `earlier` ones keeps their id.

    Raises InputError if the sheet is not these downloads'.
    """
    notes: _Notes = defaultdict(list)
    listed = _on_any_sheet(sheet, earlier) if sheet else []
    people = _merge(listed, roster, notes) if sheet else list(roster)
    has_class_list = bool(people)
    matches = _match_by_number(works, sheet, listed, people, notes) if sheet else {}
    matches |= _match_members([work for work in works if work.id not in matches], people, notes)
    directory, claims, rows = Directory(people), _Claims(), []
    for work in works:
        if work.id not in matches:
            matches[work.id] = directory.find(work.name) if has_class_list else Match("none")
    # The latest goes first, so that what a person handed in before becomes their earlier attempts.
    for work in sorted(_latest_first(works), key=lambda work: matches[work.id].how == "partial"):
        if remarks := _claim(work, matches[work.id], people, claims, notes):
            person = None if has_class_list else _platform_person(work)
            rows.append(Enrolment(work.id, work.name, person, work, remarks if has_class_list else ()))
    shared = _share_in_teams(people, claims.own, notes)
    has_groups = any(note.code == "other-name" for own in notes.values() for note in own)
    for index, person in enumerate(people):
        own = claims.own.get(index)
        theirs = own or shared.get(index)
        review = [*notes[index], *_status_notes(person, theirs)]
        review += [_note("may-be-in-group")] if has_groups and not theirs else []
        is_theirs_alone = own and matches[own.id].how not in ("team", "members")
        rows.append(
            Enrolment(
                own.id if own and is_theirs_alone else "",
                person.name,
                person,
                theirs,
                tuple(dict.fromkeys(review)),
                aliases=(theirs.id,)
                if theirs and (own or matches[theirs.id].how in ("team", "members"))
                else (),
                earlier_works=tuple(claims.earlier[index]),
            )
        )
    return tuple(sorted(with_ids(rows, earlier), key=lambda enrolment: enrolment.id))


def _latest_first(works: Sequence[Work]) -> list[Work]:
    by_id = sorted(works, key=lambda work: work.id)
    if all(work.origin.submitted for work in works):
        return sorted(by_id, key=lambda work: work.origin.submitted, reverse=True)
    return sorted(by_id, key=lambda work: -work.input)


def _is_later(one: Work, other: Work) -> bool:
    if one.origin.submitted and other.origin.submitted:
        return one.origin.submitted > other.origin.submitted
    return one.input > other.input


@dataclass
class _Claims:
    """Both are by the person's position."""

    own: dict[int, Work] = field(default_factory=dict)
    earlier: dict[int, list[str]] = field(default_factory=lambda: defaultdict(list))


def _on_any_sheet(sheet: Sheet, earlier: Sequence[Enrolment]) -> list[Person]:
    """Returns the sheet's people, and then those who were on an earlier one, such as another group's."""
    people = {person.number: person for _, person in sheet.people}
    for enrolment in earlier:
        if enrolment.person and enrolment.person.id:
            people.setdefault(enrolment.person.number, enrolment.person)
    return list(people.values())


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
    """Returns the sheet's people, with the roster's teams and keys, and then those only on the roster."""
    directory = Directory(listed)
    people = list(listed)
    claims: dict[int, list[tuple[int, Person]]] = defaultdict(list)
    missing = []
    for person in roster:
        keyed = {index for key in person.keys for index in directory.with_key(key)}
        named = directory.named(person.name)
        found = keyed & named or keyed | named or directory.partly_named(person.name)
        if len(found) == 1:
            claims[min(found)].append(
                (_BY_KEY if keyed else _BY_NAME if named else _BY_PART_OF_THE_NAME, person)
            )
        elif found:
            for index in found:
                notes[index].append(_note("roster-unclear", person=_described(person)))
        if len(found) != 1 and not (keyed or named):
            missing.append(person)
    for index, rivals in claims.items():
        (rank, person), *others = sorted(rivals, key=lambda rival: rival[0])
        missing += [other for _, other in others]
        if others and others[0][0] == rank:
            missing.append(person)
            notes[index].append(_note("roster-unclear", person=_described(person)))
            continue
        if rank == _BY_PART_OF_THE_NAME:
            notes[index].append(_note("roster-partial", person=_described(person)))
        keys = tuple(dict.fromkeys(listed[index].keys + person.keys))
        team = listed[index].team or person.team
        people[index] = replace(listed[index], keys=keys, team=team, columns=person.columns)
    for person in missing:
        notes[len(people)].append(_note("not-in-sheet"))
        people.append(person)
    return people


def _match_by_number(
    works: Sequence[Work], sheet: Sheet, listed: list[Person], people: list[Person], notes: _Notes
) -> dict[str, Match]:
    """Returns the match of each work that came from the sheet's platform, by the work's id."""
    directory = Directory(listed)  # only the platform's own groups
    by_number = {person.number: index for index, person in enumerate(listed) if person.number}
    in_file_names = _groups_in_file_names(listed)
    matches: dict[str, Match] = {}
    conflicting = set()
    downloaded = [work for work in works if _is_from(sheet, work)]
    for work in downloaded:
        index = by_number.get(work.origin.number)
        namesakes = directory.named(work.name)
        members = directory.team(work.name) or in_file_names.get(letters(work.name))
        if members and index not in namesakes:
            same = len({people[member].team for member in members}) == 1
            match = Match("team" if same else "unclear", tuple(sorted(members)))
        elif index is not None and _names_agree(work.name, people[index]):
            match = Match("key", (index,))
            if index >= len(sheet.people) and any(other < len(sheet.people) for other in namesakes):
                conflicting.add(work.id)  # this sheet has them under another number
        elif index is not None and sheet.groups_under_a_member and not namesakes:
            match = Match("team", (index,))
            if not people[index].team:
                notes[index].append(_note("other-name", work=work.name))
        else:
            candidates = namesakes if index is None else namesakes | {index}
            match = Match("unclear" if candidates else "none", tuple(sorted(candidates)))
            conflicting |= {work.id} if candidates else set()
        matches[work.id] = match
    latest = max((work.input for work in works), default=0)
    for batch in ([work for work in downloaded if work.input == latest], downloaded):
        wrong = [work for work in batch if work.id in conflicting]
        agreeing = [work for work in batch if matches[work.id].how in ("key", "team") and work not in wrong]
        if batch and len(wrong) >= len(agreeing):
            raise _from_another_assignment((wrong or batch)[0], latest)
    return matches


def _is_from(sheet: Sheet, work: Work) -> bool:
    """Returns whether the sheet knows the work by its number. Raises InputError if it never could."""
    origin = work.origin
    if origin.is_anonymous:
        raise InputError(
            explain("sheet.anonymous"),
            in_terminal="The download is from anonymous grading, so the gradebook cannot tell whose each file is: "
            "post the grades or turn anonymous grading off, download it again and add --fresh; "
            "or grade with no worksheet.",
        )
    if origin.platform != sheet.platform and origin.number and not work.members:
        raise InputError(
            explain("sheet.other-platform", work=origin.platform.title(), sheet=sheet.platform.title())
        )
    return origin.platform == sheet.platform


def _from_another_assignment(work: Work, latest_input: int) -> InputError:
    fact = explain(
        "sheet.other-assignment", name=work.name, number=work.origin.number or explain("no-number")
    )
    if work.input == latest_input:
        return InputError(join([fact, explain("sheet.same-assignment")]))
    return InputError(
        join([fact, explain("sheet.earlier-download")]),
        in_terminal=f"{fact.en} that work is from an earlier download in this folder. For a new class, add --fresh.",
    )


def _match_members(works: Sequence[Work], people: list[Person], notes: _Notes) -> dict[str, Match]:
    """Returns the match of each work whose download names its authors. Those on no list are added to `people`."""
    directory, has_class_list = Directory(tuple(people)), bool(people)
    added: dict[tuple[str, ...], int] = {}
    matches = {}
    for work in _latest_first(works):
        found = []
        for member in work.members:
            known = {index for key in member.keys for index in directory.with_key(key)}
            known = known or directory.named(member.name)
            index = (
                known.pop()
                if len(known) == 1
                else added.setdefault(member.keys[:1] or (member.name,), len(people))
            )
            if index == len(people):
                people.append(member)
                notes[index] += [_note("matches-nobody", work=member.name)] if has_class_list else []
            found.append(index)
        if len(found) > 1:
            team = " + ".join(people[index].name for index in found)
            for index in found:
                people[index] = replace(people[index], team=people[index].team or team)
        if found:
            matches[work.id] = Match("members" if len(found) > 1 else "key", tuple(found))
    return matches


def _groups_in_file_names(people: Sequence[Person]) -> dict[str, set[int]]:
    """Moodle writes a group's name as HTML and then drops its punctuation: `A & B/C` becomes `A amp; BC`."""
    groups = defaultdict(set)
    for index, person in enumerate(people):
        for spelling in (person.team, html.escape(person.team, quote=False)):
            if letters(spelling):
                groups[letters(spelling)].add(index)
    return groups


def _names_agree(label: str, person: Person) -> bool:
    ours, theirs = name_words(label), name_words(person.name)
    hidden = not theirs or is_anonymous(label) or is_anonymous(person.name)
    same = "".join(words(label)) in spellings(person.name)
    return hidden or same or ours <= theirs or theirs <= ours


def _claim(
    work: Work, match: Match, people: list[Person], claims: _Claims, notes: _Notes
) -> tuple[Note, ...]:
    """Gives the work to its owner, or returns the reasons why it stays in a row of its own."""
    if match.how == "none":
        return (_note("matches-nobody", work=work.name),)
    names = _listed(_described(people[index]) for index in match.people)
    if match.how == "unclear":
        for index in match.people:
            notes[index].append(_note("may-be-theirs", work=work.id))
        return (Note("matches-nobody", say("matches-several", work=work.name, people=names)),)
    others = [claims.own[index] for index in match.people if index in claims.own]
    is_resubmitted = match.how != "partial" and all(_is_later(other, work) for other in others)
    if others and not is_resubmitted:
        for index in match.people:
            notes[index].append(_note("several-works", used=others[0].id, other=work.id))
        return (_note("second-work", people=names, used=others[0].id),)
    for index in match.people if match.how == "members" or others else match.people[:1]:
        if index in claims.own or (others and match.how != "members"):
            claims.earlier[index].append(work.id)
        else:
            claims.own[index] = work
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
        handed = list(dict.fromkeys(own[index] for index in members if index in own))
        if handed and not any(work.has_files for work in handed):  # each has the mark that they had
            continue
        for index in [index for index in members if index in own and not own[index].has_files]:
            handed.remove(own.pop(index))
        # Up to Moodle 4.0, a group's one submission is copied to `Group-Member` for each member.
        copies = all(w.origin.platform and team_key(w.name).startswith(f"{team} ") for w in handed)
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
    if status[:1] == ("removed",):
        return [_note("removed")]
    is_own = work is not None and work.origin.number == person.number and not person.team
    if is_own and status[:2] in (("no", "submission"), ("nenhum", "envio")):
        return [_note("sheet-older")]
    notes = [_note("draft")] if status[:1] in (("draft",), ("rascunho",)) else []
    return [*notes, _note("submitted-without-work")] if work is None and has_handed_in(person) else notes


def has_handed_in(person: Person) -> bool:
    """Returns whether they did at some time, by the platform's own account."""
    status = words(person.status)
    if not status:
        return bool(words(person.submitted))
    return status[0] in ("submitted", "enviado", "draft", "rascunho", "reopened", "reaberto")

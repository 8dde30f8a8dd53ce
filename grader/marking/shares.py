"""Which assistant marks whom. A team is never split, and nobody moves because somebody else came late."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence

from grader.core.results import Enrolment
from grader.core.texts.names import folded, letters
from grader.marking.directory import ClassList

Shares = dict[str, list[str]]  # the students' ids, by the assistant's name
Team = list[Enrolment]  # or one student who works alone

_HEADINGS = (
    "assistant", "teachingassistant", "ta", "tutor", "tutora", "assistente", "monitor", "monitora", "monitoria",
)  # fmt: skip


def shares_in_roster(class_list: ClassList) -> Shares:
    """Returns what the roster's column of assistants says, if it has one."""
    shares: Shares = defaultdict(list)
    spellings: dict[str, str] = {}
    for enrolment in class_list.by_id.values():
        columns = enrolment.person.columns if enrolment.person else ()
        name = next((cell for title, cell in columns if letters(title) in _HEADINGS), "")
        if letters(name):
            shares[spellings.setdefault(folded(name), name)].append(enrolment.id)
    return dict(sorted(shares.items()))


def with_latecomers(given: Shares, class_list: ClassList, arrivals: Mapping[str, int]) -> Shares:
    """Returns the shares with those whom they do not name: each joins their team, or else the smallest share.

    `arrivals` numbers the students in the order of their first work. Whoever has none yet waits outside.
    """
    owners = {id: assistant for assistant, ids in given.items() for id in ids}
    sizes = {assistant: len(ids) for assistant, ids in given.items()}
    shares: Shares = {assistant: [] for assistant in given}
    late = []
    for team in _teams(class_list):
        if assistant := _owner(team, owners):
            shares[assistant] += [member.id for member in team]
        elif numbers := [arrivals[member.id] for member in team if member.id in arrivals]:
            late.append((min(numbers), team))
    for _, team in sorted(late, key=lambda pair: pair[0]):
        assistant = min(sizes, key=sizes.__getitem__)
        shares[assistant] += [member.id for member in team]
        sizes[assistant] += 1  # whatever its size, which may yet grow
    return shares


def shared_out(assistants: Sequence[str], class_list: ClassList, earlier: Shares) -> Shares:
    """Returns even shares, in which students stay with their `earlier` assistant as far as that allows.

    With the same assistants as before, all of them stay.
    """
    shares: Shares = {assistant: [] for assistant in assistants}
    spellings = {folded(assistant): assistant for assistant in assistants}
    owners = {id: spellings.get(folded(name), "") for name, ids in earlier.items() for id in ids}
    is_same = spellings.keys() == set(map(folded, earlier))
    teams = sorted(_teams(class_list), key=lambda team: -len(team))
    # Those with work go first, so that the marking is even too.
    with_work = [team for team in teams if any(member.work for member in team)]
    placed = 0
    for batch in (with_work, [team for team in teams if not any(member.work for member in team)]):
        placed += sum(map(len, batch))
        rest = []
        for team in batch:
            assistant = _owner(team, owners)
            if assistant and (is_same or len(shares[assistant]) + len(team) <= placed // len(assistants)):
                shares[assistant] += [member.id for member in team]
            else:
                rest.append(team)
        for team in rest:
            min(shares.values(), key=len).extend(member.id for member in team)
    return shares


def _owner(team: Team, owners: Mapping[str, str]) -> str:
    return next((owners[member.id] for member in team if owners.get(member.id)), "")


def _teams(class_list: ClassList) -> list[Team]:
    """Returns those who have a team's name or a piece of work in common."""
    teams: dict[tuple[str, str], Team] = defaultdict(list)
    for enrolment in class_list.by_id.values():
        partners = class_list.with_partners([enrolment])
        name = next((folded(one.person.team) for one in partners if one.person and one.person.team), "")
        teams[name, "" if name else partners[0].id].append(enrolment)
    return list(teams.values())

"""Which of a student's attempts counts: the one that the teacher chose, or else the best or the last."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime
from decimal import Decimal

from grader.core.dates import is_stated
from grader.core.results import Attempt, Mark, Note, Rubric
from grader.core.texts import OwnCatalogue, join
from grader.marking.decisions import UNNAMED, Decisions
from grader.marking.overrides import Override
from grader.marking.record import Record, name_of

say = OwnCatalogue("attempts")

Marked = tuple[Record, Mark]
# It marks the attempt at that index, without the decisions that were made for those others.
Marker = Callable[[int, frozenset[str]], Marked]
_PLAIN_FAILURES = ("zero", "much-blocked")


def counting_record(
    id: str, attempts: Sequence[Attempt], rubric: Rubric, decisions: Decisions, marked: Marker
) -> tuple[Record, list[Marked]]:
    """Returns the record of the attempt that counts, of several, and the record and the mark of each.

    An appeal or a repair is about one attempt's code, so it changes no other's mark. One that names no attempt
    is for the one that would count without it.
    """
    names = [name_of(attempt) for attempt in attempts]
    others = [frozenset(names) - {name} for name in names]
    choice = next((one for one in decisions.of(id) if one.kind == "attempt"), None)
    chosen = indexes_chosen_by(choice, attempts) if choice else []
    last = len(attempts) - 1
    candidates = chosen or (range(len(attempts)) if rubric.attempts == "best" else [last])

    each = [marked(index, without | {UNNAMED}) for index, without in enumerate(others)]
    leader = _best(candidates, each)
    # A last attempt takes the place of the others, and with it their decisions, each with a doubt.
    takes_over = rubric.attempts == "last" and leader == last
    each[leader] = marked(leader, frozenset() if takes_over else others[leader])
    counting = _best(candidates, each)

    why = choice.told("attempt") if choice and chosen else say(f"counts.{rubric.attempts}")
    history = [replace(mark.attempts[0], counts=None) for _, mark in each]
    history[counting] = replace(history[counting], counts=why)
    doubts = _left_behind(each, counting, decisions)
    doubts += [] if chosen else _handed_in_by_parts(each, counting)
    if not chosen and rubric.attempts == "best":
        doubts += _may_be_better(each, counting) + _may_be_late(each, counting, rubric)
    return replace(each[counting][0], history=tuple(history), doubts=tuple(doubts)), each


def indexes_chosen_by(choice: Override, attempts: Sequence[Attempt]) -> list[int]:
    """Returns those of the attempts that it names: several, if they have the same files."""
    return [index for index, one in enumerate(attempts) if choice.text in (name_of(one), str(index + 1))]


def _best(candidates: Sequence[int], each: Sequence[Marked]) -> int:
    """Returns the index of the highest mark. Of equal ones, it is the latest."""

    def rank(index: int) -> tuple[Decimal, int]:
        score = each[index][1].attempts[0].score
        return Decimal(-1) if score is None else score, index

    return max(candidates, key=rank)


def _left_behind(each: Sequence[Marked], counting: int, decisions: Decisions) -> list[Note]:
    """Returns a doubt for each appeal on another attempt that would change the one that counts."""
    record, mark = each[counting]
    id, checks = mark.id, {check.criterion.id: check for check in mark.checks}
    decided = {one.text for one in decisions.of(id, record.without) if one.kind == "check"}
    doubts = {}
    for number, (other, _) in enumerate(each, 1):
        for one in decisions.of(id, other.without):
            check = checks.get(one.text) if one.kind == "check" and one.text not in decided else None
            if check and check.score != one.score:
                text = say("left-behind", title=check.criterion.title, other=number, number=counting + 1)
                doubts[one.text] = Note("other-attempt", text)
    return list(doubts.values())


def _handed_in_by_parts(each: Sequence[Marked], counting: int) -> list[Note]:
    """Returns a doubt for each exercise of a list that did better in an attempt with other exercises."""
    own, doubts = each[counting][1], {}
    for number, (_, other) in enumerate(each, 1):
        if other.score is None or own.score is None:
            continue
        pairs = list(zip(own.sections, other.sections, strict=False))
        for section, _ in pairs if any(one.is_missing != two.is_missing for one, two in pairs) else ():
            if (other.part(section).score or 0) > (own.part(section).score or 0):
                text = say("by-parts", title=section.title, other=number, number=counting + 1)
                doubts[section.id] = Note("other-attempt", text)
    return list(doubts.values())


def _may_be_better(each: Sequence[Marked], counting: int) -> list[Note]:
    """Returns a doubt for each attempt that the grader could not mark, or later one that it was unsure of."""
    own = each[counting][1]
    if own.attempts[0].score == own.max_score:
        return []
    doubts = []
    for index, (_, mark) in enumerate(each):
        notes = [note for note in mark.review if note not in own.review and note.code not in _PLAIN_FAILURES]
        notes = [note for note in notes if not note.code.startswith(("stale-", "mark-", "override-"))]
        if notes and (index > counting or mark.state == "error"):
            doubt = join(note.at_desk or note.text for note in notes)
            doubts.append(Note("other-attempt", say("may-be-better", number=index + 1, doubt=doubt)))
    return doubts


def _may_be_late(each: Sequence[Marked], counting: int, rubric: Rubric) -> list[Note]:
    """Returns a doubt if it has no time, was read after the deadline, and the attempts after it are all late."""
    attempt, deadline = each[counting][0].attempt, rubric.deadline
    if not (attempt and deadline and each[counting + 1 :]) or is_stated(attempt.submitted):
        return []
    if attempt.work.origin.late is not None or datetime.fromisoformat(attempt.collected) <= deadline.due:
        return []
    is_late = all(mark.attempts[0].is_late for _, mark in each[counting + 1 :])
    return [Note("late-unknown", say("may-be-late", number=counting + 1))] if is_late else []

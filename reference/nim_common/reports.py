"""Holds the moves and counts that a match printed against those that were really played."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from .facts import ALL, Fact
from .faults import PLAYER, Fault, fault, lines_that_say, match_facts
from .referee import Match, Turn
from .rules import say

Numbered = list[tuple[int, Fact]]
Excused = Collection[tuple[str, str]]  # who moved, and the kind of report that a supplied move takes with it


def report_faults(match: Match, turn: Turn, excused: Excused) -> Iterator[Fault]:
    facts = match_facts(turn)
    unread = [(index, fact) for index, fact in facts if fact.kind == "number"]
    # Counts claim the unread lines first: a line that names no player is more likely to be one.
    counts = list(
        _count_faults(match, turn, [(i, f) for i, f in facts if f.kind == "count"], unread, excused)
    )
    yield from _move_faults(match, turn, [(i, f) for i, f in facts if f.kind == "move"], unread, excused)
    yield from counts
    for line in lines_that_say(turn, "invalid") if turn.typed is not None else ():
        yield fault("report", "valid-move-called-invalid", match, line, move=turn.typed)


def _form(name: str, number: int) -> str:
    return f"{name}-{'one' if number == 1 else 'many'}"


def _claim(unread: Numbered, who: str, number: int) -> Numbered:
    """A line in unknown words still reports a fact if it has the right number."""
    found = [(i, fact) for i, fact in unread if fact.number == number and fact.who in (who, "")][:1]
    for item in found:
        unread.remove(item)
    return found


def _move_faults(
    match: Match, turn: Turn, said: Numbered, unread: Numbered, excused: Excused
) -> Iterator[Fault]:
    true: Numbered = []
    missing = []
    for who, taken, left in turn.moves:
        numbers = (taken, ALL) if left == 0 else (taken,)
        own = [(i, fact) for i, fact in said if fact.who == who and fact.number in numbers]
        nameless = [(i, f) for i, f in said if not f.who and f.number in numbers and (i, f) not in true]
        own = own or nameless[:1] or _claim(unread, who, taken)
        turn.screen.label("moves", (_form(f"{PLAYER[who]}-took", taken),), [index for index, _ in own])
        true += own
        if not own and (who, "move") not in excused:
            missing.append((who, taken))
    for index, fact in said:
        if (index, fact) not in true and fact.who:
            turn.screen.label("moves", _both_forms(f"{PLAYER[fact.who]}-took", fact.number), [index])
            if any(who != fact.who and taken == fact.number for who, taken in missing):
                yield fault(
                    "report",
                    "move-credited-to-the-other",
                    match,
                    turn.screen.lines[index],
                    who=say(PLAYER[missing[0][0]]),
                )
            else:
                yield fault("report", "wrong-move-reported", match, turn.screen.lines[index])
            return
    for who, taken in missing:
        if match.plan.n <= match.plan.m and not said and len(match.turns) == 1:
            yield fault("report", "short-game-not-played")
            return
        name = f"{PLAYER[who]}-move-not-reported"
        mistaken = len(said) > 1 and {fact.who for _, fact in said} == set(PLAYER) - {who}
        yield fault(
            "report",
            "move-credited-to-the-other" if mistaken else name,
            match,
            who=say(PLAYER[who]),
            move=taken,
        )


def _both_forms(name: str, printed: int) -> tuple[str, str]:
    """A wrong number is a fault of behaviour, so the wording may be singular or plural."""
    return _form(name, printed), _form(name, 2 if printed == 1 else 1)


def _count_faults(
    match: Match, turn: Turn, said: Numbered, unread: Numbered, excused: Excused
) -> Iterator[Fault]:
    true_counts = {turn.before, *(left for _, _, left in turn.moves), max(turn.after, 0)}
    for index, fact in said:
        if fact.number not in true_counts:
            turn.screen.label(
                "remaining", _both_forms("remain", fact.number), [index] if turn.after > 0 else []
            )
            yield fault("report", "wrong-count-reported", match, turn.screen.lines[index])
    last_mover = turn.moves[-1][0] if turn.moves else None
    own_lines = (index for index, fact in turn.screen.facts if fact.kind == "move" and fact.who == last_mover)
    last_move = max(own_lines, default=None)
    for index, fact in said[-1:]:
        if last_move is not None and index > last_move and fact.number > max(turn.after, 0):
            yield fault("report", "wrong-count-reported", match, turn.screen.lines[index])
    for who, _, left in turn.moves:
        if left > 0:
            own = [(i, fact) for i, fact in said if fact.number == left] or _claim(unread, "", left)
            turn.screen.label("remaining", (_form("remain", left),), [index for index, _ in own])
            if not own and (who, "count") not in excused:
                yield fault("report", "count-not-reported", match, who=say(PLAYER[who]), pile=left)

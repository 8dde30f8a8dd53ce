"""Holds the moves and counts that a match printed against those that were really played."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from grader import Said

from .facts import ALL
from .faults import Fault, fault
from .referee import Match, Turn
from .rules import COMPUTER, PLAYER, USER

Excused = Collection[tuple[str, str]]  # who moved, and the kind of report that a supplied move takes with it


def report_faults(match: Match, turn: Turn, excused: Excused) -> list[Fault]:
    loose = turn.said("number")
    # Counts claim the loose numbers first: a line that names no player is more likely to be one.
    counts = list(_count_faults(match, turn, loose, excused))
    faults = [*_move_faults(match, turn, loose, excused), *counts]
    for said in turn.said("invalid") if turn.typed is not None else ():
        faults.append(fault("report", "valid-move-called-invalid", match, said.text, move=turn.typed))
    return faults


def _form(name: str, number: int) -> str:
    return f"{name}-{'one' if number == 1 else 'many'}"


def _both_forms(name: str, printed: int) -> tuple[str, str]:
    """A wrong number is a fault of behaviour, so the wording may be singular or plural."""
    return _form(name, printed), _form(name, 2 if printed == 1 else 1)


def _claim(loose: list[Said], who: str, number: int) -> list[Said]:
    """A line in unknown words still reports a fact if it has the right number."""
    for said in loose:
        if said.number == number and said.who in (who, ""):
            loose.remove(said)
            return [said]
    return []


def _move_faults(match: Match, turn: Turn, loose: list[Said], excused: Excused) -> Iterator[Fault]:
    moves = turn.said("move")
    true: list[Said] = []
    missing = []
    for who, taken, left in turn.moves:
        fitting = [said for said in moves if said.number == taken or (said.number == ALL and left == 0)]
        nameless = [said for said in fitting if not said.who and said not in true]
        own = [said for said in fitting if said.who == who] or nameless[:1] or _claim(loose, who, taken)
        turn.screen.label_any(_form(f"{PLAYER[who]}-took", taken), own)
        true += own
        if not own and (who, "move") not in excused:
            missing.append((who, taken))
    for said in moves:
        if said.who and said not in true:
            turn.screen.label_any(_both_forms(f"{PLAYER[said.who]}-took", said.number), [said])
            others = [who for who, taken in missing if who != said.who and taken == said.number]
            name = "move-credited-to-the-other" if others else "wrong-move-reported"
            yield fault("report", name, match, said.text, who=(others or [said.who])[0])
            return
    for who, taken in missing:
        if len(moves) > 1 and {said.who for said in moves} == set(PLAYER) - {who}:
            yield fault("report", "move-credited-to-the-other", match, who=who)
        elif match.plan.n <= match.plan.m and len(match.turns) == 1 and not moves:
            yield fault("report", "short-game-not-played")
        else:
            form = _form(f"{PLAYER[who]}-took", taken)
            found = fault("report", f"{PLAYER[who]}-move-not-reported", match, omits=form, move=taken)
            yield found.due(turn.screen, _report_of(turn, USER) if who == COMPUTER else "")


def _count_faults(match: Match, turn: Turn, loose: list[Said], excused: Excused) -> Iterator[Fault]:
    counts, remaining = turn.said("count"), max(turn.after, 0)
    true_counts = {turn.before, turn.left_by_the_user, remaining, *(left for _, _, left in turn.moves)}
    for said in counts:
        if said.number not in true_counts:
            turn.screen.label_any(_both_forms("remain", said.number), [said] if remaining else [])
            yield fault("report", "wrong-count-reported", match, said.text)
    if counts and turn.moves and counts[-1].number > remaining:
        last_moves = [said for said in turn.screen.said("move") if said.who == turn.moves[-1][0]]
        if last_moves and counts[-1].line > last_moves[-1].line:  # it is the count from before that move
            yield fault("report", "wrong-count-reported", match, counts[-1].text)
    for who, _, left in turn.moves:
        if left > 0:
            own = [said for said in counts if said.number == left] or _claim(loose, "", left)
            turn.screen.label_any(_form("remain", left), own)
            if not own and (who, "count") not in excused:
                form = _form("remain", left)
                found = fault("report", "count-not-reported", match, omits=form, who=who, pile=left)
                yield found.due(turn.screen, _report_of(turn, who))


def _report_of(turn: Turn, who: str) -> str:
    """Returns the line that told of that player's move, if any."""
    return next((said.text for said in turn.said("move") if said.who == who), "")

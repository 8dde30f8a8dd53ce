"""Works out what the computer really took between two prompts.

Any one witness may be the program's fault (the announced move, the printed count, the returned value), so
they vote. The checks then compare what was printed with the outcome.
"""

from __future__ import annotations

from collections import defaultdict
from itertools import groupby

from grader import Call

from .facts import ALL
from .rules import COMPUTER, USER, is_number
from .screens import Screen


def pile_given(call: Call, m: int) -> int | None:
    """The argument that is the pile, in whatever order the function takes them."""
    numbers = [int(argument) for argument in call.args if is_number(argument)]
    if len(numbers) > 1 and numbers[0] == m and numbers[1] != m and numbers[1] > m:
        return numbers[1]
    return numbers[0] if numbers else None


def computer_moves(
    screen: Screen, pile: int, m: int, typed: int | None, likely: int | None, function: str
) -> list[int]:
    """`pile` is what the user's `typed` move left, and `likely` is the move that a right program would make."""
    votes: dict[int, float] = defaultdict(float)
    announced = _announced(screen, pile, typed)
    once_each = [move for move, _ in groupby(announced)]
    returned = _returned(screen.called(function), pile, m, announced) if pile > 0 else []
    if len(returned) > 1 and returned == announced:
        return returned  # asked again and said so: no echo, even on an empty table
    for left in {pile - sum(moves) for moves in (announced, once_each) if moves}:
        votes[left] += 2
    if returned:
        votes[pile - sum(returned)] += 3
    if not (screen.waiting or announced or screen.called(function) or screen.said("winner", "count")):
        return []  # it ended with no sign of a move
    if pile > 0:
        _weigh_circumstances(votes, screen, pile, m, function)
        votes[pile if likely is None else pile - likely] += (
            0.1 if likely is None else 1.2 if typed is None else 1.8
        )
    if typed is None and {fact.who for fact in screen.said("start")} == {USER}:
        votes[pile] += 1.5
    if not announced:
        votes[pile] += 0.5
    left = max(votes, key=votes.__getitem__)
    for moves in (returned, once_each, announced):
        if moves and pile - sum(moves) == left and (left != pile or moves == announced):
            return moves
    return [] if left == pile else [pile - left]


def _weigh_circumstances(votes: dict[int, float], screen: Screen, pile: int, m: int, function: str) -> None:
    counts = [fact.number for fact in screen.said("count")]
    if counts:
        votes[counts[-1]] += 0.8 if counts[-1] >= pile else 2  # it may be printed only after the user's moves
    for call in screen.called(function)[-1:]:
        if is_number(call.value) and 1 <= pile - call.value <= m:
            votes[int(call.value)] += 1.4  # some return the pieces left
    asked = screen.called(USER)
    if asked and (given := pile_given(asked[-1], m)) is not None:
        votes[given] += 1.5
    if pile <= m and (not screen.waiting or (screen.said("winner") and not asked)):
        votes[0] += 2.5


def _announced(screen: Screen, pile: int, typed: int | None) -> list[int]:
    moves = screen.said("move")
    own = [pile if fact.number == ALL else fact.number for fact in moves if fact.who == COMPUTER]
    echoed = any(fact.who != COMPUTER for fact in moves)
    if not echoed and own[:1] == [typed] and (len(own) > 1 or pile == 0):
        return own[1:]  # the user's move, credited to the computer
    return own


def _returned(calls: list[Call], pile: int, m: int, announced: list[int]) -> list[int]:
    moves = []
    for call in calls:  # a second call about the same pile is not a second move
        if (
            call.returned
            and is_number(call.value)
            and pile in call.args[:3]
            and pile_given(call, m) in (pile, m)
        ):
            move = int(call.value)
            if 1 <= move <= min(pile, m) or move in announced:
                moves.append(move)
                pile -= move
    return moves

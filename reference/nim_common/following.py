"""Works out what the computer really took between two prompts.

Any one witness may be the program's fault, so the first account that a second witness confirms is believed. The
checks then compare what was printed with it.
"""

from __future__ import annotations

from itertools import groupby

from grader import Call, Screen

from .facts import ALL
from .rules import COMPUTER, USER, is_number


def pile_given(call: Call, m: int) -> int | None:
    """The argument that is the pile, in whatever order the function takes them."""
    numbers = [int(argument) for argument in call.args if is_number(argument)]
    if len(numbers) > 1 and numbers[0] == m and numbers[1] > m:
        return numbers[1]
    return numbers[0] if numbers else None


def computer_moves(
    screen: Screen, pile: int, m: int, typed: int | None, likely: int | None, function: str
) -> list[int]:
    """`pile` is what the user's `typed` move left, and `likely` is the move that a right program would make."""
    announced = _announced(screen, pile, typed)
    once_each = [move for move, _ in groupby(announced)]
    if pile <= 0:
        return once_each
    calls = screen.called(function)
    if not (screen.waiting or announced or calls or screen.said("winner", "count")):
        return []  # it ended with no sign of a move
    has_shrunk = any(said.number < pile for said in screen.said("count"))
    if not (announced or calls or has_shrunk) and {said.who for said in screen.said("winner")} == {USER}:
        return []  # nor is a win for the user any sign of one
    returned = _returned(calls, pile, m, announced)
    accounts = [moves for moves in (returned, once_each) if moves]
    if announced != once_each:
        accounts.append(announced)
    for left in _piles_seen(screen, pile, m, calls):
        accounts.append([pile - left] if left != pile else [])
    if typed is None and {fact.who for fact in screen.said("start")} == {USER}:
        accounts.append([])
    if likely is not None:
        accounts.append([likely] if likely else [])
    totals = [sum(moves) for moves in accounts]
    for moves in accounts:
        if totals.count(sum(moves)) > 1:
            return moves
    return accounts[0] if accounts else []


def _piles_seen(screen: Screen, pile: int, m: int, calls: list[Call]) -> list[int]:
    """What the program took to be left afterwards, the surest sign first."""
    piles = []
    asked, counts = screen.called(USER), screen.said("count")
    if pile <= m and (not screen.waiting or (screen.said("winner") and not asked)):
        piles.append(0)
    if counts and counts[-1].number < pile:  # it may be printed only after the user's moves
        piles.append(counts[-1].number)
    if asked and (given := pile_given(asked[-1], m)) is not None:
        piles.append(given)
    value = calls[-1].value if calls else None
    if is_number(value) and 1 <= pile - value <= m and 2 * value != pile:
        piles.append(int(value))  # some return the pieces left; at half the pile it would confirm itself
    return piles


def _announced(screen: Screen, pile: int, typed: int | None) -> list[int]:
    moves = screen.said("move")
    own = [pile if fact.number == ALL else fact.number for fact in moves if fact.who == COMPUTER]
    echoed = len(own) < len(moves)
    if not echoed and own[:1] == [typed] and (len(own) > 1 or pile == 0):
        return own[1:]  # the user's move, credited to the computer
    return own


def _returned(calls: list[Call], pile: int, m: int, announced: list[int]) -> list[int]:
    moves = []
    for call in calls:
        if not is_number(call.value) or pile not in call.args[:3] or pile_given(call, m) not in (pile, m):
            continue  # a second call about the same pile is not a second move
        if 1 <= call.value <= min(pile, m) or call.value in announced:
            moves.append(int(call.value))
            pile -= moves[-1]
    return moves

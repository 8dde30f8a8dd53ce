"""The games that are played. They depend on the seed alone."""

from __future__ import annotations

import random
from collections.abc import Sequence
from dataclasses import dataclass

from grader import Student

Move = tuple[int, int]

# Each mistake, and the check that it tries.
MISTAKES = {
    "row-above": "refuse.row",
    "row-far": "refuse.row",
    "row-zero": "refuse.row",
    "row-negative": "refuse.row",
    "count-above": "refuse.too_many",
    "row-empty": "refuse.too_many",
    "count-zero": "refuse.too_few",
    "count-negative": "refuse.too_few",
}


@dataclass(frozen=True)
class Plan:
    """`mistakes` are typed before the second move, the third and so on, each `times` in a row."""

    rows: int
    moves: tuple[Move, ...] = ()
    blunder: bool = False
    mistakes: tuple[str, ...] = ()
    times: int = 1

    def move(self, turn: int, board: Sequence[int]) -> Move:
        """The planned move or, with none that suits this board, the shortest way to the planned end."""
        spare = sum(board) - (0 if self.blunder else 1)
        if turn < len(self.moves):
            row, count = self.moves[turn]
            if row <= len(board) and count <= min(board[row - 1], spare):
                return row, count
        row = next(number for number, sticks in enumerate(board, 1) if sticks)
        return row, min(board[row - 1], max(spare, 1))


def mistaken(mistake: str, board: Sequence[int], row: int) -> Move:
    """A bad count is tried on the row of the next move, as some programs ask again for the count only."""
    return {
        "row-above": (len(board) + 1, 1),
        "row-far": (len(board) + 7, 1),
        "row-zero": (0, 1),
        "row-negative": (-1, 1),
        "count-above": (row, board[row - 1] + 1),
        "row-empty": (board.index(0) + 1, 1) if 0 in board else (row, board[row - 1] + 1),
        "count-zero": (row, 0),
        "count-negative": (row, -1),
    }[mistake]


PROBE = Plan(4, ((4, 1), (2, 2), (3, 1), (4, 3), (1, 1), (3, 1)))
_SLOW = ((4, 1), (4, 1), (2, 2), (3, 1), (3, 1))
_ORDINARY = (
    Plan(2, ((2, 2),)),
    Plan(3, ((3, 3), (2, 2))),
    Plan(3, ((1, 1), (3, 3), (2, 1))),
    Plan(11, ((11, 10), (10, 10))),
)
_UNUSUAL = (
    Plan(1),
    Plan(2, blunder=True),
    Plan(3, blunder=True),
    Plan(4, _SLOW, mistakes=("row-above", "row-zero", "row-negative", "row-far")),
    Plan(4, _SLOW, mistakes=("count-above", "count-above", "row-empty")),
    Plan(4, _SLOW, mistakes=("count-zero", "count-negative")),
    *(Plan(4, _SLOW, mistakes=(kind,), times=3) for kind in ("row-above", "count-above", "count-zero")),
)


def _generated(chance: random.Random, mistakes: tuple[str, ...] = ()) -> Plan:
    board = list(range(1, chance.randint(5, 7) + 1))
    moves = []
    while sum(board) > 1:
        row = chance.choice([number for number, sticks in enumerate(board, 1) if sticks])
        moves.append((row, chance.randint(1, min(board[row - 1], sum(board) - 1))))
        board[row - 1] -= moves[-1][1]
    return Plan(len(board), tuple(moves), mistakes=mistakes)


def plans(student: Student) -> list[Plan]:
    """After `PROBE`. Ordinary play comes first, so that the rest can be told apart from it."""
    chance = student.random("games")
    mixed = tuple(chance.sample(["row-above", "count-above", "count-zero"], 3))
    return [*_ORDINARY, _generated(chance), _generated(chance), *_UNUSUAL, _generated(chance, mixed)]

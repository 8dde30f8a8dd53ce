"""Judges the two random levels by statistics.

With a limit of 100, a random move is the winning one once in 100 times. The bounds below fail a right program
less than once in a million runs, all checks together.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from nim_common.rules import COMPUTER, is_number, user_should_start
from texts import failure, say

from grader import Blocked, Failure, Run, Student

EASY, MEDIUM, IMPOSSIBLE = 1, 2, 3
NAMES = {EASY: "easy", MEDIUM: "medium"}
LIMIT = 100
CALLS = {EASY: 200, MEDIUM: 1000}
WINNING_MOVES = {EASY: (0, 20), MEDIUM: (180, 868)}  # for Médio, a chance of 25% to 80%
FEWEST_DIFFERENT_MOVES = 10
CALLS_FOR_EVERY_MOVE = 90
MOVES_TO_SEE_A_MISS = 90
TINY = [(n, m) for n in range(1, 7) for m in (1, 2, 5)]


class Answer(NamedTuple):
    """What the computer took in one position."""

    run: Run
    n: int
    m: int
    move: Any

    @property
    def is_legal(self) -> bool:
        return is_number(self.move) and 1 <= self.move <= min(self.n, self.m)

    @property
    def wins(self) -> bool:
        return self.is_legal and user_should_start(self.n - self.move, self.m)


def illegality(answer: Answer) -> str:
    is_above_the_pile = is_number(answer.move) and answer.n < answer.move <= answer.m
    return "random-above-pile" if is_above_the_pile else "random-illegal"


def require_the_right_share(level: int, answers: list[Answer]) -> None:
    hits, (fewest, most) = sum(answer.wins for answer in answers), WINNING_MOVES[level]
    slots = {"hits": hits, "calls": len(answers)}
    if hits > most:
        raise failure(f"{NAMES[level]}-too-strong", answers[0].run, **slots)
    if hits < fewest:
        raise failure(
            "medium-is-easy" if hits <= len(answers) // 20 else "medium-too-weak", answers[0].run, **slots
        )


def _calls(student: Student, level: int, states: list[tuple[int, int]]) -> Iterator[Answer]:
    for run in student.calls(COMPUTER, [(n, m, level) for n, m in states]):
        if run.ending != "returned":
            raise student.failure(run)
        yield Answer(run, run.args[0], run.args[1], run.value)


def legal(level: int, student: Student) -> list[Run]:
    runs = []
    for answer in _calls(student, level, [state for state in TINY for _ in range(8 * level)]):
        if not answer.is_legal:
            value = repr(answer.move)[:60]
            raise failure(illegality(answer), answer.run, n=answer.n, m=answer.m, level=level, value=value)
        runs.append(answer.run)
    return runs


def _sample(student: Student, level: int, piles: tuple[int, int]) -> list[Answer]:
    try:
        answers = list(_calls(student, level, [(n, LIMIT) for n in piles] * (CALLS[level] // 2)))
    except Failure:
        if student.passed(f"{NAMES[level]}.legal"):
            raise
        raise Blocked(f"{NAMES[level]}.legal") from None
    if not all(is_number(answer.move) for answer in answers) and not student.passed(f"{NAMES[level]}.legal"):
        raise Blocked(f"{NAMES[level]}.legal")
    return answers


def at_random(level: int, student: Student) -> list[Run]:
    piles = (150, 202 + student.random("levels").randint(2, LIMIT - 1))
    answers = _sample(student, level, piles)
    require_the_right_share(level, answers)
    for n in piles:
        missed = [repr(answer.move) for answer in answers if answer.n == n and not answer.wins]
        always_misses = level == MEDIUM and len(missed) == len(answers) // 2
        if len(set(missed)) < FEWEST_DIFFERENT_MOVES or always_misses:
            raise failure("not-random", answers[0].run, n=n, m=LIMIT, level=say(NAMES[level]))
    small = list(_calls(student, level, [(9, 3)] * CALLS_FOR_EVERY_MOVE)) if level == EASY else []
    for move in (1, 2, 3):
        if small and all(answer.move != move for answer in small):
            raise failure("move-never-drawn", small[0].run, move=move, calls=len(small))
    return [answer.run for answer in answers]

"""Judges the two random levels by statistics.

With a limit of 100, a random move is the winning one once in 100 times. The bounds below fail a right program
less than once in a million runs, all checks together.
"""

from __future__ import annotations

from collections.abc import Iterator

from nim_common.rules import COMPUTER, is_number
from texts import failure, say

from grader import Blocked, Failure, Run, Student

EASY, MEDIUM, IMPOSSIBLE = 1, 2, 3
NAMES = {EASY: "easy", MEDIUM: "medium"}
LIMIT = 100
CALLS = {EASY: 200, MEDIUM: 1000}
WINNING_MOVES = {EASY: (0, 20), MEDIUM: (180, 868)}  # for Médio, a chance of 25% to 80%
FEWEST_DIFFERENT_MOVES = 10
CALLS_FOR_EVERY_MOVE = 90
TINY = [(n, m) for n in range(1, 7) for m in (1, 2, 5)]


def _calls(student: Student, level: int, states: list[tuple[int, int]]) -> Iterator[Run]:
    for run in student.calls(COMPUTER, [(n, m, level) for n, m in states]):
        if run.ending != "returned":
            raise student.failure(run)
        yield run


def legal(level: int, student: Student) -> list[Run]:
    runs = []
    for run in _calls(student, level, [state for state in TINY for _ in range(8 * level)]):
        n, m = run.args[:2]
        if not is_number(run.value) or not 1 <= run.value <= min(n, m):
            name = "random-above-pile" if is_number(run.value) and n < run.value <= m else "random-illegal"
            raise failure(name, run, n=n, m=m, level=level, value=repr(run.value)[:60])
        runs.append(run)
    return runs


def _sample(student: Student, level: int) -> tuple[list[Run], list[Run]]:
    """Many answers in two large positions, and those among them that are not the winning move."""
    chance = student.random("levels")
    states = [(n, LIMIT) for n in (150, 202 + chance.randint(2, LIMIT - 1))]
    winning = {n: student.reference.call(COMPUTER, n, m, IMPOSSIBLE).value for n, m in states}
    try:
        runs = list(_calls(student, level, states * (CALLS[level] // 2)))
    except Failure:
        if student.passed(f"{NAMES[level]}.legal"):
            raise
        raise Blocked(f"{NAMES[level]}.legal") from None
    if not all(is_number(run.value) for run in runs) and not student.passed(f"{NAMES[level]}.legal"):
        raise Blocked(f"{NAMES[level]}.legal")
    return runs, [run for run in runs if run.value != winning[run.args[0]]]


def at_random(level: int, student: Student) -> list[Run]:
    runs, others = _sample(student, level)
    hits, (fewest, most) = len(runs) - len(others), WINNING_MOVES[level]
    slots = {"hits": hits, "calls": len(runs), "level": say(NAMES[level])}
    if hits > most:
        raise failure(f"{NAMES[level]}-too-strong", runs[0], **slots)
    if hits < fewest:
        raise failure("medium-is-easy" if hits <= len(runs) // 20 else "medium-too-weak", runs[0], **slots)
    for n in dict.fromkeys(run.args[0] for run in runs):
        missed = [repr(run.value) for run in others if run.args[0] == n]
        always_misses = level == MEDIUM and len(missed) == len(runs) // 2
        if len(set(missed)) < FEWEST_DIFFERENT_MOVES or always_misses:
            raise failure("not-random", runs[0], n=n, m=LIMIT, **slots)
    if level == EASY:
        small = list(_calls(student, level, [(9, 3)] * CALLS_FOR_EVERY_MOVE))
        for move in (move for move in (1, 2, 3) if all(run.value != move for run in small)):
            raise failure("move-never-drawn", small[0], move=move, calls=len(small))
    return runs

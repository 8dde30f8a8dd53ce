"""The checks of `computador_escolhe_jogada` when it plays to win."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from itertools import takewhile
from random import Random

from grader import Assignment, Comparison, Diagnosis, Student

from .rules import COMPUTER, Variant, cause, is_number, say, user_should_start

State = tuple[int, int]

# Every game that the referee plays stays inside this table.
TABLE = [(n, m) for n in range(1, 26) for m in range(1, 7)] + [(25, 25), (7, 9), (10, 9), (12, 10), (24, 11)]
LARGE = [(1000 // (m + 1) * (m + 1) - less, m) for m in (1, 2, 3, 7, 12, 20) for less in sorted({0, 1, m})]
CHECKS = ("computer.winning", "computer.endgame", "computer.losing")


def right_move(student: Student, variant: Variant, n: int, m: int) -> int | None:
    return student.reference.once(_right_moves, variant.extra).get((n, m)) if variant.perfect else None


def _right_moves(reference: Student, extra: tuple[int, ...]) -> dict[State, int]:
    runs = reference.calls(COMPUTER, [(*state, *extra) for state in TABLE])
    return {state: run.value for state, run in zip(TABLE, runs, strict=True)}


def first_failed_check(student: Student) -> str | None:
    return next((check for check in CHECKS if not student.passed(check)), None)


def _kind(n: int, m: int) -> str:
    return "endgame" if n <= m else "losing" if user_should_start(n, m) else "winning"


def _cases(kind: str, variant: Variant) -> Callable[[Random], list[tuple[int, ...]]]:
    def cases(chance: Random) -> list[tuple[int, ...]]:
        generated = []
        for _ in range(15):
            m = chance.randint(2, 20)
            multiple = (m + 1) * chance.randint(1, 980 // (m + 1))
            n = {
                "endgame": chance.randint(1, m),
                "losing": multiple,
                "winning": multiple + chance.randint(1, m),
            }[kind]
            generated.append((n, m))
        states = dict.fromkeys(TABLE + LARGE + generated)
        return [(*state, *variant.extra) for state in states if _kind(*state) == kind]

    return cases


def _cause_when(name: str, when: Callable[[Comparison], bool], always: bool) -> Diagnosis:
    return replace(cause(name), when=when, always=always)


def _rule(name: str, holds: Callable[[int, int, object], bool], always: bool = False) -> Diagnosis:
    return _cause_when(name, lambda c: holds(c.args[0], c.args[1], c.value), always)


def _is_legal(n: int, m: int, value: object) -> bool:
    return is_number(value) and value in range(1, min(n, m) + 1)


def _answers(student: Student, extra: tuple[int, ...], states: tuple[State, ...]) -> list[object]:
    runs = student.calls(COMPUTER, [(*state, *extra) for state in states])
    return [run.value for run in takewhile(lambda run: run.ending == "returned", runs)]


def _takes_them_swapped(c: Comparison) -> bool:
    right = c.student.reference.once(_right_moves, c.args[2:])
    answers = c.student.once(_answers, c.args[2:], tuple((m, n) for n, m in _SPREAD))
    return bool(answers == [right[state] for state in _SPREAD])


def _returns_the_pieces_left(c: Comparison) -> bool:
    """Whatever its strategy, each answer is what some allowed move would leave."""
    answers = c.student.once(_answers, c.args[2:], _SPREAD)
    for (n, m), left in zip(_SPREAD, answers, strict=False):
        if not is_number(left) or not _is_legal(n, m, n - left):
            return False
    return len(answers) == len(_SPREAD)


def _right_if_small(c: Comparison) -> bool:
    n, m = c.args[:2]
    return bool(c.value == c.expected or n > 2 * m + 1)


_SPREAD = ((5, 3), (6, 3), (7, 3), (4, 2), (5, 2), (7, 4), (2, 5), (23, 4))
# Habits that show in every kind of position, so they are looked for outside the check's own cases.
_ANYWHERE = [
    _cause_when("parameters-swapped", _takes_them_swapped, always=True),
    _cause_when("returns-pieces-left", _returns_the_pieces_left, always=True),
]
_ILLEGAL = _rule("illegal-move", lambda n, m, value: is_number(value) and not _is_legal(n, m, value))
_DIAGNOSES = {
    "winning": [
        _rule("always-takes-the-most", lambda n, m, value: value == m, always=True),
        _rule("always-takes-one", lambda n, m, value: value == 1, always=True),
        _cause_when("right-only-on-small-piles", _right_if_small, always=True),
        _rule("leaves-no-multiple", _is_legal),
        _ILLEGAL,
    ],
    "endgame": [
        _rule(
            "takes-more-than-remain",
            lambda n, m, value: is_number(value) and value in range(n + 1, 2 * m + 2),
        ),
        _rule("leaves-pieces-behind", _is_legal),
        _ILLEGAL,
    ],
    "losing": [
        _rule("takes-zero-when-losing", lambda n, m, value: is_number(value) and value == 0),
        _rule("takes-one-when-losing", lambda n, m, value: value == 1),
        _rule("exceeds-limit-when-losing", lambda n, m, value: value == m + 1),
        _rule("nothing-when-losing", lambda n, m, value: value is None),
        _rule("takes-too-few-when-losing", _is_legal),
        _ILLEGAL,
    ],
}


def add_checks(assignment: Assignment, variant: Variant, points: dict[str, float]) -> None:
    for check in CHECKS:
        kind = check.removeprefix("computer.")
        title, diagnoses = say(f"title.{check}"), _ANYWHERE + _DIAGNOSES[kind]
        assignment.compare_function(
            check, COMPUTER, _cases(kind, variant), points=points[check], title=title, diagnoses=diagnoses
        )

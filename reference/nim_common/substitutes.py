"""Stands in for a faulty move function, or weakens the computer, so that the rest of a game can be judged."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from grader import Call, Student

from .computer import right_move
from .facts import read_line
from .following import pile_given
from .referee import Plan
from .rules import COMPUTER, USER, Route, Variant


@dataclass(frozen=True)
class Help:
    computer: bool = False  # the right move is supplied wherever the function errs
    user: bool = False  # the typed move is supplied
    weakening: str = "limit"  # or supplying a move of `one`, or a pile of `one-less`


def wrappers(
    student: Student, route: Route, help: Help, weakened: bool, plan: Callable[[], Plan]
) -> dict[str, Callable[[Call], None]]:
    variant, function = route.variant, route.computer

    def computer(call: Call) -> None:
        m = plan().m
        pile = pile_given(call, m)
        if pile is None or pile <= 0:
            return
        if not plan().to_win:
            if help.computer and errs(student, variant, function, pile, m):
                call.supply(right_move(student, variant, pile, m))
        elif help.weakening == "limit":
            # Calling the student's own function keeps the lines that many print inside it.
            limits = [position for position, argument in enumerate(call.args) if argument == m]
            call.change_argument(limits[0] if limits and pile != m else 1, 1)
        else:
            call.supply(1 if help.weakening == "one" else pile - 1)

    def user(call: Call) -> None:
        if help.user:
            call.supply_next_key()
        elif plan().to_win and call.args[1:2] == (1,):  # the computer's function passed its own limit on
            call.change_argument(1, plan().m)

    wrap: dict[str, Callable[[Call], None]] = {function: computer} if help.computer or weakened else {}
    return {**wrap, USER: user} if help.user or weakened else wrap


def errs(student: Student, variant: Variant, function: str, n: int, m: int) -> bool:
    right = right_move(student, variant, n, m)
    if right is None:
        return False
    if function != COMPUTER or student.once(_hangs, variant):
        return True
    run = student.call(COMPUTER, n, m, *variant.extra)
    return run.ending != "signature" and (run.ending != "returned" or run.value != right)


def plays_on(student: Student, variant: Variant) -> bool:
    """Its computer goes on to ask for the user's move, so a move supplied in its place would end the game."""
    return student.call(COMPUTER, 5, 3, *variant.extra).ending == "waiting"


def _hangs(student: Student, variant: Variant) -> bool:
    return student.call(COMPUTER, 5, 3, *variant.extra).ending in ("cpu", "wall", "output")


def printed_inside(student: Student, variant: Variant, function: str) -> set[str]:
    """The kinds of report that a move function prints itself. If it never returns, any of them may be there."""
    if function == COMPUTER:
        states = [(5, 3), (7, 2), (2, 2), (3, 5), (4, 3)][: 1 if student.once(_hangs, variant) else None]
        runs = [student.call(COMPUTER, n, m, *variant.extra) for n, m in states]
    else:
        runs = [student.call(USER, 5, 3, keys=[2]), student.call(USER, 2, 3, keys=[2])]
    if all(run.ending != "returned" for run in runs):
        return {"move", "count"}
    return {
        fact.kind for run in runs for line in run.screens[-1].split("\n")[:50] for fact in read_line(line)
    }

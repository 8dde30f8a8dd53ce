"""The checks of the file as a whole: its four functions, and its menu."""

from __future__ import annotations

from grader import Blocked, Run, Student

from . import championships
from .fair_play import find_way
from .faults import fault
from .referee import Plan
from .rules import CHAMPIONSHIP, COMPUTER, MATCH, Route, Variant
from .sessions import Session, play
from .substitutes import Help
from .user import VALID, runs_of

_PLANS = (Plan(5, 3, (2,)), Plan(4, 3, (1,)), Plan(6, 2, (2, 1)))


def functions(variant: Variant, student: Student) -> None:
    for run in (student.call(COMPUTER, 5, 3, *variant.extra), next(runs_of(student, VALID[:1]))[1]):
        if run.ending in ("missing", "signature"):
            raise student.failure(run)
    for goal in (MATCH, CHAMPIONSHIP):
        failure = student.once(find_way, variant, goal).failure
        if failure:
            raise failure


def through_the_menu(student: Student, variant: Variant, goal: str) -> Session:
    return play(student, Route(variant, goal, by_script=True), _PLANS, Help())


def menu(variant: Variant, student: Student) -> list[Run]:
    runs = []
    for option, goal in enumerate((MATCH, CHAMPIONSHIP), 1):
        session = student.once(through_the_menu, variant, goal)
        if not student.functions and not session.run.output.strip() and not session.broke:
            raise Blocked("file.functions")
        if session.broke:
            raise student.failure(session.run)
        problem = _problem(student, variant, goal, session)
        if problem:
            line = session.screens[-1].question if problem.endswith(".asks") else None
            raise fault("menu", problem, line=line, option=option).failure(student, session.run)
        if not _ends(session):
            cause = session.about("play")[:1] or [fault("menu", "option-does-not-finish", option=option)]
            raise cause[0].failure(student, session.run)
        runs.append(session.run)
    return runs


def _problem(student: Student, variant: Variant, goal: str, session: Session) -> str | None:
    if not session.met_a_menu:
        return "no-menu" if session.run.typed else "script-starts-nothing"
    if not session.began and session.screens[-1].question:
        return "option-does-not-finish.asks"
    if not session.began:
        return "option-does-not-finish" if session.matches else "option-starts-nothing"
    count, last = len(session.matches), session.screens[-1]
    if goal == MATCH:  # an offer to play again would leave it waiting
        is_mixed_up = count == variant.rounds and bool(last.said("score") or not last.waiting)
    else:  # a championship of one match is the fault of `campeonato`, if that is what the function plays
        is_callable = not student.once(find_way, variant, goal).failure
        by_itself = is_callable and len(championships.ordinary(student, variant).matches) == 1
        is_mixed_up = count == 1 and _ends(session) and not by_itself
    return "options-mixed-up" if is_mixed_up else None


def _ends(session: Session) -> bool:
    for match in session.matches:
        if not match.turns or match.abandoned or not (match.winner or match.turns[-1].screen.said("winner")):
            return False
    left_midway = session.run.ending == "exited" and not session.screens[-1].said("winner", "score")
    return not (left_midway and session.about("play"))

"""Plays so that a fault costs only the check that names it: finds a way in, and helps where a move function errs."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from grader import Failure, Run, Student, fold

from .computer import first_failed_check, right_move
from .following import pile_given
from .referee import Match, Plan, Turn
from .rules import CHAMPIONSHIP, COMPUTER, FUNCTIONS, MATCH, USER, Route, Variant, cause, say
from .sessions import Session, play
from .substitutes import Help, plays_on

_STRUCTURE = ("play", "user-wins", "computer-wins", "rounds", "score")
_HANGS = ("cpu", "wall", "output", "memory")
ORDINARY_CHAMPIONSHIP = (Plan(5, 3, (1,)), Plan(5, 3, (2,)), Plan(9, 2, (1, 2, 2)))
FIRST_MATCH = Plan(11, 3, (2, 3))
_FIRST_PLANS = {MATCH: (FIRST_MATCH,), CHAMPIONSHIP: ORDINARY_CHAMPIONSHIP}


@dataclass(frozen=True)
class Way:
    route: Route
    first: Session
    failure: Failure | None = None  # why the function cannot be called as stated


def find_way(student: Student, variant: Variant, goal: str) -> Way:
    plans = _FIRST_PLANS[goal]
    route = Route(variant, goal, computer=student.once(_computer_function, variant))
    direct = play_fairly(student, route, plans)
    if direct.run.crash.kind == "NameError" and direct.run.crash.name in student.global_names:
        answered = replace(route, load_keys=variant.menu_keys(goal))  # it may read what the menu stored
        retried = play_fairly(student, answered, plans)
        if _trouble(retried, *_STRUCTURE) < _trouble(direct, *_STRUCTURE):
            route, direct = answered, retried
    uncallable = direct.run.ending in ("missing", "signature")
    if not (uncallable or direct.met_a_menu or direct.about(*_STRUCTURE)):
        return Way(route, direct)
    by_script = replace(route, by_script=True, load_keys=())
    script = play_fairly(student, by_script, plans)
    gain = _trouble(direct, *_STRUCTURE) - _trouble(script, *_STRUCTURE)
    if uncallable:
        return Way(by_script, script, _uncallable(student, variant, goal, direct.run))
    if direct.met_a_menu:
        failure = Failure(say("saw.menu-inside", name=goal), direct.run, diagnosis=cause("menu-inside"))
        return Way(by_script, script, failure) if gain >= 0 else Way(route, direct, failure)
    if gain > 0 and script.played_out:
        failure = Failure(
            say("saw.needs-its-caller", name=goal), direct.run, diagnosis=cause("needs-its-caller")
        )
        return Way(by_script, script, student.failure(direct.run) if direct.broke else failure)
    return Way(route, direct)


def _uncallable(student: Student, variant: Variant, goal: str, run: Run) -> Failure:
    """A like name is offered only if the function that has it asks something, as a game does."""
    failure = student.failure(run)
    if not failure.diagnosis or failure.diagnosis.name != "misnamed-function":
        return failure
    for function in student.functions:
        if function.name in re.findall(r"\w+", failure.message.en):
            guess = student.call(function.name, *variant.arguments(goal))
            if guess.ending == "returned":
                return Failure(say("saw.missing-function", name=goal), diagnosis=cause("missing-function"))
    return failure


def _computer_function(student: Student, variant: Variant) -> str:
    """Under another name, it is the function that is asked about each of the computer's piles."""
    names = tuple(
        sorted({function.name for function in student.functions if function.parameters} - set(FUNCTIONS))
    )
    defined = {function.name for function in student.functions} | student.global_names
    if not names or COMPUTER in defined:
        return COMPUTER
    for by_script in (True, False):
        session = play(student, Route(variant, MATCH, by_script), (FIRST_MATCH,), Help(), names)
        turns = [turn for match in session.matches for turn in match.turns[1:] if turn.computer]
        asked = [name for name in names if turns and all(_is_asked(turn, name) for turn in turns)]
        # One that plays the rest of the match is asked about them too, but does not return the move.
        asked = [name for name in asked if _returns_the_move(turns[0], name)] or asked
        if asked:
            return max(asked, key=lambda name: bool(re.search(r"comp|pc|cpu|maquina|bot", fold(name))))
    return COMPUTER


def _returns_the_move(turn: Turn, function: str) -> bool:
    return any(call.value == turn.computer[0] for call in turn.screen.called(function))


def _is_asked(turn: Turn, function: str) -> bool:
    calls = turn.screen.called(function)
    return any(turn.left_by_the_user in call.args and FIRST_MATCH.m in call.args for call in calls)


def _trouble(session: Session, *topics: str) -> float:
    if session.refused and not session.began:
        return 0
    faults = session.about(*topics) if topics else session.faults
    cost = sum(10 if fault.topic in ("play", "computer") else 1 for fault in set(faults))
    unwon = sum(match.plan.to_win and match.winner != USER for match in session.matches)
    return 1000 * (not session.began) + 100 * (not session.played_out) + 20 * unwon + cost


def play_fairly(student: Student, route: Route, plans: tuple[Plan, ...], help: Help | None = None) -> Session:
    """The student's own functions come first. Help is kept only if the game goes better with it."""
    best = play(student, route, plans, help or Help())
    if not _trouble(best):
        return best
    user_wrecks = bool(best.about("play", "computer")) and not student.passed("user.valid")
    for trial in _other_helps(student, route, best, user_wrecks):
        if _trouble(best):
            best = min(best, play(student, route, plans, trial), key=_trouble)
    both_err = user_wrecks and best.about("play") and route.variant.perfect and first_failed_check(student)
    if both_err and not student.once(plays_on, route.variant):
        return _with_both_faulty(student, route, plans, best)
    return best


def _other_helps(student: Student, route: Route, session: Session, user_wrecks: bool) -> list[Help]:
    """What could mend this game, the least first. None supplies both players' moves."""
    helps = [session.help]
    if student.once(plays_on, route.variant):
        return []
    if _weakening_failed(session, route):
        helps += [replace(session.help, weakening=way) for way in ("one", "one-less")]
    if _computer_erred(student, route, session):
        helps += [replace(other, computer=True) for other in helps]
    if user_wrecks:
        helps += [replace(other, user=True) for other in helps if not other.computer]
    return list(dict.fromkeys(helps))[1:]


def _with_both_faulty(student: Student, route: Route, plans: tuple[Plan, ...], best: Session) -> Session:
    """A game that works only with both players' moves supplied is blocked, unless it is the weakened one."""
    both = play(student, route, plans, Help(computer=True, user=True, weakening="one"))
    if both.played_out and _trouble(both, "play") < _trouble(best, "play"):
        if any(plan.to_win for plan in plans):
            return both
        best.blocked_by = first_failed_check(student)
    return best


def _weakening_failed(session: Session, route: Route) -> bool:
    for match in session.matches:
        took_more = any(move != 1 for _, move in _computer_answers(match, route))
        if match.plan.to_win and (took_more or _broke_in(session, match)):
            return True
    return False


def _computer_erred(student: Student, route: Route, session: Session) -> bool:
    for match in session.matches:
        if match.plan.to_win or not route.variant.perfect:
            continue
        if _broke_in(session, match) and first_failed_check(student):
            return True
        for pile, move in _computer_answers(match, route):
            if move != right_move(student, route.variant, pile, match.plan.m):
                return True
    return False


def _broke_in(session: Session, match: Match) -> bool:
    """A run that is killed does not report its last calls, so any of them may have been at fault."""
    return session.broke and match is session.matches[-1]


def _computer_answers(match: Match, route: Route) -> Iterator[tuple[int, object]]:
    """Each pile that the computer's function was asked about, and what it returned."""
    for turn in match.turns:
        for call in turn.screen.called(route.computer):
            if (pile := pile_given(call, match.plan.m) or 0) > 0:
                yield pile, call.value


def play_on(student: Student, variant: Variant, goal: str, plans: tuple[Plan, ...]) -> Session:
    """Another game by the way that was found, with the help that the first one needed."""
    way = student.once(find_way, variant, goal)
    hopeless = not way.first.began or way.first.run.ending in _HANGS or way.first.blocked_by
    if (hopeless and not way.first.refused) or plans == _FIRST_PLANS[goal]:
        return way.first
    return play_fairly(student, way.route, plans, way.first.help)

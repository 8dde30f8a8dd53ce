"""Matches at the random levels, refereed live, and championships of other lengths."""

from __future__ import annotations

from dataclasses import replace

from levels import EASY, IMPOSSIBLE, MEDIUM, NAMES
from nim_common import championships, matches
from nim_common.fair_play import ORDINARY_CHAMPIONSHIP, find_way, play_fairly
from nim_common.referee import Plan
from nim_common.rules import CHAMPIONSHIP, COMPUTER, MATCH, Route, Variant
from nim_common.sessions import Session
from texts import failure

from grader import Blocked, Run, Student

HARDEST = Variant(IMPOSSIBLE)
_PLANS = (Plan(12, 3, (1, 2)), Plan(9, 4, (2, 4, 1)), Plan(7, 2, (2, 1)), Plan(10, 2))
_TOPICS = ("start", "play", "report", "user-wins", "computer-wins")


def _play(student: Student, variant: Variant, goal: str, plans: tuple[Plan, ...], by_script: bool) -> Session:
    route: Route = student.once(find_way, HARDEST, goal).route
    if by_script and student.passed("program.menu"):
        route = replace(route, by_script=True)
    load_keys = variant.menu_keys(goal) if route.load_keys else ()
    return play_fairly(student, replace(route, variant=variant, load_keys=load_keys), plans)


def _random_matches(student: Student, level: int) -> list[Session]:
    variant = Variant(level, perfect=False)
    return [_play(student, variant, MATCH, (plan,), by_script=plan is _PLANS[0]) for plan in _PLANS]


def random_matches(student: Student) -> list[Run]:
    matches.require_a_game(student, HARDEST, MATCH)
    hardest = [session for kind in matches.PLANS for session in matches.sessions(student, HARDEST, kind)]
    charged = {(fault.topic, fault.name) for _, fault in matches.faults_in(hardest, *_TOPICS)}
    shown = []
    for level in (EASY, MEDIUM):
        legal = f"{NAMES[level]}.legal"
        played = student.once(_random_matches, level)
        if not student.passed(legal):  # an illegal move or a crash of the computer's has its own check
            played = [session for session in played if not session.about("computer", "play")]
        found = matches.faults_in(played, *_TOPICS, "computer")
        matches.raise_first(
            student, [(s, fault) for s, fault in found if (fault.topic, fault.name) not in charged]
        )
        shown += [session.run for session in played if session.played_out and not session.broke]
    if not shown:
        raise Blocked(
            next(check for check in ("match.play", "easy.legal", "medium.legal") if not student.passed(check))
        )
    return shown


def level_is_used(student: Student) -> list[Run]:
    """The level that was asked for must reach the computer's function, from the menu and from both callers."""
    runs = []
    for level in (EASY, MEDIUM):
        variant = Variant(level, perfect=False)
        championship = _play(student, variant, CHAMPIONSHIP, ORDINARY_CHAMPIONSHIP, by_script=level == EASY)
        for session in (*student.once(_random_matches, level), championship):
            calls = [call for call in session.calls if call.function == COMPUTER]
            if any(call.args[2:3] != (level,) for call in calls):
                if not student.passed("file.functions"):
                    raise Blocked("file.functions")
                # Médio may be written as a call of the function itself at one of the other levels.
                if calls[0].args[2:3] != (level,):
                    raise failure(
                        "level-ignored", session.run, level=level, given=repr(calls[0].args[2:3])[1:-2]
                    )
            runs += [session.run] if calls else []
    if not runs:
        matches.require_a_game(student, HARDEST, MATCH)
        for check in ("file.functions", "match.play"):
            if not student.passed(check):
                raise Blocked(check)
        raise failure("function-unused", student.once(_random_matches, EASY)[0].run)
    return runs


def lengths(student: Student) -> list[Run]:
    if not championships.ordinary(student, HARDEST).played_out:
        raise Blocked("championship.rounds")
    runs = []
    for rounds in (5, 7, 9):
        session = _play(
            student, Variant(IMPOSSIBLE, rounds), CHAMPIONSHIP, ORDINARY_CHAMPIONSHIP, rounds != 5
        )
        if len(session.matches) != rounds and not student.passed("championship.rounds"):
            raise Blocked("championship.rounds")
        topics = [topic for topic in ("rounds", "score") if student.passed(f"championship.{topic}")]
        matches.raise_first(
            student, matches.faults_in([session], *topics, *(() if session.played_out else ("play",)))
        )
        runs.append(session.run)
    return runs

"""The checks of `partida`."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from grader import Assignment, Blocked, Run, Student, fold

from .fair_play import FIRST_MATCH, find_way, play_on
from .faults import Fault, fault, stale_pile
from .following import pile_given
from .referee import Plan
from .rules import MATCH, USER, Variant, say
from .sessions import Session

_NAME_NO_WINNER = {"fim", "final", "de", "do", "da", "jogo", "partida", "minha", "sua", "vez"}
PLANS = {
    "ordinary": [
        Plan(3, 1),
        Plan(5, 3, (1,)),
        Plan(5, 3, (2,)),
        Plan(4, 3, (3,)),
        Plan(9, 2, (1, 2, 2)),
        Plan(9, 2, (1, 2, 1)),
        FIRST_MATCH,
    ],
    # Piles on which the usual wrong ideas of "a multiple of m + 1" pick the wrong player.
    "opening": [Plan(8, 2, opening_only=True), Plan(120, 3, opening_only=True)],
    "short": [Plan(1, 1), Plan(2, 2), Plan(2, 5), Plan(25, 25)],
    "weakened": [Plan(7, 4, to_win=True), Plan(6, 2, to_win=True)],
    # Some programs take a last small pile without asking their function, so this one may not be won.
    "won-by-one": [Plan(5, 3, (2, 1), to_win=True, follows_moves=True)],
    "illegal": [Plan(6, 2, bad_keys=(3,))],
}


def sessions(student: Student, variant: Variant, kind: str) -> list[Session]:
    plans = PLANS[kind]
    if kind == "ordinary":
        chance = student.random("match")
        m = chance.randint(2, 6)
        plans = [*plans, Plan(chance.randint(m + 2, 20), m, tuple(chance.randint(1, m) for _ in range(3)))]
    return [student.once(play_on, variant, MATCH, (plan,)) for plan in plans]


def require_a_game(student: Student, variant: Variant, goal: str) -> None:
    way = student.once(find_way, variant, goal)
    if way.first.blocked_by:
        raise Blocked(way.first.blocked_by)
    if way.failure and not way.first.began:
        raise Blocked("file.functions")


def raise_first(student: Student, found: Iterable[tuple[Session, Fault]]) -> None:
    for session, first in found:
        if session.blocked_by:
            raise Blocked(session.blocked_by)
        raise first.failure(student, session.run)


def faults_in(played: Iterable[Session], *topics: str) -> list[tuple[Session, Fault]]:
    return [(session, found) for session in played for found in session.about(*topics)]


def runs(played: Iterable[Session]) -> list[Run]:
    return [session.run for session in played]


def _ordinary_faults(student: Student, variant: Variant) -> list[tuple[Session, Fault]]:
    played = sessions(student, variant, "ordinary")
    return faults_in(played, "play", "computer-wins")


def play(variant: Variant, student: Student) -> list[Run]:
    require_a_game(student, variant, MATCH)
    played = sessions(student, variant, "ordinary")
    _review_unread_endings(student, played)
    raise_first(student, _ordinary_faults(student, variant))
    if not any(session.played_out for session in played):
        student.review("dialogue-unread", say("review.unread", line=played[0].screens[-1].question))
    for session in played:
        if session.refused:
            raise refusal(session).failure(student, session.run)
    if student.passed("user.above_limit"):
        unhelped = [session for session in sessions(student, variant, "illegal") if not session.help.user]
        raise_first(student, faults_in(unhelped, "limit"))
    if student.passed("user.above_remaining"):
        raise_first(student, _stale_piles(played))
    return runs(played)


def refusal(session: Session) -> Fault:
    return fault("play", "set-up-refused", session.matches[-1], session.screens[-1].question)


def _review_unread_endings(student: Student, played: list[Session]) -> None:
    """No winner was read, yet a line after the last move may name one in words that the reader lacks."""
    for session in played:
        screen = session.screens[-1]
        if screen.waiting or all(found.name != "winner-not-announced" for found in session.faults):
            continue
        last_report = max((said.line for said in screen.said("move", "count")), default=-1)
        for index, line in enumerate(screen.lines):
            words = set(re.findall(r"[a-z]+", fold(line))) - _NAME_NO_WINNER
            if index > last_report and index not in screen.understood and words:
                student.review("ending-unread", say("review.ending-unread", line=line.strip()[:200]))
                return


def _review_unread_reports(student: Student, session: Session) -> None:
    """Not one move or count was read, so any other line of the game may be one."""
    for turn in session.matches[0].turns:
        for index, line in enumerate(turn.screen.lines):
            if line.strip() and index not in turn.screen.understood and index != turn.screen.prompt_line:
                student.review("dialogue-unread", say("review.unread", line=line.strip()[:200]))
                return


def _stale_piles(played: list[Session]) -> Iterable[tuple[Session, Fault]]:
    """The function would refuse a move above the pile, but `partida` keeps telling it the first pile."""
    for session in played:
        for match in session.matches:
            asked = [(call, turn.after) for turn in match.turns for call in turn.screen.called(USER)[:1]]
            stale = [pile for call, pile in asked if pile_given(call, match.plan.m) == match.plan.n != pile]
            if stale:
                yield session, stale_pile(match, USER, stale[0])


def starter(variant: Variant, student: Student) -> list[Run]:
    require_a_game(student, variant, MATCH)
    played = [
        session for kind in ("ordinary", "opening", "short") for session in sessions(student, variant, kind)
    ]
    raise_first(student, faults_in(played, "start"))
    first_players = {match.first_player for session in played for match in session.matches} - {None}
    if len(first_players) < 2:
        raise Blocked("match.play")
    return runs(played[:5])


def reports(variant: Variant, student: Student) -> list[Run]:
    require_a_game(student, variant, MATCH)
    ordinary = sessions(student, variant, "ordinary")
    # Where the referee lost track of the pile, it cannot say which reports were true.
    followed = [session for session in ordinary if session.played_out and not session.broke]
    followed = followed or [session for session in ordinary if _was_true_as_far_as_it_went(session)]
    if not followed:
        raise Blocked("match.play")
    found = faults_in(followed, "report")
    if found and not any(map(_reported_something, followed)):
        _review_unread_reports(student, found[0][0])
    raise_first(student, _with_every_omission(found))
    return runs(followed)


def _with_every_omission(found: list[tuple[Session, Fault]]) -> Iterable[tuple[Session, Fault]]:
    """Yields the first fault, which also tells of each other report that was left out, so one round mends all."""
    for session, first in found[:1]:
        findings = {first.omits: first.finding}
        for _, other in found:
            if other.omits:
                findings.setdefault(other.omits, other.finding)
        told = first.finding
        for finding in list(findings.values())[1:]:
            told = say("also", first=told, other=finding)
        yield session, replace(first, finding=told)


def _was_true_as_far_as_it_went(session: Session) -> bool:
    went_far = len(session.screens) > 3 and not session.broke
    return went_far and _reported_something(session) and not session.about("report")


def _reported_something(session: Session) -> bool:
    return session.began and any(screen.said("move", "count") for screen in session.screens)


def new_faults(
    student: Student, variant: Variant, played: list[Session], *topics: str
) -> list[tuple[Session, Fault]]:
    """Faults that ordinary play does not already have, and so that `match.play` has not charged."""
    charged = {(found.topic, found.name) for _, found in _ordinary_faults(student, variant)}
    return [
        (session, found)
        for session, found in faults_in(played, *topics)
        if (found.topic, found.name) not in charged
    ]


def short(variant: Variant, student: Student) -> list[Run]:
    require_a_game(student, variant, MATCH)
    played = sessions(student, variant, "short")
    raise_first(student, new_faults(student, variant, played, "play", "short", "computer-wins"))
    if student.passed("match.reports"):
        raise_first(
            student, faults_in([one for one in played if not one.about("play", "computer")], "report")
        )
    if not any(session.began for session in sessions(student, variant, "ordinary")):
        raise Blocked("match.play")  # refusing every set-up is not refusing these
    if not all(session.refused or (session.played_out and not session.broke) for session in played):
        raise Blocked("match.play")
    return runs(played)


def require_weakened(student: Student, played: list[Session]) -> None:
    """Nothing can be said of the user's win if the computer's moves could not be reached."""
    for session in played:
        plans_won = [match.winner == USER for match in session.matches if match.plan.to_win]
        if session.played_out and not all(plans_won) and not session.about("play"):
            if not student.passed("file.functions"):
                raise Blocked("file.functions")
            student.review("cannot-weaken", say("review.cannot-weaken"))
            raise fault("play", "cannot-weaken").failure(student, session.run)


def user_can_win(variant: Variant, student: Student) -> list[Run]:
    require_a_game(student, variant, MATCH)
    played = [session for session in sessions(student, variant, "weakened") if not session.refused]
    require_weakened(student, played)
    _review_unread_endings(student, played)
    raise_first(student, new_faults(student, variant, played, "user-wins", "play"))
    raise_first(student, new_faults(student, variant, sessions(student, variant, "won-by-one"), "user-wins"))
    if not played or not all(map(_announces_the_users_win, played)):
        raise Blocked("match.play")
    return runs(played)


def _announces_the_users_win(session: Session) -> bool:
    if session.broke or session.about("user-wins") or not session.began:
        return False
    return session.matches[0].winner == USER and bool(session.matches[0].turns[-1].screen.said("winner"))


def add_checks(assignment: Assignment, variant: Variant, points: dict[str, float]) -> None:
    for body in (starter, play, reports, short, user_can_win):
        check = f"match.{body.__name__}"
        assignment.check(check, points=points[check], title=say(f"title.{check}"))(partial(body, variant))

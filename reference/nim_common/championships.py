"""The checks of `campeonato`."""

from __future__ import annotations

from functools import partial

from grader import Assignment, Blocked, Run, Student

from .fair_play import ORDINARY_CHAMPIONSHIP, find_way, play_on
from .faults import fault
from .matches import faults_in, raise_first, refusal, require_a_game
from .referee import Plan
from .rules import CHAMPIONSHIP, USER, Variant, say
from .scoreboard import true_score
from .sessions import Session

# The user wins one match after starting it and one after the computer starts, and loses the one between.
WEAKENED = (Plan(7, 4, to_win=True), Plan(4, 3, (1,)), Plan(6, 2, to_win=True))


def ordinary(student: Student, variant: Variant) -> Session:
    return student.once(play_on, variant, CHAMPIONSHIP, ORDINARY_CHAMPIONSHIP)


def weakened(student: Student, variant: Variant) -> Session:
    return student.once(play_on, variant, CHAMPIONSHIP, WEAKENED)


def _playable(student: Student, variant: Variant) -> Session:
    require_a_game(student, variant, CHAMPIONSHIP)
    session = ordinary(student, variant)
    if student.once(find_way, variant, CHAMPIONSHIP).failure and not session.met_a_menu:
        says_so = any(screen.said("round", "final", "score") for screen in session.screens)
        if len(session.matches) <= 1 or not says_so:
            raise Blocked(
                "file.functions"
            )  # there is no championship anywhere, at most an offer to play again
    if not session.played_out and not student.passed("match.play"):
        raise Blocked("match.play")
    return session


def _interrupted(session: Session, variant: Variant) -> bool:
    """Between two rounds it asked something that the referee has no answer to."""
    last = session.screens[-1]
    return last.waiting and len(session.matches) < variant.rounds and not last.said("score", "final")


def rounds(variant: Variant, student: Student) -> Run:
    session = _playable(student, variant)
    if not session.played_out:
        raise_first(student, faults_in([session], "play", "computer"))
        raise refusal(session).failure(student, session.run)
    if _interrupted(session, variant):
        question = session.screens[-1].question
        student.review("question-unanswered", say("review.question-unanswered", line=question))
        raise fault("rounds", "question-between-rounds", line=question, count=len(session.matches)).failure(
            student, session.run
        )
    raise_first(student, faults_in([session], "rounds"))
    lost = weakened(student, variant)  # "first to three wins" plays three matches until the user wins one
    if lost.played_out and not lost.broke and not lost.about("play", "user-wins"):
        raise_first(student, faults_in([lost], "rounds"))
    return session.run


def _scored(student: Student, variant: Variant) -> Session:
    session = _playable(student, variant)
    broke = any(found.name == "broke" for found in session.about("rounds"))
    if broke or not session.played_out or _interrupted(session, variant):
        raise Blocked("championship.rounds")
    return session


def score(variant: Variant, student: Student) -> Run:
    session = _scored(student, variant)
    raise_first(student, faults_in([session], "score"))
    return session.run


def counted(variant: Variant, student: Student) -> Run:
    _scored(student, variant)
    session = weakened(student, variant)
    judged = session.played_out and any(match.winner == USER for match in session.matches)
    if not judged and not student.passed("match.user_can_win"):
        raise Blocked("match.user_can_win")
    if session.about("score") and not student.passed("championship.score"):
        raise Blocked("championship.score")
    raise_first(student, faults_in([session], "score" if session.played_out else "play"))
    if not judged:
        student.review("cannot-weaken", say("review.cannot-weaken"))
        raise fault("play", "cannot-weaken").failure(student, session.run)
    return session.run


def champion(variant: Variant, student: Student) -> Run:
    played = [_scored(student, variant)]
    lost = weakened(student, variant)
    if lost.played_out and not lost.about("score"):
        played.append(lost)
    for session in played:
        user, computer = true_score(session.matches)
        if not session.names_the_champion and user != computer:
            raise fault("champion", "champion-not-named").failure(student, session.run)
    return played[0].run


def add_checks(assignment: Assignment, variant: Variant, points: dict[str, float]) -> None:
    for body in (rounds, score, counted, champion):
        check = f"championship.{body.__name__}"
        assignment.check(check, points=points[check], title=say(f"title.{check}"))(partial(body, variant))

"""Judges a move function's work in whole games, when the function cannot be called as stated."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

import levels
from levels import EASY, IMPOSSIBLE, LIMIT, MEDIUM, NAMES, Answer
from nim_common import rules
from nim_common.faults import fault
from nim_common.referee import Plan
from nim_common.rules import CHAMPIONSHIP, COMPUTER, MATCH, USER, Route, Variant, user_should_start
from nim_common.sessions import Session, play
from nim_common.substitutes import Help
from texts import cause, failure, say

from grader import Blocked, Failure, Run, Student

Body = Callable[[Student], object]

_LONG = 1500  # pieces, for some twenty turns
_SMALL = [Plan(n, n - 1) for n in range(3, 15)] + [Plan(n, m) for n in (9, 10) for m in (1, 2, 5)]
_WINNABLE = [Plan(m * 5 + extra, m, tuple(range(1, m + 1))) for m in (2, 3, 4, 7) for extra in (0, 1, 3)]
_WINNABLE += [Plan(999, 20, tuple(range(1, 21))), Plan(3, 1), Plan(2, 2), Plan(2, 5)]
_BAD_KEYS = {
    "above_limit": ((4,), (8,)),
    "zero": ((0,),),
    "negative": ((-1,),),
    "not_a_number": (("abc", "", "1.5"),),
}


def _play(student: Student, level: int, plan: Plan, goal: str = MATCH) -> Session:
    route = Route(Variant(level, perfect=level == IMPOSSIBLE), goal, by_script=True)
    session = student.once(play, route, (plan,), Help())
    if not session.refused and not any(screen.said("move", "count") for screen in session.screens):
        raise Blocked("file.functions")  # nothing of the game can be seen this way either
    return session


def _broke_on_its_turn(session: Session) -> bool:
    """After the user's move was shown, and before its own. A large pile may fairly take long to draw."""
    movers = [said.who for said in session.screens[-1].said("move")]
    return session.broke and session.run.ending != "output" and movers == [USER]


def _answers(student: Student, level: int, plan: Plan, goal: str = MATCH) -> Iterator[Answer]:
    session = _play(student, level, plan, goal)
    if _broke_on_its_turn(session):
        raise student.failure(session.run)
    for match in session.matches:
        for turn in match.turns:
            is_cut_short = session.broke and turn.screen is session.screens[-1]
            if turn.computer and turn.left_by_the_user > 0 and not is_cut_short:
                yield Answer(session.run, turn.left_by_the_user, plan.m, turn.computer[0])


def _wrong_move(level: int, answer: Answer, why: str) -> Failure:
    slots = {"level": say(NAMES.get(level, "impossible")), "n": answer.n, "m": answer.m, "move": answer.move}
    diagnosis = rules.cause(why) if level == IMPOSSIBLE else cause(why)
    return Failure(say("saw.move-in-a-match", **slots), answer.run, diagnosis=diagnosis)


def _shown(answers: list[Answer]) -> Run:
    if not answers:
        raise Blocked("file.functions")
    return answers[0].run


def _perfect(is_endgame: bool, student: Student) -> Run:
    answers = []
    for plan in _WINNABLE:
        for answer in _answers(student, IMPOSSIBLE, plan):
            if (answer.n <= answer.m) != is_endgame or user_should_start(answer.n, answer.m):
                continue
            if not answer.is_legal:
                raise _wrong_move(IMPOSSIBLE, answer, "illegal-move")
            if not answer.wins:
                raise _wrong_move(
                    IMPOSSIBLE, answer, "leaves-pieces-behind" if is_endgame else "leaves-no-multiple"
                )
            answers.append(answer)
    return _shown(answers)


def _legal(level: int, student: Student) -> Run:
    answers = [answer for plan in _SMALL for answer in _answers(student, level, plan)]
    for answer in answers:
        if not answer.is_legal:
            raise _wrong_move(level, answer, levels.illegality(answer))
    return _shown(answers)


def _sample(student: Student, level: int, size: int, goal: str = MATCH) -> list[Answer]:
    """Moves in long games, from the positions that have a winning one. Each pile draws other random numbers."""
    moves = tuple(student.random("levels").sample(range(1, 11), 10))
    answers: list[Answer] = []
    for n in range(_LONG, _LONG + size):
        found = _answers(student, level, Plan(n, LIMIT, moves), goal)
        usable = [answer for answer in found if answer.n > LIMIT and not user_should_start(answer.n, LIMIT)]
        answers += usable
        if not usable or len(answers) >= size:
            break
    if len(answers) < size:
        raise Blocked("file.functions")
    return answers[:size]


def _at_random(level: int, student: Student) -> Run:
    answers = _sample(student, level, levels.CALLS[level])
    levels.require_the_right_share(level, answers)
    if len({answer.move for answer in answers if not answer.wins}) < levels.FEWEST_DIFFERENT_MOVES:
        raise failure("not-random.in-matches", answers[0].run, m=LIMIT, level=say(NAMES[level]))
    return answers[0].run


def _level_is_used(student: Student) -> Run:
    """In a single match, the level's own check has seen it. A championship must not play to win either."""
    for level in (EASY, MEDIUM):
        if not student.passed(f"{NAMES[level]}.random"):
            raise Blocked(f"{NAMES[level]}.random")
        answers = _sample(student, level, levels.MOVES_TO_SEE_A_MISS, CHAMPIONSHIP)
        if all(answer.wins for answer in answers):
            raise failure(
                "level-ignored.always-wins", answers[0].run, level=say(NAMES[level]), calls=len(answers)
            )
    return answers[0].run


def _valid(student: Student) -> Run:
    for plan in (Plan(12, 3, (1, 2, 3)), Plan(26, 12, (12, 10)), Plan(4, 1)):
        session = _play(student, IMPOSSIBLE, plan)
        for match in session.matches:
            if match.refused_move:
                refused = fault("play", "valid-move-refused-in-match", match, move=match.refused_move)
                raise Failure(refused.finding, session.run, diagnosis=rules.cause("valid-move-refused"))
        if session.broke or not session.began or len(session.matches[0].turns) < 2:
            raise Blocked("file.functions")
    return session.run


def _refuses(student: Student, level: int, plan: Plan, accepts: str) -> Run | None:
    """None if the game never came to those keys."""
    session = _play(student, level, plan)
    if not session.began or not session.matches[0].bad_keys:
        return None
    match = session.matches[0]
    if match.took_bad_key and session.broke and not session.screens[-1].said("move"):
        raise student.failure(session.run)
    if match.took_bad_key or match.refused_move:
        keys = ", ".join(f"“{key}”" for key in match.bad_keys)
        finding = say("saw.bad-move-in-a-match", n=match.pile, m=plan.m, keys=keys)
        if not match.took_bad_key:
            finding, accepts = (
                say("saw.good-move-in-a-match", keys=keys, move=match.refused_move),
                "answer-discarded",
            )
        raise Failure(finding, session.run, diagnosis=rules.cause(accepts))
    return session.run


def _refusal(kind: str, accepts: str, student: Student) -> Run:
    if not student.passed("user.valid"):
        raise Blocked("user.valid")
    if kind == "above_remaining":  # only a computer that errs leaves the user fewer than m
        runs = [_refuses(student, EASY, Plan(n, n - 1, oversteps=True), accepts) for n in range(4, 12)]
    else:
        runs = [_refuses(student, IMPOSSIBLE, Plan(8, 3, bad_keys=keys), accepts) for keys in _BAD_KEYS[kind]]
    for run in filter(None, runs):
        return run
    raise Blocked("file.functions")


def _retries(student: Student) -> Run:
    refused = [
        _BAD_KEYS[kind][0][0]
        for kind in ("above_limit", "zero", "negative")
        if student.passed(f"user.{kind}")
    ]
    if not refused:
        raise Blocked("user.above_limit")
    keys = (*refused, *reversed(refused), *refused)
    run = _refuses(student, IMPOSSIBLE, Plan(8, 3, bad_keys=keys), "stops-retrying.or-weaker")
    if not run:
        raise Blocked("file.functions")
    return run


# No player can see `computer.losing`: at Impossível the computer is never left without a winning move.
_INSTEAD: dict[str, Body] = {
    "computer.winning": partial(_perfect, False),
    "computer.endgame": partial(_perfect, True),
    "easy.legal": partial(_legal, EASY),
    "easy.random": partial(_at_random, EASY),
    "medium.legal": partial(_legal, MEDIUM),
    "medium.random": partial(_at_random, MEDIUM),
    "levels.used": _level_is_used,
    "user.valid": _valid,
    "user.above_limit": partial(_refusal, "above_limit", "accepts-above-limit"),
    "user.zero": partial(_refusal, "zero", "accepts-zero"),
    "user.negative": partial(_refusal, "negative", "accepts-negative"),
    "user.above_remaining": partial(_refusal, "above_remaining", "accepts-more-than-remain"),
    "user.not_a_number": partial(_refusal, "not_a_number", "accepts-text"),
    "user.retries": _retries,
}


def or_by_menu(check: str, body: Body) -> Body:
    def either(student: Student) -> object:
        if check.startswith("user."):
            run = student.call(USER, 5, 3, keys=[2])
        else:
            run = student.call(COMPUTER, 5, 3, IMPOSSIBLE)
        return (_INSTEAD[check] if run.ending in ("missing", "signature") else body)(student)

    return either if check in _INSTEAD else body

"""What a championship says around its matches: the headings, the score and the champion."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from grader import fold

from .faults import Fault, fault
from .referee import Match
from .rules import COMPUTER, USER, say
from .screens import Screen

_TUPLE = re.compile(r"\(\s*['\"]|\(\d+, \d+\)")


def _headings(match: Match) -> dict[int, int]:
    """The round number on each line between the match before and this one."""
    facts = match.opening.facts
    last_play = max((index for index, fact in facts if fact.kind in ("move", "winner")), default=-1)
    return {index: fact.number for index, fact in facts if fact.kind == "round" and index > last_play}


def label_heading(match: Match) -> None:
    match.opening.label("championship", ("round",), list(_headings(match)))
    if match.turns and not _headings(match):  # it may come after the two questions
        screen = match.turns[0].screen
        before_play = takewhile(lambda found: found[1].kind not in ("start", "move", "winner"), screen.facts)
        screen.label(
            "championship", ("round",), [index for index, fact in before_play if fact.kind == "round"]
        )


def round_faults(matches: Sequence[Match], rounds: int) -> Iterator[Fault]:
    for number, match in enumerate(matches, 1):
        headings = _headings(match)
        if headings and len(matches) == rounds and number not in headings.values():
            line = match.opening.lines[max(headings)]
            yield fault(
                "rounds", "wrong-round-number", line=line, round=number, printed=headings[max(headings)]
            )
    if len(matches) != rounds:
        yield fault(
            "rounds",
            "too-many-matches" if len(matches) > rounds else "too-few-matches",
            count=len(matches),
            rounds=rounds,
        )


def true_score(matches: Sequence[Match]) -> tuple[int, int]:
    winners = [match.winner for match in matches]
    return winners.count(USER), winners.count(COMPUTER)


def score_faults(matches: Sequence[Match], end: Screen) -> Iterator[Fault]:
    end.label("championship", ("final",), [index for index, fact in end.facts if fact.kind == "final"])
    lines, printed = _printed_score(end)
    user, computer = true_score(matches)
    if printed is None:
        yield fault("score", "score-not-printed")
    elif _TUPLE.search(end.lines[lines[-1]]):
        yield fault("score", "score-printed-as-tuple", line=end.lines[lines[-1]])
    else:
        end.label("championship", ("score",), lines)
        if printed != (user, computer):
            name = _wrong_score(printed, user, computer)
            slots = {
                "user": user,
                "computer": computer,
                "shown_user": printed[0],
                "shown_computer": printed[1],
            }
            weakened = any(match.plan.to_win for match in matches)
            result = say("weakened-result" if weakened else "result", **slots)
            yield Fault("score", name, result, end.lines[lines[-1]].strip()[:200])


def _wrong_score(printed: tuple[int, int], user: int, computer: int) -> str:
    if printed == (0, 0):
        return "score-never-raised"
    if printed == (computer, user):
        return "score-swapped"
    return "user-wins-not-counted" if user and printed[0] == 0 else "score-miscounted"


def _printed_score(end: Screen) -> tuple[list[int], tuple[int, int] | None]:
    scores = [(index, fact) for index, fact in end.facts if fact.kind == "score"]
    if scores:  # it may be shown after every round, so the last one counts
        return [index for index, _ in scores], (scores[-1][1].number, scores[-1][1].other)
    after_the_match = min((index for index, fact in end.facts if fact.kind == "winner"), default=0)
    by_player = {}
    for index, line in enumerate(end.lines[after_the_match:], after_the_match):
        number = re.search(r"\d{1,3}", fold(line))
        player = re.search(r"\b(voce|usuario|jogador)\b|\b(computador|maquina|pc)\b", fold(line))
        if number and player and not re.search(r"pecas?\b", fold(line)):
            by_player[USER if player[1] else COMPUTER] = (index, int(number[0]))
    if len(by_player) < 2:
        return [], None
    return [index for index, _ in by_player.values()], (by_player[USER][1], by_player[COMPUTER][1])


def names_the_champion(matches: Sequence[Match], end: Screen) -> bool:
    user, computer = true_score(matches)
    champion = USER if user > computer else COMPUTER
    closing = min(
        (index for index, fact in end.facts if fact.kind in ("final", "score")), default=len(end.lines)
    )
    named = [
        (i, f) for i, f in end.facts if f.kind == "winner" and (i >= closing or "campe" in fold(end.lines[i]))
    ]
    # In other words than ours, it is a line after the score that speaks of one player.
    named = named or [
        (i, f) for i, f in end.facts if f.kind in ("turn", "mention") and i > closing and i != end.prompt_line
    ]
    for index, fact in named[-1:]:
        end.label("championship", (f"strict:champion-{fact.who}",), [index])
    return bool(named) and named[-1][1].who == champion

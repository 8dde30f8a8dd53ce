"""What a championship says around its matches: the headings, the score and the champion."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from grader import Said, Screen, fold

from .faults import Fault, fault
from .referee import Match
from .rules import COMPUTER, USER, say
from .screens import NimScreen

_TUPLE = re.compile(r"\(\s*['\"]|\(\d+, \d+\)")


def _between_matches(match: Match, name: str) -> list[Said]:
    plays = match.opening.said("move", "winner")
    return [said for said in match.opening.said(name) if not plays or said.line > plays[-1].line]


def label_heading(match: Match) -> bool:
    """Returns whether the match has one. It may come after the two questions."""
    screen, headings = match.opening, _between_matches(match, "round")
    if match.turns and not headings:
        screen = match.turns[0].screen
        plays = screen.said("start", "move", "winner")
        headings = [said for said in screen.said("round") if not plays or said.line <= plays[0].line]
    screen.label_any("round", headings)
    return bool(headings)


def label_what_is_missing(matches: Sequence[Match], end: NimScreen) -> None:
    """A line with the round's number, in words that were not understood, is a misspelt heading."""
    for number, match in enumerate(matches, 1):
        if not label_heading(match):
            loose = _between_matches(match, "number")
            match.opening.label("round", [said.line for said in loose if said.number == number])
    if not end.said("final"):
        end.label("final", [])


def round_faults(matches: Sequence[Match], rounds: int) -> Iterator[Fault]:
    if len(matches) != rounds:
        name = "too-many-matches" if len(matches) > rounds else "too-few-matches"
        yield fault("rounds", name, count=len(matches), rounds=rounds)
        return
    for number, match in enumerate(matches, 1):
        headings = _between_matches(match, "round")
        if headings and all(said.number != number for said in headings):
            last = headings[-1]
            yield fault("rounds", "wrong-round-number", line=last.text, round=number, printed=last.number)


def true_score(matches: Sequence[Match]) -> tuple[int, int]:
    winners = [match.winner for match in matches]
    return winners.count(USER), winners.count(COMPUTER)


def score_fault(matches: Sequence[Match], end: NimScreen) -> Fault | None:
    end.label_any("final", end.said("final"))
    lines, printed = _printed_score(end)
    if printed is None:
        before = end.said("final") or end.said("winner")
        return fault("score", "score-not-printed").due(end, before[0].text if before else "")
    line = end.lines[lines[-1]].strip()[:200]
    if _TUPLE.search(line):
        return fault("score", "score-printed-as-tuple", line=line)
    user, computer = true_score(matches)
    end.label("score", lines, numbers=(user, computer))
    if printed == (user, computer):
        return None
    key = "weakened-result" if any(match.plan.to_win for match in matches) else "result"
    result = say(key, user=user, computer=computer, shown_user=printed[0], shown_computer=printed[1])
    return Fault("score", _wrong_score(printed, user, computer), result, line)


def _wrong_score(printed: tuple[int, int], user: int, computer: int) -> str:
    if printed == (0, 0):
        return "score-never-raised"
    if printed == (computer, user):
        return "score-swapped"
    return "user-wins-not-counted" if user and printed[0] == 0 else "score-miscounted"


def _printed_score(end: Screen) -> tuple[list[int], tuple[int, int] | None]:
    if scores := end.said("score"):  # it may be shown after every round, so the last one counts
        return [said.line for said in scores], (scores[-1].number, scores[-1].other)
    after_the_match = min((said.line for said in end.said("winner")), default=0)
    lines, points = {}, {}
    for index, line in enumerate(map(fold, end.lines[after_the_match:]), after_the_match):
        number = re.search(r"\d{1,3}", line)
        player = re.search(r"\b(voce|usuario|jogador)\b|\b(computador|maquina|pc)\b", line)
        if number and player and not re.search(r"pecas?\b", line):
            who = USER if player[1] else COMPUTER
            lines[who], points[who] = index, int(number[0])
    return list(lines.values()), (points[USER], points[COMPUTER]) if len(points) == 2 else None


def names_the_champion(matches: Sequence[Match], end: NimScreen) -> bool:
    user, computer = true_score(matches)
    closing = min((said.line for said in end.said("final", "score")), default=len(end.lines))
    named = [said for said in end.said("winner") if said.line >= closing or "campe" in fold(said.text)]
    # In other words than ours, it is a line after the score that speaks of one player.
    named = named or [said for said in end.said("turn", "mention") if closing < said.line != end.prompt_line]
    if not named:
        return False
    end.label_any(f"strict:champion-{named[-1].who}", named[-1:])
    return bool(named[-1].who == (USER if user > computer else COMPUTER))

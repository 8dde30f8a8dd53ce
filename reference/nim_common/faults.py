"""What went wrong in the course of a match: who started, whose turn it was, how it ended."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from grader import Failure, Run, Student, Text

from .facts import Fact
from .referee import Match, Turn
from .rules import COMPUTER, USER, cause, say, user_should_start

PLAYER = {USER: "user", COMPUTER: "computer"}


@dataclass(frozen=True)
class Fault:
    """`topic` decides which check it belongs to. The name `broke` is a crash, a hang or an exit."""

    topic: str
    name: str
    finding: Text

    def failure(self, student: Student, run: Run) -> Failure:
        return (
            student.failure(run)
            if self.name == "broke"
            else Failure(self.finding, run, diagnosis=cause(self.name))
        )


def fault(topic: str, name: str, match: Match | None = None, **slots: object) -> Fault:
    finding = say(f"saw.{name}", **slots)
    return Fault(
        topic, name, say("in-match", n=match.plan.n, m=match.plan.m, finding=finding) if match else finding
    )


def stale_pile(match: Match, function: str, pile: int) -> Fault:
    return fault("play", "stale-pile", match, function=function, given=match.plan.n, pile=pile)


BROKE = Fault("play", "broke", Text())


def match_facts(turn: Turn) -> list[tuple[int, Fact]]:
    """A match's last screen runs on into the next round's heading or the championship's score."""
    facts: list[tuple[int, Fact]] = []
    for index, fact in turn.screen.facts:
        if fact.kind in ("round", "final", "score") and any(
            f.kind == "winner" and i < index for i, f in facts
        ):
            break
        facts.append((index, fact))
    return facts


def start_faults(match: Match, by_the_rule: bool) -> Iterator[Fault]:
    first = match.turns[0]
    starter = COMPUTER if first.computer else USER
    said = {fact.who for fact in first.screen.said("start")}
    invitations = [
        i for i, fact in first.screen.facts if fact == Fact("turn", starter) and i != first.screen.prompt_line
    ]
    for who in sorted(said):
        lines = [index for index, fact in first.screen.facts if fact == Fact("start", who)]
        first.screen.label("start", (f"{PLAYER[who]}-starts",), lines)
    later_lines = {line for turn in match.turns[1:] for line in turn.screen.lines}
    if not said and (starter == USER or len(match.turns) > 1):
        # A line that comes before every move of the computer's is not its start message.
        own = [
            index for index in invitations if starter == USER or first.screen.lines[index] not in later_lines
        ]
        first.screen.label("start", (f"{PLAYER[starter]}-starts",), own)
    if by_the_rule and (starter == USER) != user_should_start(match.plan.n, match.plan.m):
        yield fault("start", "wrong-starter", match, who=say(PLAYER[starter]))
    elif any(fact.kind == "start" for turn in match.turns[1:] for _, fact in match_facts(turn)):
        yield fault("start", "start-message-repeated", match)
    elif len(said) == 2:
        yield fault("start", "both-start-messages", match)
    elif said and starter not in said:
        yield fault("start", "start-message-untrue", match, who=say(PLAYER[starter]))
    elif not said and not invitations and (starter == USER or not by_the_rule):
        yield fault("start", "start-not-announced", match)


def play_faults(match: Match, broke: bool) -> Iterator[Fault]:
    """`broke` says that the run crashed or hung on this match's last screen."""
    plan = match.plan
    if match.took_illegal_move and not broke:
        yield fault("limit", "limit-not-passed", match, move=plan.m + 1)
        return
    if match.refused_move:
        yield fault("play", "valid-move-refused-in-match", match, move=match.refused_move)
    for turn in match.turns[: -1 if broke else None]:
        yield from _turn_faults(match, turn)
    if broke:
        yield BROKE
    elif match.asked_after_the_end:
        yield fault("play", "plays-past-the-end", match)
    elif match.abandoned and not match.refused_move:
        yield fault("play", "game-never-ends", match)
    elif match.pile > 0 and not match.abandoned and not plan.opening_only:
        yield fault("play", "ends-too-soon", match, pile=match.pile)


def _turn_faults(match: Match, turn: Turn) -> Iterator[Fault]:
    pile, m = turn.left_by_the_user, match.plan.m
    announced = any(fact.kind == "winner" for _, fact in match_facts(turn))
    if turn.computer and sum(turn.computer[:-1]) >= pile:
        yield fault("play", "plays-past-the-end", match)
    elif len(turn.computer) > 1:
        yield fault("play", "turns-do-not-alternate", match, who=say("computer"))
    elif turn.computer and not 1 <= turn.computer[0] <= min(pile, m):
        yield fault("computer", "illegal-move-in-match", match, move=turn.computer[0], pile=pile)
    elif turn is not match.turns[-1] and not turn.computer and turn.typed is not None:
        yield fault("play", "turns-do-not-alternate", match, who=say("user"))
    elif turn is not match.turns[-1] and announced and turn.typed is not None:
        yield fault("play", "ends-too-soon", match, pile=turn.after)


def winner_faults(match: Match) -> Iterator[Fault]:
    last = match.turns[-1]
    lines = [(index, fact.who) for index, fact in match_facts(last) if fact.kind == "winner"]
    for _, who in lines[:1]:
        last.screen.label(
            "winner", (f"{PLAYER[who]}-wins",), [index for index, named in lines if named == who]
        )
    if match.winner is None or (match.asked_after_the_end and not lines):
        return
    topic, winner = f"{PLAYER[match.winner]}-wins", say(PLAYER[match.winner])
    if not lines:
        yield fault(topic, "winner-not-announced", match, who=winner)
    elif any(who != match.winner for _, who in lines):
        both = any(who == match.winner for _, who in lines)
        yield fault(topic, "both-winners-announced" if both else "wrong-winner", match, who=winner)

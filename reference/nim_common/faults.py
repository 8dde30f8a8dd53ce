"""What went wrong in the course of a match: who started, whose turn it was, how it ended."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from grader import Failure, Run, Student, Text

from .facts import Fact
from .following import pile_given
from .referee import Match, Turn
from .rules import COMPUTER, USER, cause, say, user_should_start

PLAYER = {USER: "user", COMPUTER: "computer"}


@dataclass(frozen=True)
class Fault:
    """`topic` decides which check it belongs to. The name `broke` is a crash, a hang or an exit."""

    topic: str
    name: str
    finding: Text
    line: str | None = None  # the printed line that is at fault

    def failure(self, student: Student, run: Run) -> Failure:
        if self.name == "broke":
            return student.failure(run)
        return Failure(self.finding, run, diagnosis=cause(self.name), actual=self.line)


def fault(
    topic: str, key: str, match: Match | None = None, line: str | None = None, **slots: object
) -> Fault:
    """What follows a dot in `key` chooses among the findings of one fault."""
    line = line and line.strip()[:200]
    finding = say(f"saw.{key}", line=line, **slots)
    if match:
        setting = "in-weakened-match" if match.plan.to_win else "in-match"
        finding = say(setting, n=match.plan.n, m=match.plan.m, finding=finding)
    return Fault(topic, key.partition(".")[0], finding, line)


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


def lines_that_say(turn: Turn, kind: str, who: str | None = None) -> list[str]:
    lines = []
    for index, fact in match_facts(turn):
        if fact.kind == kind and who in (None, fact.who):
            lines.append(turn.screen.lines[index])
    return lines


def pile_never_shrinks(match: Match, function: str) -> Fault | None:
    """After a move, both the count that is printed and the next player's function are given the pile before it."""
    for turn in match.turns:
        counts, lines = [fact.number for fact in turn.screen.said("count")], lines_that_say(turn, "count")
        for who, taken, left in turn.moves:
            calls = turn.screen.called(function if who == USER else USER)
            if not (calls and lines and taken > 0) or left in counts:
                continue
            at = 0 if who == USER else -1
            if counts[at] == pile_given(calls[at], match.plan.m) == left + taken:
                slots = {"who": say(PLAYER[who]), "move": taken, "pile": left + taken}
                return fault("play", "pile-never-shrinks", match, lines[at], **slots)
    return None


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
    repeated = [line for turn in match.turns[1:] for line in lines_that_say(turn, "start")]
    untrue = lines_that_say(first, "start", USER if starter == COMPUTER else COMPUTER)
    if by_the_rule and (starter == USER) != user_should_start(match.plan.n, match.plan.m):
        line = next(iter(lines_that_say(first, "start", starter)), None)
        yield fault("start", "wrong-starter", match, line, who=say(PLAYER[starter]))
    elif repeated:
        yield fault("start", "start-message-repeated", match, repeated[0])
    elif untrue and starter in said:
        yield fault("start", "both-start-messages", match, untrue[0])
    elif untrue:
        yield fault("start", "start-message-untrue", match, untrue[0], who=say(PLAYER[starter]))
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
    announced = lines_that_say(turn, "winner")
    if turn.computer and sum(turn.computer[:-1]) >= pile:
        yield fault("play", "plays-past-the-end", match)
    elif len(turn.computer) > 1:
        yield fault("play", "turns-do-not-alternate", match, who=say("computer"))
    elif turn.computer and not 1 <= turn.computer[0] <= min(pile, m):
        yield fault("computer", "illegal-move-in-match", match, move=turn.computer[0], pile=pile)
    elif turn is not match.turns[-1] and not turn.computer and turn.typed is not None:
        yield fault("play", "turns-do-not-alternate", match, who=say("user"))
    elif turn is not match.turns[-1] and announced and turn.typed is not None:
        yield fault("play", "ends-too-soon", match, announced[0], pile=turn.after)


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
    elif untrue := lines_that_say(last, "winner", USER if match.winner == COMPUTER else COMPUTER):
        name = "both-winners-announced" if len(untrue) < len(lines) else "wrong-winner"
        yield fault(topic, name, match, untrue[0], who=winner)

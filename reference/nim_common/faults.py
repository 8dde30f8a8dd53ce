"""What went wrong in the course of a match: who started, whose turn it was, how it ended."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from grader import Failure, Run, Said, Screen, Student, Text, fold

from .following import pile_given
from .referee import Match, Turn
from .rules import COMPUTER, PLAYER, USER, cause, say, user_should_start


@dataclass(frozen=True)
class Fault:
    """`topic` decides which check it belongs to. The name `broke` is a crash, a hang or an exit."""

    topic: str
    name: str
    finding: Text | str = ""
    line: str | None = None  # the printed line that is at fault
    omits: str = ""  # the form of a message that it left out
    screen: Screen | None = None  # on which something is missing
    after: str = ""  # the printed line that it was to follow

    def due(self, screen: Screen, after: str = "") -> Fault:
        return replace(self, screen=screen, after=after)

    def failure(self, student: Student, run: Run) -> Failure:
        if self.name == "broke":
            return student.failure(run)
        if self.screen:
            return self.screen.lacks(self.finding, run, after=self.after, diagnosis=cause(self.name))
        return Failure(self.finding, run, diagnosis=cause(self.name), actual=self.line)


def fault(
    topic: str,
    key: str,
    match: Match | None = None,
    line: str | None = None,
    omits: str = "",
    **slots: object,
) -> Fault:
    """What follows a dot in `key` chooses among the findings of one fault. The slot `who` is a move function."""
    line = line and line.strip()[:200]
    if "who" in slots:
        slots["who"] = say(PLAYER[str(slots["who"])])
    finding = say(f"saw.{key}", line=line, **slots)
    if match:
        setting = "in-weakened-match" if match.plan.to_win else "in-match"
        finding = say(setting, n=match.plan.n, m=match.plan.m, finding=finding)
    return Fault(topic, key.partition(".")[0], finding, line, omits)


def stale_pile(match: Match, function: str, pile: int) -> Fault:
    return fault("play", "stale-pile", match, function=function, given=match.plan.n, pile=pile)


def pile_never_shrinks(match: Match, function: str) -> Fault | None:
    """After a move, both the printed count and the next player's function are given the pile before it."""
    for turn in match.turns:
        counts = turn.screen.said("count")
        for who, taken, left in turn.moves:
            calls, at = (turn.screen.called(function), 0) if who == USER else (turn.screen.called(USER), -1)
            if not (calls and counts) or taken <= 0 or any(count.number == left for count in counts):
                continue
            if counts[at].number == pile_given(calls[at], match.plan.m) == left + taken:
                line = counts[at].text
                return fault(
                    "play", "pile-never-shrinks", match, line, who=who, move=taken, pile=left + taken
                )
    return None


def start_fault(match: Match, by_the_rule: bool) -> Fault | None:
    screen, starter = match.turns[0].screen, match.first_player or USER
    true = [said for said in screen.said("start") if said.who == starter]
    untrue = [said for said in screen.said("start") if said.who != starter]
    for said in untrue[:1]:
        screen.label_any(f"{PLAYER[said.who]}-starts", untrue)
    is_announced = bool(true or untrue) or _label_an_invitation(match, starter, by_the_rule)
    screen.label_any(f"{PLAYER[starter]}-starts", true)
    if by_the_rule and (starter == USER) != user_should_start(match.plan.n, match.plan.m):
        return fault("start", "wrong-starter", match, true[0].text if true else None, who=starter)
    for turn in match.turns[1:]:
        for said in turn.said("start"):
            return fault("start", "start-message-repeated", match, said.text)
    if untrue:
        name = "both-start-messages" if true else "start-message-untrue"
        return fault("start", name, match, untrue[0].text, who=starter)
    return None if is_announced else fault("start", "start-not-announced", match).due(screen)


def _label_an_invitation(match: Match, starter: str, by_the_rule: bool) -> bool:
    """Such as "Sua vez!". The computer's start, where the rule gives it, is a matter of wording alone."""
    screen = match.turns[0].screen
    invitations = [
        said for said in screen.said("turn") if said.who == starter and said.line != screen.prompt_line
    ]
    if not invitations and (starter == USER or not by_the_rule):
        return False
    if starter == COMPUTER:  # a line that comes before each of its moves is not its start message
        later_lines = {line for turn in match.turns[1:] for line in turn.screen.lines}
        invitations = [said for said in invitations if later_lines and said.text not in later_lines]
    if invitations or not any(call.supplied for call in screen.calls):
        screen.label(f"{PLAYER[starter]}-starts", [said.line for said in invitations])
    return True


def play_faults(match: Match, broke: bool) -> Iterator[Fault]:
    """`broke` says that the run crashed or hung on this match's last screen."""
    if match.took_bad_key and not broke:
        yield fault("limit", "limit-not-passed", match, move=match.bad_keys[-1])
        return
    if match.refused_move:
        yield fault("play", "valid-move-refused-in-match", match, move=match.refused_move)
    for turn in match.turns[: -1 if broke else None]:
        if found := _turn_fault(match, turn):
            yield found
    if broke:
        yield Fault("play", "broke")
    elif match.asked_after_the_end:
        yield fault("play", "plays-past-the-end", match)
    elif match.abandoned and not match.refused_move:
        yield fault("play", "game-never-ends", match)
    elif match.pile > 0 and not match.abandoned and not match.plan.opening_only:
        yield fault("play", "ends-too-soon", match, pile=match.pile)


def _turn_fault(match: Match, turn: Turn) -> Fault | None:
    pile = turn.left_by_the_user
    if turn.computer and sum(turn.computer[:-1]) >= pile:
        return fault("play", "plays-past-the-end", match)
    if len(turn.computer) > 1:
        return fault("play", "turns-do-not-alternate", match, who=COMPUTER)
    if turn.computer and not 1 <= turn.computer[0] <= min(pile, match.plan.m):
        return fault("computer", "illegal-move-in-match", match, move=turn.computer[0], pile=pile)
    if turn is match.turns[-1] or turn.typed is None:
        return None
    if not turn.computer:
        return fault("play", "turns-do-not-alternate", match, who=USER)
    for said in turn.said("winner"):
        return fault("play", "ends-too-soon", match, said.text, pile=turn.after)
    return None


def _names_the_champion(said: Said, screen: Screen) -> bool:
    """Then it is not the match's winner in other words, and the student must not be told to reword it."""
    return "campe" in fold(said.text) and any(end.line < said.line for end in screen.said("final", "score"))


def winner_fault(match: Match) -> Fault | None:
    last, winner = match.turns[-1], match.winner
    named = last.said("winner")
    own = [said for said in named if not _names_the_champion(said, last.screen)]
    for first in own[:1]:
        last.screen.label_any(f"{PLAYER[first.who]}-wins", [said for said in own if said.who == first.who])
    if winner is None or (match.asked_after_the_end and not named):
        return None
    topic = f"{PLAYER[winner]}-wins"
    untrue = [said for said in named if said.who != winner]
    if untrue:
        name = "both-winners-announced" if len(untrue) < len(named) else "wrong-winner"
        return fault(topic, name, match, untrue[0].text, who=winner)
    if named:
        return None
    reports = [said.text for said in last.said("move")]
    return fault(topic, "winner-not-announced", match, who=winner).due(last.screen, *reports[-1:])

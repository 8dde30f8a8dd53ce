"""One run of the program: a match or a championship, reached by a call or through the menu."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from grader import Call, Play, Run, Student, fold

from . import faults, menus, scoreboard
from .computer import right_move
from .faults import Fault, fault
from .referee import Match, Plan, Referee, Turn
from .reports import report_faults
from .rules import CHAMPIONSHIP, COMPUTER, MATCH, USER, Route
from .screens import NIM, NimScreen
from .substitutes import Help, printed_inside, wrappers

_SPARE_MATCHES = 4
_ANOTHER_SET_UP = Plan(4, 3)


@dataclass
class Session:
    run: Run
    screens: list[NimScreen]
    matches: list[Match]
    met_a_menu: bool
    help: Help
    broke: bool
    faults: list[Fault] = field(default_factory=list)
    names_the_champion: bool = False
    blocked_by: str | None = None

    @property
    def calls(self) -> list[Call]:
        return [call for screen in self.screens for call in screen.calls]

    @property
    def began(self) -> bool:
        return any(match.turns for match in self.matches)

    @property
    def refused(self) -> bool:
        return any(match.refused for match in self.matches)

    @property
    def played_out(self) -> bool:
        return self.began and all(match.winner and not match.abandoned for match in self.matches)

    def about(self, *topics: str) -> list[Fault]:
        return [found for found in self.faults if found.topic in topics]


def play(
    student: Student, route: Route, plans: tuple[Plan, ...], help: Help, watch: tuple[str, ...] = ()
) -> Session:
    """A championship that goes on after its last plan is played with the first ones again."""
    variant, first = route.variant, plans[0]
    plan = first
    function, args = (None, ()) if route.by_script else (route.goal, variant.arguments(route.goal))
    wrap = wrappers(student, route, help, any(one.to_win for one in plans), lambda: plan)
    talk = {
        "watch": {route.computer, USER, *watch},
        "wrap": wrap,
        "load_keys": route.load_keys,
        "repeat": first.n,
    }
    strategy = partial(right_move, student, variant)
    matches: list[Match] = []
    with NIM.play(student, function, *args, check="match.play", screen=NimScreen, **talk) as table:
        met_a_menu = menus.get_past(table, route)
        most = 1 if len(plans) == 1 and route.goal == MATCH else variant.rounds + _SPARE_MATCHES
        while table.screen.waiting and not table.screen.is_menu:
            plan = plans[len(matches) % len(plans)]
            matches.append(Referee(table, plan, strategy, route.computer).play())
            if len(matches) == most or not _another_match(table, matches, variant.rounds):
                break
        session = Session(table.run, list(table.screens), matches, met_a_menu, help, table.broke)
        if session.refused and first.n <= first.m and table.screen.prompt == matches[0].opening.prompt:
            plan = _ANOTHER_SET_UP
            Referee(table, plan, strategy, route.computer).play()
            _look_for_the_refused_match(table, session)
    session.faults += _faults(student, route, session)
    return session


def _look_for_the_refused_match(table: Play[NimScreen], session: Session) -> None:
    """Once the match that took its place is over, no other may start."""
    is_over = False
    for screen in table.screens[len(session.screens) :]:
        for said in screen.said("winner", "start"):
            if is_over and said.name == "start":
                session.faults.append(fault("short", "refused-set-up-played", session.matches[0], said.text))
                session.run = table.run
                return
            is_over = is_over or said.name == "winner"


def _another_match(table: Play[NimScreen], matches: list[Match], rounds: int) -> bool:
    last, screen = matches[-1], table.screen
    if not last.turns or last.abandoned:
        return False
    if screen.asks_yes_or_no and len(matches) < rounds:
        screen = table.type("s")
    asks_as_at_first = screen.prompt == matches[0].opening.prompt
    if screen.said("final") and len(matches) >= rounds and not screen.said_last("final"):
        restarts = any(said.number == 1 for said in screen.said("round"))
        return asks_as_at_first and bool(screen.prompt) and not restarts
    return asks_as_at_first or screen.asks_for_pieces


def _faults(student: Student, route: Route, session: Session) -> list[Fault]:
    if not session.began and not session.refused:
        if session.run.ending not in ("returned", "waiting"):
            return [Fault("play", "broke")]
        gave_up = any(match.plan.n <= match.plan.m for match in session.matches)
        return [fault("play", "short-game-not-played" if gave_up else "game-never-starts")]
    found: list[Fault | None] = []
    for match in session.matches:
        if match.turns:
            found += _match_faults(student, route, session, match)
        elif not match.refused:
            found.append(Fault("play", "broke") if session.broke else fault("play", "game-never-starts"))
        if route.goal == CHAMPIONSHIP:
            scoreboard.label_heading(match)
    if route.goal == CHAMPIONSHIP and session.played_out:
        matches, rounds, end = session.matches, route.variant.rounds, session.screens[-1]
        cut_short = session.broke and len(matches) < rounds
        found += [Fault("rounds", "broke")] if cut_short else scoreboard.round_faults(matches, rounds)
        found.append(Fault("score", "broke") if session.broke else scoreboard.score_fault(matches, end))
        session.names_the_champion = scoreboard.names_the_champion(matches, end)
    return list(filter(None, found))


def _match_faults(student: Student, route: Route, session: Session, match: Match) -> Iterator[Fault | None]:
    plan, perfect = match.plan, route.variant.perfect
    over = match.winner and match.turns[-1].screen.said("winner")
    stopped = session.broke or (session.run.ending == "exited" and not over)
    # After a finished match, a championship's crash is the championship's own.
    broke = stopped and match is session.matches[-1] and not (over and route.goal == CHAMPIONSHIP)
    if match.first_player:
        yield faults.start_fault(match, perfect)
    stuck = faults.pile_never_shrinks(match, route.computer)
    yield stuck
    misled = [turn for turn in match.turns if _misleads_the_computer(student, route, match, turn)]
    if misled:
        yield faults.stale_pile(match, route.computer, misled[0].left_by_the_user)
    yield from faults.play_faults(match, broke)
    if plan.n <= plan.m and perfect and len(match.turns) > 1 and match.turns[0].computer:
        yield fault("short", "short-game-goes-on", match)
    excused: set[tuple[str, str]] = set()
    for previous, turn in zip([None, *match.turns], match.turns[: -1 if broke else None], strict=False):
        excused = _excused(student, route, previous, turn)
        for found in report_faults(
            match, turn, excused
        ):  # which also labels the lines for the wording checks
            if not (stuck or turn in misled or _is_only_friendly(student, found)):
                yield found
    if not broke and (ending := faults.winner_fault(match)):
        is_silenced = ending.name == "winner-not-announced" and any(kind == "winner" for _, kind in excused)
        yield None if is_silenced else ending


def _is_only_friendly(student: Student, found: Fault) -> bool:
    """A "tente novamente" is encouragement, unless it is how this program refuses a move."""
    if found.name != "valid-move-called-invalid" or not found.line or "inval" in fold(found.line):
        return False
    return found.line not in student.call(USER, 5, 3, keys=[4, 2]).output


def _misleads_the_computer(student: Student, route: Route, match: Match, turn: Turn) -> bool:
    """Its function was told of the first pile, and gave the move that is right for that one alone."""
    n, m, pile, variant = match.plan.n, match.plan.m, turn.left_by_the_user, route.variant
    calls = turn.screen.called(route.computer)
    if match.plan.to_win or not 0 < pile < n or not calls or calls[0].args != (n, m, *variant.extra):
        return False
    stale, right = right_move(student, variant, n, m), right_move(student, variant, pile, m)
    return not calls[0].supplied and calls[0].value == stale != right


def _excused(student: Student, route: Route, previous: Turn | None, turn: Turn) -> set[tuple[str, str]]:
    """A function that was kept from running cannot have printed its usual lines."""
    excused = set()
    asked = previous.screen.called(USER) if previous else []
    for who, calls in ((COMPUTER, turn.screen.called(route.computer)), (USER, asked)):
        if any(call.supplied for call in calls):
            excused |= {(who, kind) for kind in student.once(printed_inside, route.variant, who)}
    return excused

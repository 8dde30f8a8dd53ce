"""One run of the program: a match or a championship, reached by a call or through the menu."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from grader import Call, Run, Student, fold

from .computer import right_move
from .faults import (
    BROKE,
    Fault,
    fault,
    pile_never_shrinks,
    play_faults,
    stale_pile,
    start_faults,
    winner_faults,
)
from .referee import Match, Plan, Referee, Turn
from .reports import report_faults
from .rules import CHAMPIONSHIP, COMPUTER, MATCH, USER, Variant
from .scoreboard import label_heading, names_the_champion, round_faults, score_faults
from .screens import Screen, Table
from .substitutes import Help, printed_inside, wrappers

_SPARE_MATCHES = 4
_MENU_TRIES = 2
_ANOTHER_SET_UP = Plan(4, 3)


@dataclass(frozen=True)
class Route:
    """How to reach a match or a championship in one program."""

    variant: Variant
    goal: str
    by_script: bool = False
    load_keys: tuple[int, ...] = ()
    computer: str = COMPUTER  # what the program calls its computer's function


@dataclass
class Session:
    run: Run
    screens: list[Screen]
    matches: list[Match]
    met_a_menu: bool
    help: Help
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
    def broke(self) -> bool:
        """Leaving through `exit()` is fair here: whether the game was over is judged apart."""
        return self.run.ending not in ("returned", "waiting", "exited")

    @property
    def played_out(self) -> bool:
        return self.began and all(match.winner and not match.abandoned for match in self.matches)

    @property
    def question(self) -> str:
        """The last line with words, as it was printed."""
        screen = self.screens[-1]
        return "" if screen.prompt_line is None else screen.lines[screen.prompt_line].strip()[:200]

    def about(self, *topics: str) -> list[Fault]:
        return [found for found in self.faults if found.topic in topics]


def play(
    student: Student, route: Route, plans: tuple[Plan, ...], help: Help, watch: tuple[str, ...] = ()
) -> Session:
    """A championship that goes on after its last plan is played with the first ones again."""
    variant = route.variant
    matches: list[Match] = []
    current = [plans[0]]
    function, args = (None, ()) if route.by_script else (route.goal, variant.arguments(route.goal))
    wrap = wrappers(
        student, variant, route.computer, help, any(plan.to_win for plan in plans), lambda: current[0]
    )
    strategy = _strategy(student, variant)
    watched = {route.computer, USER, *watch}
    with student.talk(
        function, *args, watch=watched, wrap=wrap, load_keys=route.load_keys, repeat=plans[0].n
    ) as dialogue:
        table = Table(dialogue)
        met_a_menu = _get_past_the_menu(table, route)
        while (
            table.screen.waiting
            and not table.screen.is_menu
            and len(matches) < variant.rounds + _SPARE_MATCHES
        ):
            current[0] = plans[len(matches) % len(plans)]
            matches.append(Referee(table, current[0], strategy, route.computer).play())
            if (len(plans) == 1 and route.goal == MATCH) or not _another_match(
                table, matches, variant.rounds
            ):
                break
        session = Session(dialogue.run, list(table.screens), matches, met_a_menu, help)
        session.faults = list(_faults(student, route, session))
        if route.goal == MATCH and session.refused and plans[0].n <= plans[0].m:
            current[0] = _ANOTHER_SET_UP
            _see_the_refusal_through(table, session, Referee(table, current[0], strategy, route.computer))
    return session


def _see_the_refusal_through(table: Table, session: Session, referee: Referee) -> None:
    """Once the match that took its place is over, the one that was refused must not be played."""
    if table.screen.prompt != session.matches[0].opening.prompt:
        return
    referee.play()
    is_over = False
    for screen in table.screens[len(session.screens) :]:
        for index, fact in screen.facts:
            if is_over and fact.kind == "start":
                line = screen.lines[index]
                session.faults.append(fault("short", "refused-set-up-played", session.matches[0], line))
                session.run = table.dialogue.run
                return
            is_over = is_over or fact.kind == "winner"


def _strategy(student: Student, variant: Variant) -> Callable[[int, int], int | None]:
    return lambda n, m: right_move(student, variant, n, m) if variant.perfect else None


def _get_past_the_menu(table: Table, route: Route) -> bool:
    met = False
    for key in route.variant.menu_keys(route.goal) * _MENU_TRIES:
        screen = table.screen
        opens_the_script = route.by_script and len(table.screens) <= len(route.variant.menu_keys(route.goal))
        if not (screen.is_menu or (opens_the_script and screen.waiting and not screen.asks_for_pieces)):
            break
        met = True
        _label_menu(screen, table.screens[:-1])
        table.type(key)
    if met:
        chosen = _lines_with(table.screen, r"(escolh|selecion|opt)\w+ .*(campeonato|partida)")
        table.screen.label(
            "menu", ("chose-championship" if route.goal == CHAMPIONSHIP else "strict:chose-match",), chosen
        )
    return met


def _lines_with(screen: Screen, pattern: str) -> list[int]:
    return [index for index, line in enumerate(screen.lines) if re.search(pattern, fold(line))]


def _label_menu(screen: Screen, earlier: list[Screen]) -> None:
    """A later screen that mentions an option is confirming it, not offering it."""
    seen = {label.forms[0] for before in earlier for label in before.labels}
    for form, pattern in _MENU_LINES.items():
        screen.label("menu", (form,), [] if form in seen else _lines_with(screen, pattern))


_MENU_LINES = {
    "welcome": r"bem.?vind|\bnim\b",
    "option-match": r"\d.*(partida\b|isolad)|(partida\b|isolad).*\d",
    "option-championship": r"\d.*campeonato|campeonato.*\d",
    "option-easy": r"facil",
    "option-medium": r"medio",
    "option-impossible": r"impossivel",
    "ask-matches": r"(quantas|numero de) partidas",
}


def _another_match(table: Table, matches: list[Match], rounds: int) -> bool:
    last, screen = matches[-1], table.screen
    if not last.turns or last.abandoned:
        return False
    if screen.asks_yes_or_no and len(matches) < rounds:
        screen = table.type("s")
    if screen.said("final") and len(matches) >= rounds and not screen.said_last("final"):
        restarts = any(fact.number == 1 for fact in screen.said("round"))
        return (
            screen.waiting
            and screen.prompt == matches[0].opening.prompt
            and not restarts
            and bool(screen.prompt)
        )
    return screen.waiting and (screen.prompt == matches[0].opening.prompt or screen.asks_for_pieces)


def _faults(student: Student, route: Route, session: Session) -> Iterator[Fault]:
    if not session.began and not session.refused:
        ended_quietly = session.run.ending in ("returned", "waiting")
        gave_up = any(match.plan.n <= match.plan.m for match in session.matches)
        yield (
            fault("play", "short-game-not-played" if gave_up else "game-never-starts")
            if ended_quietly
            else BROKE
        )
        return
    for match in session.matches:
        if match.turns:
            yield from _match_faults(student, route, session, match)
        elif not match.refused:
            yield BROKE if session.broke else fault("play", "game-never-starts")
        if route.goal == CHAMPIONSHIP:
            label_heading(match)
    if route.goal == CHAMPIONSHIP and session.played_out:
        end = session.screens[-1]
        cut_short = session.broke and len(session.matches) < route.variant.rounds
        yield from (
            [Fault("rounds", "broke", BROKE.finding)]
            if cut_short
            else round_faults(session.matches, route.variant.rounds)
        )
        yield from (
            [Fault("score", "broke", BROKE.finding)] if session.broke else score_faults(session.matches, end)
        )
        session.names_the_champion = names_the_champion(session.matches, end)


def _match_faults(student: Student, route: Route, session: Session, match: Match) -> Iterator[Fault]:
    last = match.turns[-1]
    ends_here = match is session.matches[-1]
    over = match.winner and last.screen.said("winner")
    exited_midway = session.run.ending == "exited" and not over
    # After a finished match, a championship's crash is the championship's own.
    broke = ends_here and (session.broke or exited_midway) and not (over and route.goal == CHAMPIONSHIP)
    if match.first_player:
        yield from start_faults(match, route.variant.perfect)
    stuck = pile_never_shrinks(match, route.computer)
    yield from [stuck] if stuck else ()
    misled = [turn for turn in match.turns if _misleads_the_computer(student, route, match, turn)]
    for turn in misled[:1]:
        yield stale_pile(match, route.computer, turn.left_by_the_user)
    yield from play_faults(match, broke)
    if (
        match.plan.n <= match.plan.m
        and route.variant.perfect
        and len(match.turns) > 1
        and match.turns[0].computer
    ):
        yield fault("short", "short-game-goes-on", match)
    for previous, turn in zip([None, *match.turns], match.turns[: -1 if broke else None], strict=False):
        # Run even where its faults are dropped: it also labels the lines for the wording checks.
        untrue = list(report_faults(match, turn, _excused(student, route, previous, turn)))
        for found in () if stuck or turn in misled else untrue:
            if found.name != "valid-move-called-invalid" or _is_the_warning(student, found.line or ""):
                yield found
    if not broke:
        before_last = match.turns[-2] if len(match.turns) > 1 else None
        silent = any(kind == "winner" for _, kind in _excused(student, route, before_last, last))
        yield from (
            found for found in winner_faults(match) if not (silent and found.name == "winner-not-announced")
        )


def _is_the_warning(student: Student, line: str) -> bool:
    """ "Tente novamente" may just be encouragement, unless it is how the program refuses a move."""
    return "inval" in fold(line) or line in student.call(USER, 5, 3, keys=[4, 2]).output


def _misleads_the_computer(student: Student, route: Route, match: Match, turn: Turn) -> bool:
    """Its function was told of the first pile, and gave the move that is right for that one alone."""
    n, m, pile = match.plan.n, match.plan.m, turn.left_by_the_user
    if match.plan.to_win or not route.variant.perfect or not 0 < pile < n:
        return False
    return any(
        call.args == (n, m, *route.variant.extra)
        and not call.supplied
        and call.value
        == right_move(student, route.variant, n, m)
        != right_move(student, route.variant, pile, m)
        for call in turn.screen.called(route.computer)[:1]
    )


def _excused(student: Student, route: Route, previous: Turn | None, turn: Turn) -> set[tuple[str, str]]:
    """A function that was kept from running cannot have printed its usual lines."""
    calls = {
        COMPUTER: turn.screen.called(route.computer),
        USER: previous.screen.called(USER) if previous else [],
    }
    supplied = [who for who, made in calls.items() if any(call.supplied for call in made)]
    return {(who, kind) for who in supplied for kind in student.once(printed_inside, route.variant, who)}

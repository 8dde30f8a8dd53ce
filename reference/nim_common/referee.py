"""Plays the user's side of one match, and keeps track of the pile."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from grader import Play, Said

from .following import computer_moves, pile_given
from .rules import COMPUTER, USER, user_should_start
from .screens import NimScreen

_PROMPTS_AFTER_THE_END = 2
_SPARE_TURNS = 3

Strategy = Callable[[int, int], int | None]


@dataclass(frozen=True)
class Plan:
    n: int
    m: int
    moves: tuple[int, ...] = (1,)  # used in turn, over and over
    to_win: bool = False  # against a computer weakened to take one piece at a time
    follows_moves: bool = False  # even when playing to win
    bad_keys: tuple[object, ...] = ()  # typed before the first move
    oversteps: bool = False  # once fewer than m remain, it tries to take one too many
    opening_only: bool = False

    def move(self, pile: int, turn: int) -> int:
        if pile <= self.m and (self.to_win or pile == self.n):
            return pile
        if self.to_win and not self.follows_moves:
            # With a limit of 1, only an odd pile leaves the computer a winning move, which it gets right.
            return max((k for k in range(1, self.m + 1) if (pile - k) % 2 and pile - k > self.m), default=1)
        return min(self.moves[turn % len(self.moves)], pile)


@dataclass
class Turn:
    screen: NimScreen
    before: int  # the pile before the user's move
    typed: int | None  # None on the opening screen
    computer: list[int]

    @cached_property
    def moves(self) -> list[tuple[str, int, int]]:
        """Who took how many, and what was left."""
        pile = self.left_by_the_user
        moves = [] if self.typed is None else [(USER, self.typed, pile)]
        for taken in self.computer:
            pile -= taken
            moves.append((COMPUTER, taken, pile))
        return moves

    @property
    def left_by_the_user(self) -> int:
        return self.before - (self.typed or 0)

    @property
    def after(self) -> int:
        return self.left_by_the_user - sum(self.computer)

    def said(self, name: str) -> list[Said]:
        """A match's last screen runs on into the next round's heading or the championship's score."""
        found, won_at = [], None
        for said in self.screen.messages:
            if won_at is not None and said.line > won_at and said.name in ("round", "final", "score"):
                break
            if said.name == "winner" and won_at is None:
                won_at = said.line
            if said.name == name:
                found.append(said)
        return found


@dataclass
class Match:
    plan: Plan
    opening: NimScreen  # where it asks for n
    turns: list[Turn] = field(default_factory=list)
    refused: bool = False  # it asked for another set-up
    refused_move: int | None = None
    bad_keys: list[object] = field(default_factory=list)  # those typed
    took_bad_key: bool = False  # the last of them
    asked_after_the_end: bool = False
    abandoned: bool = False  # it was still asking for moves when the referee gave up

    @property
    def pile(self) -> int:
        return self.turns[-1].after if self.turns else self.plan.n

    @property
    def first_player(self) -> str | None:
        if self.turns and self.turns[0].computer:
            return COMPUTER
        return USER if self.turns and self.turns[0].screen.waiting else None

    @property
    def winner(self) -> str | None:
        for turn in self.turns:
            for who, _, left in turn.moves:
                if left <= 0:
                    return who
        return None


class Referee:
    def __init__(
        self, table: Play[NimScreen], plan: Plan, strategy: Strategy, computer_function: str
    ) -> None:
        self.match = Match(plan, table.screen)
        self._table = table
        self._plan = plan
        self._strategy = strategy
        self._function = computer_function
        self._set_up_prompts: list[str] = []
        self._move_prompts: set[str] = set()

    def play(self) -> Match:
        if self._set_up():
            self._follow(None)
            if not self._plan.opening_only:
                self._take_turns()
        return self.match

    def _set_up(self) -> bool:
        table, asked = self._table, []
        answers = [("ask-n", self._plan.n), ("ask-m", self._plan.m)]
        if re.search("limite|maxim", table.screen.prompt) and re.search(
            "jogada|tira|vez", table.screen.prompt
        ):
            answers.reverse()  # the statement does not fix the order
        for form, key in answers:
            if not table.screen.waiting:
                break
            asked.append((table.screen, form))
            self._set_up_prompts.append(table.screen.prompt)
            table.type(key)
        self.match.refused = self._asks_for_another_set_up(table.screen)
        if self.match.refused:
            return False  # and its questions may not have been the usual two
        for screen, form in asked:
            screen.label_prompt(form)
        last = table.screen
        return len(asked) == 2 and bool(
            last.waiting or last.calls or last.said("move", "count", "winner", "start")
        )

    def _asks_for_another_set_up(self, screen: NimScreen) -> bool:
        if not screen.waiting or screen.said("move", "winner") or screen.called(USER):
            return False
        announced = screen.said("start") and (screen.asks_for_a_move or not screen.said("invalid"))
        if announced and screen.prompt not in self._set_up_prompts[1:]:
            return False
        if screen.prompt in self._set_up_prompts or screen.said("invalid") or screen.is_menu:
            return True
        is_unusual = self._plan.n <= self._plan.m or self._plan.opening_only  # a short game, or a large pile
        return is_unusual and not screen.asks_for_a_move

    def _follow(self, typed: int | None) -> None:
        before, m, screen = self.match.pile, self._plan.m, self._table.screen
        pile = before - (typed or 0)
        likely = 1 if self._plan.to_win else self._strategy(pile, m)
        if typed is None and user_should_start(pile, m):
            likely = 0
        moves = computer_moves(screen, pile, m, typed, likely, self._function)
        self.match.turns.append(Turn(screen, before, typed, moves))

    def _wants_a_move(self) -> bool:
        screen = self._table.screen
        if not screen.waiting:
            return False
        if any(not call.returned for call in screen.called(USER)[-1:]):
            return True
        if screen.prompt in self._set_up_prompts and screen.prompt not in self._move_prompts:
            return len(self.match.turns) == 1 and self.match.pile > 0
        if self.match.pile <= 0 or screen.said("winner"):
            known = screen.prompt in self._move_prompts and screen.prompt not in self._set_up_prompts
            return known or screen.asks_for_a_move
        return not screen.is_menu

    def _type(self, key: object) -> bool:
        """Returns whether anything shows that the game moved on."""
        asked = self._table.screen
        self._move_prompts.add(asked.prompt)
        if not asked.labels and not any(call.supplied for call in asked.called(USER)):
            asked.label_prompt("ask-move")
        screen = self._table.type(key)
        if screen.called(self._function) or screen.said("winner") or not screen.waiting:
            return True
        if any(said.who == COMPUTER for said in screen.said("move")):
            return True
        return any(said.number < self.match.pile for said in screen.said("count"))

    def _takes(self, move: int) -> bool:
        """A valid move was played unless something shows that it was refused."""
        still_inside = any(
            not call.returned and not call.supplied for call in self._table.screen.called(USER)[-1:]
        )
        if self._type(move):
            return True
        screen = self._table.screen
        piles = [pile_given(call, self._plan.m) for call in screen.called(USER)]
        asked_again = (still_inside or self.match.pile in piles) and not screen.said("move")
        return not (screen.said("invalid") or asked_again)

    def _refuses_the_bad_keys(self) -> bool:
        match, usual_prompt = self.match, self._table.screen.prompt
        keys = (
            (match.pile + 1,) if self._plan.oversteps and match.pile < self._plan.m else self._plan.bad_keys
        )
        for key in () if match.bad_keys else keys:
            match.bad_keys.append(key)
            if self._type(key):
                match.took_bad_key = True
                return False
            self._table.screen.label_refusal(usual_prompt)
        return True

    def _take_turns(self) -> None:
        match = self.match
        while match.pile > 0 and self._wants_a_move():
            if not self._refuses_the_bad_keys():
                return
            if len(match.turns) > self._plan.n + _SPARE_TURNS or not self._move():
                match.abandoned = True
                return
        match.abandoned = match.asked_after_the_end = self._wants_a_move()
        for _ in range(_PROMPTS_AFTER_THE_END):
            if match.abandoned:
                match.abandoned = not self._takes(1) or self._wants_a_move()

    def _move(self) -> bool:
        match = self.match
        planned = self._plan.move(match.pile, len(match.turns) - 1)
        for key in (planned, 1 if planned > 1 else min(2, self._plan.m, match.pile)):
            if self._takes(key):
                self._follow(key)
                return True
            match.refused_move = match.refused_move or key
        return False

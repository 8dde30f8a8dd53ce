"""Plays the user's side of one match, and keeps track of the pile."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from .following import computer_moves, pile_given
from .rules import COMPUTER, USER, user_should_start
from .screens import Screen, Table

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
    illegal_first: bool = False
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
    screen: Screen
    before: int  # the pile before the user's move
    typed: int | None  # None on the opening screen
    computer: list[int]

    @cached_property
    def moves(self) -> list[tuple[str, int, int]]:
        """Who took how many, and what was left."""
        moves, pile = [], self.before
        for who, taken in [(USER, self.typed)] + [(COMPUTER, taken) for taken in self.computer]:
            if taken is not None:
                pile -= taken
                moves.append((who, taken, pile))
        return moves

    @property
    def left_by_the_user(self) -> int:
        return self.before - (self.typed or 0)

    @property
    def after(self) -> int:
        return self.left_by_the_user - sum(self.computer)


@dataclass
class Match:
    plan: Plan
    opening: Screen  # where it asks for n
    turns: list[Turn] = field(default_factory=list)
    refused: bool = False  # it asked for another set-up
    refused_move: int | None = None
    took_illegal_move: bool = False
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
        return next((who for turn in self.turns for who, _, left in turn.moves if left <= 0), None)


class Referee:
    def __init__(self, table: Table, plan: Plan, strategy: Strategy, computer_function: str) -> None:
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
            if self._plan.illegal_first and self._wants_a_move():
                self._try_illegal_move()
            if not (self._plan.opening_only or self.match.took_illegal_move):
                self._take_turns()
        return self.match

    def _set_up(self) -> bool:
        table, plan = self._table, self._plan
        answers = [("n", plan.n), ("m", plan.m)]
        if re.search("limite|maxim", table.screen.prompt) and re.search(
            "jogada|tira|vez", table.screen.prompt
        ):
            answers.reverse()  # the statement does not fix the order
        for name, key in answers:
            if not table.screen.waiting:
                return False
            self._set_up_prompts.append(table.screen.prompt)
            label_prompt(table.screen, f"ask-{name}")
            table.type(key)
        screen = table.screen
        if not (screen.waiting or screen.calls or screen.said("move", "count", "winner", "start")):
            return False
        if screen.waiting and not (screen.said("move", "winner") or screen.called(USER)):
            asks_again = screen.prompt in self._set_up_prompts or screen.said("invalid") or screen.is_menu
            may_refuse = (
                plan.n <= plan.m or plan.opening_only
            )  # a short game, or a pile too large to play out
            announced = screen.said("start") and (screen.asks_for_a_move or not screen.said("invalid"))
            plainly_playing = announced and screen.prompt not in self._set_up_prompts[1:]
            self.match.refused = bool(
                (asks_again or (may_refuse and not screen.asks_for_a_move)) and not plainly_playing
            )
        if self.match.refused:  # its questions were not the usual two
            for asked in table.screens[-3:-1]:
                asked.labels = [label for label in asked.labels if label.check != "prompts"]
        return not self.match.refused

    def _follow(self, typed: int | None) -> None:
        before, m = self.match.pile, self._plan.m
        pile = before - (typed or 0)
        waits_for_user = typed is None and user_should_start(pile, m)
        likely = 0 if waits_for_user else 1 if self._plan.to_win else self._strategy(pile, m)
        screen = self._table.screen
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

    def _type_move(self, key: int) -> bool:
        """Returns whether the program went on with the game."""
        asked = self._table.screen
        self._move_prompts.add(asked.prompt)
        if not any(call.supplied for call in asked.called(USER)) and not any(
            la.check == "invalid" for la in asked.labels
        ):
            label_prompt(asked, "ask-move")
        screen = self._table.type(key)
        moved = screen.called(self._function) or screen.said("winner") or not screen.waiting
        moved = moved or any(fact.who == COMPUTER for fact in screen.said("move"))
        moved = moved or any(fact.number < self.match.pile for fact in screen.said("count"))
        still_inside = any(not call.returned and not call.supplied for call in asked.called(USER)[-1:])
        asked_again = still_inside or any(
            pile_given(call, self._plan.m) == self.match.pile for call in screen.called(USER)
        )
        return bool(moved or not (screen.said("invalid") or (asked_again and not screen.said("move"))))

    def _try_illegal_move(self) -> None:
        asked = self._table.screen
        if self._type_move(self._plan.m + 1):
            self.match.took_illegal_move = True
        else:
            label_refusal(self._table.screen, asked.prompt)

    def _take_turns(self) -> None:
        match, plan = self.match, self._plan
        wants_a_move = self._wants_a_move()
        while wants_a_move and match.pile > 0:
            if len(match.turns) > plan.n + _SPARE_TURNS or not self._move():
                match.abandoned = True
                return
            wants_a_move = self._wants_a_move()
        for _ in range(_PROMPTS_AFTER_THE_END):
            if wants_a_move:
                match.asked_after_the_end = True
                went_on = self._type_move(1)
                wants_a_move = not went_on or self._wants_a_move()
        match.abandoned = wants_a_move

    def _move(self) -> bool:
        match = self.match
        planned = self._plan.move(match.pile, len(match.turns) - 1)
        for key in (planned, 1 if planned > 1 else min(2, self._plan.m, match.pile)):
            if self._type_move(key):
                self._follow(key)
                return True
            match.refused_move = match.refused_move or key
        return False


def label_prompt(screen: Screen, form: str) -> None:
    last = screen.prompt_line
    if last is None:
        return
    messages = {index for index, fact in screen.facts if fact.kind not in ("number", "turn")}
    if last in messages and last < len(screen.lines) - 1:
        return  # a bare input() after some other message
    before = [
        index
        for index in range(max(last - 2, 0), last)
        if index not in messages and "?" in screen.lines[index]
    ]
    screen.label("prompts", (form,), [*before, last])


def label_refusal(screen: Screen, usual_prompt: str) -> None:
    """Whatever stands between a bad move and the usual question is the refusal."""
    worded = [index for index, line in enumerate(screen.lines) if line.strip()]
    if worded and (screen.prompt == usual_prompt or (len(worded) > 1 and not screen.said_last("invalid"))):
        label_prompt(screen, "ask-move")
        worded = [index for index in worded if index < (screen.prompt_line or 0)]
    screen.label("invalid", ("invalid",), worded)

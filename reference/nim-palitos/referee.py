"""Plays one game as both players, and notes what held and what did not."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from drawings import keeps_empty_rows, shows
from plans import MISTAKES, Move, Plan, mistaken
from reading import Table, game, gist, says_more_than_a_result

from grader import Catalogue, Diagnosis, Student

say = Catalogue(Path(__file__).with_name("messages"))

_BASICS = ("diagram.start", "diagram.update", "end.last_stick", "move.accepted")


def cause(name: str, **slots: object) -> Diagnosis:
    return Diagnosis(name, say(f"why.{name}", **slots), title=say(f"cause.{name}"))


@dataclass
class Habits:
    """What is known of a program, so that one fault does not spoil every game."""

    stick: str
    first_label: int
    first_key: int = 1
    own_board: bool = False  # it really plays on the wrong board that it draws
    usual: set[tuple[str, ...]] = field(default_factory=set)  # the lines of every game with no mistake
    faulty: set[str] = field(default_factory=set)  # the checks that fail with no mistake typed


class Referee:
    def __init__(self, student: Student, plan: Plan, habits: Habits) -> None:
        self.plan, self.habits = plan, habits
        self.board = list(range(1, plan.rows + 1))
        self.player = 1  # by the rules
        self.called: int | None = None  # by the program
        self.names = {1, 2}  # and any other that it calls a player, which is the fault of `turns`
        self.usual: set[tuple[str, ...]] = set()  # the lines that have followed valid moves
        self.asked = "size"
        self.prompts: dict[str, str] = {}
        self.after = ""  # the check of the last mistake typed
        self.doubt = ""  # the check whose fault means that the program's board may not be ours
        self.followed = False  # to the end, with no wrong diagram after a move
        check = "end.one_row" if plan.rows == 1 else "move.accepted"
        with game.play(student, check=check, screen=partial(Table, habits.stick)) as self.play:
            self.open()
            self.take_turns()
            self.finish()
            self.followed = self.doubt != "diagram.update"
            if habits.first_key == 0 and plan.rows > 1:
                self.note("move.accepted", "rows-from-zero")

    @property
    def screen(self) -> Table:
        screen: Table = self.play.screen
        return screen

    @property
    def over(self) -> bool:
        screen = self.screen
        return not screen.waiting or bool(screen.said("result")) or screen.question in ("again", "size")

    def blame(self, check: str, fault: str) -> tuple[str, str]:
        """What goes wrong only after a mistake is the refusal's fault."""
        faulty = self.habits.faulty
        if not self.after or check.startswith("refuse.") or check in faulty:
            return check, fault
        if check in ("turns", "end.winner"):
            return ("turns", fault) if "turns" in faulty else ("refuse.same_player", "turns-after-refusal")
        return next(
            ((basic, fault) for basic in _BASICS if basic in faulty), (self.after, "refusal-changes-game")
        )

    def note(
        self,
        check: str,
        fault: str = "",
        line: int | None = None,
        unread: Iterable[int | None] = (),
        **slots: object,
    ) -> None:
        """With no `fault` the check held. `line` is the one at fault; `unread` may be right in other words."""
        if not fault:
            return self.play.held(check)
        check, fault = self.blame(check, fault)
        self.habits.faulty |= set() if self.after else {check}
        slots |= {"board": ", ".join(map(str, self.board)), "rows": self.plan.rows}
        lines = self.screen.lines
        return self.play.fail(
            say(f"fault.{fault}", **slots),
            check=check,
            diagnosis=cause(fault, **slots),
            actual=None if line is None else lines[line],
            unread=[lines[index] for index in unread if index is not None and lines[index].strip()],
        )

    def stop(self, check: str, fault: str = "", *evidence: Any, **slots: Any) -> NoReturn:
        """A crash or a hang is charged in the fault's place."""
        if self.play.broke:
            self.habits.faulty |= set() if self.after else {check}
        elif self.doubt:
            self.play.stop(self.blame(self.doubt, "")[0])
        else:
            self.note(check, fault, *evidence, **slots)
        self.play.stop(self.blame(check, "")[0])

    def answer(self, key: int, expected: str) -> None:
        """Types a key, and works out what is asked next: by its words, else by its place."""
        if self.screen.waiting:
            line = self.screen.prompt_line
            self.screen.label(f"ask-{self.asked}", [] if line is None else [line])
        self.prompts.setdefault(self.screen.prompt, self.asked)
        screen = self.play.type(key)
        for rows in screen.diagrams:
            for row in rows:
                screen.label(f"row-of-{row.sticks}", [row.line])
        known = self.prompts.get(screen.prompt) if screen.prompt and len(self.prompts) > 2 else None
        self.asked = next(kind for kind in (screen.question, known, expected) if kind in ("row", "count"))

    def type_row(self, row: int) -> None:
        self.answer(row - 1 + self.habits.first_key, "count")

    def drawn(self, board: list[int]) -> bool:
        return any(shows(rows, board, self.habits.first_label) for rows in self.screen.diagrams)

    def wrong_row(self) -> int | None:
        rows = zip(self.screen.diagram, self.board, strict=False)
        return next((row.line for row, sticks in rows if row.sticks != sticks), None)

    def remember_lines(self) -> None:
        self.usual.update(map(gist, self.screen.lines))
        self.habits.usual |= self.usual

    def unusual(self) -> list[int]:
        """The lines that ordinary play has not shown."""
        return [i for i, line in enumerate(self.screen.lines) if gist(line) not in self.usual]

    def open(self) -> None:
        if not self.screen.waiting:
            self.stop("diagram.start", "asks-nothing")
        self.answer(self.plan.rows, "row")
        screen = self.screen
        if (
            self.play.broke
            and not screen.diagram
            and (self.plan.rows > 1 or "diagram.start" in self.habits.faulty)
        ):
            self.stop("diagram.start")
        if self.plan.rows == 1:
            return
        if not screen.diagram:
            self.note("diagram.start", "no-diagram", unread=range(len(screen.lines) - screen.waiting))
        elif not self.drawn(self.board):
            drawn = [row.sticks for row in screen.diagram]
            self.note("diagram.start", "wrong-start", self.wrong_row(), drawn=", ".join(map(str, drawn)))
            if self.habits.own_board and sum(drawn) > 1 and len(drawn) <= self.plan.rows + 1:
                self.board = drawn
            else:
                self.doubt = "diagram.start"
        else:
            from_zero = self.habits.first_key == 1 and screen.diagram[0].label == 0
            self.note("diagram.start", "labels-from-zero" if from_zero else "", screen.diagram[0].line)
        if not screen.waiting or screen.question in ("again", "size"):
            self.stop("move.accepted", "no-move-asked", screen.prompt_line, [screen.prompt_line])
        if self.asked == "count":
            self.stop("move.accepted", "count-first", screen.prompt_line, [screen.prompt_line])
        self.remember_lines()

    def take_turns(self) -> None:
        turn = 0
        while sum(self.board) > 1:
            move = self.plan.move(turn, self.board)
            mistakes = self.plan.mistakes[turn - 1 : turn]
            for attempt in range(self.plan.times if mistakes else 0):
                self.try_mistake(mistakes[0], move[0], attempt)
            self.make(move, just_refused=bool(mistakes))
            turn += 1

    def make(self, move: Move, just_refused: bool) -> None:
        row, count = move
        before, is_named = list(self.board), self.judge_turn()
        if self.asked == "row":
            self.type_row(row)
            if self.over or self.asked != "count":
                self.stop("move.accepted", "row-refused", self.screen.prompt_line, self.unusual(), row=row)
            self.remember_lines()
        if not (is_named or self.judge_turn() or just_refused):
            self.called = None
            self.note("turns", "player-not-named", unread=[*self.screen.sentences, self.screen.prompt_line])
        self.answer(count, "row")
        self.board[row - 1] -= count
        screen, left = self.screen, sum(self.board)
        complaints = [
            i for i in self.unusual() if {"invalida", "invalido", "erro"} & set(gist(screen.lines[i]))
        ]
        stayed = screen.player in (None, self.called) and (self.drawn(before) or complaints)
        if not self.over and (self.asked == "count" or stayed) and not self.drawn(self.board):
            check, line = "move.accepted" if left else "blunder.winner", min(complaints, default=None)
            self.stop(check, "move-refused", line, row=row, count=count, holds=before[row - 1])
        results = [result.line for result in screen.said("result")]
        if left > 1 and (results or screen.question in ("again", "size")):
            self.stop("end.last_stick", "ends-early", min(results, default=None), left=left)
        if left > 1 and self.over:
            self.stop("move.accepted", "stops-playing", left=left)
        if screen.diagram or results:  # asking on and on shows nothing
            self.note("move.accepted")
        if left > 1 or (left == 1 and (screen.diagram or not self.play.broke)):
            self.judge_diagram("diagram.update" if left > 1 else "diagram.final", move)
        if left > 1 or (left == 1 and results):
            self.remember_lines()
        self.player = 3 - self.player

    def judge_turn(self) -> bool:
        """Whether the screen calls a player."""
        for call in self.screen.said("call")[-1:]:
            self.called = call.player
            self.names.add(call.player)
            if call.player != self.player:
                self.note("turns", "wrong-player", call.line, player=self.player, called=call.player)
            elif self.player == 2:  # only now has the turn been seen to pass
                self.note("turns")
        return self.screen.player is not None

    def judge_diagram(self, check: str, move: Move) -> None:
        if self.drawn(self.board):
            self.note(check)
            kept = keeps_empty_rows(self.screen.diagram, self.board, self.habits.first_label)
            if kept is not None:
                self.note("diagram.empty_row", "" if kept else "empty-row-hidden")
        elif not self.screen.diagram and self.habits.stick:
            self.note(check, "not-drawn" if check == "diagram.update" else "last-not-drawn")
        elif self.screen.diagram and self.doubt in ("", check):
            self.note(check, "wrong-diagram", self.wrong_row(), row=move[0], count=move[1])
            self.doubt = check

    def try_mistake(self, mistake: str, next_row: int, attempt: int) -> None:
        check, fault = ("refuse.again", "gives-up") if attempt else (MISTAKES[mistake], f"accepts-{mistake}")
        row, count = mistaken(mistake, self.board, next_row)
        slots = {"row": row - 1 + self.habits.first_key, "count": count}
        called = self.screen.player if self.screen.player is not None or attempt == 0 else self.called
        if self.asked == "row":
            self.type_row(row)
        if not self.over and self.asked == "count":
            self.answer(count, "row")
        screen, complaint = self.screen, self.unusual()
        if self.over:
            self.stop(check, fault if screen.said("result") else "ends-on-mistake", **slots)
        if screen.diagram and not self.drawn(self.board) and not self.doubt:
            self.stop(check, fault, **slots)
        passed_on = None not in (called, screen.player) and screen.player != called
        # Taking nothing leaves the same diagram, so only the silence and the turn show that it was accepted.
        unseen = count < 1 or mistake == "row-empty" or not screen.diagram or self.doubt
        if passed_on and unseen and not complaint:
            self.doubt = ""
            self.stop(check, fault, **slots)
        if self.asked == "count" and row != next_row:
            self.stop(check, "stuck-on-row", screen.prompt_line, **slots)
        if not self.habits.stick and not complaint:
            return  # nothing on the screen tells a refusal from a move
        self.note(check)
        warning = set(complaint) & set(screen.sentences) or set(complaint) & {screen.prompt_line}
        if warning or not self.doubt:  # on a board that is not ours, the move may have been valid
            screen.label("invalid", warning)
        if self.habits.stick:
            self.note("refuse.redraw", "" if screen.diagram else "not-redrawn")
        if called is not None:
            line = screen.said("call")[-1].line if passed_on else None
            self.note("refuse.same_player", "loses-turn" if passed_on else "", line, (), **slots)
        self.called = called if screen.player is None else screen.player
        self.player = 3 - self.player if passed_on else self.player
        self.after = check

    def finish(self) -> None:
        blunder = sum(self.board) == 0
        check = "end.one_row" if self.plan.rows == 1 else "blunder.winner" if blunder else "end.last_stick"
        if self.play.broke:
            self.stop(check)
        if self.plan.blunder:
            self.judge_warning()
        if self.screen.said("result") and self.screen.question == "row":
            self.note(check, "goes-on", self.screen.prompt_line)
        elif self.over:
            self.note(check)
        elif check != "end.last_stick" or self.doubt:
            self.stop(check, "blunder-unnoticed" if blunder else "one-row-played", self.screen.prompt_line)
        else:  # the last stick is taken, to see who it then says has won
            self.note(check, "ends-late", self.screen.prompt_line)
            self.type_row(self.board.index(1) + 1)
            self.answer(1, "row")
            if not self.screen.said("result"):
                self.play.stop(self.blame(check, "")[0])
            self.remember_lines()
        self.judge_winner("end.winner" if check == "end.last_stick" else check, blunder)

    def judge_winner(self, check: str, blunder: bool) -> None:
        results = self.screen.said("result")
        if not results:
            self.stop(check, "no-winner", None, [i for i in self.unusual() if i in self.screen.sentences])
        self.screen.label("winner", [result.line for result in results])
        movers = {3 - self.player, self.called} - {None}  # a wrong name is the fault of `turns`
        right = any(all((r.player == mover) == (r.won != blunder) for r in results) for mover in movers)
        real = all(result.player in self.names for result in results)
        fault = "" if right and real else f"wrong-{check.replace('.', '-').replace('_', '-')}"
        self.note(check, fault, results[-1].line, winner=self.player if blunder else 3 - self.player)

    def judge_warning(self) -> None:
        """The warning is whatever is said after a blunder and in no ordinary game."""
        screen, known = self.screen, {word for line in self.habits.usual for word in line}
        results = sorted(screen.said("result"), key=lambda result: result.won)
        warning = {i for i in screen.sentences if gist(screen.lines[i]) not in self.habits.usual}
        if results and not says_more_than_a_result(results[-1].text, known):
            warning.discard(results[-1].line)
        screen.label("blunder", warning, charged_to="blunder.warning")
        self.note("blunder.warning", "" if warning else "no-warning")

"""Plays one game as both players, and notes what held and what did not."""

from __future__ import annotations

from dataclasses import dataclass, field

from drawings import keeps_empty_rows, shows
from plans import MISTAKES, Move, Plan, mistaken
from reading import Screen, gist

from grader import Dialogue, Run, Student

_MOST_PAUSES = 4
ORDERLY = ("returned", "exited", "waiting")


@dataclass(frozen=True)
class Habits:
    """How a program draws and numbers its rows, so that one fault there does not spoil every game."""

    stick: str = ""
    first_label: int = 1
    first_key: int = 1
    own_board: bool = False  # it really plays on the wrong board that it draws


@dataclass(frozen=True)
class Finding:
    """`fault` is empty when the check held. `after` is the check of the last mistake typed before it."""

    check: str
    fault: str
    run: Run
    slots: dict[str, object]
    after: str


@dataclass
class Game:
    plan: Plan
    run: Run
    findings: list[Finding] = field(default_factory=list)
    screens: list[Screen] = field(default_factory=list)
    usual: set[tuple[str, ...]] = field(default_factory=set)  # the lines of play with no mistake or blunder
    last: Screen | None = None  # what followed the move that should end the game
    stopped_by: str = ""


class _Stop(Exception):
    pass


def listen(dialogue: Dialogue, text: str, stick: str = "") -> Screen:
    """The screen up to the next real question, getting past pauses and requests for names."""
    for _ in range(_MOST_PAUSES):
        screen = Screen(text, dialogue.waiting, stick)
        if screen.question not in ("pause", "name") or (screen.results and screen.question == "name"):
            return screen
        text += "\n" + dialogue.type(f"Jogador {screen.player or 1}" if screen.question == "name" else "")
    return Screen(text, dialogue.waiting, stick)


def play(student: Student, plan: Plan, habits: Habits) -> Game:
    with student.talk() as dialogue:
        referee = _Referee(dialogue, plan, habits)
        try:
            referee.play()
        except _Stop as stop:
            referee.game.stopped_by = str(stop)
        referee.game.run = dialogue.run
        return referee.game


class _Referee:
    def __init__(self, dialogue: Dialogue, plan: Plan, habits: Habits) -> None:
        self.dialogue, self.plan, self.habits = dialogue, plan, habits
        self.game = Game(plan, dialogue.run)
        self.board = list(range(1, plan.rows + 1))
        self.player = 1  # by the rules
        self.called: int | None = None  # by the program
        self.asked = "size"
        self.prompts: dict[tuple[str, ...], str] = {}
        self.after = ""
        self.doubt = ""  # the check whose fault means that the program's board may not be ours
        self.screen = listen(dialogue, dialogue.screen, habits.stick)
        self.game.screens.append(self.screen)

    def note(self, check: str, fault: str = "", **slots: object) -> None:
        slots = {"board": ", ".join(map(str, self.board)), "rows": self.plan.rows, **slots}
        self.game.findings.append(Finding(check, fault, self.dialogue.run, slots, self.after))

    def stop(self, check: str, fault: str, **slots: object) -> _Stop:
        if self.doubt and not self.broken:
            return _Stop(self.doubt)
        self.note(check, "broken" if self.broken else fault, **slots)
        return _Stop(check)

    @property
    def broken(self) -> bool:
        return self.dialogue.run.ending not in ORDERLY

    @property
    def over(self) -> bool:
        screen = self.screen
        return not screen.waiting or bool(screen.results) or screen.question in ("again", "size", "pause")

    def answer(self, key: int, expected: str) -> None:
        """Types a key, and works out what is asked next: by its words, else by its place."""
        if self.screen.prompt_line is not None:
            self.screen.labels.append(("prompts", f"ask-{self.asked}", [self.screen.prompt_line]))
        self.prompts.setdefault(gist(self.screen.prompt), self.asked)
        screen = self.screen = listen(self.dialogue, self.dialogue.type(key), self.habits.stick)
        self.game.screens.append(screen)
        known = self.prompts.get(gist(screen.prompt)) if screen.prompt and len(self.prompts) > 2 else None
        self.asked = next(kind for kind in (screen.question, known, expected) if kind in ("row", "count"))

    def drawn(self, board: list[int]) -> bool:
        return any(shows(rows, board, self.habits.first_label) for rows in self.screen.diagrams)

    def remember_lines(self) -> None:
        self.game.usual.update(map(gist, self.screen.lines))

    def play(self) -> None:
        self.open()
        turn = 0
        while sum(self.board) > 1:
            move = self.plan.move(turn, self.board)
            for mistake in self.plan.mistakes[turn - 1 : turn]:
                for attempt in range(self.plan.times):
                    self.try_mistake(mistake, move[0], attempt)
            self.make(move)
            turn += 1
        self.finish()

    def open(self) -> None:
        if not self.screen.waiting:
            raise self.stop("diagram.start", "asks-nothing")
        self.answer(self.plan.rows, "row")
        if self.plan.rows == 1:
            return
        if self.broken and not self.screen.diagram:
            raise self.stop("diagram.start", "broken")
        if not self.screen.diagram:
            self.note("diagram.start", "no-diagram")
        elif not self.drawn(self.board):
            drawn = [row.sticks for row in self.screen.diagram]
            self.note("diagram.start", "wrong-start", drawn=", ".join(map(str, drawn)))
            if self.habits.own_board and sum(drawn) > 1 and len(drawn) <= self.plan.rows + 1:
                self.board = drawn
            else:
                self.doubt = "diagram.start"
        else:
            from_zero = self.habits.first_key == 1 and self.screen.diagram[0].label == 0
            self.note("diagram.start", "labels-from-zero" if from_zero else "")
        if not self.screen.waiting or self.screen.question in ("again", "size", "pause"):
            raise self.stop("move.accepted", "no-move-asked")
        if self.asked == "count":
            raise self.stop("move.accepted", "count-first")
        self.remember_lines()

    def type_row(self, row: int, expected: str) -> None:
        self.answer(row - 1 + self.habits.first_key, expected)

    def make(self, move: Move) -> None:
        row, count = move
        before, called = list(self.board), self.screen.player
        if self.asked == "row":
            self.type_row(row, "count")
            if self.over or self.asked != "count":
                raise self.stop("move.accepted", "row-refused", row=row)
            self.remember_lines()
        self.judge_turn(self.screen.player if called is None else called)
        self.answer(count, "row")
        self.board[row - 1] -= count
        left = sum(self.board)
        unchanged = self.drawn(before) and not self.drawn(self.board)
        stayed = self.screen.player in (None, self.called) and (unchanged or self.complaint(True))
        if not self.over and (self.asked == "count" or stayed) and not self.drawn(self.board):
            check = "move.accepted" if left else "blunder.winner"
            raise self.stop(check, "move-refused", row=row, count=count, holds=before[row - 1])
        if left > 1 and self.over:
            if self.screen.results or self.screen.question in ("again", "size"):
                raise self.stop("end.last_stick", "ends-early", left=left)
            raise self.stop("move.accepted", "stops-playing", left=left)
        if self.screen.diagram or self.screen.results:  # asking on and on shows nothing
            self.note("move.accepted", "" if self.habits.first_key == 1 else "rows-from-zero")
        if left > 1 or (left == 1 and (self.screen.diagram or not self.broken)):
            self.judge_diagram("diagram.update" if left > 1 else "diagram.final", move)
        if left > 1 or (left == 1 and self.over):
            self.remember_lines()
        self.player = 3 - self.player

    def judge_turn(self, called: int | None) -> None:
        just_refused = self.screen_before_was_refusal()
        if called is not None:
            self.note(
                "turns", "" if called == self.player else "wrong-player", player=self.player, called=called
            )
        elif not just_refused:
            self.note("turns", "player-not-named")
        self.called = self.called if called is None and just_refused else called

    def screen_before_was_refusal(self) -> bool:
        return any(kind == "invalid" for screen in self.game.screens[-2:] for kind, _, _ in screen.labels)

    def judge_diagram(self, check: str, move: Move) -> None:
        if self.drawn(self.board):
            self.note(check)
            kept = keeps_empty_rows(self.screen.diagram, self.board, self.habits.first_label)
            if kept is not None:
                self.note("diagram.empty_row", "" if kept else "empty-row-hidden")
        elif not self.screen.diagram and self.habits.stick:
            self.note(check, "not-drawn" if check == "diagram.update" else "last-not-drawn")
        elif self.screen.diagram and self.doubt in ("", check):
            self.note(check, "wrong-diagram", row=move[0], count=move[1])
            self.doubt = check

    def complaint(self, in_so_many_words: bool = False) -> list[int]:
        """The lines that ordinary play has not shown."""
        lines = [i for i, line in enumerate(self.screen.lines) if gist(line) not in self.game.usual]
        refusing = {"invalida", "invalido", "erro"}
        return [i for i in lines if not in_so_many_words or refusing & set(gist(self.screen.lines[i]))]

    def try_mistake(self, mistake: str, next_row: int, attempt: int) -> None:
        check = MISTAKES[mistake] if attempt == 0 else "refuse.again"
        row, count = mistaken(mistake, self.board, next_row)
        slots: dict[str, object] = {"row": row - 1 + self.habits.first_key, "count": count}
        called = self.screen.player if self.screen.player is not None or attempt == 0 else self.called
        if self.asked == "row":
            self.type_row(row, "count")
        if not self.over and self.asked == "count":
            self.answer(count, "row")
        fault = f"accepts-{mistake}" if attempt == 0 else "gives-up"
        if self.over:
            raise self.stop(check, "ends-on-mistake" if not self.screen.results else fault, **slots)
        if self.screen.diagram and not self.drawn(self.board) and not self.doubt:
            raise self.stop(check, fault, **slots)
        passed_on = None not in (called, self.screen.player) and self.screen.player != called
        # Taking nothing leaves the same diagram, so only the silence and the turn show that it was accepted.
        unseen = count < 1 or mistake == "row-empty" or not self.screen.diagram or self.doubt
        if passed_on and unseen and not self.complaint():
            self.doubt = ""
            raise self.stop(check, fault, **slots)
        if self.asked == "count" and row != next_row:
            raise self.stop(check, "stuck-on-row", **slots)
        if not self.habits.stick and not self.complaint():
            return  # nothing on the screen tells a refusal from a move
        self.note(check)
        self.screen.labels.append(
            ("invalid", "invalid", [i for i in self.complaint() if i in self.screen.sentences])
        )
        if self.habits.stick:
            self.note("refuse.redraw", "" if self.screen.diagram else "not-redrawn")
        if called is not None:
            self.note("refuse.same_player", "loses-turn" if passed_on else "", **slots)
        self.called = called if self.screen.player is None else self.screen.player
        self.player = 3 - self.player if passed_on else self.player
        self.after = check

    def finish(self) -> None:
        blunder = sum(self.board) == 0
        check = "end.one_row" if self.plan.rows == 1 else "blunder.winner" if blunder else "end.last_stick"
        judged = "end.winner" if check == "end.last_stick" else check
        movers = {3 - self.player, self.called} - {None}  # a wrong name is the fault of `turns`
        winner = self.player if blunder else 3 - self.player
        self.game.last = None if self.broken else self.screen
        if self.broken:
            raise self.stop(check, "broken")
        if self.screen.results and self.screen.question == "row":
            self.note(check, "goes-on")
        elif self.over:
            self.note(check)
        elif check != "end.last_stick":
            raise self.stop(check, "blunder-unnoticed" if blunder else "one-row-played")
        else:
            stop = self.stop(check, "ends-late")
            self.type_row(self.board.index(1) + 1, "count")
            self.answer(1, "row")
            if not self.screen.results:
                raise stop
            self.remember_lines()
        results = self.screen.results
        if not results:
            raise self.stop(judged, "no-winner")
        self.screen.labels.append(("winner", "winner", sorted({result.line for result in results})))
        right = any(all((r.player == mover) == (r.won != blunder) for r in results) for mover in movers)
        real = self.called not in (None, 1, 2) or all(result.player in (1, 2) for result in results)
        counted_from_zero = any(f.slots.get("called") == 0 for f in self.game.findings)
        fault = (
            ""
            if right and (real or counted_from_zero)
            else f"wrong-{judged.replace('.', '-').replace('_', '-')}"
        )
        self.note(judged, fault, winner=winner)

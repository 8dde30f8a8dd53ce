"""The games that the checks share, and the ones that each check looks at."""

from __future__ import annotations

from functools import partial

from drawings import diagrams, stick_symbol
from plans import PROBE, plans
from reading import Table, game
from referee import Habits, Referee, cause, say

from grader import Play, Run, Student

# The messages that each check scores, and the check whose failure can keep them from ever appearing.
_WORDED = {
    "text.prompts": (["ask-size", "ask-row", "ask-count"], "diagram.start"),
    "text.diagram": ([f"row-of-{sticks}" for sticks in range(4)], "diagram.start"),
    "text.invalid": (["invalid"], "refuse.redraw"),
    "text.winner": (["winner"], "end.winner"),
    "text.blunder": (["blunder"], "blunder.warning"),
}


def _first_game(student: Student) -> Referee:
    """Played in the way that suits how the program draws and numbers its rows."""
    with game.play(student, check="diagram.start", screen=partial(Table, "")) as play:
        lines = play.type(PROBE.rows).lines
        if not stick_symbol(lines):  # it may draw only after a move
            play.type(PROBE.rows)
            lines = play.type(1).lines
    stick = stick_symbol(lines)
    opening = max(diagrams(lines, stick), key=len, default=[])
    label = 0 if opening and (opening[0].label, opening[0].sticks) == (0, 1) else 1
    tried = []
    for habit in ({}, {"own_board": True}, {"first_key": 0}):
        tried.append(Referee(student, PROBE, Habits(stick, label, **habit)))
        if tried[-1].followed:
            return tried[-1]
    return tried[0]


def _all_games(student: Student) -> list[Referee]:
    first = _first_game(student)
    if first.play.broke and not first.play.run.typed:
        return [first]  # every game would be the same
    return [first] + [Referee(student, plan, first.habits) for plan in plans(student)]


def games(student: Student) -> list[Play[Table]]:
    return [referee.play for referee in student.once(_all_games)]


def mistakes(student: Student) -> list[Play[Table]]:
    return [referee.play for referee in student.once(_all_games) if referee.plan.mistakes] or games(student)


def blunders(student: Student) -> list[Play[Table]]:
    return [referee.play for referee in student.once(_all_games) if referee.plan.blunder] or games(student)


def holds(check: str, student: Student) -> Run:
    plays = {"refuse": mistakes, "blunder": blunders}.get(check.split(".")[0], games)
    needs = "diagram.start" if check.startswith("diagram.") or check == "refuse.redraw" else ""
    return game.verdict(student, plays, check, needs="turns" if check == "refuse.same_player" else needs)


def text(check: str, student: Student) -> Run | None:
    names, needs = _WORDED[check]
    return game.wording(student, games, *names, needs=needs)


def survives_typing_mistakes(student: Student) -> Run:
    with game.play(student, screen=partial(Table, "")) as play:
        for key in ("abc", 0, 3, "abc", 3, "abc"):
            screen = play.type(key)
            if (
                not screen.waiting
                or screen.said("result")
                or (key == 0 and screen.question in ("row", "count"))
            ):
                play.fail(say("fault.typing-mistake"), diagnosis=cause("typing-mistake"))
    return play.run

"""NIM with rows of sticks, for two people: judged through the dialogue alone."""

from collections.abc import Callable
from functools import partial

from checks import holds, survives_typing_mistakes, text
from referee import say

from grader import Assignment, Run, Student, Text

POINTS = {
    "diagram.start": 1.0,
    "move.accepted": 0.7,
    "diagram.update": 0.8,
    "diagram.empty_row": 0.3,
    "diagram.final": 0.2,
    "turns": 0.8,
    "refuse.row": 0.6,
    "refuse.too_many": 0.5,
    "refuse.too_few": 0.4,
    "refuse.again": 0.2,
    "refuse.redraw": 0.3,
    "refuse.same_player": 0.3,
    "end.last_stick": 0.7,
    "end.winner": 0.8,
    "end.one_row": 0.3,
    "blunder.winner": 0.3,
    "blunder.warning": 0.3,
    "typing.mistakes": 0,
    "text.prompts": 0.4,
    "text.diagram": 0.4,
    "text.invalid": 0.2,
    "text.winner": 0.3,
    "text.blunder": 0.2,
}

palitos = Assignment(
    "nim-palitos",
    title=Text("NIM dos palitos", "NIM with rows of sticks"),
    file="nim_palitos.py",
    limits={"cpu_seconds": 0.5},
    sample_runs=[[3, 4, 1, 3, 2, 2, 3, 2, 2, 1, 1], [2, 1, 1, 2, 2], [1]],
)
for check, points in POINTS.items():
    body: Callable[[Student], Run | None] = partial(text if check.startswith("text.") else holds, check)
    needs = []
    if check == "typing.mistakes":
        body, needs = survives_typing_mistakes, ["move.accepted"]
    palitos.check(check, points=points, title=say(f"title.{check}"), needs=needs)(body)

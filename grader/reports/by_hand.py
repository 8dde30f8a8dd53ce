"""How the reports word the criteria that the teacher marks."""

from __future__ import annotations

from grader.core.results import Grade, Mark, RunInfo
from grader.core.texts import OwnCatalogue, Text, join
from grader.core.texts.numbers import number_text

say = OwnCatalogue("by_hand")

SYMBOLS = {"marked": "✎", "unmarked": "…"}


def hand_mark_told(mark: Mark) -> Text:
    score, points = map(number_text, mark.shown)
    key = "unmarked" if mark.is_unmarked else "marked"
    return join([say(key, title=mark.criterion.title, score=score, points=points), mark.verdict.finding])


def left_out_told(run_info: RunInfo) -> list[Text]:
    return [say("left-out", title=line.title, points=number_text(line.points)) for line in run_info.left_out]


def provisional_told(grade: Grade) -> Text:
    return say("provisional", titles=join((line.title for line in grade.unmarked), "; "))

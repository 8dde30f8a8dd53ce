"""How the reports word the criteria that the teacher marks."""

from __future__ import annotations

from grader.core.results import CheckScore, Mark, RunInfo
from grader.core.texts import OwnCatalogue, Text, join
from grader.core.texts.numbers import number_text

say = OwnCatalogue("by_hand")

SYMBOLS = {"marked": "✎", "unmarked": "…"}


def hand_score_told(check: CheckScore) -> Text:
    score, points = map(number_text, check.shown)
    key = "unmarked" if check.is_unmarked else "marked"
    return join([say(key, title=check.criterion.title, score=score, points=points), check.verdict.finding])


def left_out_told(run_info: RunInfo) -> list[Text]:
    return [
        say("left-out", title=line.title, points=number_text(line.points))
        for line in run_info.rubric.left_out
    ]


def provisional_told(mark: Mark) -> Text:
    return say("provisional", titles=join((line.title for line in mark.unmarked), "; "))

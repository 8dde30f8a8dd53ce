"""How the reports word the criteria that the teacher marks."""

from __future__ import annotations

from grader.core.results import CheckScore, Mark, RunInfo
from grader.core.texts import OwnCatalogue, Text, join
from grader.core.texts.numbers import number_text

say = OwnCatalogue("by_hand")

SYMBOLS = {"marked": "✎", "unmarked": "…"}


def hand_score_told(check: CheckScore) -> Text:
    """Returns the points that the teacher gave, and what they come to where the mark has another scale."""
    score, points = map(number_text, (check.score, check.criterion.points))
    key = "unmarked" if check.is_unmarked else "marked"
    given = say(key, title=check.criterion.title, score=score, points=points)
    return join([given, share_told(check), check.verdict.finding])


def share_told(check: CheckScore) -> Text | None:
    if not check.scaled or check.is_unmarked:
        return None
    return say("share", score=number_text(check.scaled[0]))


def left_out_told(run_info: RunInfo) -> list[Text]:
    return [
        say("left-out", title=line.title, points=number_text(line.points))
        for line in run_info.rubric.left_out
    ]


def provisional_told(mark: Mark) -> Text:
    return say("provisional", titles=join((line.title for line in mark.unmarked), "; "))

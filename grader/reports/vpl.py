"""One submission's results as the text that Moodle's VPL parses."""

from __future__ import annotations

import re

from grader.reports.hosted_feedback import HostedFeedback
from grader.reports.terminal import SYMBOLS
from grader.reports.visible import visible
from grader.results import Mark, Results

GRADE = "Grade :=>>"

_INSIDE_A_MARKER = re.compile(r"(?<=:=)(?=>>)|(?<=<\|)(?=--)|(?<=--)(?=\|>)")


def vpl_text(results: Results) -> str:
    """The grade is the last line, on the course's scale. Without a mark there is no such line."""
    (grade,) = results.grades
    feedback = HostedFeedback(results.conditions, grade)
    if grade.score is None:
        return comment_block(_quoted(feedback.summary()))
    score, most = feedback.points(grade.score), feedback.points(grade.max_score)
    lines = ["-" + feedback.say("mark", score=score, most=most), *_quoted(feedback.summary())]
    lines += ["-" + feedback.say("checks"), *_quoted([_check_line(mark, feedback) for mark in grade.marks])]
    for mark in grade.marks:
        worth_telling = mark.verdict.status != "blocked" or mark.criterion.points
        if not mark.criterion.hidden and worth_telling and (details := feedback.details(mark)):
            lines += ["-" + _check_line(mark, feedback), *_quoted(details)]
    return f"{comment_block(lines)}{GRADE}{grade.score:f}\n"


def comment_block(lines: list[str]) -> str:
    """Markers are split wherever they stand, so that nothing rests on how strictly VPL looks for them."""
    return "\n".join(["<|--", *(_INSIDE_A_MARKER.sub(" ", line) for line in lines), "--|>", ""])


def _quoted(texts: list[str]) -> list[str]:
    return [f">{line}" for text in texts for line in visible(text).split("\n")]


def _check_line(mark: Mark, feedback: HostedFeedback) -> str:
    criterion = mark.criterion
    title = feedback.say("hidden") if criterion.hidden else feedback.title(criterion)
    points = f" [{feedback.points(mark.score)}/{feedback.points(criterion.points)}]"
    return f"{SYMBOLS[mark.verdict.status]} {title}{points if criterion.points else ''}"

"""`grades.csv`: a row a student and a column a check."""

from __future__ import annotations

import csv
import io
from decimal import Decimal

from grader.reports.numbers import format_points
from grader.reports.visible import visible
from grader.results import Criterion, Grade, Results

_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def grades_csv(results: Results) -> str:
    """Commas and decimal points in every language. The BOM makes Excel read the names as UTF-8."""
    rubric = results.conditions.rubric
    out = io.StringIO()
    first = ["id", "name", "state", "score", "max_score", "needs_review"]
    csv.writer(out).writerow([*first, *(criterion.id for criterion in rubric), "score_before", "team"])
    # Quoting all keeps a semicolon in a name from opening a new cell where that is the list separator.
    writer = csv.writer(out, quoting=csv.QUOTE_ALL)
    for grade in results.grades:
        who = [as_text_cell(grade.id), as_text_cell(grade.name), grade.state]
        mark = [_number(grade.score), _number(grade.max_score), "yes" if grade.needs_review else "no"]
        checks = map(_number, check_scores(grade, rubric))
        writer.writerow([*who, *mark, *checks, _number(score_before(grade)), as_text_cell(team_of(grade))])
    return "\ufeff" + out.getvalue()


def check_scores(grade: Grade, rubric: tuple[Criterion, ...]) -> list[Decimal | None]:
    scores = {mark.criterion.id: mark.score for mark in grade.marks if grade.state == "graded"}
    return [scores.get(criterion.id) for criterion in rubric]


def score_before(grade: Grade) -> Decimal | None:
    """What the checks alone gave: nothing, where a teacher marked work that had no mark."""
    return next((step.before for step in grade.adjustments if step.after is not None), grade.score)


def team_of(grade: Grade) -> str:
    return grade.person.team if grade.person else ""


def as_text_cell(text: str) -> str:
    """A spreadsheet takes a leading apostrophe to mean text, whatever follows, and whichever separator it uses."""
    parts = visible(text).replace("\n", " ").split(";")
    return ";".join("'" + part if part.lstrip(' "').startswith(_FORMULA_STARTS) else part for part in parts)


def _number(value: Decimal | None) -> str:
    return "" if value is None else format_points(value, "en")

"""`worksheet.csv`: the teacher's own sheet with the marks in, as its platform's importer wants it."""

from __future__ import annotations

import csv
import html
import io
import re
from decimal import ROUND_HALF_UP, Decimal

from grader.errors import InputError
from grader.reports.visible import visible
from grader.results import Grade, Results, Sheet
from grader.texts import LANGUAGES, OwnCatalogue, Text
from grader.texts.numbers import format_points

say = OwnCatalogue("upload")

_CENT = Decimal("0.01")
_MAX_FINDING = 300  # characters: the student's page has the rest


def filled_sheet(sheet: Sheet, results: Results) -> str:
    """To be saved as UTF-8, with its line ends as they are."""
    grades = _by_number(results)
    rows = [list(row) for row in sheet.rows]
    for index, person in sheet.people:
        if (grade := grades.get(person.number)) is None:
            continue
        row, maximum = rows[index], sheet.maximum or grade.max_score
        score = _uploaded_score(grade, maximum)
        excused = sheet.platform == "canvas" and row[sheet.grade_column].upper() == "EX"
        if score is not None and not excused:
            row[sheet.grade_column] = format(score, "f").replace(".", sheet.decimal_mark)
        if sheet.comment_column is not None:
            comment = _comment(grade, score, maximum, results.conditions.language)
            row[sheet.comment_column] = _beside_existing(row[sheet.comment_column], comment)
    if sheet.platform == "moodle":
        # PHP reads a backslash before a quote as an escape, and then runs into the next rows.
        rows = [[cell.replace("\\", "&#92;") for cell in row] for row in rows]
    out = io.StringIO()
    csv.writer(out).writerows(rows)
    # Moodle drops a BOM, which keeps Excel from garbling the accents.
    return ("\ufeff" if sheet.platform == "moodle" else "") + out.getvalue()


def held_back(results: Results) -> list[Grade]:
    """The zeros that stay out of the sheet until the teacher has looked and set the mark."""
    return [grade for grade in results.grades if _is_held_back(grade)]


def upload_steps(sheet: Sheet, language: str) -> list[str]:
    if sheet.platform == "canvas":
        steps = [say("canvas.sheet"), say("canvas.feedback")]
    elif sheet.platform == "moodle":
        # Moodle's labels are quoted in the language in which the teacher sees them.
        labels = {name: say(f"label.{name}").get(sheet.language) for name in ("sheet", "again", "feedback")}
        steps = [say("moodle.sheet", **labels), say("moodle.feedback", **labels)]
    else:
        steps = []
    return [step.get(language) for step in steps]


def _by_number(results: Results) -> dict[str, Grade]:
    grades: dict[str, Grade] = {}
    for grade in results.grades:
        number = grade.person.number if grade.person else ""
        if number and grades.setdefault(number, grade) is not grade:
            both = f"{grades[number].id} and {grade.id}"
            raise InputError(f"Both {both} belong in the sheet's row for {number}: keep one of them.")
    return grades


def _is_held_back(grade: Grade) -> bool:
    return grade.score == 0 and grade.needs_review and all(a.kind != "mark" for a in grade.adjustments)


def _uploaded_score(grade: Grade, maximum: Decimal) -> Decimal | None:
    if grade.score is None or _is_held_back(grade):
        return None
    score = grade.score
    if maximum != grade.max_score and grade.max_score:
        score = (score * maximum / grade.max_score).quantize(_CENT, ROUND_HALF_UP)
    score = min(score, maximum)  # Moodle silently skips a grade above the maximum
    return score.quantize(_CENT) if score == score.quantize(_CENT) else score


def _comment(grade: Grade, score: Decimal | None, maximum: Decimal, language: str) -> str:
    if score is not None:
        points, most = format_points(score, language), format_points(maximum, language)
        lines = [say("mark", score=points, maximum=most)]
    else:
        lines = [say("absent" if grade.state == "absent" else "pending")]
    if grade.state == "graded" and (first := grade.first_to_fix):
        finding = "" if first.criterion.hidden else _short(first.verdict.finding, language)
        lines.append(say("first", title=first.criterion.title.get(language).rstrip("."), finding=finding))
    lines += [adjustment.text for adjustment in grade.adjustments]
    texts = [line.get(language).strip() for line in (say("opening"), *lines, say("closing"))]
    return "<p>" + html.escape(visible("\n".join(texts))).replace("\n", " <br>") + "</p>"


def _short(finding: Text | None, language: str) -> str:
    text = " ".join(finding.get(language).split()) if finding else ""
    return text if len(text) <= _MAX_FINDING else text[: _MAX_FINDING - 1] + "…"


def _beside_existing(existing: str, comment: str) -> str:
    """What the teacher wrote stays, and the comment of an earlier upload gives way.

    Plain sentences bound that comment, because an editor or an export may drop its tags.
    """
    for language in LANGUAGES:
        opening, closing = (re.escape(say(key).get(language)) for key in ("opening", "closing"))
        existing = re.sub(rf"(?s)\s*(<p>)?{opening}.*{closing}(</p>)?", "", existing)
    return f"{existing.rstrip()} {comment}".lstrip()

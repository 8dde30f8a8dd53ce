"""`grades.csv` for programs and `grades.xlsx` for people: a row a student and a column a check."""

from __future__ import annotations

from grader.core.results import Mark, Person, Results, RunInfo
from grader.core.texts import OwnCatalogue, join
from grader.core.texts.numbers import format_points
from grader.reports.sheet_files import Value, csv_of, xlsx_of

say = OwnCatalogue("upload")

_WIDTHS = {
    "name": 32, "id": 20, "keys": 26, "team": 14, "state": 18,
    "score": 9, "maximum": 11, "before": 13, "adjustments": 30, "review": 30,
}  # fmt: skip
_CHECK_WIDTH = 18


def grades_csv(results: Results) -> str:
    rubric, sections = results.run_info.rubric.criteria, results.run_info.rubric.sections
    header = ["id", "name", "state", "score", "max_score", "needs_review", *(line.id for line in rubric)]
    header += ["score_before", "team", *(f"{section.id} (total)" for section in sections)]
    has_hand, headings = bool(results.run_info.rubric.by_hand), roster_headings(results)
    header += ["keys", *(f"{heading} (roster)" for heading in headings)]
    header += ["provisional"] if has_hand else []
    rows = []
    for mark in results.marks:
        person = mark.person or Person("")
        row: list[Value] = [mark.id, mark.name, mark.state, mark.score, mark.max_score]
        row += ["yes" if mark.needs_review else "no", *mark.check_scores(rubric)]
        row += [mark.score_before, mark.team, *mark.subtotals(sections), ", ".join(person.keys)]
        row += [dict(person.columns).get(heading, "") for heading in headings]
        rows.append([*row, "yes" if mark.is_provisional else "no"] if has_hand else row)
    return csv_of(header, rows)


def roster_headings(results: Results) -> list[str]:
    """Returns those of the roster's own columns, such as a section."""
    people = [mark.person for mark in results.marks if mark.person]
    return list(dict.fromkeys(heading for person in people for heading, _ in person.columns))


def grades_xlsx(results: Results) -> bytes:
    run_info, header = results.run_info, _header(results.run_info)
    widths = [*_WIDTHS.values(), *[_CHECK_WIDTH] * (len(header) - len(_WIDTHS))]
    rows = [_row(mark, run_info) for mark in results.marks]
    return xlsx_of(say("xlsx.sheet").get(run_info.language), list(zip(header, widths, strict=True)), rows)


def _header(run_info: RunInfo) -> list[str]:
    language = run_info.language
    checks = [
        f"{c.title.get(language) or c.id} ({format_points(c.points, language)})"
        for c in run_info.rubric.criteria
    ]
    exercises = [section.title.get(language) for section in run_info.rubric.sections]
    return [*(say(f"xlsx.{key}").get(language) for key in _WIDTHS), *exercises, *checks]


def _row(mark: Mark, run_info: RunInfo) -> list[Value]:
    language = run_info.language
    return [
        mark.name,
        mark.id,
        ", ".join(mark.person.keys) if mark.person else "",
        mark.team,
        say("xlsx.provisional" if mark.is_provisional else f"xlsx.{mark.state}").get(language),
        mark.score,
        mark.max_score,
        mark.score_before,
        join(mark.steps_told).get(language),
        join(note.text for note in mark.review).get(language),
        *mark.subtotals(run_info.rubric.sections),
        *mark.check_scores(run_info.rubric.criteria),
    ]

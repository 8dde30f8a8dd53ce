"""`grades.csv` for programs and `grades.xlsx` for people: a row a student and a column a check."""

from __future__ import annotations

import csv
import io
import zipfile
from datetime import datetime
from decimal import Decimal

from grader.core.files import repeatable_zip
from grader.core.results import Mark, Person, Results, RunInfo
from grader.core.texts import OwnCatalogue, join
from grader.core.texts.numbers import format_points
from grader.reports.visible import visible

_FORMULA_STARTS = tuple("=+-@＝＋－＠")
say = OwnCatalogue("upload")

_WIDTHS = {
    "name": 32, "id": 20, "keys": 26, "team": 14, "state": 18,
    "score": 9, "maximum": 11, "before": 13, "adjustments": 30, "review": 30,
}  # fmt: skip
_CHECK_WIDTH = 18
_NO_DATE = datetime(1980, 1, 1)


def grades_csv(results: Results) -> str:
    """Commas and decimal points in every language. The BOM makes Excel read the names as UTF-8."""
    rubric, sections = results.run_info.rubric.criteria, results.run_info.rubric.sections
    out = io.StringIO()
    first = ["id", "name", "state", "score", "max_score", "needs_review"]
    last = ["score_before", "team", *(f"{section.id} (total)" for section in sections)]
    has_hand = bool(results.run_info.rubric.by_hand)
    headings = roster_headings(results)
    last += ["keys", *(f"{heading} (roster)" for heading in headings)]
    last += ["provisional"] if has_hand else []
    csv.writer(out).writerow(map(as_text_cell, [*first, *(criterion.id for criterion in rubric), *last]))
    # Quoting all keeps a semicolon in a name from opening a new cell where that is the list separator.
    writer = csv.writer(out, quoting=csv.QUOTE_ALL)
    for mark in results.marks:
        who = [as_text_cell(mark.id), as_text_cell(mark.name), mark.state]
        cells = [_number(mark.score), _number(mark.max_score), "yes" if mark.needs_review else "no"]
        checks = map(_number, mark.check_scores(rubric))
        rest = [
            _number(mark.score_before),
            as_text_cell(mark.team),
            *map(_number, mark.subtotals(sections)),
        ]
        person = mark.person or Person("")
        rest.append(as_text_cell(", ".join(person.keys)))
        rest += [as_text_cell(dict(person.columns).get(heading, "")) for heading in headings]
        if has_hand:
            rest.append("yes" if mark.is_provisional else "no")
        writer.writerow([*who, *cells, *checks, *rest])
    return "\ufeff" + out.getvalue()


def roster_headings(results: Results) -> list[str]:
    """Returns those of the roster's own columns, such as a section."""
    people = [mark.person for mark in results.marks if mark.person]
    return list(dict.fromkeys(heading for person in people for heading, _ in person.columns))


def as_text_cell(text: str) -> str:
    """A spreadsheet takes a leading apostrophe to mean text, whatever follows, and whichever separator it uses."""
    parts = visible(text).replace("\n", " ").split(";")
    return ";".join("'" + part if part.lstrip(' "').startswith(_FORMULA_STARTS) else part for part in parts)


def _number(value: Decimal | None) -> str:
    return "" if value is None else format_points(value, "en")


def grades_xlsx(results: Results) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter
    from openpyxl.writer.excel import ExcelWriter

    run_info, language = results.run_info, results.run_info.language
    book = Workbook(write_only=True)
    book.properties.creator = "grader"
    book.properties.created = book.properties.modified = _NO_DATE
    sheet = book.create_sheet(say("xlsx.sheet").get(language))
    widths = [
        *_WIDTHS.values(),
        *[_CHECK_WIDTH] * (len(run_info.rubric.sections) + len(run_info.rubric.criteria)),
    ]
    for column, width in enumerate(widths, 1):
        sheet.column_dimensions[get_column_letter(column)].width = width
    sheet.freeze_panes = "B2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(widths))}{len(results.marks) + 1}"

    def text_cell(text: str, heading: bool = False) -> object:
        cell = WriteOnlyCell(sheet, visible(text))
        cell.data_type = "s"  # otherwise a leading = makes a formula, and #N/A an error
        if heading:
            cell.font, cell.alignment = Font(bold=True), Alignment(wrap_text=True, vertical="top")
        return cell

    sheet.append([text_cell(title, heading=True) for title in _header(run_info)])
    for mark in results.marks:
        row = _row(mark, run_info)
        sheet.append([(text_cell(v) if v else None) if isinstance(v, str) else v for v in row])
    out = io.BytesIO()
    ExcelWriter(book, zipfile.ZipFile(out, "w")).save()  # Workbook.save would stamp the time
    with zipfile.ZipFile(out) as written:
        return repeatable_zip((name, written.read(name)) for name in written.namelist())


def _header(run_info: RunInfo) -> list[str]:
    language = run_info.language
    checks = [
        f"{c.title.get(language) or c.id} ({format_points(c.points, language)})"
        for c in run_info.rubric.criteria
    ]
    exercises = [section.title.get(language) for section in run_info.rubric.sections]
    return [*(say(f"xlsx.{key}").get(language) for key in _WIDTHS), *exercises, *checks]


def _row(mark: Mark, run_info: RunInfo) -> list[str | Decimal | None]:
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

"""`grades.xlsx`: the gradebook for people, with numbers that are numbers in any locale."""

from __future__ import annotations

import io
import zipfile
from datetime import datetime
from decimal import Decimal

from grader.core.results import Mark, Results, RunInfo
from grader.core.texts import OwnCatalogue, join
from grader.core.texts.numbers import format_points
from grader.reports.visible import visible
from grader.reports.zips import repeatable_zip

say = OwnCatalogue("upload")

_WIDTHS = {
    "name": 32, "id": 20, "keys": 26, "team": 14, "state": 18,
    "score": 9, "maximum": 11, "before": 13, "adjustments": 30, "review": 30,
}  # fmt: skip
_CHECK_WIDTH = 18
_NO_DATE = datetime(1980, 1, 1)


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

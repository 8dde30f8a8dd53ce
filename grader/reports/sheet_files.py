"""A table as CSV or xlsx, in which text stays text."""

from __future__ import annotations

import csv
import io
import zipfile
from collections.abc import Iterable, Sequence
from datetime import datetime
from decimal import Decimal

from grader.core.files import repeatable_zip
from grader.core.texts.numbers import format_points
from grader.reports.visible import visible

Value = str | Decimal | None
_FORMULA_STARTS = tuple("=+-@＝＋－＠")
_NO_DATE = datetime(1980, 1, 1)


def csv_of(header: Sequence[str], rows: Iterable[Sequence[Value]]) -> str:
    """Commas and decimal points in every language. The BOM makes Excel read the names as UTF-8."""
    out = io.StringIO()
    csv.writer(out).writerow(map(as_text_cell, header))
    # Quoting all keeps a semicolon in a name from opening a new cell where that is the list separator.
    csv.writer(out, quoting=csv.QUOTE_ALL).writerows(map(_cell, row) for row in rows)
    return "\ufeff" + out.getvalue()


def as_text_cell(text: str) -> str:
    """A spreadsheet takes a leading apostrophe to mean text, whatever follows, and whichever separator it uses."""
    parts = visible(text).replace("\n", " ").split(";")
    return ";".join("'" + part if part.lstrip(' "').startswith(_FORMULA_STARTS) else part for part in parts)


def _cell(value: Value) -> str:
    if isinstance(value, str):
        return as_text_cell(value)
    return "" if value is None else format_points(value, "en")


def xlsx_of(title: str, columns: Sequence[tuple[str, int]], rows: Sequence[Sequence[Value]]) -> bytes:
    """Returns a workbook of one sheet. Each column is a heading and a width."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter
    from openpyxl.writer.excel import ExcelWriter

    book = Workbook(write_only=True)
    book.properties.creator = "grader"
    book.properties.created = book.properties.modified = _NO_DATE
    sheet = book.create_sheet(title)
    for number, (_, width) in enumerate(columns, 1):
        sheet.column_dimensions[get_column_letter(number)].width = width
    sheet.freeze_panes = "B2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(columns))}{len(rows) + 1}"

    def text_cell(text: str, heading: bool = False) -> object:
        cell = WriteOnlyCell(sheet, visible(text))
        cell.data_type = "s"  # otherwise a leading = makes a formula, and #N/A an error
        if heading:
            cell.font, cell.alignment = Font(bold=True), Alignment(wrap_text=True, vertical="top")
        return cell

    sheet.append([text_cell(heading, heading=True) for heading, _ in columns])
    for row in rows:
        sheet.append([(text_cell(v) if v else None) if isinstance(v, str) else v for v in row])
    out = io.BytesIO()
    ExcelWriter(book, zipfile.ZipFile(out, "w")).save()  # Workbook.save would stamp the time
    with zipfile.ZipFile(out) as written:
        return repeatable_zip((name, written.read(name)) for name in written.namelist())

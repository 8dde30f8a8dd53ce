"""Reads a CSV or xlsx table as text, however a spreadsheet program saved it."""

from __future__ import annotations

import csv
import datetime
import io
import re
import unicodedata
import warnings
import zipfile
from collections import Counter
from itertools import islice
from pathlib import Path

from grader.core.errors import InputError, explain, os_reason
from grader.core.texts.decoding import decode

MAX_BYTES = 32 * 2**20  # of the file, and of an xlsx once unpacked
MAX_ROWS = 100_000
MAX_CELLS = 5_000_000
_SAMPLE_ROWS = 200
_COVER_LINES = 5  # a sheet of one column and no more lines may only introduce the next


def read_rows(path: Path) -> list[list[str]]:
    """Every cell as text. Blank rows stay, so that index + 1 is the row a spreadsheet shows."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(explain("table.unreadable", path=path, reason=os_reason(error))) from None
    if len(data) > MAX_BYTES:
        raise _too_large(path)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(explain("table.xls", path=path))
    rows = _workbook_rows(path, data) if data.startswith(b"PK\x03\x04") else _text_rows(path, data)
    if not any(cell.strip() for row in rows for cell in row):
        raise InputError(explain("table.empty", path=path))
    return rows


def _too_large(path: Path) -> InputError:
    return InputError(
        explain("table.too-large", path=path, size=MAX_BYTES // 2**20, rows=MAX_ROWS, cells=MAX_CELLS)
    )


def _text_rows(path: Path, data: bytes) -> list[list[str]]:
    text, _ = decode(data)
    if text.startswith("%PDF") or re.search(r"[\x00-\x08]", text):
        raise InputError(explain("table.not-text", path=path))
    if re.match(r"\s*<(\?xml|!doctype|html|table|meta)", text, re.IGNORECASE):
        raise InputError(explain("table.web-page", path=path))
    declared = re.match(r'"?sep=([^\r\n"])"?[,;\t]*(\r\n|\r|\n)', text, re.IGNORECASE)
    usual = csv.field_size_limit(MAX_BYTES)  # a worksheet's online text can be one very long cell
    try:
        if declared:  # a spreadsheet does not show this line, so it is not a row
            return _parse(path, text[declared.end() :], declared[1])
        return _parse(path, text, max("\t;,", key=lambda separator: _fit(text, separator)))
    finally:
        csv.field_size_limit(usual)


def _fit(text: str, separator: str) -> int:
    """How many of the first rows split into one same number of cells, two or more."""
    widths: Counter[int] = Counter()
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True)
    for _ in range(_SAMPLE_ROWS):
        try:
            widths[len(next(reader, []))] += 1
        except csv.Error:  # a quote that closes before another separator
            continue
    split = [count for width, count in widths.items() if width > 1]
    return max(split, default=0) + sum(split) if split or separator != "," else 1


def _parse(path: Path, text: str, separator: str) -> list[list[str]]:
    # Only an unclosed quote keeps this last line from being a row of its own.
    end = "\x01"
    lines = io.StringIO(text + ("" if text.endswith(("\r", "\n")) else "\n") + end, newline="")
    rows = list(islice(csv.reader(lines, delimiter=separator), MAX_ROWS + 2))
    if len(rows) > MAX_ROWS + 1:
        raise _too_large(path)
    if rows[-1] != [end]:
        raise InputError(explain("table.quote", path=path, row=len(rows)))
    return rows[:-1]


def _workbook_rows(path: Path, data: bytes) -> list[list[str]]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if "[Content_Types].xml" not in archive.namelist():
                key = "table.ods" if "content.xml" in archive.namelist() else "table.archive"
                raise InputError(explain(key, path=path))
            if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
                raise _too_large(path)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions that openpyxl drops
            return _first_table(path, data)
    except InputError:
        raise
    except Exception as error:  # a damaged workbook fails in zipfile, zlib, the XML parser or openpyxl
        raise InputError(
            explain("table.damaged", path=path),
            in_terminal=f"{path} is not a readable workbook ({error}): save it as .xlsx or CSV again.",
        ) from None


def _first_table(path: Path, data: bytes) -> list[list[str]]:
    import openpyxl

    book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    cover: list[list[str]] = []
    for sheet in book.worksheets:
        if sheet.sheet_state != "visible":
            continue
        sheet.reset_dimensions()  # some programs state a wrong size
        rows: list[list[str]] = []
        cells = filled = 0
        for number, values in enumerate(islice(sheet.iter_rows(values_only=True), 2**20), 1):
            cells += len(values)
            row = [_as_text(value) for value in values]
            filled = number if any(row) else filled
            if cells > MAX_CELLS or filled > MAX_ROWS:
                raise _too_large(path)
            rows.append(row)
        if not filled:
            continue
        table = _rectangular(path, rows[:filled])
        if len(table[0]) > 1 or sum(map(any, table)) > _COVER_LINES:
            return table
        cover = cover or table
    return cover


def _rectangular(path: Path, rows: list[list[str]]) -> list[list[str]]:
    width = max(column for row in rows for column, cell in enumerate(row, 1) if cell)
    if width * len(rows) > MAX_CELLS:
        raise _too_large(path)
    return [row[:width] + [""] * (width - len(row)) for row in rows]


def _as_text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else f"{value:.15g}"
    if isinstance(value, datetime.date):
        return value.strftime("%Y-%m-%d %H:%M")
    return unicodedata.normalize("NFC", str(value))

"""Systems whose sheet a teacher downloads to put marks in. Each module is one, unless it starts with an underscore.

It has `is_header(row)`, `read(table, column)` and `upload_steps(sheet)`. Where its importer has quirks, it also has
`csv_text(rows)` or `page_names(grades)`, in place of the plain ones.
"""

from __future__ import annotations

from collections.abc import Callable, Collection
from importlib import import_module
from pathlib import Path
from typing import Any

from grader.core.errors import InputError
from grader.core.plugins import plugins
from grader.core.results import Mark, Results, Sheet
from grader.core.tables import read_rows
from grader.lms._plan import Upload, plan_upload
from grader.lms._table import Table
from grader.lms._uploads import filled_rows, plain_csv, plain_names
from grader.reports.zips import repeatable_zip

__all__ = ["Upload", "feedback_zip", "filled_sheet", "plan_upload", "platform_of", "read_sheet"]


def read_sheet(path: Path, column: str | None = None) -> Sheet:
    """A Moodle grading worksheet or a Canvas gradebook, where `column` names the assignment."""
    rows, platforms = read_rows(path), plugins(__name__)
    for index, row in enumerate(rows):
        for platform in platforms:
            if platform.is_header(row):
                sheet: Sheet = platform.read(Table.below(path, rows, index), column)
                return sheet
    raise InputError(
        f"{path} has no header row of a Moodle grading worksheet (Identifier or Identificador) or of a "
        "Canvas gradebook (Student, ID): download it again, with the site in English or Brazilian Portuguese."
    )


def platform_of(sheet: Sheet) -> Any:
    return import_module(f"{__name__}.{sheet.platform}")


def filled_sheet(sheet: Sheet, results: Results, left_out: Collection[str] = ()) -> str:
    """To be saved as UTF-8, with its line ends as they are."""
    return getattr(platform_of(sheet), "csv_text", plain_csv)(filled_rows(sheet, results, left_out))


def feedback_zip(
    sheet: Sheet, page_of: Callable[[Mark], bytes], results: Results, left_out: Collection[str] = ()
) -> bytes:
    named = getattr(platform_of(sheet), "page_names", plain_names)(results.marks)
    return repeatable_zip(
        (name, page_of(named[name])) for name in sorted(named) if named[name].id not in left_out
    )

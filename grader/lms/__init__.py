"""Systems whose sheet a teacher downloads to put marks in. Each module is one, unless it starts with an underscore."""

from __future__ import annotations

from collections.abc import Callable, Collection
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Protocol, cast

from grader.core.errors import InputError, explain
from grader.core.files import repeatable_zip
from grader.core.plugins import plugins
from grader.core.results import Mark, Results, Rubric, Sheet
from grader.core.texts import Text
from grader.lms._live import FeedbackFile, Lms, Standing, Status
from grader.lms._plan import LIVE, Upload, plan_upload
from grader.lms._table import Table
from grader.lms._uploads import (
    by_number,
    comment_for,
    early_comment,
    filled_rows,
    plain_csv,
    plain_names,
    say,
    signed,
    uploaded_score,
    without_ours,
)

__all__ = [
    "LIVE",
    "FeedbackFile",
    "Lms",
    "Standing",
    "Status",
    "Upload",
    "by_number",
    "comment_for",
    "early_comment",
    "feedback_zip",
    "filled_sheet",
    "lasting_id",
    "plan_upload",
    "sheet_in",
    "signed",
    "upload_steps",
    "uploaded_score",
    "without_ours",
]


class SheetFormat(Protocol):
    """A platform's module. For its importer's quirks, it may have `csv_text`, `page_names` or `PAGE_OPENING`."""

    def is_header(self, row: list[str]) -> bool: ...

    def read(self, table: Table, column: str | None, /) -> Sheet: ...

    def upload_steps(self, sheet: Sheet) -> list[Text]: ...


def lms_of(sheet: Sheet) -> SheetFormat:
    return cast(SheetFormat, import_module(f"{__name__}.{sheet.platform}"))


def lasting_id(platform: str, number: str) -> str:
    """Returns a name for the person that holds through a course, if the platform's numbers do."""
    return f"{platform} {number}" if number and platform in _keeping_numbers() else ""


@cache
def _keeping_numbers() -> set[str]:
    return {lms.__name__.rpartition(".")[2] for lms in plugins(__name__) if hasattr(lms, "KEEPS_NUMBERS")}


def sheet_in(rows: list[list[str]], path: Path, column: str | None = None) -> Sheet:
    """Returns the Moodle worksheet or Canvas gradebook in the rows of that file. `column` names the assignment."""
    platforms = cast(list[SheetFormat], plugins(__name__))
    for index, row in enumerate(rows):
        for platform in platforms:
            if platform.is_header(row):
                return platform.read(Table.below(path, rows, index), column)
    raise InputError(explain("sheet.no-header", path=path))


def upload_steps(sheet: Sheet, upload: Upload, rubric: Rubric) -> list[Text]:
    """Returns what the teacher is to do with the two files."""
    if sheet.address:
        return [say("live")]
    steps = lms_of(sheet).upload_steps(sheet)
    if not upload.rows:
        return [say("no-rows"), *(steps[1:] if upload.pages else [])]
    return [*steps, say("one-penalty")] if rubric.deadline and rubric.deadline.penalty else steps


def filled_sheet(sheet: Sheet, results: Results, ids: Collection[str]) -> str:
    """Returns the sheet with those students' rows alone, to be saved as UTF-8 with its line ends as they are."""
    return getattr(lms_of(sheet), "csv_text", plain_csv)(filled_rows(sheet, results, ids))


def feedback_zip(
    sheet: Sheet, page_of: Callable[[Mark], bytes], results: Results, ids: Collection[str]
) -> bytes:
    """Returns a zip of those students' pages, under the names by which the platform knows whose they are."""
    named = getattr(lms_of(sheet), "page_names", plain_names)(results.marks)
    opening = getattr(lms_of(sheet), "PAGE_OPENING", "").encode()
    return repeatable_zip(
        (name, opening + page_of(named[name])) for name in sorted(named) if named[name].id in ids
    )

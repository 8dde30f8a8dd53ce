"""What goes back to the platform, for a teacher who gave its sheet."""

from __future__ import annotations

from functools import partial

from grader.reports.class_files import PageOf, Render
from grader.reports.feedback_zip import feedback_zip
from grader.reports.worksheet import filled_sheet
from grader.results import Sheet


def files(sheet: Sheet | None, page_of: PageOf) -> dict[str, Render]:
    if sheet is None:
        return {}
    return {
        "worksheet.csv": partial(filled_sheet, sheet),
        "feedback.zip": partial(feedback_zip, page_of=page_of, platform=sheet.platform),
    }

"""The files that `grade` writes for the whole class. A new format is a module beside this one, and a line here."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial

from grader.reports.feedback_zip import feedback_zip
from grader.reports.grades_csv import grades_csv
from grader.reports.grades_xlsx import grades_xlsx
from grader.reports.html import class_page
from grader.reports.junit import junit_xml
from grader.reports.results_json import results_json
from grader.reports.worksheet import filled_sheet
from grader.results import Grade, Results, Sheet

Render = Callable[[Results], str | bytes | Iterable[str]]


def class_files(sheet: Sheet | None, page_of: Callable[[Grade], bytes]) -> dict[str, Render]:
    files: dict[str, Render] = {
        "results.json": results_json,
        "grades.csv": grades_csv,
        "grades.xlsx": grades_xlsx,
        "index.html": class_page,
        "junit.xml": junit_xml,
    }
    if sheet:
        files["worksheet.csv"] = partial(filled_sheet, sheet)
        files["feedback.zip"] = partial(feedback_zip, page_of=page_of, platform=sheet.platform)
    return files

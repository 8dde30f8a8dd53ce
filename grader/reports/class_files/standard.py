"""The files of every run."""

from __future__ import annotations

from grader.reports.class_files import PageOf, Render
from grader.reports.grades_csv import grades_csv
from grader.reports.grades_xlsx import grades_xlsx
from grader.reports.html import class_page
from grader.reports.junit import junit_xml
from grader.reports.results_json import results_json
from grader.results import Sheet


def files(sheet: Sheet | None, page_of: PageOf) -> dict[str, Render]:
    return {
        "results.json": results_json,
        "grades.csv": grades_csv,
        "grades.xlsx": grades_xlsx,
        "index.html": class_page,
        "junit.xml": junit_xml,
    }

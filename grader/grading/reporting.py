"""Writes a class's pages, spreadsheets and upload files. One whose contents would be the same is left alone."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from grader import lms
from grader.core.digests import digest
from grader.core.errors import RunnerError
from grader.core.files import Content, as_bytes
from grader.core.plugins import plugins
from grader.core.results import Mark, Results, RunInfo
from grader.grading.fingerprints import code_fingerprint
from grader.grading.gradebook import Gradebook
from grader.grading.output import PAGES, OutputFolder
from grader.grading.pool import run_all
from grader.grading.stored_class import with_dialogues
from grader.marking.decisions import Decisions
from grader.marking.mark import EARLIER_MARK, mark
from grader.marking.record import Record
from grader.reports.html.overview import class_page
from grader.reports.html.pair import FOLDER, pair_page
from grader.reports.html.student import student_page
from grader.reports.spreadsheets import grades_csv, grades_xlsx

WORKSHEET, FEEDBACK = "worksheet.csv", "feedback.zip"
_FEW_PAGES = 20  # fewer are written sooner than workers start


def class_files() -> dict[str, Callable[[Results], Content]]:
    """Returns how to make each of the files about the whole class, by its name."""
    files = {form.FILE: form.render for form in plugins("grader.reports.formats") if hasattr(form, "FILE")}
    return files | {"grades.csv": grades_csv, "grades.xlsx": grades_xlsx, "index.html": class_page}


def write_reports(
    gradebook: Gradebook, results: Results, upload: lms.Upload, output: OutputFolder, jobs: int
) -> None:
    common = digest(
        results.run_info, code_fingerprint("marking", "reports", "lms"), gradebook.fingerprints.keys
    )
    keys = {
        id: digest(common, gradebook.verdicts.checksum(gradebook.subject(id)), _as_on_page(own))
        for id, own in gradebook.marks().items()
    }
    _write_pages(gradebook, keys, output, jobs)
    for group in results.copies.groups if results.copies else ():
        for pair in group.pairs:
            key = digest(common, group.key, group.dismissal, pair)
            output.refresh(
                f"{FOLDER}/{pair.key}.html", key, partial(pair_page, group, pair, results.run_info)
            )
    # The upload goes first, so that it is never older than the marks that the teacher reads.
    if (sheet := gradebook.sheet) and not sheet.address:
        # The doubts that the upload itself raises hold no mark back.
        unflagged = replace(results, marks=tuple(gradebook.marks().values()))
        key = digest(keys, sheet.digest, sorted(upload.rows), sorted(upload.pages))
        output.refresh(WORKSHEET, key, partial(lms.filled_sheet, sheet, unflagged, upload.rows))
        page_of = partial(_written_page, output)
        output.refresh(FEEDBACK, key, partial(lms.feedback_zip, sheet, page_of, unflagged, upload.pages))
    rest = [(own.review, own.path, own.sections) for own in results.marks]
    key = digest(
        keys,
        rest,
        results.ignored,
        results.changes,
        results.copies,
        results.missing_cases,
        results.folder,
        results.falls,
    )
    for name, render in class_files().items():
        output.refresh(name, key, partial(render, results))
    output.remove_the_rest()


def _written_page(output: OutputFolder, of: Mark) -> bytes:
    return output.read(f"{PAGES}/{of.page}")


def _as_on_page(own: Mark) -> object:
    """Returns all of a mark that its page depends on, but for the verdicts, which are slow to spell out."""
    # The platform's status changes with each upload, and paths with each download. No page shows either.
    person = own.person and replace(own.person, status="", is_locked=False)
    sections = [replace(section, path="") for section in own.sections]
    scores = [f"{check.score} {check.verdict.status}" for check in own.checks]
    return replace(own, checks=tuple(own.hand_checks), person=person, path="", sections=()), sections, scores


def _write_pages(gradebook: Gradebook, keys: dict[str, str], output: OutputFolder, jobs: int) -> None:
    names, waiting = {}, []
    for id, own in gradebook.marks().items():
        names[id] = f"{PAGES}/{own.page}"
        is_current = output.is_current(names[id], keys[id])
        if not is_current and not (EARLIER_MARK in own.review and output.read(names[id])):
            waiting.append(id)
    render = partial(_page, gradebook.run_info, gradebook.decisions)

    def filled(id: str) -> tuple[Record, bytes]:
        return gradebook.record(id), gradebook.verdicts.dialogues(gradebook.subject(id))

    # The first page is always made here, so that forked workers inherit the compiled templates.
    here = waiting if jobs == 1 or len(waiting) <= _FEW_PAGES else waiting[:1]
    for id in here:
        output.write(names[id], keys[id], render(filled(id)))
    for id, page in run_all(render, waiting[len(here) :], jobs, filled):
        if page is None:
            raise RunnerError(f"the worker process died twice while writing the page of {id}")
        output.write(names[id], keys[id], page)


def _page(run_info: RunInfo, decisions: Decisions, stored: tuple[Record, bytes]) -> bytes:
    record = with_dialogues(*stored)
    return as_bytes(student_page(mark(record, run_info.rubric, decisions), record.answers.sources, run_info))

"""Grades every handin under a path, and writes the reports."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from grader.batch.course import Course
from grader.batch.output import PAGES, OutputFolder, page_name
from grader.batch.pool import run_all
from grader.batch.single import grade_handin
from grader.gradebook.marking import grade_of
from grader.intake import Handin, find_handins
from grader.reports.grades_csv import grades_csv
from grader.reports.html import class_page, student_page
from grader.reports.results_json import results_json
from grader.results import Grade, Judgement, Mark, Results, SourceFile, Submission

Progress = Callable[[Iterator[Grade], int], Iterable[Grade]]


def grade_class(course: Course, path: Path, folder: Path, jobs: int, progress: Progress) -> Results:
    intake = find_handins(path, course.wanted, skip=folder)
    output = OutputFolder(folder)
    marker = _Marker(course, output)
    course.judge.try_reference()
    course.judge.rest()  # each worker starts a fork server of its own
    output.claim()
    earlier_pages = output.earlier_pages()
    finished = (grade or marker.lost(handin) for handin, grade in run_all(marker, intake.handins, jobs))
    grades = {grade.id: grade for grade in progress(finished, len(intake.handins))}
    results = Results(
        course.conditions, tuple(grades[handin.id] for handin in intake.handins), intake.ignored
    )
    output.write("results.json", results_json(results))
    output.write("grades.csv", grades_csv(results))
    output.write("index.html", class_page(results))
    output.remove(earlier_pages - {f"{PAGES}/{grade.page}" for grade in results.grades})
    return results


class _Marker:
    """A worker's job: one handin to its page and its grade."""

    def __init__(self, course: Course, output: OutputFolder) -> None:
        self._course = course
        self._conditions = course.conditions
        self._output = output

    def __call__(self, handin: Handin) -> Grade:
        grade, submission = grade_handin(self._course, handin)
        return self._publish(grade, submission.sources)

    def lost(self, handin: Handin) -> Grade:
        judgement = Judgement(error="the worker process died twice while grading it")
        return self._publish(grade_of(handin.id, handin.name, Submission(), judgement, self._conditions), ())

    def _publish(self, grade: Grade, sources: tuple[SourceFile, ...]) -> Grade:
        grade = replace(grade, page=page_name(grade.id))
        self._output.write(f"{PAGES}/{grade.page}", student_page(grade, sources, self._conditions))
        return replace(grade, marks=tuple(map(_without_output, grade.marks)))


def _without_output(mark: Mark) -> Mark:
    """Dialogues live on the student's page; a large class's would not fit in memory."""
    kept = () if mark.verdict.status == "passed" else mark.verdict.evidence
    brief = (
        replace(e, transcript=tuple(event for event in e.transcript if event.kind == "typed")) for e in kept
    )
    return replace(mark, verdict=replace(mark.verdict, evidence=tuple(brief)))

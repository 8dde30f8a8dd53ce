"""Grades every handin under a path, and writes the reports."""

from __future__ import annotations

import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from grader.course.settings import OVERRIDES_FILE, read_toml
from grader.errors import InputError
from grader.gradebook.adjustments import Adjuster, files_digest
from grader.gradebook.changes import changes, summarise
from grader.gradebook.enrolment import enrol
from grader.gradebook.marks import grade_of
from grader.gradebook.overrides import read_overrides
from grader.gradebook.roster import read_roster
from grader.grading.examiner import Examiner, Team, TeamResult
from grader.grading.fingerprints import are_unchanged, by_cause, course_fingerprints, digest, hashes_of
from grader.grading.homework import Homework
from grader.grading.output import OutputFolder
from grader.grading.pool import run_all
from grader.grading.state import State
from grader.intake import Intake, find_handins
from grader.platforms.lms import feedback_zip, filled_sheet, read_sheet
from grader.reports.grades_csv import grades_csv
from grader.reports.grades_xlsx import grades_xlsx
from grader.reports.html.overview import class_page
from grader.reports.html.student import student_page
from grader.reports.plugins import plugins
from grader.results import Grade, Judgement, Mark, Results, Seat, Sheet, Submission, Work

Progress = Callable[[Iterator[Any], int], Iterable[Any]]
Render = Callable[[Results], str | bytes | Iterable[str]]


@dataclass(frozen=True)
class Inputs:
    submissions: Path
    worksheet: Path | None = None
    column: str | None = None
    roster: Path | None = None
    overrides: Path | None = None

    @property
    def paths(self) -> list[Path]:
        return [path for path in vars(self).values() if isinstance(path, Path)]


@dataclass(frozen=True)
class Outcome:
    results: Results
    sheet: Sheet | None
    overrides: Path | None
    reused: int


def grade_class(homework: Homework, inputs: Inputs, folder: Path, jobs: int, progress: Progress) -> Outcome:
    output, conditions = OutputFolder(folder), homework.conditions()
    earlier = output.state()
    intake = find_handins(inputs.submissions, homework.wanted, skip=folder)
    sheet = read_sheet(inputs.worksheet, inputs.column) if inputs.worksheet else None
    works = [Work(handin.id, handin.name, handin.origin) for handin in intake.handins]
    seats = enrol(works, read_roster(inputs.roster) if inputs.roster else (), sheet)
    overrides_file = _overrides_file(inputs, earlier)
    adjuster = Adjuster(seats, conditions, homework.settings.deadline)
    if overrides_file:
        _add_overrides(overrides_file, homework, adjuster)
    fingerprints = course_fingerprints(homework)
    causes, keys = by_cause(fingerprints), {id: digest(own) for id, own in fingerprints.items()}
    examiner = Examiner(homework, conditions, keys, adjuster, earlier.first_seen, output, bool(sheet))
    same_files = are_unchanged(earlier.read)
    if not same_files or any(earlier.causes.get(name) != value for name, value in causes.items()):
        homework.try_references()
        # Forked workers inherit the reference's runs, and with this the compiled templates.
        student_page(grade_of("", "", Submission(), Judgement(), conditions), {}, conditions)
    homework.rest()  # each worker starts a fork server of its own

    weights = [(criterion.id, criterion.points) for criterion in conditions.rubric]
    causes["weights"] = digest(weights, conditions.max_score, conditions.round_to, conditions.rounding)
    differing = [name for name, value in causes.items() if earlier.causes.get(name, value) != value]
    if not same_files and "exercise" not in differing:
        differing.insert(0, "exercise")

    tally = _Tally(read={})
    for course in homework.courses.values():
        tally.read |= hashes_of(course.read_by_checks)
    files = _class_files(sheet, lambda grade: zlib.decompress(tally.pages[grade.id]))
    with output.claimed(earlier, files, inputs.paths):
        teams = _teams(intake, seats)
        for team, result in progress(run_all(examiner.grade, teams, jobs), len(teams)):
            tally.add(result or examiner.failed(team, "the worker process died twice while grading it"))
        grades = tuple(tally.grades[seat.id] for seat in seats)
        results = Results(
            conditions, grades, intake.ignored, tuple(changes(grades, earlier.marks, differing))
        )
        stamp = digest(sorted(tally.stamps), results.ignored, results.changes, sheet)
        for name, render in files.items():
            if earlier.stamps.get(name) != digest(stamp, output.last_written(name)):
                output.write(name, render(results))
        first_seen = {key: files_digest(grade) for grade in grades for key in adjuster.overrides_of(grade.id)}
        state = State(
            written=list(files),
            causes=causes,
            marks={grade.id: summarise(grade) for grade in grades},
            first_seen={key: earlier.first_seen.get(key, now) for key, now in first_seen.items()},
            overrides=str(overrides_file.resolve()) if overrides_file else None,
            stamps={name: digest(stamp, output.last_written(name)) for name in files},
            read=tally.read,
        )
        output.settle(state)
    return Outcome(results, sheet, overrides_file, tally.reused)


class _Tally:
    """What the workers have sent so far."""

    def __init__(self, read: dict[str, str]) -> None:
        self.read = read
        self.grades: dict[str, Grade] = {}
        self.pages: dict[str, bytes] = {}
        self.stamps: list[str] = []
        self.reused = 0
        self._marks: dict[Mark, Mark] = {}

    def add(self, result: TeamResult) -> None:
        # Each grade arrives with its own copy of the rubric, and of verdicts that many have: keep one.
        for grade in result.grades:
            marks = tuple(self._marks.setdefault(mark, mark) for mark in grade.marks)
            self.grades[grade.id] = replace(grade, marks=marks)
        self.read.update(result.files)
        self.pages.update(result.pages)
        self.stamps.append(result.stamp)
        self.reused += result.reused


def _class_files(sheet: Sheet | None, page_of: Callable[[Grade], bytes]) -> dict[str, Render]:
    files = {form.FILE: form.render for form in plugins("grader.reports.formats") if hasattr(form, "FILE")}
    files |= {"grades.csv": grades_csv, "grades.xlsx": grades_xlsx, "index.html": class_page}
    if sheet:
        files["worksheet.csv"] = partial(filled_sheet, sheet)
        files["feedback.zip"] = partial(feedback_zip, sheet, page_of)
    return files


def _teams(intake: Intake, seats: Iterable[Seat]) -> list[Team]:
    sharing = defaultdict(list)
    for seat in seats:
        sharing[seat.work.id if seat.work else None].append(seat)
    teams = [Team(handin, tuple(sharing[handin.id])) for handin in intake.handins if handin.id in sharing]
    return teams + [Team(None, (seat,)) for seat in sharing[None]]


def _overrides_file(inputs: Inputs, earlier: State) -> Path | None:
    """A forgotten flag must not undo an appeal, so the folder remembers which file it was graded with."""
    remembered = [Path(earlier.overrides)] if earlier.overrides else []
    return inputs.overrides or next(
        (path for path in (*remembered, Path(OVERRIDES_FILE)) if path.is_file()), None
    )


def _add_overrides(file: Path, homework: Homework, adjuster: Adjuster) -> None:
    table = read_toml(file)
    try:
        for override in read_overrides(table, homework.rubric, homework.conditions().max_score, file):
            adjuster.add(override)
    except InputError as error:
        raise InputError(f"{file}: {error}") from None

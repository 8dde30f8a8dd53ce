"""Grades every handin under a path, and writes the reports."""

from __future__ import annotations

import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from pathlib import Path
from typing import Any

from grader.core.plugins import plugins
from grader.core.results import (
    CheckScore,
    Compared,
    Enrolment,
    Judgement,
    Mark,
    Results,
    Sheet,
    Submission,
    Work,
)
from grader.core.settings import read_toml
from grader.core.texts import Text
from grader.grading.earlier_work import EARLIER_MARK, SHEET_OLDER, enrol_with_earlier, has_old_time, works_of
from grader.grading.examiner import Examiner, Team, TeamResult
from grader.grading.fingerprints import are_unchanged, by_cause, digest, exercise_fingerprints, hashes_of
from grader.grading.output import OutputFolder
from grader.grading.pool import run_all
from grader.grading.problem_set import ProblemSet
from grader.grading.similar_programs import Comparison, with_dismissals
from grader.grading.state import State
from grader.intake import Intake, find_handins
from grader.lms import Upload, feedback_zip, filled_sheet, plan_upload, read_sheet
from grader.marking.adjustments import Adjuster, files_digest
from grader.marking.changes import changes, summarise
from grader.marking.lateness import with_own_dues
from grader.marking.marks import mark_of
from grader.marking.roster import read_roster
from grader.reports.grades_csv import grades_csv
from grader.reports.grades_xlsx import grades_xlsx
from grader.reports.html.overview import class_page
from grader.reports.html.pair import FOLDER, pair_page
from grader.reports.html.student import student_page

Progress = Callable[[Iterator[Any], int], Iterable[Any]]
Render = Callable[[Results], str | bytes | Iterable[str]]
_UPLOADS = ("worksheet.csv", "feedback.zip")


@dataclass(frozen=True)
class Inputs:
    submissions: Path
    worksheet: Path | None = None
    column: str | None = None
    roster: Path | None = None
    overrides: tuple[Path, ...] = ()
    replace_marks: bool = False
    copies: bool = True
    compare_with: tuple[Path, ...] = ()
    starter: tuple[Path, ...] = ()
    keeps_work: bool = False  # for the desk
    assignment: str = ""  # this and the flags are for the folder to remember
    flags: dict[str, list[str]] = field(default_factory=dict)

    @property
    def paths(self) -> list[Path]:
        return [path for path in (self.submissions, self.worksheet, self.roster, *self.overrides) if path]


@dataclass(frozen=True)
class Outcome:
    results: Results
    sheet: Sheet | None
    reused: int
    upload: Upload
    warning: Text | None
    adjuster: Adjuster
    state: State
    kept: dict[str, bytes]  # by the grade's id, as in `TeamResult`


def grade_class(
    problem_set: ProblemSet, inputs: Inputs, folder: Path, earlier: State, jobs: int, progress: Progress
) -> Outcome:
    output, run_info = OutputFolder(folder), problem_set.run_info()
    remembered = earlier if earlier.assignment in ("", inputs.assignment) else State()
    marked = {
        id: Decimal(summary["score"])
        for id, summary in remembered.marks.items()
        if summary["score"] is not None
    }
    intake = find_handins(inputs.submissions, problem_set.wanted, skip=folder)
    sheet = read_sheet(inputs.worksheet, inputs.column) if inputs.worksheet else None
    warning = None
    if sheet and problem_set.settings.deadline:
        sheet, warning = with_own_dues(sheet, problem_set.settings.deadline)
    works = [Work(handin.id, handin.name, handin.origin) for handin in intake.handins]
    enrolments = enrol_with_earlier(
        works, read_roster(inputs.roster) if inputs.roster else (), sheet, remembered
    )
    adjuster = Adjuster(enrolments, run_info.rubric, problem_set.settings.deadline)
    adjuster.read({file: read_toml(file) for file in inputs.overrides})
    comparison = (
        Comparison(problem_set, inputs.starter, inputs.compare_with, folder) if inputs.copies else None
    )
    fingerprints = exercise_fingerprints(problem_set)
    causes, keys = by_cause(fingerprints), {id: digest(own) for id, own in fingerprints.items()}
    examiner = Examiner(
        problem_set,
        run_info,
        keys,
        adjuster,
        earlier.first_seen,
        output,
        bool(sheet),
        marked,
        inputs.keeps_work,
        {id for id, summary in remembered.marks.items() if summary.get("provisional")},
    )
    same_files = are_unchanged(earlier.read)
    if not same_files or any(earlier.causes.get(name) != value for name, value in causes.items()):
        problem_set.try_references()
        # Forked workers inherit the reference's runs, and with this the compiled templates.
        student_page(mark_of("", "", Submission(), Judgement(), run_info.rubric), {}, run_info)
    problem_set.rest()  # each worker starts a fork server of its own

    weights = [(criterion.id, criterion.points) for criterion in run_info.rubric.criteria]
    causes["weights"] = digest(
        weights, run_info.rubric.max_score, run_info.rubric.round_to, run_info.rubric.rounding
    )
    differing = [name for name, value in causes.items() if earlier.causes.get(name, value) != value]
    if not same_files and "exercise" not in differing:
        differing.insert(0, "exercise")

    tally = _Tally(read={})
    for exercise in problem_set.exercises.values():
        tally.read |= hashes_of(exercise.read_by_checks)
    files = _class_files()
    with output.claimed(earlier, [*files, *(_UPLOADS if sheet else ())], inputs.paths):
        teams = _teams(intake, enrolments)
        for team, result in progress(run_all(examiner.grade, teams, jobs), len(teams)):
            tally.add(result or examiner.failed(team, "the worker process died twice while grading it"))
        grades = tuple(
            _with_time_checked(tally.marks[enrolment.id], enrolment, problem_set, remembered)
            for enrolment in enrolments
        )
        copies = (
            with_dismissals(comparison.copies(tally.programs), adjuster.dismissals) if comparison else None
        )
        changed = tuple(changes(grades, earlier.marks, differing))
        results = Results(run_info, grades, intake.ignored, changed, copies)
        output.fill(FOLDER, _pair_pages(results))
        upload = Upload(remembered.uploads)
        if sheet:
            carried = {
                enrolment.id
                for team in teams
                if team.handin is None
                for enrolment in team.enrolments
                if enrolment.work
            }
            upload = plan_upload(sheet, results, remembered.uploads, marked, carried, inputs.replace_marks)
            files |= _upload_files(sheet, upload, results, tally.pages)
            results = replace(results, marks=upload.with_doubts(grades))
        doubts = [(grade.id, grade.review) for grade in results.marks if grade.review]
        stamp = digest(
            sorted(tally.stamps), results.ignored, changed, sheet, doubts, sorted(upload.without_row), copies
        )
        for name, render in files.items():
            if earlier.stamps.get(name) != digest(stamp, output.last_written(name)):
                output.write(name, render(results))
        first_seen = {key: files_digest(grade) for grade in grades for key in adjuster.overrides_of(grade.id)}
        state = State(
            written=list(files),
            causes=causes,
            marks={grade.id: _summary(grade, earlier) for grade in grades},
            first_seen={key: earlier.first_seen.get(key, now) for key, now in first_seen.items()},
            stamps={name: digest(stamp, output.last_written(name)) for name in files},
            read=tally.read,
            assignment=inputs.assignment,
            flags=inputs.flags | {"submissions": [str(inputs.submissions)]},
            working_folder=output.way_to(Path.cwd()),
            works=works_of(enrolments, sheet) if sheet else {},
            uploads=upload.history,
        )
        output.settle(state)
    return Outcome(results, sheet, tally.reused, upload, warning, adjuster, state, tally.kept)


class _Tally:
    """What the workers have sent so far."""

    def __init__(self, read: dict[str, str]) -> None:
        self.read = read
        self.marks: dict[str, Mark] = {}
        self.pages: dict[str, bytes] = {}
        self.kept: dict[str, bytes] = {}
        self.stamps: list[str] = []
        self.programs: list[Mapping[str, Compared]] = []
        self.reused = 0
        self._marks: dict[CheckScore, CheckScore] = {}

    def add(self, result: TeamResult) -> None:
        # Each grade arrives with its own copy of the rubric, and of verdicts that many have: keep one.
        for grade in result.marks:
            marks = tuple(self._marks.setdefault(check, check) for check in grade.checks)
            self.marks[grade.id] = replace(grade, checks=marks)
            self.kept[grade.id] = result.kept
        self.read.update(result.files)
        self.pages.update(result.pages)
        self.stamps.append(result.stamp)
        self.programs.append(result.programs)
        self.reused += result.reused


def _class_files() -> dict[str, Render]:
    files = {form.FILE: form.render for form in plugins("grader.reports.formats") if hasattr(form, "FILE")}
    files |= {"grades.csv": grades_csv, "grades.xlsx": grades_xlsx, "index.html": class_page}
    return files


def _pair_pages(results: Results) -> Iterator[tuple[str, str]]:
    for group in results.copies.groups if results.copies else ():
        for pair in group.pairs:
            yield pair.key, pair_page(group, pair, results.run_info)


def _upload_files(
    sheet: Sheet, upload: Upload, results: Results, pages: dict[str, bytes]
) -> dict[str, Render]:
    """Of these `results`: the doubts that the upload itself raises hold no mark back."""

    def page_of(grade: Mark) -> bytes:
        return zlib.decompress(pages[grade.id])

    return {
        _UPLOADS[0]: lambda _: filled_sheet(sheet, results, upload.without_row),
        _UPLOADS[1]: lambda _: feedback_zip(sheet, page_of, results, upload.without_page),
    }


def _with_time_checked(grade: Mark, enrolment: Enrolment, problem_set: ProblemSet, earlier: State) -> Mark:
    if problem_set.settings.deadline and has_old_time(grade, enrolment.work, earlier):
        return replace(grade, review=(*grade.review, SHEET_OLDER))
    return grade


def _summary(grade: Mark, earlier: State) -> dict[str, Any]:
    is_as_before = EARLIER_MARK in grade.review and grade.id in earlier.marks
    return earlier.marks[grade.id] if is_as_before else summarise(grade)


def _teams(intake: Intake, enrolments: Iterable[Enrolment]) -> list[Team]:
    sharing = defaultdict(list)
    for enrolment in enrolments:
        sharing[enrolment.work.id if enrolment.work else None].append(enrolment)
    alone = [Team(None, (enrolment,)) for enrolment in sharing.pop(None, [])]
    teams = [Team(handin, tuple(sharing.pop(handin.id))) for handin in intake.handins if handin.id in sharing]
    return teams + [Team(None, tuple(earlier)) for earlier in sharing.values()] + alone

"""Grades every handin under a path, and writes the reports."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from grader.course.settings import OVERRIDES_FILE, read_toml
from grader.errors import InputError
from grader.gradebook.adjusting import Adjuster, files_digest
from grader.gradebook.changes import changes, summarise
from grader.gradebook.enrolment import enrol
from grader.gradebook.marking import grade_of
from grader.gradebook.overrides import Overrides, read_overrides
from grader.gradebook.roster import read_roster
from grader.gradebook.sheets import read_sheet
from grader.grading.course import Course
from grader.grading.fingerprints import course_fingerprints, digest
from grader.grading.marker import Marked, Marker, Task
from grader.grading.output import PAGES, OutputFolder, State
from grader.grading.pool import run_all
from grader.intake import Intake, find_handins
from grader.reports.class_files import class_files
from grader.reports.html import student_page
from grader.results import Judgement, Mark, Results, Seat, Sheet, Submission, Work

Progress = Callable[[Iterator[Marked], int], Iterable[Marked]]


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


def grade_class(course: Course, inputs: Inputs, folder: Path, jobs: int, progress: Progress) -> Outcome:
    output, conditions = OutputFolder(folder), course.conditions
    earlier = output.state()
    intake = find_handins(inputs.submissions, course.wanted, skip=folder)
    sheet = read_sheet(inputs.worksheet, inputs.column) if inputs.worksheet else None
    works = [Work(handin.id, handin.name, handin.origin) for handin in intake.handins]
    seats = enrol(works, read_roster(inputs.roster) if inputs.roster else (), sheet)
    overrides_file = _overrides_file(inputs, earlier)
    adjuster = Adjuster(seats, conditions, course.settings.deadline, _overrides(overrides_file, course))
    causes = course_fingerprints(course, [*inputs.paths, folder])
    if any(earlier.causes.get(name) != value for name, value in causes.items()):
        course.judge.try_reference()
        # Forked workers inherit the reference's runs, and with this the compiled templates.
        student_page(grade_of("", "", Submission(), Judgement(), conditions), (), conditions)
    course.judge.rest()  # each worker starts a fork server of its own
    files = class_files(sheet, lambda grade: output.read(f"{PAGES}/{grade.page}"))
    output.claim(files, inputs.paths)

    marker = Marker(
        course, conditions, digest(causes), digest(conditions), adjuster, earlier.first_seen, output
    )
    tasks = _tasks(intake, seats)
    lost = "the worker process died twice while grading it"
    finished = (marked or marker.failed(task, lost) for task, marked in run_all(marker, tasks, jobs))
    marked = list(map(_Sharing(), progress(finished, len(tasks))))
    by_id = {grade.id: grade for one in marked for grade in one.grades}
    grades = tuple(by_id[seat.id] for seat in seats)

    weights = [(criterion.id, criterion.points) for criterion in conditions.rubric]
    causes["weights"] = digest(weights, conditions.max_score, conditions.round_to, conditions.rounding)
    differing = [name for name, value in causes.items() if earlier.causes.get(name, value) != value]
    results = Results(conditions, grades, intake.ignored, tuple(changes(grades, earlier.marks, differing)))
    stamp = digest(sorted(one.stamp for one in marked), results.ignored, results.changes, sheet)
    for name, render in files.items():
        if earlier.stamps.get(name) != digest(stamp, output.last_written(name)):
            output.write(name, render(results))
    first_seen = {key: files_digest(grade) for grade in grades for key in adjuster.overrides_of(grade.id)}
    output.settle(
        State(
            list(files),
            causes,
            {grade.id: summarise(grade) for grade in grades},
            {key: earlier.first_seen.get(key, now) for key, now in first_seen.items()},
            str(overrides_file.resolve()) if overrides_file else None,
            {name: digest(stamp, output.last_written(name)) for name in files},
        )
    )
    return Outcome(results, sheet, overrides_file, sum(one.reused for one in marked))


class _Sharing:
    """Each grade arrives from its worker with its own copy of the rubric, and of verdicts that many have."""

    def __init__(self) -> None:
        self._marks: dict[Mark, Mark] = {}

    def __call__(self, marked: Marked) -> Marked:
        grades = (
            replace(g, marks=tuple(self._marks.setdefault(m, m) for m in g.marks)) for g in marked.grades
        )
        return replace(marked, grades=tuple(grades))


def _tasks(intake: Intake, seats: Iterable[Seat]) -> list[Task]:
    sharing = defaultdict(list)
    for seat in seats:
        sharing[seat.work.id if seat.work else None].append(seat)
    tasks = [Task(handin, tuple(sharing[handin.id])) for handin in intake.handins if handin.id in sharing]
    return tasks + [Task(None, (seat,)) for seat in sharing[None]]


def _overrides_file(inputs: Inputs, earlier: State) -> Path | None:
    """A forgotten flag must not undo an appeal, so the folder remembers which file it was graded with."""
    remembered = [Path(earlier.overrides)] if earlier.overrides else []
    return inputs.overrides or next(
        (path for path in (*remembered, Path(OVERRIDES_FILE)) if path.is_file()), None
    )


def _overrides(file: Path | None, course: Course) -> Overrides:
    if file is None:
        return Overrides()
    table = read_toml(file)
    try:
        return replace(read_overrides(table, course.rubric, course.conditions.max_score), file=str(file))
    except InputError as error:
        raise InputError(f"{file}: {error}") from None

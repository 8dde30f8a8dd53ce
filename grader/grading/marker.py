"""A worker's job: one piece of work to its grades and pages, reusing what an earlier run left."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

from grader.gradebook.adjusting import Adjuster
from grader.gradebook.marking import grade_of
from grader.grading.course import Course
from grader.grading.fingerprints import digest, submission_fingerprint
from grader.grading.output import JUDGEMENTS, PAGES, OutputFolder, page_name
from grader.grading.store import dump_judgement, load_judgement
from grader.intake import Handin, open_handin
from grader.reports.html import student_page
from grader.results import Conditions, Grade, Judgement, Mark, Origin, Seat, Submission, Verdict


@dataclass(frozen=True)
class Task:
    handin: Handin | None
    seats: tuple[Seat, ...]  # everyone who shares it


@dataclass(frozen=True)
class Marked:
    grades: tuple[Grade, ...]
    stamp: str  # differs whenever anything in these grades does
    reused: bool = False


@dataclass(frozen=True)
class Marker:
    course: Course
    conditions: Conditions
    course_key: str  # all that verdicts depend on
    conditions_key: str  # all that pages depend on
    adjuster: Adjuster
    first_seen: Mapping[str, str]
    output: OutputFolder

    def __call__(self, task: Task) -> Marked:
        handin = task.handin
        try:
            submission = (
                open_handin(handin, self.course.wanted, self.adjuster.entry_for(handin.id))
                if handin
                else Submission()
            )
        except OSError as error:
            return self.failed(task, f"its files could not be read: {error}")
        if handin is None or submission.absent:
            return self._publish(task, submission, Judgement(), "")
        key, name = (
            digest(self.course_key, submission_fingerprint(submission)),
            f"{JUDGEMENTS}/{digest(handin.id)}.json",
        )
        stored = load_judgement(self.output.read(name), key)
        judgement = stored or self.course.judge.judge(submission)
        # A failure of the machinery, or a wait that a busy machine may explain, deserves another try.
        settled = not judgement.error and all(note.code != "run-wall" for note in judgement.review)
        if settled and not stored:
            self.output.write(name, dump_judgement(judgement, key))
        return replace(
            self._publish(task, submission, judgement, key if settled else digest(judgement)),
            reused=bool(stored),
        )

    def failed(self, task: Task, error: str) -> Marked:
        return self._publish(task, Submission(), Judgement(error=error), "")

    def _publish(self, task: Task, submission: Submission, judgement: Judgement, key: str) -> Marked:
        grades, stamps = [], []
        for seat in task.seats:
            grade = grade_of(seat.id, seat.name, submission, judgement, self.conditions)
            origin = seat.work.origin if seat.work else Origin()
            grade = replace(
                grade,
                person=seat.person,
                origin=origin,
                review=(*seat.review, *grade.review),
                page=page_name(seat.id),
            )
            grade = self.adjuster.apply(grade, self.first_seen)
            rest = replace(grade, marks=(), seconds=0.0)
            scores = [(mark.score, mark.verdict.status) for mark in grade.marks]
            stamp = f"\n<!-- {digest(key, self.conditions_key, rest, scores)} -->\n"
            name = f"{PAGES}/{grade.page}"
            if not self.output.read(name).endswith(stamp.encode()):
                self.output.write(name, (student_page(grade, submission.sources, self.conditions), stamp))
            grades.append(replace(grade, marks=tuple(map(_without_output, grade.marks))))
            stamps.append((stamp, grade.seconds))
        return Marked(tuple(grades), digest(stamps))


def _without_output(mark: Mark) -> Mark:
    """Dialogues live on the student's page; a large class's would not fit in memory."""
    old = mark.verdict
    brief = tuple(
        replace(shown, transcript=tuple(event for event in shown.transcript if event.kind == "typed"))
        for shown in (() if old.status == "passed" else old.evidence)
    )
    return (
        Mark(mark.criterion, Verdict(**{**vars(old), "evidence": brief}), mark.score)
        if old.evidence
        else mark
    )

"""A worker's job: one team's work to its record, and from that record its grades and pages."""

from __future__ import annotations

import os
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from grader.gradebook.adjustments import Adjuster
from grader.gradebook.marks import grade_of
from grader.grading.course import Course
from grader.grading.fingerprints import are_unchanged, checksum, digest, hashes_of, submission_fingerprint
from grader.grading.output import PAGES, RECORDS, OutputFolder, page_name
from grader.grading.store import Record, as_json, dump_record, load_record
from grader.intake import Handin, open_handin
from grader.reports.html.student import student_page
from grader.results import Conditions, Grade, Judgement, Mark, Origin, Seat, Submission


@dataclass(frozen=True)
class Team:
    """Everyone who shares a handin, most often one student."""

    handin: Handin | None
    seats: tuple[Seat, ...]


@dataclass
class TeamResult:
    grades: list[Grade] = field(default_factory=list)
    pages: dict[str, bytes] = field(default_factory=dict)  # compressed, by the grade's id
    stamp: str = ""  # differs whenever anything in these grades does
    files: Mapping[str, str] = field(default_factory=dict)  # as in its record
    reused: bool = False


@dataclass(frozen=True)
class Examiner:
    course: Course
    conditions: Conditions
    course_key: str  # all that verdicts depend on, but for the files in each record
    adjuster: Adjuster
    first_seen: Mapping[str, str]
    output: OutputFolder
    sends_pages: bool

    def grade(self, team: Team) -> TeamResult:
        handin = team.handin
        if handin is None:
            return self._result(team, Submission(), Judgement())
        try:
            submission = open_handin(handin, self.course.wanted, self.adjuster.entry_for(handin.id))
        except OSError as error:
            return self.failed(team, f"its files could not be read: {error}")
        if submission.absent:
            return self._result(team, submission, Judgement())
        record, reused = self._record(f"{RECORDS}/{digest(handin.id)}.json", submission)
        result = self._result(team, submission, record.judgement, record.stamp)
        return replace(result, files=record.files, reused=reused)

    def failed(self, team: Team, error: str) -> TeamResult:
        return self._result(team, Submission(), Judgement(error=error))

    def _record(self, name: str, submission: Submission) -> tuple[Record, bool]:
        """And whether it is the one that an earlier run stored."""
        key = digest(self.course_key, submission_fingerprint(submission))
        place = digest(self.course.exercise.folder, os.getcwd())
        stored = load_record(self.output.read(name), key)
        if stored and (not stored.files or (stored.place == place and are_unchanged(stored.files))):
            return stored, True
        with self.course.read_by_checks as read:
            judgement = self.course.judge.judge(submission)
        # Also what was read for other students, since a check may have kept it.
        record = Record(judgement, checksum(as_json(judgement.verdicts)), hashes_of(read), place)
        # A failure of the machinery, or a wait that a busy machine may explain, deserves another try.
        if not judgement.error and all(note.code != "run-wall" for note in judgement.review):
            self.output.write(name, dump_record(record, key))
        return record, False

    def _result(
        self, team: Team, submission: Submission, judgement: Judgement, stamp: str = ""
    ) -> TeamResult:
        result = TeamResult()
        for seat in team.seats:
            grade = grade_of(seat.id, seat.name, submission, judgement, self.conditions)
            grade = replace(
                grade,
                person=seat.person,
                origin=seat.work.origin if seat.work else Origin(),
                review=(*seat.review, *grade.review),
                page=page_name(seat.id),
            )
            grade = self.adjuster.apply(grade, self.first_seen)
            scores = [(mark.score, mark.verdict.status) for mark in grade.marks]
            rest = replace(grade, marks=(), seconds=0.0)
            key = digest(self.course_key, self.conditions, stamp, scores, rest)
            page = self._page(grade, submission, key)
            if self.sends_pages:
                result.pages[grade.id] = zlib.compress(page, 1)
            result.grades.append(replace(grade, marks=tuple(map(_without_output, grade.marks))))
            result.stamp = digest(result.stamp, key, grade.seconds)
        return result

    def _page(self, grade: Grade, submission: Submission, key: str) -> bytes:
        """Rendering is slow, so the page on disk is kept if it is whole and was made from the same `key`."""
        name = f"{PAGES}/{grade.page}"
        page = self.output.read(name)
        if page != _sealed(page.rpartition(b"\n<!-- ")[0], key):
            text = student_page(grade, submission.sources, self.conditions)
            page = _sealed(text.encode("utf-8", "backslashreplace"), key)
            self.output.write(name, page)
        return page


def _sealed(page: bytes, key: str) -> bytes:
    return page + f"\n<!-- {checksum(key.encode() + page)} -->\n".encode()


def _without_output(mark: Mark) -> Mark:
    """Dialogues live in the record and on the student's page; a large class's would not fit in memory."""
    if not mark.verdict.evidence:
        return mark
    brief = []
    for shown in () if mark.verdict.status == "passed" else mark.verdict.evidence:
        brief.append(replace(shown, transcript=tuple(e for e in shown.transcript if e.kind == "typed")))
    return replace(mark, verdict=replace(mark.verdict, evidence=tuple(brief)))

"""A worker's job: one team's work to its record, and from that record its grades and pages."""

from __future__ import annotations

import pickle
import zlib
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import Decimal

from grader.core.errors import RunnerError
from grader.core.results import (
    Answers,
    CheckScore,
    Compared,
    Enrolment,
    Judgement,
    Mark,
    Origin,
    RunInfo,
    Work,
)
from grader.grading import earlier_work
from grader.grading.cache import StoredTrials
from grader.grading.fingerprints import checksum, digest
from grader.grading.matching import answers_of
from grader.grading.output import PAGES, OutputFolder, page_name
from grader.grading.problem_set import ProblemSet
from grader.grading.similar_programs import programs_of
from grader.intake import Handin, Reader
from grader.marking.adjustments import Adjuster
from grader.marking.marks import unmarked_lines
from grader.marking.sections import whole_mark
from grader.reports.html.student import student_page


@dataclass(frozen=True)
class Team:
    """Everyone who shares a handin, most often one student."""

    handin: Handin | None  # None too if the seats' work is from an earlier download
    enrolments: tuple[Enrolment, ...]


@dataclass
class TeamResult:
    marks: list[Mark] = field(default_factory=list)
    pages: dict[str, bytes] = field(default_factory=dict)  # compressed, by the grade's id
    stamp: str = ""  # differs whenever anything in these grades does
    files: Mapping[str, str] = field(default_factory=dict)  # as in its records
    reused: bool = False
    programs: Mapping[str, Compared] = field(default_factory=dict)  # by exercise
    kept: bytes = b""  # its answers and its files' names, compressed, if they were asked for


@dataclass(frozen=True)
class Examiner:
    problem_set: ProblemSet
    run_info: RunInfo
    keys: Mapping[str, str]  # by exercise: all that verdicts depend on, but for the files in each record
    adjuster: Adjuster
    first_seen: Mapping[str, str]
    output: OutputFolder
    sends_pages: bool
    marked: Mapping[str, Decimal]  # by the run before
    keeps_work: bool = False
    provisional: Collection[str] = ()  # whose marks were, in the run before

    def grade(self, team: Team) -> TeamResult:
        enrolment = team.enrolments[0]
        if enrolment.work is None and not self.adjuster.repairs_for(enrolment.id):
            return self._result(team, Answers())
        work = enrolment.work or Work(enrolment.id, enrolment.name)
        trials = StoredTrials(self.output, self.keys, work.id)
        try:
            answers = self._answers(team, work, trials)
        except OSError as error:
            return self.failed(team, f"its files could not be read: {error}")
        except RunnerError as error:
            return self.failed(team, str(error))
        if answers is None:
            return self._as_before(team, work)
        stamps = [record.stamp for record in trials.records if isinstance(record.outcome, Judgement)]
        result = self._result(team, answers, digest(stamps))
        files = {path: hash for record in trials.records for path, hash in record.files.items()}
        return replace(result, files=files, reused=bool(trials.records) and not trials.ran)

    def _answers(self, team: Team, work: Work, trials: StoredTrials) -> Answers | None:
        entries, repairs = (
            self.adjuster.entries_for(work.id),
            self.adjuster.repairs_for(team.enrolments[0].id),
        )
        decisions = (entries, {id: checksum(file.read_bytes()) for id, file in repairs.items()})
        if team.handin is None and team.enrolments[0].work:
            kept = earlier_work.kept(self.output, work.id, self.problem_set, trials, decisions)
            if kept or repairs.keys() != self.problem_set.exercises.keys():
                return kept
        handin = team.handin or Handin(work.id, work.name, ())
        answers = answers_of(self.problem_set, handin, trials, entries, repairs)
        if handin.origin.platform:
            earlier_work.keep(self.output, work.id, answers, decisions)
        return answers

    def _as_before(self, team: Team, work: Work) -> TeamResult:
        """With no files to grade, the marks and the pages stay."""
        result = TeamResult()
        for enrolment in team.enrolments:
            score = self.marked.get(enrolment.id)
            mark = Mark(
                enrolment.id,
                enrolment.name,
                "absent" if score is None else "graded",
                score,
                self.run_info.rubric.max_score,
                checks=unmarked_lines(self.run_info.rubric) if enrolment.id in self.provisional else (),
                review=(*enrolment.review, earlier_work.EARLIER_MARK),
                page=page_name(enrolment.id),
                person=enrolment.person,
                origin=work.origin,
            )
            result.marks.append(mark)
            result.stamp = digest(result.stamp, mark)
        return result

    def failed(self, team: Team, error: str) -> TeamResult:
        return self._result(team, Answers(error=error))

    def _result(self, team: Team, answers: Answers, stamp: str = "") -> TeamResult:
        result = TeamResult()
        for enrolment in team.enrolments:
            mark = self.adjuster.apply(enrolment_mark(enrolment, answers, self.run_info), self.first_seen)
            scores = [(check.score, check.verdict.status) for check in mark.checks]
            # The platform's status changes with each upload, and no page shows it.
            person = mark.person and replace(mark.person, status="", is_locked=False)
            rest = replace(mark, checks=tuple(mark.hand_checks), seconds=0.0, person=person)
            key = digest(self.keys, self.run_info, stamp, scores, rest)
            page = self._page(mark, answers, key)
            if self.sends_pages:
                result.pages[mark.id] = zlib.compress(page, 1)
            result.marks.append(in_brief(mark))
            result.stamp = digest(result.stamp, key, mark.seconds)
        result.programs = programs_of(result.marks, answers)
        if self.keeps_work:
            names: list[str] = []
            with suppress(OSError):  # the grade already says so
                names = Reader(team.handin, self.problem_set.wanted).names if team.handin else []
            result.kept = zlib.compress(pickle.dumps((answers, names)), 1)
        return result

    def _page(self, mark: Mark, answers: Answers, key: str) -> bytes:
        """Rendering is slow, so the page on disk is kept if it is whole and was made from the same `key`."""
        name = f"{PAGES}/{mark.page}"
        page = self.output.read(name)
        if page != _sealed(page.rpartition(b"\n<!-- ")[0], key):
            text = student_page(mark, answers.sources, self.run_info)
            page = _sealed(text.encode("utf-8", "backslashreplace"), key)
            self.output.write(name, page)
        return page


def enrolment_mark(enrolment: Enrolment, answers: Answers, run_info: RunInfo) -> Mark:
    """Before any adjustment."""
    mark = whole_mark(enrolment.id, enrolment.name, answers, run_info.rubric)
    return replace(
        mark,
        person=enrolment.person,
        origin=enrolment.work.origin if enrolment.work else Origin(),
        review=(*enrolment.review, *mark.review),
        page=page_name(enrolment.id),
    )


def in_brief(mark: Mark) -> Mark:
    return replace(mark, checks=tuple(map(_without_output, mark.checks)))


def _sealed(page: bytes, key: str) -> bytes:
    return page + f"\n<!-- {checksum(key.encode() + page)} -->\n".encode()


def _without_output(check: CheckScore) -> CheckScore:
    """Dialogues live in the record and on the student's page; a large class's would not fit in memory."""
    if not check.verdict.evidence:
        return check
    brief = []
    for shown in () if check.verdict.status == "passed" else check.verdict.evidence:
        typed = tuple(event for event in shown.transcript if event.kind == "typed")
        brief.append(replace(shown, transcript=typed, trace_table=()))
    return replace(check, verdict=replace(check.verdict, evidence=tuple(brief)))

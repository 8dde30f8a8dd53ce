"""A class's marks, from its store and its overrides files. It loads no assignment and runs no program."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

from grader import lms
from grader.core.digests import state_of
from grader.core.results import Answer, Attempt, Copies, Enrolment, Mark, RunInfo
from grader.core.settings import read_toml
from grader.grading.collecting import stored_sheet
from grader.grading.decision_files import decision_files, first_uses
from grader.grading.inputs import now
from grader.grading.judging import whole_answers
from grader.grading.options import Options
from grader.grading.stored_verdicts import StoredVerdicts, Subject
from grader.marking.attempts import in_order
from grader.marking.counting import Marked, counting_record
from grader.marking.decisions import Decisions
from grader.marking.directory import ClassList
from grader.marking.entries import Entry, Table, entries_of
from grader.marking.mark import mark
from grader.marking.record import Record
from grader.store import Store
from grader.store.encoding import unpacked

COPIES = "/similar"  # the subject under which the similar programs are cached


class _Known(NamedTuple):
    inputs: object  # all that it was worked out from
    marked: Marked


class StoredClass:
    """It writes nothing. Students are by id throughout, and the desk may put other `decisions` in place."""

    def __init__(self, store: Store, run_info: RunInfo, keys: Mapping[str, str], options: Options) -> None:
        self.store, self.run_info, self.options = store, run_info, options
        self.assignment: str = store.option("assignment")
        self.class_list = ClassList(store.enrolments())
        self.sheet = stored_sheet(store, options.column)
        self.verdicts = StoredVerdicts(store, keys)
        self.attempts = _attempts_by_student(store.attempts(), self.class_list)
        self._marked: dict[tuple[str, int, frozenset[str]], _Known] = {}
        self._counting: dict[str, _Known] = {}
        self.files = decision_files(options.overrides)
        # Taken before they are read, in case of an edit.
        self.file_states = [state_of(str(file)) for file in self.files]
        self.tables = {file: read_toml(file) for file in self.files}
        self.decisions = self.decisions_in(self.tables)

    def decisions_in(self, tables: Mapping[Path, Table]) -> Decisions:
        """Returns what these overrides files decide. Raises InputError if they cannot be applied to this class."""
        return self.decisions_of(
            [entry for file, table in tables.items() for entry in entries_of(table, file)]
        )

    def decisions_of(self, entries: Sequence[Entry]) -> Decisions:
        files = dict.fromkeys(entry.source for entry in entries if entry.source.name)
        first_used, first_seen = first_uses(list(files)), self.store.option("first_seen", {})
        return Decisions(
            entries, self.class_list, self.run_info.rubric, self.assignment, first_used, first_seen
        )

    def marks(self) -> dict[str, Mark]:
        """Returns everyone's, without dialogues."""
        return {id: self.counting(id)[1] for id in self.class_list.by_id}

    def record(self, id: str) -> Record:
        """Returns that of the attempt that counts, without dialogues."""
        return self.counting(id)[0]

    def counting(self, id: str) -> Marked:
        """Returns the record and the mark of the attempt that counts."""
        if len(self.attempts[id]) < 2:
            return self.marked(id, -1, frozenset())
        record, each = self._ranked(id)
        known = self._counting.get(id)
        if not known or known.inputs != (each, record):
            own = mark(record, self.run_info.rubric, self.decisions)
            known = self._counting[id] = _Known((each, record), (record, own))
        return known.marked

    def each_attempt(self, id: str) -> list[Marked]:
        """Returns the record and the mark of each, oldest first."""
        return self._ranked(id)[1] if self.attempts[id][1:] else [self.counting(id)]

    def _ranked(self, id: str) -> tuple[Record, list[Marked]]:
        return counting_record(
            id, self.attempts[id], self.run_info.rubric, self.decisions, partial(self.marked, id)
        )

    def marked(self, id: str, index: int, without: frozenset[str]) -> Marked:
        """Returns one attempt's. It is worked out again only if its decisions or its verdicts changed."""
        record = Record(self.class_list.by_id[id], self.attempts[id], index=index, without=without)
        subject, decisions = self.subject_of(record), self.decisions
        handed_in = subject if subject.is_as_handed_in else Subject(record.enrolment, subject.attempts)
        inputs = (
            decisions.of(id, without),
            decisions.doubts(id, record.attempt_name, without),
            self.verdicts.checksum(subject),
            self.verdicts.checksum(handed_in),
            decisions.wordings,
        )
        known = self._marked.get((id, index, without))
        if not known or known.inputs != inputs:
            before = None if subject is handed_in else self.verdicts.answers(handed_in)
            record = replace(record, answers=self.verdicts.answers(subject), as_handed_in=before)
            known = _Known(inputs, (record, mark(record, self.run_info.rubric, decisions)))
            self._marked[id, index, without] = known
        return known.marked

    def subject_of(self, record: Record) -> Subject:
        """Returns what must be judged to give that record its answers."""
        id, without = record.enrolment.id, record.without
        attempts = record.attempts if record.is_last else record.attempts[: record.index + 1]
        chosen, repairs = self.decisions.chosen_files(id, without), self.decisions.repairs(id, without)
        return Subject(record.enrolment, attempts, chosen, repairs)

    def subject(self, id: str) -> Subject:
        """Returns what is judged of the attempt that counts."""
        return self.subject_of(self.record(id))

    def subjects(self) -> list[Subject]:
        """Returns all that there is to judge, with everyone's first attempts first, whose runs may serve again."""
        found: dict[str, Subject] = {}
        for id, enrolment in self.class_list.by_id.items():
            attempts = self.attempts[id]
            own = [Subject(enrolment, attempts[:count]) for count in range(1, len(attempts) + 1)]
            if not attempts[1:]:
                own.append(self.subject_of(Record(enrolment, attempts)))
            elif self.decisions.entries_about(id, "entry", "file"):
                own += [self.subject_of(record) for record, _ in self.each_attempt(id)]
            found |= {subject.name: subject for subject in own if self.verdicts.has_files(subject)}
        return sorted(found.values(), key=lambda subject: len(subject.attempts))

    def unjudged(self, with_retries: bool = False) -> list[Subject]:
        """Returns the work that has no verdicts, or none that last."""
        briefs = [(subject, self.verdicts.brief(subject)) for subject in self.subjects()]
        return [subject for subject, brief in briefs if not brief or (with_retries and not brief.is_final)]

    def whole_record(self, id: str) -> Record:
        return with_dialogues(self.record(id), self.verdicts.dialogues(self.subject(id)))

    def in_last_input(self) -> set[str]:
        """Returns those whose last attempt was in it."""
        last = self.verdicts.last_input
        return {id for id, own in self.attempts.items() if own and own[-1].last_input == last}

    def plan_upload(self, replace_marks: bool = False) -> lms.Upload:
        if self.sheet is None:
            return lms.Upload(self.store.uploads())
        marks, sent = list(self.marks().values()), self.store.uploads()
        return lms.plan_upload(
            marks, self.sheet, sent, self.in_last_input(), replace_marks or self.options.replace_marks, now()
        )

    def copies(self) -> Copies | None:
        """Returns the similar programs that the last run found, or None if it did not look."""
        if self._copies is None:
            return None
        reasons = {group: entry.text("reason") for group, entry in self.decisions.dismissals.items()}
        groups = tuple(replace(group, dismissal=reasons.get(group.key)) for group in self._copies.groups)
        return replace(self._copies, groups=groups)

    @cached_property
    def _copies(self) -> Copies | None:
        stored = self.store.judgement(COPIES) if self.options.copies is not False else None
        return unpacked(stored.brief) if stored else None


def with_dialogues(record: Record, dialogues: bytes) -> Record:
    """Returns the record with its whole verdicts. Should those be damaged, the brief ones give the same mark."""
    whole = whole_answers(dialogues)
    if whole is None:
        return record
    by_exercise = {}
    for id, answer in whole.by_exercise.items():
        path = record.answers.by_exercise[id].submission.path
        by_exercise[id] = Answer(replace(answer.submission, path=path), answer.judgement)
    return replace(record, answers=replace(record.answers, by_exercise=by_exercise))


def _attempts_by_student(
    attempts: Sequence[Attempt], class_list: ClassList
) -> dict[str, tuple[Attempt, ...]]:
    """Returns each student's, oldest first."""
    by_work = defaultdict(list)
    for attempt in attempts:
        by_work[attempt.work.id].append(attempt)

    def attempts_of(enrolment: Enrolment) -> tuple[Attempt, ...]:
        earlier = [attempt for work in enrolment.earlier_works for attempt in by_work[work]]
        return (*in_order(earlier), *in_order(by_work[enrolment.work.id])) if enrolment.work else ()

    return {id: attempts_of(enrolment) for id, enrolment in class_list.by_id.items()}

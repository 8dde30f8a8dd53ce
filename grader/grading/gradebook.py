"""A class as its store and its overrides files have it. `grade` and the desk both get their marks here."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from grader import lms
from grader.core.files import from_here
from grader.core.results import Answer, Answers, Attempt, Copies, Enrolment, Mark, MissingCase, Results, Work
from grader.core.settings import read_toml
from grader.core.texts import Text
from grader.grading.collecting import stored_sheet
from grader.grading.decision_files import decision_files, first_uses
from grader.grading.fingerprints import Fingerprints, digest, state_of
from grader.grading.inputs import now
from grader.grading.judging import Brief, Task, brief_answers, whole_answers
from grader.grading.options import Options
from grader.grading.problem_set import ProblemSet
from grader.grading.settling_cases import MISSING_CASES, settled_by_code
from grader.intake.saving import SavedHandin
from grader.marking.attempts import in_order
from grader.marking.decisions import Decisions
from grader.marking.directory import ClassList
from grader.marking.entries import Table, entries_of
from grader.marking.lateness import with_own_dues
from grader.marking.mark import Record, mark
from grader.store import FILE, Store
from grader.store.encoding import unpacked

COPIES = "/similar"  # the subject under which the similar programs are cached


class Gradebook:
    """It writes nothing. Students are by id throughout, and the desk may put other `decisions` in place."""

    def __init__(self, store: Store, problem_set: ProblemSet, options: Options) -> None:
        self.store, self.problem_set, self.options = store, problem_set, options
        self.run_info = problem_set.run_info()
        self.assignment: str = store.option("assignment")
        self.fingerprints = Fingerprints(problem_set, store.option("files_read", {}))
        self.class_list = ClassList(store.enrolments())
        self.sheet = stored_sheet(store, options.column)
        self.last_input, (self.source, _) = max(store.inputs().items(), default=(0, ("", "")))
        self._inputs = store.inputs()
        self._attempts = _attempts_by_student(store.attempts(), self.class_list)
        self._briefs: dict[tuple[str, str], Brief] = {}  # by `cache_name` and `cache_key`
        self._marks: dict[str, tuple[object, Mark]] = {}  # each with what it was worked out from
        self.files = decision_files(options.overrides)
        self.tables = {file: read_toml(file) for file in self.files}
        self.decisions = self.decisions_in(self.tables)

    def decisions_in(self, tables: Mapping[Path, Table]) -> Decisions:
        """Returns what these overrides files decide. Raises InputError if they cannot be applied to this class."""
        entries = [entry for file, table in tables.items() for entry in entries_of(table, file)]
        first_used, first_seen = first_uses(list(tables)), self.store.option("first_seen", {})
        return Decisions(
            entries, self.class_list, self.run_info.rubric, self.assignment, first_used, first_seen
        )

    def cache_name(self, id: str) -> str:
        """Returns the name under which their verdicts are cached. A team has one."""
        return str(self._attempts[id][-1].id) if self._attempts[id] else f"repair of {id}"

    def cache_key(self, id: str) -> str:
        """Returns a digest of all that their verdicts depend on, or nothing if there is nothing to judge."""
        attempts, repairs = self._attempts[id], self.decisions.repairs(id)
        if not attempts and not repairs:
            return ""
        if (
            attempts
            and attempts[-1].earlier_mark is not None
            and repairs.keys() != self.fingerprints.keys.keys()
        ):
            return ""
        if not repairs and not self.decisions.chosen_files(id):
            return self._exercises_key
        repaired = {exercise: (file.name, state_of(str(file))) for exercise, file in repairs.items()}
        return digest(self._exercises_key, self.decisions.chosen_files(id), repaired)

    @cached_property
    def _exercises_key(self) -> str:
        return digest(self.fingerprints.keys)

    def unjudged(self, with_retries: bool = False) -> list[str]:
        """Returns a student for each piece of work that has no verdicts, or none that last."""
        found = {}
        for id in self.class_list.by_id:
            judged = self._stored(id)
            if self.cache_key(id) and (judged is None or (with_retries and not judged.is_final)):
                found[self.cache_name(id)] = id
        return list(found.values())

    def task(self, id: str) -> Task:
        """Returns all that a worker needs to judge their work."""
        attempts, enrolment = self._attempts[id], self.class_list.by_id[id]
        earlier = self.store.judgement(self.cache_name(id), is_whole=True)
        if earlier is None and attempts[1:]:  # most of a list is often handed in again as it was
            earlier = self.store.judgement(str(attempts[-2].id), is_whole=True)
        return Task(
            attempts[-1].work if attempts else Work(id, enrolment.name),
            self.store.files_of(attempts[-1]) if attempts else SavedHandin(()),
            self.decisions.chosen_files(id),
            self.decisions.repairs(id),
            earlier.whole if earlier else b"",
            is_resubmission=len(attempts) > 1,
        )

    def forget_judgement(self, id: str) -> None:
        """Makes the next look go to the store."""
        self._briefs.pop((self.cache_name(id), self.cache_key(id)), None)

    def _stored(self, id: str) -> Brief | None:
        """Returns their verdicts, if the store has them for these files under these checks."""
        name, key = self.cache_name(id), self.cache_key(id)
        if key and (name, key) not in self._briefs:
            stored = self.store.judgement(name)
            if stored and stored.key == key and (brief := brief_answers(stored.brief)):
                self._briefs[name, key] = brief
        return self._briefs.get((name, key))

    def verdicts_checksum(self, id: str) -> str:
        stored = self._stored(id)
        return stored.checksum if stored else ""

    def record(self, id: str) -> Record:
        """Returns it without dialogues. Work that is still to be judged has an error, and never a zero."""
        stored, attempts = self._stored(id), self._attempts[id]
        answers = (
            stored.answers
            if stored
            else Answers(error="it is not judged yet" if self.cache_key(id) else None)
        )
        return Record(self.class_list.by_id[id], attempts, self._with_paths(answers, attempts))

    def whole_record(self, id: str) -> Record:
        return with_dialogues(self.record(id), self.dialogues(id))

    def dialogues(self, id: str) -> bytes:
        """Returns their whole verdicts, still packed."""
        stored = self.store.judgement(self.cache_name(id), is_whole=True) if self._stored(id) else None
        return stored.whole if stored else b""

    def _with_paths(self, answers: Answers, attempts: Sequence[Attempt]) -> Answers:
        """Returns them with paths that `grader replay` can open: into the store, once a download may be gone."""
        if not attempts or self._is_in_place(attempts[-1]):
            return answers
        folder, by_exercise = self.store.folder / FILE / str(attempts[-1].id), {}
        for exercise, answer in answers.by_exercise.items():
            found = answer.submission
            if found.path and not found.original:
                found = replace(found, path=str(folder / found.found_as))
            by_exercise[exercise] = Answer(found, answer.judgement)
        return replace(answers, by_exercise=by_exercise, path=str(folder))

    def _is_in_place(self, attempt: Attempt) -> bool:
        first_source = self._inputs.get(attempt.work.input, [""])[0]
        return (
            attempt.last_input == self.last_input
            and first_source == self.source
            and os.path.exists(first_source)
        )

    def marks(self) -> dict[str, Mark]:
        """Returns everyone's, without dialogues. One is worked out again only if its decisions or verdicts changed."""
        for id in self.class_list.by_id:
            inputs = (
                self.decisions.of(id),
                self.decisions.doubts(id, Record(self.class_list.by_id[id], self._attempts[id]).attempt_name),
                self.verdicts_checksum(id),
                self.decisions.wordings,
            )
            if id not in self._marks or self._marks[id][0] != inputs:
                self._marks[id] = (inputs, mark(self.record(id), self.run_info.rubric, self.decisions))
        return {id: known for id, (_, known) in self._marks.items()}

    def in_last_input(self) -> set[str]:
        """Returns those whose counting attempt was in it."""
        return {id for id, own in self._attempts.items() if own and own[-1].last_input == self.last_input}

    def not_in_last_input(self) -> tuple[list[str], list[str]]:
        """Returns those with work who were not in it at all, and those of whom it held an earlier attempt."""
        missing, outdated = list[str](), list[str]()
        for id, own in self._attempts.items():
            if own and own[-1].last_input != self.last_input and self._inputs[self.last_input][1]:
                (outdated if any(one.last_input == self.last_input for one in own) else missing).append(id)
        return missing, outdated

    def plan_upload(self) -> lms.Upload:
        if self.sheet is None:
            return lms.Upload(self.store.uploads())
        marks, sent = list(self.marks().values()), self.store.uploads()
        return lms.plan_upload(
            marks, self.sheet, sent, self.in_last_input(), self.options.replace_marks, now()
        )

    def warning(self) -> Text | None:
        """Returns how the platform's due date differs from the one in the settings, if it does."""
        deadline = self.run_info.rubric.deadline
        return with_own_dues(self.sheet, deadline)[1] if self.sheet and deadline else None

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

    def missing_cases(self) -> tuple[MissingCase, ...]:
        """Returns those that the last run offered, less any that has since been added or dismissed."""
        stored = self.store.judgement(MISSING_CASES) if self.options.missing_cases is not False else None
        settled = settled_by_code(self.problem_set)
        return tuple(case for case in (stored and unpacked(stored.brief)) or () if case.code not in settled)

    def results(self, upload: lms.Upload) -> Results:
        """Returns the marks, with a doubt beside each that the platform contradicts."""
        marks = upload.with_doubts(list(self.marks().values()))
        ignored = tuple(map(tuple, self.store.option("ignored", ())))
        return Results(
            self.run_info,
            marks,
            ignored,
            (),
            self.copies(),
            self.missing_cases(),
            from_here(self.store.folder),
        )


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
    """Returns each student's, with the one that counts last."""
    by_work = defaultdict(list)
    for attempt in attempts:
        by_work[attempt.work.id].append(attempt)

    def attempts_of(enrolment: Enrolment) -> tuple[Attempt, ...]:
        earlier = [attempt for work in enrolment.earlier_works for attempt in by_work[work]]
        return (*in_order(earlier), *in_order(by_work[enrolment.work.id])) if enrolment.work else ()

    return {id: attempts_of(enrolment) for id, enrolment in class_list.by_id.items()}

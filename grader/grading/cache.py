"""Runs one student's programs. In a class, each outcome is stored, so that a regrade need not run it again."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from typing import TypeVar, cast

from grader.checks.engine.fit import Fit
from grader.core.results import Judgement, Submission
from grader.grading.exercise import Exercise
from grader.grading.fingerprints import are_unchanged, checksum, digest, hashes_of, submission_fingerprint
from grader.grading.output import RECORDS, OutputFolder
from grader.grading.store import Record, as_json, dump_record, load_record

T = TypeVar("T", Judgement, Fit)


class Trials:
    def judgement(self, exercise: Exercise, submission: Submission) -> Judgement:
        return exercise.judge.judge(submission)

    def fit(self, exercise: Exercise, submission: Submission) -> Fit:
        return exercise.judge.fit(submission)


class StoredTrials(Trials):
    def __init__(self, output: OutputFolder, keys: Mapping[str, str], student: str) -> None:
        """`keys` has, by exercise, all that its verdicts depend on, but for the files in each record."""
        self._output, self._keys, self._student = output, keys, student
        self.records: list[Record] = []
        self.ran = False

    def judgement(self, exercise: Exercise, submission: Submission) -> Judgement:
        name = digest(self._student, exercise.id) if exercise.id else digest(self._student)
        return self._stored(name, exercise, submission, exercise.judge.judge)

    def fit(self, exercise: Exercise, submission: Submission) -> Fit:
        name = digest(self._student, exercise.id, submission.found_as)
        return self._stored(name, exercise, submission, exercise.judge.fit)

    def _stored(
        self, name: str, exercise: Exercise, submission: Submission, run: Callable[[Submission], T]
    ) -> T:
        file = f"{RECORDS}/{name}.json"
        key = digest(self._keys[exercise.id], submission_fingerprint(submission))
        place = digest(exercise.loaded.folder, os.getcwd())
        record = load_record(self._output.read(file), key)
        if not record or (record.files and not (record.place == place and are_unchanged(record.files))):
            self.ran = True
            with exercise.read_by_checks as read:
                outcome = run(submission)
            stamp = checksum(as_json(outcome.verdicts if isinstance(outcome, Judgement) else outcome))
            # Also what was read for other students, since a check may have kept it.
            record = Record(outcome, stamp, hashes_of(read), place)
            if isinstance(outcome, Fit) or _is_lasting(outcome):
                self._output.write(file, dump_record(record, key))
        self.records.append(record)
        return cast(T, record.outcome)


def _is_lasting(judgement: Judgement) -> bool:
    """A failure of the machinery, or a wait that a busy machine may explain, deserves another try."""
    return not judgement.error and all(note.code != "run-wall" for note in judgement.review)

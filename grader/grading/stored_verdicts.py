"""The verdicts that the store has on each attempt, and what is still to be judged."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from grader.core.digests import digest, state_of
from grader.core.results import Answer, Answers, Attempt, Enrolment, Work
from grader.grading.judging import Brief, Task, brief_answers
from grader.intake.saving import SavedHandin
from grader.store import FILE, Store, StoredJudgement


@dataclass(frozen=True)
class Subject:
    """What is judged: an attempt as it was handed in, or with the files that the teacher named."""

    enrolment: Enrolment
    attempts: Sequence[Attempt]  # up to the one to judge; none, for the repair of an absentee
    chosen: Mapping[str, str] = field(default_factory=dict)  # this and the next by exercise
    repairs: Mapping[str, Path] = field(default_factory=dict)

    @property
    def is_as_handed_in(self) -> bool:
        return not self.chosen and not self.repairs

    @cached_property
    def name(self) -> str:
        """Under which its verdicts are stored. A team's members have the same."""
        name = str(self.attempts[-1].id) if self.attempts else f"repair of {self.enrolment.id}"
        repaired = {exercise: (file.name, state_of(str(file))) for exercise, file in self.repairs.items()}
        return name if self.is_as_handed_in else f"{name} {digest(self.chosen, repaired)}"


class StoredVerdicts:
    def __init__(self, store: Store, keys: Mapping[str, str]) -> None:
        """`keys` has, by exercise, a digest of all that a verdict depends on, but for the student's files."""
        self._store, self._exercises, self._key = store, keys.keys(), digest(keys)
        self._inputs = store.inputs()
        self.last_input, (self.source, contents) = max(self._inputs.items(), default=(0, ("", "")))
        self.is_last_input_whole = bool(contents)
        self._briefs: dict[str, Brief] = {}  # by the subject's name

    def has_files(self, subject: Subject) -> bool:
        """Returns whether there is anything to judge."""
        if subject.attempts and subject.attempts[-1].earlier_mark is not None:
            return subject.repairs.keys() == self._exercises
        return bool(subject.attempts or subject.repairs)

    def brief(self, subject: Subject) -> Brief | None:
        """Returns its verdicts, if the store has them under today's checks."""
        if subject.name not in self._briefs and self.has_files(subject):
            stored = self._store.judgement(subject.name)
            if stored and stored.key == self._key and (brief := brief_answers(stored.brief)):
                self._briefs[subject.name] = brief
        return self._briefs.get(subject.name)

    def checksum(self, subject: Subject) -> str:
        brief = self.brief(subject)
        return brief.checksum if brief else ""

    def answers(self, subject: Subject) -> Answers:
        """Returns them without dialogues. Work that is still to be judged has an error, and never a zero."""
        brief = self.brief(subject)
        if brief is None:
            return Answers(error="it is not judged yet" if self.has_files(subject) else None)
        return self._with_paths(brief.answers, subject.attempts[-1]) if subject.attempts else brief.answers

    def dialogues(self, subject: Subject) -> bytes:
        """Returns its whole verdicts, still packed."""
        stored = self._store.judgement(subject.name, is_whole=True) if self.brief(subject) else None
        return stored.whole if stored else b""

    def task(self, subject: Subject) -> Task:
        """Returns all that a worker needs to judge it."""
        attempts = subject.attempts
        # Most of a list is often handed in again as it was.
        names = dict.fromkeys([*(str(attempt.id) for attempt in attempts[-2:]), subject.name])
        earlier = [self._store.judgement(name, is_whole=True) for name in names]
        return Task(
            attempts[-1].work if attempts else Work(subject.enrolment.id, subject.enrolment.name),
            self._store.files_of(attempts[-1]) if attempts else SavedHandin(()),
            subject.chosen,
            subject.repairs,
            [stored.whole for stored in earlier if stored],
            is_resubmission=len(attempts) > 1,
        )

    def save(self, subject: Subject, brief: bytes, whole: bytes) -> None:
        self._store.save_judgement(subject.name, StoredJudgement(self._key, brief, whole))
        self._briefs.pop(subject.name, None)

    def _with_paths(self, answers: Answers, attempt: Attempt) -> Answers:
        """Returns them with paths that `grader replay` can open: into the store, once a download may be gone."""
        if self._is_in_place(attempt):
            return answers
        folder, by_exercise = self._store.folder / FILE / str(attempt.id), {}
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

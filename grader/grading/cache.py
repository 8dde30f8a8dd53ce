"""Runs one student's programs, unless an earlier run of the same files under the same checks can serve."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from grader.checks.engine.fit import Fit
from grader.checks.engine.newer_python import SANDBOX_FAILED
from grader.core.digests import digest
from grader.core.results import Judgement, Submission
from grader.grading.fingerprints import submission_fingerprint
from grader.grading.problem_set import Exercise

T = TypeVar("T", Judgement, Fit)


class Cache:
    def __init__(
        self, keys: Mapping[str, str] | None = None, earlier: Mapping[str, Any] | None = None
    ) -> None:
        """`keys` has, by exercise, a digest of all else that an outcome depends on."""
        self._keys, self._earlier = keys or {}, earlier or {}
        self.outcomes: dict[str, Judgement | Fit] = {}  # those that were asked for, by key
        self.has_run = False

    def judgement(self, exercise: Exercise, submission: Submission) -> Judgement:
        return self._outcome(self.key_of(exercise.id, submission), exercise, submission, exercise.judge.judge)

    def fit(self, exercise: Exercise, submission: Submission) -> Fit:
        key = "fit " + self.key_of(exercise.id, submission)
        return self._outcome(key, exercise, submission, exercise.judge.fit)

    def key_of(self, exercise_id: str, submission: Submission) -> str:
        return digest(exercise_id, self._keys.get(exercise_id), submission_fingerprint(submission))

    def _outcome(
        self, key: str, exercise: Exercise, submission: Submission, run: Callable[[Submission], T]
    ) -> T:
        outcome: T | None = self._earlier.get(key)
        if outcome is None or (isinstance(outcome, Judgement) and not is_lasting(outcome)):
            self.has_run = True
            with exercise.read_by_checks:
                outcome = run(submission)
        self.outcomes[key] = outcome
        return outcome


def is_lasting(judgement: Judgement) -> bool:
    """Returns False for a failure of the machinery, or a wait that a busy machine may explain."""
    return not judgement.error and all(
        note.code not in ("run-wall", SANDBOX_FAILED) for note in judgement.review
    )

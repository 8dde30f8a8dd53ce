"""What one student handed in for each exercise, and what the checks found in it."""

from __future__ import annotations

from dataclasses import dataclass, field

from grader.core.results.submission import Note, SourceFile, Submission
from grader.core.results.verdict import Judgement


@dataclass(frozen=True)
class Answer:
    submission: Submission
    judgement: Judgement = Judgement()  # noqa: RUF009 (frozen)


@dataclass(frozen=True)
class Answers:
    """With no exercise at all, nothing was handed in, or else there is an `error`."""

    by_exercise: dict[str, Answer] = field(default_factory=dict)  # a single assignment's id is empty
    notes: tuple[Note, ...] = ()  # about the work as a whole
    review: tuple[Note, ...] = ()
    path: str = ""
    error: str | None = None

    @property
    def sources(self) -> dict[str, tuple[SourceFile, ...]]:
        return {id: answer.submission.sources for id, answer in self.by_exercise.items()}

"""What a class's grades add up to. A student without a mark is in no figure about marks."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from grader.results import NOT_HANDED_IN, Criterion, Grade
from grader.texts import Text

BANDS = 10


@dataclass
class Cause:
    """The students who share a diagnosis."""

    name: str
    explanation: Text | None = None
    advice_only: bool = True
    students: dict[int, str] = field(default_factory=dict)  # row, and the first check that shows it


def distribution(scores: Sequence[Decimal], max_score: Decimal) -> list[tuple[Decimal, int]]:
    """Where each band starts and how many marks it holds. Full marks are a band of their own."""
    counts = Counter(
        BANDS if score >= max_score else int(score * BANDS / max_score) if score > 0 else 0
        for score in scores
    )
    return [(max_score * band / BANDS, counts[band]) for band in range(BANDS + 1)]


def most_failed(grades: Sequence[Grade], rubric: Sequence[Criterion]) -> list[tuple[int, int]]:
    """The position in the rubric of each check that someone failed, and how many did; most first."""
    counts = Counter(
        mark.criterion.id
        for grade in grades
        if grade.score is not None
        for mark in grade.marks
        if mark.verdict.status == "failed" and mark.verdict.diagnosis != NOT_HANDED_IN
    )
    failed = [(column, counts[check.id]) for column, check in enumerate(rubric) if counts[check.id]]
    return sorted(failed, key=lambda entry: -entry[1])


def causes(grades: Sequence[Grade]) -> list[Cause]:
    """Causes that cost points come before advice, and common ones before rare ones."""
    found: dict[str, Cause] = {}
    for row, grade in enumerate(grades):
        for mark in grade.marks:
            verdict = mark.verdict
            if verdict.diagnosis == NOT_HANDED_IN:
                continue  # there is no mistake in it to go over in class
            if verdict.diagnosis and verdict.status in ("failed", "advice") and grade.score is not None:
                cause = found.setdefault(verdict.diagnosis, Cause(verdict.diagnosis))
                cause.explanation = cause.explanation or verdict.explanation
                cause.advice_only &= verdict.status == "advice"
                cause.students.setdefault(row, mark.criterion.id)
    return sorted(found.values(), key=lambda cause: (cause.advice_only, -len(cause.students), cause.name))

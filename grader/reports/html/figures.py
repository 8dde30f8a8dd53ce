"""What a class's grades add up to. A student without a mark is in no figure about marks."""

from __future__ import annotations

import textwrap
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal

from grader.core.results import NOT_HANDED_IN, CheckScore, Criterion, Mark, prefix_of
from grader.core.texts import LANGUAGES, OwnCatalogue, Text
from grader.reports.html.environment import say

BANDS = 10
REFUSED = "no-program"
_LABELS = OwnCatalogue("causes")
_LONGEST_LABEL = 60


@dataclass
class Cause:
    """The students who share a diagnosis, in one exercise or in any."""

    name: str
    title: Text  # of a check that shows it
    exercise: str = ""
    explanations: Counter[Text] = field(default_factory=Counter)
    advice_only: bool = True
    own_label: Text | None = None
    students: dict[int, str] = field(default_factory=dict)  # row, and the first check that shows it
    examples: dict[Text | None, tuple[int, CheckScore]] = field(default_factory=dict)  # by explanation

    @property
    def key(self) -> str:
        return prefix_of(self.exercise) + self.name

    @property
    def example(self) -> tuple[int, CheckScore]:
        """The row and the check of a student who was told `text`, or else of the first."""
        return self.examples.get(self.text) or next(iter(self.examples.values()))

    @property
    def label(self) -> Text:
        """A few words for it: its author's, the grader's for that name, or else the start of its explanation."""
        if self.own_label:
            return self.own_label
        if self.name in _LABELS:
            return _LABELS(self.name)
        return Text(*(_first_words(self.text.get(language)) for language in LANGUAGES))

    @property
    def text(self) -> Text:
        """An explanation that differs from student to student is about one program, and not for the class."""
        for explanation, count in self.explanations.most_common(1):
            if count > 1 or len(self.explanations) == 1:
                return explanation
        return self.title


def label_of(mark: Mark, check: CheckScore) -> Text:
    """Returns a few words for the cause of one student's failed check."""
    found = causes([replace(mark, checks=(check,))])
    return found[0].label if found else check.criterion.title


def _first_words(text: str) -> str:
    return textwrap.shorten(text.partition(". ")[0].rstrip("."), _LONGEST_LABEL, placeholder="…")


def distribution(scores: Sequence[Decimal], max_score: Decimal) -> list[tuple[Decimal, int]]:
    """Where each band starts and how many marks it holds. Full marks are a band of their own."""
    counts = Counter(
        BANDS if score >= max_score else int(score * BANDS / max_score) if score > 0 else 0
        for score in scores
    )
    return [(max_score * band / BANDS, counts[band]) for band in range(BANDS + 1)]


def most_failed(marks: Sequence[Mark], rubric: Sequence[Criterion]) -> list[tuple[int, int]]:
    """The position in the rubric of each check that someone failed, and how many did; most first."""
    counts = Counter(
        check.criterion.id
        for mark in marks
        if mark.score is not None
        for check in mark.checks
        if check.verdict.status == "failed" and check.verdict.diagnosis != NOT_HANDED_IN
    )
    failed = [(column, counts[line.id]) for column, line in enumerate(rubric) if counts[line.id]]
    return sorted(failed, key=lambda entry: -entry[1])


def causes(marks: Sequence[Mark], by_exercise: bool = False) -> list[Cause]:
    """The most common first; among equals, those that cost points."""
    found: dict[tuple[str, str], Cause] = {}
    for row, mark in enumerate(marks):
        for check in mark.checks if mark.score is not None else ():
            name, status = check.verdict.diagnosis, check.verdict.status
            if not name or name == NOT_HANDED_IN or status not in ("failed", "advice"):
                continue  # there is no mistake in it to go over in class
            explanation = check.verdict.explanation
            if is_refusal(check):  # its explanation names one student's file
                name, explanation = REFUSED, say("class.refused")
            exercise = check.criterion.section if by_exercise else ""
            cause = found.setdefault((exercise, name), Cause(name, check.criterion.title, exercise))
            cause.own_label = cause.own_label or check.verdict.cause_title
            cause.examples.setdefault(explanation, (row, check))
            cause.advice_only &= status == "advice"
            if explanation and row not in cause.students:
                cause.explanations[explanation] += 1
            cause.students.setdefault(row, check.criterion.id)
    return sorted(found.values(), key=lambda cause: (-len(cause.students), cause.advice_only, cause.name))


def is_refusal(check: CheckScore) -> bool:
    """What was handed in never reached Python, so there is a cause but no finding."""
    verdict = check.verdict
    return check.criterion.is_compiles and verdict.status == "failed" and verdict.finding is None

"""Verdicts with their weights applied: what every report is made from."""

from __future__ import annotations

from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Decimal
from typing import Literal

from grader.results.people import Origin, Person
from grader.results.submission import Note
from grader.results.verdict import Verdict
from grader.texts import Text


@dataclass(frozen=True)
class Criterion:
    """A line of the rubric."""

    id: str
    title: Text
    points: Decimal
    hidden: bool = False


@dataclass(frozen=True)
class Mark:
    """What one submission earned on one criterion."""

    criterion: Criterion
    verdict: Verdict
    score: Decimal
    hidden_cause: bool = False  # it was lost to a hidden check, of which its verdict may tell


@dataclass(frozen=True)
class Adjustment:
    """Something other than a check that bears on a mark, with its reason."""

    kind: Literal["check", "late", "mark", "entry", "comment"]
    text: Text
    before: Decimal | None = None  # the mark, where this changed it
    after: Decimal | None = None


@dataclass(frozen=True)
class Grade:
    id: str
    name: str
    state: Literal["graded", "absent", "error"]
    score: Decimal | None  # None unless graded: a missing mark is never a zero
    max_score: Decimal
    marks: tuple[Mark, ...] = ()
    notes: tuple[Note, ...] = ()  # advice for the student
    review: tuple[Note, ...] = ()  # why the instructor should look
    error: str | None = None
    path: str = ""  # of the entry file
    hashes: tuple[tuple[str, str], ...] = ()  # name and SHA-256 of each graded file
    page: str = ""  # the file name of its page under students/
    seconds: float = 0.0
    person: Person | None = None  # who it is on the roster or the platform's sheet
    origin: Origin = Origin()  # noqa: RUF009 (frozen)
    adjustments: tuple[Adjustment, ...] = ()  # in the order in which they were applied

    @property
    def needs_review(self) -> bool:
        return bool(self.review)

    @property
    def is_held_back(self) -> bool:
        """A zero that stays out of a platform's sheet until the teacher has looked and set the mark."""
        return self.score == 0 and self.needs_review and all(step.kind != "mark" for step in self.adjustments)

    @property
    def team(self) -> str:
        return self.person.team if self.person else ""

    @property
    def score_before(self) -> Decimal | None:
        """What the checks alone gave: nothing, where a teacher marked work that had no mark."""
        return next((step.before for step in self.adjustments if step.after is not None), self.score)

    def check_scores(self, rubric: tuple[Criterion, ...]) -> list[Decimal | None]:
        scores = {mark.criterion.id: mark.score for mark in self.marks if self.state == "graded"}
        return [scores.get(criterion.id) for criterion in rubric]

    @property
    def notes_for_student(self) -> tuple[Note, ...]:
        """Of the instructor's doubts, only the one that the student can settle."""
        doubts = (note for note in self.review if note.code == "ambiguous-entry")
        return tuple(dict.fromkeys((*self.notes, *doubts)))

    @property
    def first_to_fix(self) -> Mark | None:
        """Rubrics put foundations first, so the first failure is the one that others may hang on."""
        return next((mark for mark in self.marks if mark.verdict.status == "failed"), None)


@dataclass(frozen=True)
class Conditions:
    """What a set of grades was given under: enough to give them again."""

    assignment: str
    title: Text
    rubric: tuple[Criterion, ...]
    max_score: Decimal
    language: str
    wording: str
    seed: int | None  # None on what a student reads
    grader_version: str
    python_version: str
    limits: tuple[tuple[str, float], ...] = ()
    replay_options: tuple[str, ...] = ()  # the flags that make `grader replay` repeat this run
    protections: tuple[tuple[str, bool], ...] = ()  # each one, and whether it held when it was tried
    round_to: Decimal | None = None  # the step of final marks
    rounding: str = "nearest"
    command: tuple[str, ...] = ("grader",)  # how its reader starts the grader
    hidden: tuple[str, ...] = ()  # the hidden checks, even those that are switched off

    @property
    def missing_protections(self) -> list[str]:
        return [name for name, held in self.protections if not held]

    def without_seed(self) -> Conditions:
        options = list(self.replay_options)
        if "--seed" in options:
            at = options.index("--seed")
            del options[at : at + 2]
        return replace(self, seed=None, replay_options=tuple(options))


@dataclass(frozen=True)
class Results:
    conditions: Conditions
    grades: tuple[Grade, ...]
    ignored: tuple[tuple[str, Note], ...] = ()  # entries of the input that are nobody's work, and why
    changes: tuple[tuple[str, Text], ...] = ()  # whose mark differs from the run before, and why

    @property
    def scores(self) -> list[Decimal]:
        return [grade.score for grade in self.grades if grade.score is not None]

    @property
    def averages(self) -> dict[str, Decimal]:
        from statistics import mean, median  # slow to import, and `check` needs neither

        exact = {"mean": mean(self.scores), "median": median(self.scores)} if self.scores else {}
        return {name: value.quantize(Decimal("0.01"), ROUND_HALF_UP) for name, value in exact.items()}

"""What the checks found. Nothing here holds a weight or has chosen a language."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import ROUND_FLOOR, Decimal
from typing import Literal

from grader.core.results.submission import Note, SourceFile, Submission
from grader.core.texts import Text, join
from grader.core.texts.numbers import line_name

# The last two are those of a criterion that the teacher marks, which neither passes nor fails.
Status = Literal["passed", "failed", "blocked", "error", "advice", "marked", "unmarked", "unchecked"]

COMPILES = "file.compiles"  # every assignment has this check, and all others hang on it
NOT_HANDED_IN = "not-handed-in"  # its diagnosis for a missing exercise of a list


@dataclass(frozen=True)
class Event:
    """A piece of a dialogue.

    `output` is printed text, prompts included. `typed` is a key, without its Enter. `grader` is a whole
    line in which a check changed one of the student's calls, such as `f(7, 4) → 2`. `gap` stands for
    output that was left out.
    """

    kind: Literal["output", "typed", "grader", "gap"]
    text: str
    is_error: bool = False  # output that went to standard error
    is_question: bool = False  # output that asks for a value which was typed on an earlier key's line


@dataclass(frozen=True)
class Location:
    file: str
    line: int
    source: str
    cell: tuple[int, int] | None = None  # in a notebook: the code cell, and the line within it
    remark: Text | None = None  # what the line has to do with the failure

    @property
    def line_name(self) -> Text:
        return line_name(self.line, self.cell)


@dataclass(frozen=True)
class TraceStep:
    """A row of a trace table: a line that ran, and what it left."""

    number: int  # it skips where steps were left out
    place: Location
    variables: tuple[str, ...] = ()  # each as `name = value`
    changed: tuple[str, ...] = ()  # those of them that are new since the row before
    printed: str = ""
    typed: str | None = None
    remark: Text | None = None  # such as what it returned


@dataclass(frozen=True)
class Evidence:
    """One run of the program, and what in it mattered."""

    command: str = ""  # such as `f(5, 3)` or `python main.py`
    transcript: tuple[Event, ...] = ()
    expected: str | None = None
    actual: str | None = None
    location: Location | None = None
    remark: Text | None = None
    trace_table: tuple[TraceStep, ...] = ()
    words_are_free: bool = False  # so only a value in `actual` can be wrong
    # That the case gave: each name, and its text if it is text.
    files: tuple[tuple[str, str | None], ...] = ()
    arguments: tuple[str, ...] | None = None  # of a run of the whole program; a call has None

    @property
    def typed(self) -> list[str]:
        return [event.text for event in self.transcript if event.kind == "typed"]


@dataclass(frozen=True)
class Verdict:
    id: str
    status: Status
    finding: Text | None = None  # what happened in this program
    diagnosis: str | None = None  # the stable name of a recognised cause
    explanation: Text | None = None  # that cause and its remedy, the same for everyone who has it
    blocked_by: str | None = None
    evidence: tuple[Evidence, ...] = ()
    share: tuple[int, int] | None = None  # with partial credit: the cases passed, and all of them
    is_doubtful: bool = False  # it was lost to something other than a wrong answer, which a person may excuse
    is_stop: bool = False  # the program could not be read, called or run to its end
    is_fixed: bool = False  # it failed on a case that does not depend on the seed
    # If it was lost only to words that could not be read: what the solution prints, and what the program does there.
    other_words: tuple[tuple[str, str], ...] = ()
    cause_title: Text | None = None  # of the diagnosis, if its author gave one

    def earned(self, points: Decimal) -> Decimal:
        if self.status == "passed":
            return points
        passed, cases = self.share or (0, 1)
        # Rounded down, so that a check which failed never shows its full points.
        part = (points * passed / cases).quantize(Decimal("0.01"), ROUND_FLOOR)
        return Decimal(f"{part.normalize():f}")

    @property
    def is_wording(self) -> bool:
        return not self.is_stop and (self.diagnosis or "").startswith(("wording-", "message-missing"))

    @property
    def location(self) -> Location | None:
        return next((shown.location for shown in self.evidence if shown.location), None)

    @property
    def message(self) -> Text:
        return join([self.finding, self.explanation])


@dataclass(frozen=True)
class Judgement:
    """Every verdict on one submission. With an `error`, the grader could not finish its job."""

    verdicts: tuple[Verdict, ...] = ()
    notes: tuple[Note, ...] = ()
    review: tuple[Note, ...] = ()
    error: str | None = None
    seconds: float = 0.0


@dataclass(frozen=True)
class Answer:
    submission: Submission
    judgement: Judgement = Judgement()


@dataclass(frozen=True)
class Answers:
    """With no exercise at all, nothing was handed in, or else there is an `error`."""

    by_exercise: dict[str, Answer] = field(default_factory=dict)  # a single assignment's id is empty
    notes: tuple[Note, ...] = ()  # about the work as a whole
    review: tuple[Note, ...] = ()
    path: str = ""
    error: str | None = None
    file_names: tuple[str, ...] = ()  # of all that was handed in
    not_found: tuple[
        str, ...
    ] = ()  # the exercises whose file, as the teacher chose it, is not in this attempt

    @property
    def sources(self) -> dict[str, tuple[SourceFile, ...]]:
        return {id: answer.submission.sources for id, answer in self.by_exercise.items()}


def by_urgency(losses: Sequence[tuple[Verdict, Decimal]]) -> list[Verdict]:
    """The failed verdicts, given every verdict with the points that it lost. Ties keep the rubric's order."""
    failed = {verdict.id: verdict for verdict, _ in losses if verdict.status == "failed"}
    costs: dict[object, Decimal] = defaultdict(Decimal)
    for verdict, lost in losses:
        if cause := failed.get(verdict.blocked_by or verdict.id):
            costs[_fault(cause)] += lost
    return sorted(failed.values(), key=lambda verdict: (_kind(verdict), -costs[_fault(verdict)]))


def _kind(verdict: Verdict) -> int:
    if verdict.diagnosis == NOT_HANDED_IN:
        return 4
    if verdict.id == COMPILES or verdict.id.endswith(f".{COMPILES}"):
        return 0
    return 1 if verdict.is_stop else 3 if verdict.is_wording else 2


def _fault(verdict: Verdict) -> object:
    """Checks that fail for one cause at one line are mended together, so their points add up."""
    place = verdict.location
    if verdict.is_wording:
        return "wording"
    return (place.file, place.line, verdict.diagnosis) if place and verdict.diagnosis else verdict.id

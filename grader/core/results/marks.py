"""Verdicts with their weights applied: what every report is made from."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Decimal
from typing import Literal

from grader.core.deadline import Deadline
from grader.core.results.copies import Copies
from grader.core.results.missing import MissingCase
from grader.core.results.people import Origin, Person
from grader.core.results.submission import Note
from grader.core.results.verdict import COMPILES, Event, Verdict, by_urgency
from grader.core.texts import OwnCatalogue, Text, join
from grader.core.texts.numbers import number_text

say = OwnCatalogue("adjusting")


def prefix_of(exercise: str) -> str:
    """What its checks' ids start with. A single assignment has an empty id, and no prefix."""
    return f"{exercise}." if exercise else ""


@dataclass(frozen=True)
class Section:
    """An exercise of a list. In a grade, it also says what was handed in for it."""

    id: str
    title: Text
    file: str  # that the statement asks for
    path: str = ""
    is_missing: bool = False


@dataclass(frozen=True)
class Criterion:
    """A line of the rubric."""

    id: str
    title: Text
    points: Decimal
    hidden: bool = False
    section: str = ""  # in a list, its exercise, whose id starts its id and whose title starts its title
    by_hand: bool = False  # the teacher marks it

    @property
    def is_compiles(self) -> bool:
        return not self.by_hand and self.id == prefix_of(self.section) + COMPILES

    def within(self, section: Section) -> Criterion:
        """Without the exercise's title, to be shown under it."""
        pt, en = (self.title.get(code).removeprefix(f"{section.title.get(code)}: ") for code in ("pt", "en"))
        return replace(self, title=Text(pt, en))


@dataclass(frozen=True)
class CheckScore:
    """What one submission earned on one criterion."""

    criterion: Criterion
    verdict: Verdict
    score: Decimal
    hidden_cause: bool = False  # it was lost to a hidden check, of which its verdict may tell
    scaled: tuple[Decimal, Decimal] | None = None  # see `shown`

    @property
    def shown(self) -> tuple[Decimal, Decimal]:
        """Its score and its points: in the units of the mark, once the grade is `on_scale`."""
        return self.scaled or (self.score, self.criterion.points)

    @property
    def is_unmarked(self) -> bool:
        """Then its `score` adds nothing to the sums, but it is no zero, and no report may show it."""
        return self.verdict.status == "unmarked"


@dataclass(frozen=True)
class Adjustment:
    """Something other than a check that bears on a mark, with its reason."""

    kind: Literal["check", "late", "mark", "entry", "comment", "waiver", "reviewed", "deduction", "kept"]
    text: Text
    before: Decimal | None = None  # the mark, where this changed it
    after: Decimal | None = None


@dataclass(frozen=True)
class Comment:
    """The teacher's words about a line of the code."""

    text: Text
    line: int  # in a notebook, of all its code cells together
    file: str = ""  # empty for the entry
    exercise: str = ""
    bank: str = ""  # its id, if it is from the bank
    deduction: Decimal = Decimal(0)  # which an adjustment has taken, once for all its lines
    is_stale: bool = False  # it was written about other files, so its line may be another now


@dataclass(frozen=True)
class AttemptMark:
    """What one attempt comes to after lateness, leaving out a mark that the teacher set."""

    name: str  # by which a decision knows it
    submitted: str  # in the platform's words; empty if that is not known
    collected: str  # when the grader first read it, as ISO 8601
    score: Decimal | None
    is_late: bool = False  # and not excused for it
    counts: Text | None = None  # why, if it is the one of several that does


@dataclass(frozen=True)
class Mark:
    id: str
    name: str
    state: Literal["graded", "absent", "error"]
    score: Decimal | None  # None unless graded: a missing mark is never a zero
    max_score: Decimal
    checks: tuple[CheckScore, ...] = ()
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
    sections: tuple[Section, ...] = ()  # only in a list
    originals: tuple[str, ...] | None = None  # if a repair was graded: the SHA-256 of the student's own files
    repaired: tuple[tuple[str, str, int], ...] = ()  # exercise, file and the first line that a repair moved
    comments: tuple[Comment, ...] = ()
    at_most: Decimal | None = None  # what a provisional mark can still come to
    # If the teacher revised it, by an appeal, a waiver or a mark: what it was, with deductions and lateness.
    unrevised: Decimal | None = None
    attempts: tuple[AttemptMark, ...] = ()  # oldest first

    @property
    def counting_attempt(self) -> AttemptMark | None:
        return next((one for one in self.attempts if one.counts), next(iter(self.attempts), None))

    @property
    def higher_attempt(self) -> AttemptMark | None:
        """The best of the others, if it has more than the one that counts."""
        scored = [one for one in self.attempts if one.score is not None]
        best, own = max(scored, key=lambda one: one.score or 0, default=None), self.counting_attempt
        return best if best and own and (best.score or 0) > (own.score or 0) else None

    def part(self, section: Section) -> Mark:
        """One exercise as a grade of its own, in the rubric's points."""
        checks = []
        for check in self.checks:
            if check.criterion.section == section.id:
                checks.append(replace(check, criterion=check.criterion.within(section)))
        score = sum((check.score for check in checks), Decimal(0))
        most = sum((check.criterion.points for check in checks), Decimal(0))
        return replace(
            self,
            score=None if self.score is None else _short(score),
            max_score=_short(most),
            checks=tuple(checks),
            path=section.path,
            sections=(),
            comments=tuple(comment for comment in self.comments if comment.exercise == section.id),
        )

    @property
    def shown(self) -> tuple[Decimal, Decimal]:
        """The sums of its checks' scores and points, as they are shown."""
        score = sum((check.shown[0] for check in self.checks), Decimal(0))
        return _short(score), _short(sum((check.shown[1] for check in self.checks), Decimal(0)))

    @property
    def rounding_told(self) -> Text | None:
        """Why the points as they are shown do not add up to the mark, if they do not."""
        steps = [
            one.after for one in self.adjustments if one.kind in ("entry", "check") and one.after is not None
        ]
        score = steps[-1] if steps else self.score_before
        if score is None or score == self.shown[0]:
            return None
        key = "rounding.scaled" if any(check.scaled for check in self.checks) else "rounding"
        return say(key, sum=number_text(self.shown[0]), mark=number_text(score))

    @property
    def steps_told(self) -> list[Text]:
        """Each adjustment with the marks before and after it, where there is room only for text."""
        told = []
        for step in self.adjustments:
            if step.before is None or step.after is None or step.before == step.after:
                told.append(step.text)
                continue
            slots = {"before": step.before, "after": step.after, "most": self.max_score}
            scores = say("step", **{name: number_text(value) for name, value in slots.items()})
            told.append(join([step.text, scores]))
        return told

    @property
    def revision_told(self) -> Text | None:
        """The mark that the student had and the new one, unless one step already gives both."""
        before, after = self.unrevised, self.score
        if before is None or after is None or before == after:
            return None
        if any((step.before, step.after) == (before, after) for step in self.adjustments):
            return None
        return say("revision", before=number_text(before), after=number_text(after))

    def subtotals(self, sections: tuple[Section, ...]) -> list[Decimal | None]:
        found = {section.id: self.part(section).score for section in self.sections}
        return [found.get(section.id) for section in sections]

    def path_of(self, check_id: str) -> str:
        """The file that was graded on that check."""
        exercise = next(
            (check.criterion.section for check in self.checks if check.criterion.id == check_id), ""
        )
        return next((section.path for section in self.sections if section.id == exercise), self.path)

    @property
    def handed_in(self) -> list[str]:
        """The SHA-256 of each of the student's own files."""
        return [digest for _, digest in self.hashes] if self.originals is None else list(self.originals)

    @property
    def identifier(self) -> str:
        """The SHA-256 by which an override names the work: the entry's or, in a list, that of all the files."""
        digests = self.handed_in
        if self.sections and digests:
            return hashlib.sha256(" ".join(digests).encode()).hexdigest()
        return digests[0] if digests else ""

    @property
    def needs_review(self) -> bool:
        return bool(self.review)

    @property
    def hand_checks(self) -> list[CheckScore]:
        return [check for check in self.checks if check.criterion.by_hand]

    @property
    def unmarked(self) -> list[Criterion]:
        """What the teacher has still to mark: nothing, once they have set the whole mark."""
        if any(step.kind == "mark" for step in self.adjustments):
            return []
        return [check.criterion for check in self.checks if check.is_unmarked]

    @property
    def is_provisional(self) -> bool:
        return bool(self.unmarked)

    @property
    def is_held_back(self) -> bool:
        """Whether it stays out of an upload until the teacher decides: a doubtful zero, or a disputed mark."""
        if any(note.code == "disagreement" for note in self.review):
            return True
        is_decided = any(step.kind in ("mark", "reviewed") for step in self.adjustments)
        earned = [check.score for check in self.checks if not check.criterion.by_hand]
        # Points for style do not settle a doubt about why the checks gave none.
        is_zero = self.score == 0 or (bool(self.hand_checks and earned) and not any(earned))
        return is_zero and self.needs_review and not is_decided

    @property
    def is_elsewhere(self) -> bool:
        """The platform has work of theirs, or had, that is not in this download."""
        return self.state == "absent" and any(
            n.code in ("submitted-without-work", "reopened", "may-be-in-group") for n in self.review
        )

    @property
    def team(self) -> str:
        return self.person.team if self.person else ""

    @property
    def score_before(self) -> Decimal | None:
        """What the checks alone gave: nothing, where a teacher marked work that had no mark."""
        return next((step.before for step in self.adjustments if step.after is not None), self.score)

    def check_scores(self, rubric: tuple[Criterion, ...]) -> list[Decimal | None]:
        checks = self.checks if self.state == "graded" else ()
        scores = {check.criterion.id: check.score for check in checks if not check.is_unmarked}
        return [scores.get(criterion.id) for criterion in rubric]

    @property
    def notes_for_student(self) -> tuple[Note, ...]:
        """Of the instructor's doubts, only the one that the student can settle."""
        doubts = (note for note in self.review if note.code == "ambiguous-entry")
        return tuple(dict.fromkeys((*self.notes, *doubts)))

    @property
    def failures(self) -> list[CheckScore]:
        """The most urgent first."""
        checks = {check.verdict.id: check for check in self.checks}
        losses = [(check.verdict, check.criterion.points - check.score) for check in self.checks]
        return [checks[verdict.id] for verdict in by_urgency(losses)]

    @property
    def first_to_fix(self) -> CheckScore | None:
        return next(iter(self.failures), None)

    @property
    def to_fix_now(self) -> list[CheckScore]:
        """The first failure or, once only wording is left, all of it, since one round can mend that."""
        failures = self.failures
        if failures and failures[0].verdict.is_wording:
            return [check for check in failures if check.verdict.is_wording]
        return failures[:1]


def _short(points: Decimal) -> Decimal:
    """Three checks worth 2/3 each make 2."""
    return Decimal(f"{points.quantize(Decimal('0.000001')).normalize():f}")


@dataclass(frozen=True)
class Rubric:
    """What each criterion is worth, and how their points become a mark."""

    criteria: tuple[Criterion, ...]
    max_score: Decimal
    round_to: Decimal | None = None  # the step of final marks
    rounding: str = "nearest"
    hidden: tuple[str, ...] = ()  # the hidden checks, even those that are switched off
    sections: tuple[Section, ...] = ()  # only in a list
    # Where only the checks count: the teacher's criteria, with their points in the units of the mark.
    left_out: tuple[Criterion, ...] = ()
    deadline: Deadline | None = None
    attempts: str = "last"  # which counts: that, or "best"

    @property
    def by_hand(self) -> list[Criterion]:
        return [criterion for criterion in self.criteria if criterion.by_hand]


@dataclass(frozen=True)
class RunInfo:
    """What a set of marks was given under: enough to give them again."""

    assignment: str
    title: Text
    rubric: Rubric
    language: str
    wording: str
    seed: int | None  # None on what a student reads
    grader_version: str
    python_version: str
    limits: tuple[tuple[str, float], ...] = ()
    replay_options: tuple[str, ...] = ()  # the flags that make `grader replay` repeat this run
    protections: tuple[tuple[str, bool], ...] = ()  # each one, and whether it held when it was tried
    command: tuple[str, ...] = ("grader",)  # how its reader starts the grader
    packages: tuple[str, ...] = ()  # that programs may import, as pip names them
    compiler: str = ""  # its name and version, if any exercise has one

    @property
    def missing_protections(self) -> list[str]:
        return [name for name, held in self.protections if not held]

    def without_seed(self) -> RunInfo:
        options = list(self.replay_options)
        if "--seed" in options:
            at = options.index("--seed")
            del options[at : at + 2]
        return replace(self, seed=None, replay_options=tuple(options))


@dataclass(frozen=True)
class Fall:
    """A mark that is lower than earlier checks made it."""

    id: str
    attempt: str  # the name of the one that they were run on
    points: Decimal  # that they gave, in today's rubric
    before: Decimal  # the mark with those points
    now: Decimal


@dataclass(frozen=True)
class Results:
    run_info: RunInfo
    marks: tuple[Mark, ...]
    ignored: tuple[tuple[str, Note], ...] = ()  # entries of the input that are nobody's work, and why
    changes: tuple[tuple[str, Text], ...] = ()  # whose mark differs from the run before, and why
    copies: Copies | None = None  # None unless they were looked for
    missing_cases: tuple[MissingCase, ...] = ()
    folder: str = ""  # the output folder, as a command names it
    falls: tuple[Fall, ...] = ()

    @property
    def scores(self) -> list[Decimal]:
        return [mark.score for mark in self.marks if mark.score is not None]

    @property
    def averages(self) -> dict[str, Decimal]:
        from statistics import mean, median  # slow to import, and `check` needs neither

        exact = {"mean": mean(self.scores), "median": median(self.scores)} if self.scores else {}
        return {name: value.quantize(Decimal("0.01"), ROUND_HALF_UP) for name, value in exact.items()}


@dataclass(frozen=True)
class Statement:
    run_info: RunInfo
    text: str  # Markdown
    messages: tuple[tuple[Text, tuple[str, ...]], ...]  # each wording check's title, and a line for each form
    sample_runs: tuple[tuple[Event, ...], ...]
    exercises: tuple[Statement, ...] = ()  # of a list, one for each of its conditions' sections

"""What a mark is worked out from."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Decimal

from grader.core.results import Answers, Attempt, AttemptMark, Enrolment, Note
from grader.marking.decisions import Decisions
from grader.marking.overrides import Override

SHORT_HASH = 12


def name_of(attempt: Attempt) -> str:
    """Returns the name by which a decision says which attempt it is about. Equal files have one name."""
    return attempt.digest[:SHORT_HASH] or f"attempt {attempt.id}"


@dataclass(frozen=True)
class Record:
    """All that is known of one student, but for the teacher's decisions, with the verdicts on one attempt."""

    enrolment: Enrolment
    attempts: tuple[Attempt, ...] = ()  # oldest first
    answers: Answers = Answers()  # noqa: RUF009 (frozen)
    index: int = -1  # of the attempt that the answers are of
    without: frozenset[str] = frozenset()  # see `Decisions.of`
    as_handed_in: Answers | None = None  # if the answers are of a repair, or of a file that the teacher chose
    history: tuple[AttemptMark, ...] = ()  # if there are several attempts, and this one counts
    doubts: tuple[Note, ...] = ()  # about whether another should count

    @property
    def attempt(self) -> Attempt | None:
        return self.attempts[self.index] if self.attempts else None

    @property
    def is_last(self) -> bool:
        return self.index in (-1, len(self.attempts) - 1)

    @property
    def attempt_name(self) -> str:
        return name_of(self.attempt) if self.attempt else "none"

    @property
    def last_name(self) -> str:
        return name_of(self.attempts[-1]) if self.attempts else "none"

    def overrides(self, decisions: Decisions) -> list[Override]:
        """Returns those that apply to this attempt. Points that were kept never pass to another."""
        found = decisions.of(self.enrolment.id, self.without)
        return [one for one in found if one.kind != "at_least" or one.submission in ("", self.attempt_name)]

    @property
    def earlier_mark(self) -> Decimal | None:
        """The mark that stays, for want of any file to grade."""
        return self.attempt.earlier_mark if self.attempt and not self.answers.by_exercise else None

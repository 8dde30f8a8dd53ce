"""What the plays showed, and the verdict that one check draws from it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from grader.checks.assignment.student import Student
from grader.core.errors import AssignmentError, did_you_mean
from grader.core.texts import OwnCatalogue
from grader.feedback.failure import Blocked, Diagnosis, Failure
from grader.runner.run import Run

say = OwnCatalogue("referee")

UNREAD = "unreadable-dialogue"


@dataclass(frozen=True)
class PlayFault:
    """With no `failure`, the run crashed or hung. `unread` are lines that may say the right thing in other words."""

    check: str
    run: Run
    failure: Failure | None = None
    unread: tuple[str, ...] = ()

    def charged(self, student: Student) -> Failure:
        """Nobody is asked to review a fault until a check charges it."""
        if self.unread:
            lines = " / ".join(map(quoted, self.unread[:3]))
            student.review(UNREAD, say("review.unread", lines=lines))
        return self.failure or student.failure(self.run)


@dataclass
class Findings:
    held: set[str] = field(default_factory=set)
    faults: list[PlayFault] = field(default_factory=list)
    stopped_by: str = ""  # the check whose fault ended the play


def quoted(line: str) -> str:
    return f'"{line.strip()[:120]}"'


def require(student: Student, check: str, plays: Sequence[Findings], run: Run, needs: str) -> None:
    """Raises the first fault of `check`. What was never seen does not pass either."""
    faults = [fault for play in plays for fault in play.faults]
    held = {name for play in plays for name in play.held}
    for name in sorted(held - student._check_ids):  # a misspelt id would lose its faults in silence
        student._remarks.warnings.append(f"its plays file findings under {name!r}, which is no check's id")
    for fault in faults:
        if fault.check == check:
            raise fault.charged(student)
    if check in held:
        return
    faulty = [fault.check for fault in faults]
    for cause in [needs, *(play.stopped_by for play in plays), *faulty]:
        if cause in faulty and not student.passed(cause):
            raise Blocked(cause)
    if student.reference is student:
        raise AssignmentError(f"no play finds anything for {check!r}: {did_you_mean(check, sorted(held))}")
    student.review(UNREAD, say("review.unseen"))
    raise Failure(say("unseen"), run, diagnosis=Diagnosis("unreadable", say("why.unseen")))

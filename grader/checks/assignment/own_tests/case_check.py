"""Types each case's input into the script, and holds what it prints to the output that the teacher gave."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from grader.checks.assignment.outcome import raise_first
from grader.checks.assignment.student import Student
from grader.checks.compare.given_output import GivenOutput, Lines
from grader.core.errors import AssignmentError
from grader.core.texts import OwnCatalogue, join
from grader.feedback.failure import Diagnosis, Failure
from grader.runner.child.wire import END_OF_INPUT
from grader.runner.request import Case
from grader.runner.run import Run

say = OwnCatalogue("own_tests")

_PARTS = 1_000_000  # of a check's points, as a share is of whole numbers


class Reduction(NamedTuple):
    amount: float
    is_percentage: bool  # or else points


@dataclass
class ScriptCase:
    name: str
    input: str
    outputs: list[GivenOutput]  # any one will do
    argv: list[str] = field(default_factory=list)
    exit_code: int | None = None
    message: str = ""  # told in place of the input and the expected output
    reduction: Reduction | None = None

    @property
    def keys(self) -> list[str]:
        return self.input.removesuffix("\n").split("\n") if self.input else []


@dataclass
class CaseCheck:
    cases: list[ScriptCase]
    partial: bool
    packages = ()

    def judge(self, student: Student, points: float) -> list[Run]:
        self._mind_the_limits(student)
        runs, failures = [], []
        for case in self.cases:
            run, failure = _outcome(student, case)
            if failure:
                _mind_the_questions(student, case, run, failure)
            runs.append(run)
            failures.append(failure)
            if failures[-1] and not self.partial:
                break
        try:
            raise_first(failures, self.partial)
        except Failure as failure:
            if self.partial and any(case.reduction for case in self.cases):
                failure._share = round(self._share_left(failures, points) * _PARTS), _PARTS
            raise
        return runs

    def _mind_the_limits(self, student: Student) -> None:
        """No program could pass such a case, and there may be no solution to show it."""
        for case in self.cases:
            needs = {
                "prompts": len(case.keys),
                "output_bytes": min((o.size for o in case.outputs), default=0),
            }
            for limit, needed in needs.items():
                if needed >= getattr(student._limits, limit):
                    raise AssignmentError(
                        f"the case {case.name} is too long for the limits: "
                        f'give the Assignment limits={{"{limit}": {2 * needed}}}'
                    )

    def _share_left(self, failures: list[Failure | None], points: float) -> float:
        left = 0.0 if all(failures) else 1.0  # small reductions must not pay a program that does nothing
        for case, failure in zip(self.cases, failures, strict=True):
            if failure and case.reduction is None:
                left -= 1 / len(self.cases)
            elif failure and case.reduction:
                left -= case.reduction.amount / (100 if case.reduction.is_percentage else points or 1)
        return max(left, 0)


def _outcome(student: Student, case: ScriptCase) -> tuple[Run, Failure | None]:
    """An input with no last line break may be read with one or without, unless the exercise is to read to its end."""
    run = _run(student, case, case.keys)
    if case.input[-1:] in ("", "\n"):
        return run, _failure(student, case, run)
    exact = [*case.keys[:-1], case.keys[-1] + END_OF_INPUT]
    solution = student.reference
    reads_to_the_end = END_OF_INPUT in _run(solution, case, case.keys).typed
    is_exact = reads_to_the_end and not _fault(solution, case, _run(solution, case, exact))
    failure = _failure(student, case, run)
    if not failure and not is_exact:
        return run, None
    exact_run = _run(student, case, exact)
    exact_failure = _failure(student, case, exact_run)
    if not exact_failure:
        return exact_run, None
    if failure:
        return run, failure
    exact_failure.diagnosis = Diagnosis("no-last-line-break", say("no-last-line-break"))
    student.review("no-last-line-break", say("no-last-line-break.review", name=case.name))
    return exact_run, exact_failure


def _mind_the_questions(student: Student, case: ScriptCase, run: Run, failure: Failure) -> None:
    """Only the teacher knows whether a question on a line of its own was allowed."""
    pairs = [output for output in case.outputs if isinstance(output, Lines)]
    if run.ending in ("returned", "exited") and any(one.has_only_questions_more(run) for one in pairs):
        failure.diagnosis = Diagnosis("question-in-output", say("question-in-output"))
        student.review("question-in-output", say("question-in-output.review", name=case.name))


def _run(student: Student, case: ScriptCase, keys: list[str]) -> Run:
    """The input ends after its last line. To a program that does not expect that, it is a question unanswered."""
    run = student.run(Case(keys=keys, argv=case.argv))
    if run.ending != "waiting":
        return run
    closed = student.run(Case(keys=[*keys, END_OF_INPUT], argv=case.argv))
    return run if closed.crash.kind == "EOFError" else closed


def _failure(student: Student, case: ScriptCase, run: Run) -> Failure | None:
    failure = _fault(student, case, run)
    if failure is None:
        return None
    failure.message = join([say("case-failed", name=case.name), failure.message, case.message])
    return failure


def _fault(student: Student, case: ScriptCase, run: Run) -> Failure | None:
    if run.ending not in ("returned", "exited"):
        return student.failure(run)
    if case.exit_code is not None and run.exit_code != case.exit_code:
        return Failure(say("exit-code", actual=run.exit_code, expected=case.exit_code), run)
    if not case.outputs or any(output.matches(run) for output in case.outputs):
        return None
    if case.message:
        return Failure(say("other-output"))
    first = case.outputs[0]
    message = join([say("other-output"), say(f"rule.{first.rule}")])
    return Failure(message, run, expected=first.shown, actual=first.seen(run))

"""Compares a function's results with the reference's."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from grader.errors import AssignmentError
from grader.judging.crashes import cause
from grader.judging.outcomes import Diagnosis, Failure
from grader.runner.program import Case, as_case
from grader.runner.run import Run, call_text
from grader.runner.values import Opaque, canonical, show
from grader.texts import OwnCatalogue

if TYPE_CHECKING:
    from grader.judging.student import Student

say = OwnCatalogue("judging")


@dataclass(frozen=True)
class Comparison:
    """One case, as the student's function and the reference's handled it."""

    run: Run
    reference: Run
    student: Student

    @property
    def args(self) -> tuple[Any, ...]:
        return self.run.args

    @property
    def value(self) -> Any:
        return self.run.value

    @property
    def expected(self) -> Any:
        return self.reference.value


def same_value(actual: object, expected: object, tolerance: float = 0.0) -> bool:
    """2.0 is 2, but True is not 1 and a tuple is not a list."""
    if isinstance(actual, bool) or isinstance(expected, bool):
        return actual is expected
    if isinstance(actual, (int, float)) and isinstance(expected, (int, float)):
        if actual == expected or (isinstance(actual, int) and isinstance(expected, int)):
            return actual == expected
        try:
            both_nan = math.isnan(actual) and math.isnan(expected)
            return both_nan or math.isclose(actual, expected, rel_tol=tolerance, abs_tol=tolerance)
        except OverflowError:
            return False
    if isinstance(actual, dict) and isinstance(expected, dict):
        return actual.keys() == expected.keys() and all(
            same_value(actual[k], expected[k], tolerance) for k in actual
        )
    if (
        isinstance(actual, (list, tuple))
        and type(actual) is type(expected)
        and isinstance(expected, (list, tuple))
    ):
        return len(actual) == len(expected) and all(
            map(same_value, actual, expected, [tolerance] * len(actual))
        )
    return actual == expected


@dataclass(frozen=True)
class FunctionCheck:
    function: str
    tolerance: float
    raises: tuple[str, ...]
    changes_arguments: bool
    diagnoses: Sequence[Diagnosis]

    def judge(self, student: Student, given: Iterable[object]) -> list[Run]:
        # Smallest first, so that the case shown is the easiest one to follow by hand.
        cases = sorted(map(as_case, given), key=_size)
        if not cases:
            raise AssignmentError(f"there are no cases for {self.function}")
        references = [self._trusted(run) for run in student.reference.calls(self.function, cases)]
        comparisons = []
        for run, reference in zip(student.calls(self.function, cases), references, strict=True):
            comparisons.append(Comparison(run, reference, student))
            if run.ending not in ("returned", "crashed"):
                break  # such an ending costs a process, and perhaps the whole time limit
        wrong = [comparison for comparison in comparisons if not self._agrees(comparison)]
        if wrong:
            raise self._failure(wrong, comparisons)
        return [comparison.run for comparison in comparisons]

    def _trusted(self, run: Run) -> Run:
        call = call_text(self.function, run.args)
        if (run.ending == "returned" and not same_value(run.value, run.value)) or isinstance(
            run.value, Opaque
        ):
            raise AssignmentError(
                f"the reference's {call} returns {show(run.value)}, which is not plain data"
            )
        if run.ending != "returned" and run.crash.kind not in self.raises:
            crash = run.crash
            problem = (
                f"{crash.kind} at {crash.file}:{crash.line}: {crash.message}" if crash.kind else run.ending
            )
            raise AssignmentError(
                f"the reference's {call} does not return ({problem}); see `raises=` if it is meant"
            )
        return run

    def _agrees(self, comparison: Comparison) -> bool:
        run, reference = comparison.run, comparison.reference
        if reference.ending != "returned" or run.ending != "returned":
            return (run.ending, run.crash.kind) == (reference.ending, reference.crash.kind)
        arguments_agree = not self.changes_arguments or same_value(
            run.args_after, reference.args_after, self.tolerance
        )
        return arguments_agree and same_value(run.value, reference.value, self.tolerance)

    def _failure(self, wrong: list[Comparison], every: list[Comparison]) -> Exception:
        first = wrong[0]
        run, reference = first.run, first.reference
        call = call_text(self.function, run.args)
        if reference.ending != "returned" and run.ending in ("returned", "crashed"):
            message = say("should-raise", call=call, error=reference.crash.kind)
            actual = show(run.value) if run.ending == "returned" else run.crash.kind
            return Failure(
                message, run, expected=reference.crash.kind, actual=actual, diagnosis=cause("does-not-raise")
            )
        if run.ending != "returned":
            return first.student.failure(run)
        diagnosis = self._diagnose(wrong, every)
        if same_value(run.value, reference.value, self.tolerance):
            expected, actual = (", ".join(map(show, r.args_after)) for r in (reference, run))
            message = say("wrong-arguments-after", call=call)
            return Failure(message, run, expected=expected, actual=actual, diagnosis=diagnosis)
        expected, actual = show(reference.value), show(run.value)
        message = say("wrong-value", call=call, expected=expected, actual=actual)
        return Failure(
            message, run, expected=expected, actual=actual, diagnosis=diagnosis or _usual_cause(first)
        )

    def _diagnose(self, wrong: list[Comparison], every: list[Comparison]) -> Diagnosis | None:
        for diagnosis in self.diagnoses:
            evidence = [c for c in (every if diagnosis.always else wrong) if c.run.ending == "returned"]
            if diagnosis.when and all(map(diagnosis.when, evidence)):
                return diagnosis
        # Several faults at once: the most general diagnosis that fits the case shown.
        return next(
            (d for d in reversed(self.diagnoses) if d.when and not d.always and d.when(wrong[0])), None
        )


def _size(case: Case) -> tuple[int, str]:
    text = canonical((case.args, list(case.keys)))
    return len(text), text


def _usual_cause(comparison: Comparison) -> Diagnosis | None:
    if comparison.value is None:
        return cause("returns-nothing")
    if isinstance(comparison.value, str) and type(comparison.expected) in (int, float):
        return cause("returns-text")
    return None

"""Compares a function's results with the reference's."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from grader.assignment.dialogue_check import Printout
from grader.errors import AssignmentError, did_you_mean
from grader.explain.crashes import cause
from grader.explain.failure import Diagnosis, Failure
from grader.runner.program import Case, as_case
from grader.runner.run import Run, call_text
from grader.runner.values import canonical, show
from grader.texts import OwnCatalogue

if TYPE_CHECKING:
    from grader.assignment.student import Student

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


@dataclass(frozen=True, eq=False)
class FunctionCheck:
    function: str
    tolerance: float
    raises: tuple[str, ...]
    changes_arguments: bool
    prints: bool
    diagnoses: Sequence[Diagnosis]

    def judge(self, student: Student, given: Iterable[object], related: Iterable[object]) -> list[Run]:
        """`related` are other checks' cases: what the reference prints in them is a wrong answer here."""
        reference = student.reference
        # The cases depend on the seed alone, so this serves every student.
        if self not in reference._remembered:
            reference._remembered[self] = self._prepare(student, given)
        cases, references, prints, changes = reference._remembered[self]
        check = replace(self, changes_arguments=self.changes_arguments or changes)
        comparisons = check._compare(student, cases, references)
        if prints:
            others = student.reference.calls(self.function, self._cases([*related, *cases]))
            printout = Printout([run for run in others if run.ending == "returned"], student.wording)
            for comparison in comparisons:
                if comparison.run.ending == "returned":
                    failure = printout.fault(comparison.run, comparison.reference)
                    if failure:
                        raise failure
        return [comparison.run for comparison in comparisons]

    def _prepare(self, student: Student, given: Iterable[object]) -> tuple[list[Case], list[Run], bool, bool]:
        cases = self._cases(given)
        references = [self._trusted(run, student) for run in student.reference.calls(self.function, cases)]
        # A function that returns nothing is there for what it prints, or does to its arguments.
        returned = [run for run in references if run.ending == "returned"]
        procedure = all(run.value is None for run in returned)
        prints = self.prints or (procedure and any(run.output.strip() for run in returned))
        changes = procedure and not all(same_value(run.args, run.args_after) for run in returned)
        if (
            procedure
            and not changes
            and len(returned) == len(cases)
            and not any(r.output.strip() for r in returned)
        ):
            raise AssignmentError(
                f"in these cases the reference's {self.function} returns, prints and changes nothing, "
                "so an empty function would pass; add a case in which it does"
            )
        return cases, references, prints, changes

    def _cases(self, given: Iterable[object]) -> list[Case]:
        cases = list(map(as_case, given))
        if not cases:
            raise AssignmentError(f"there are no cases for {self.function}")
        for case in cases:
            if not isinstance(case.args, (tuple, list)):
                raise AssignmentError(f"Case takes a tuple of arguments, such as ({case.args!r},)")
            if not _is_plain(case.args):
                raise AssignmentError(
                    f"the arguments of {call_text(self.function, case.args)} are not plain data; "
                    "use numbers, text, None, lists, tuples, sets and dicts"
                )
        # Smallest first, so that the case shown is the easiest one to follow by hand.
        return sorted(cases, key=_size)

    def _compare(self, student: Student, cases: list[Case], references: list[Run]) -> list[Comparison]:
        comparisons = []
        for run, reference in zip(student.calls(self.function, cases), references, strict=True):
            comparisons.append(Comparison(run, reference, student))
            if run.ending not in ("returned", "crashed"):
                break  # such an ending costs a process, and perhaps the whole time limit
        wrong = [comparison for comparison in comparisons if not self._agrees(comparison)]
        if wrong:
            raise self._failure(wrong, comparisons)
        return comparisons

    def _trusted(self, run: Run, student: Student) -> Run:
        call = call_text(self.function, run.args)
        if run.ending == "missing":
            names = [function.name for function in student.reference.functions if not function.inside]
            hint = did_you_mean(self.function, names) if names else "for a script, use compare_dialogue."
            raise AssignmentError(f"the reference has no function {self.function}: {hint}")
        if run.ending == "signature":
            raise AssignmentError(
                f"the reference cannot be called as {call}; a tuple holds a call's arguments, "
                "and anything else is one argument"
            )
        if not _is_plain(run.value):
            raise AssignmentError(
                f"the reference's {call} returns {show(run.value)}, which is not plain data"
            )
        if run.ending != "returned" and not self._asked_to_raise(run):
            crash = run.crash
            problem = (
                f"{crash.kind} at {crash.file}:{crash.line}: {crash.message}" if crash.kind else run.ending
            )
            raise AssignmentError(
                f"the reference's {call} does not return ({problem}); a case is one argument or a tuple "
                "of arguments, and an error that is meant goes in `raises=`"
            )
        return run

    def _asked_to_raise(self, reference: Run) -> str | None:
        kinds = reference.crash.bases.split() if reference.ending == "crashed" else []
        return next((kind for kind in kinds if kind in self.raises), None)

    def _agrees(self, comparison: Comparison) -> bool:
        run, reference = comparison.run, comparison.reference
        if reference.ending != "returned":
            kinds = run.crash.bases.split() if run.ending == "crashed" else []
            return self._asked_to_raise(reference) in kinds
        if run.ending != "returned":
            return False
        arguments_agree = not self.changes_arguments or same_value(
            run.args_after, reference.args_after, self.tolerance
        )
        return arguments_agree and same_value(run.value, reference.value, self.tolerance)

    def _failure(self, wrong: list[Comparison], every: list[Comparison]) -> Exception:
        first = wrong[0]
        run, reference = first.run, first.reference
        call = call_text(self.function, run.args)
        if reference.ending != "returned" and run.ending in ("returned", "crashed"):
            error = self._asked_to_raise(reference)
            message = say("should-raise", call=call, error=error)
            actual = show(run.value) if run.ending == "returned" else run.crash.kind
            return Failure(message, run, expected=error, actual=actual, diagnosis=cause("does-not-raise"))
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


def _is_plain(value: object) -> bool:
    if isinstance(value, dict):
        return all(map(_is_plain, value.items()))
    if isinstance(value, (list, tuple, set, frozenset)):
        return all(map(_is_plain, value))
    return value is None or isinstance(value, (int, float, str, bytes))


def _size(case: Case) -> tuple[int, str]:
    text = canonical((case.args, list(case.keys)))
    return len(text), text


def _usual_cause(comparison: Comparison) -> Diagnosis | None:
    if comparison.value is None:
        return cause("returns-nothing")
    if isinstance(comparison.value, str) and type(comparison.expected) in (int, float):
        return cause("returns-text")
    return None

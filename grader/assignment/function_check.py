"""Compares a function's results with the reference's."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from grader.assignment.student import Student
from grader.compare.printout import Printout
from grader.compare.values import is_plain, same_value
from grader.errors import AssignmentError, did_you_mean
from grader.explain.crashes import cause
from grader.explain.failure import Diagnosis, Failure
from grader.runner.request import Case, as_case
from grader.runner.run import Run, call_text
from grader.runner.values import canonical, show
from grader.texts import OwnCatalogue

say = OwnCatalogue("judging")

Cases = Callable[[Student], Iterable[Any]]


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


@dataclass(frozen=True, eq=False)
class FunctionCheck:
    function: str
    tolerance: float
    raises: tuple[str, ...]
    changes_arguments: bool
    prints: bool
    diagnoses: Sequence[Diagnosis]

    def judge(self, student: Student, own: Cases, related: Cases) -> list[Run]:
        """`related` are other checks' cases too: what the reference prints in them is a wrong answer here."""
        # The cases depend on the seed alone, so this serves every student.
        cases, references, check = student.reference.once(self._prepare, own)
        comparisons = check._compare(student, cases, references)
        if check.prints:
            printout = student.reference.once(_printout, self.function, related)
            for comparison in comparisons:
                if comparison.run.ending == "returned":
                    printout.compare(comparison.run, comparison.reference)
        return [comparison.run for comparison in comparisons]

    def _prepare(self, reference: Student, own: Cases) -> tuple[list[Case], list[Run], FunctionCheck]:
        cases = _checked(self.function, own(reference))
        runs = [self._trusted(run, reference) for run in reference.calls(self.function, cases)]
        returned = [run for run in runs if run.ending == "returned"]
        if any(run.value is not None for run in returned):
            return cases, runs, self
        # A function that returns nothing is there for what it prints, or does to its arguments.
        prints = any(run.output.strip() for run in returned)
        changes = not all(same_value(run.args, run.args_after) for run in returned)
        if not prints and not changes and len(returned) == len(cases):
            raise AssignmentError(
                f"in these cases the reference's {self.function} returns, prints and changes nothing, "
                "so an empty function would pass; add a case in which it does"
            )
        implied = replace(
            self, prints=self.prints or prints, changes_arguments=self.changes_arguments or changes
        )
        return cases, runs, implied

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

    def _trusted(self, run: Run, reference: Student) -> Run:
        call = call_text(self.function, run.args)
        if run.ending == "missing":
            names = [function.name for function in reference.functions if not function.inside]
            hint = did_you_mean(self.function, names) if names else "for a script, use compare_dialogue."
            raise AssignmentError(f"the reference has no function {self.function}: {hint}")
        if run.ending == "signature":
            raise AssignmentError(
                f"the reference cannot be called as {call}; a tuple holds a call's arguments, "
                "and anything else is one argument"
            )
        if not is_plain(run.value):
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


def _checked(function: str, given: Iterable[object]) -> list[Case]:
    cases = list(map(as_case, given))
    if not cases:
        raise AssignmentError(f"there are no cases for {function}")
    for case in cases:
        if not isinstance(case.args, (tuple, list)):
            raise AssignmentError(f"Case takes a tuple of arguments, such as ({case.args!r},)")
        if not is_plain(case.args):
            raise AssignmentError(
                f"the arguments of {call_text(function, case.args)} are not plain data; "
                "use numbers, text, None, lists, tuples, sets and dicts"
            )
    # Smallest first, so that the case shown is the easiest one to follow by hand.
    return sorted(cases, key=_size)


def _printout(reference: Student, function: str, related: Cases) -> Printout:
    runs = reference.calls(function, _checked(function, related(reference)))
    return Printout([run for run in runs if run.ending == "returned"], reference.wording)


def _size(case: Case) -> tuple[int, str]:
    text = canonical((case.args, list(case.keys)))
    return len(text), text


def _usual_cause(comparison: Comparison) -> Diagnosis | None:
    if comparison.value is None:
        return cause("returns-nothing")
    if isinstance(comparison.value, str) and type(comparison.expected) in (int, float):
        return cause("returns-text")
    return None

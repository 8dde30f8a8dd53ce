"""Compares a function's results with the reference's."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from grader.checks.assignment import outcome
from grader.checks.assignment.cases import Cases, require_sound
from grader.checks.assignment.object_doubts import mind_the_objects
from grader.checks.assignment.student import Student
from grader.checks.assignment.wrong_value import first_wrong_item, shown_beside
from grader.checks.compare.files import files_failure, same_lines
from grader.checks.compare.printout import Printout
from grader.checks.compare.values import is_plain, same_value
from grader.core.errors import AssignmentError, did_you_mean
from grader.core.results import Note
from grader.core.texts import OwnCatalogue, join
from grader.feedback.diagnoses import cause, pattern_in, usual_cause
from grader.feedback.endings import add_the_rest_of_the_case, not_raised
from grader.feedback.failure import Diagnosis, Failure
from grader.runner.request import Case, Request, as_case
from grader.runner.run import Run, call_text
from grader.runner.values import canonical, show

say = OwnCatalogue("judging")

_CALLED_AGAIN = 10  # of the smallest cases, twice over in one process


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
    own: Cases
    related: Cases  # other checks' too: what the reference prints in them is a wrong answer here
    function: str
    tolerance: float
    raises: tuple[str, ...]
    changes_arguments: bool
    prints: bool
    diagnoses: Sequence[Diagnosis]
    partial: bool
    ordered: bool
    repeatable: bool
    writes: tuple[str, ...]
    only_prints: bool = False  # so whatever it returns is of no account

    def judge(self, student: Student) -> list[Run]:
        # The cases depend on the seed alone, so this serves every student.
        cases, references, check = student.reference.once(self._prepare)
        comparisons = check._compare(student, cases, references)
        failures = check._failures(comparisons)
        if student.reference.once(self._is_by_chance):
            outcome.mind_the_draw(
                student, [c.run for c, failed in zip(comparisons, failures, strict=True) if failed]
            )
        failed = [(c.run, c.reference) for c, failure in zip(comparisons, failures, strict=True) if failure]
        mind_the_objects(student, failed, self.tolerance)
        if check.prints and student is student.reference:
            outcome.mind_the_noise(student, references)
        again = student.reference.once(check._repeated)
        if again and not any(failures) and any(comparison.run._left_a_trace for comparison in comparisons):
            check._try_again(student, again)
        if any(failures) and all(
            c.run.ending == "returned" for c in comparisons if c.reference.ending == "returned"
        ):
            check._explain(student, cases, comparisons, failures, self)
        for failure, comparison in zip(failures, comparisons, strict=True):
            if failure:
                add_the_rest_of_the_case(failure, comparison.run, comparison.reference)
                break
        outcome.raise_first(failures, self.partial)
        return [comparison.run for comparison in comparisons]

    def cases(self, reference: Student) -> list[Case]:
        return checked_cases(self.function, self.own(reference))

    def runs(self, program: Student, cases: Sequence[Case]) -> Iterator[Run]:
        return program._calls(self.function, cases, self.writes)

    def is_answer(self, run: Run) -> bool:
        """Returns whether a run of the reference is one that a student can be held to."""
        return is_plain(run.value) and (run.ending == "returned" or bool(self._asked_to_raise(run)))

    def failures(self, student: Student) -> list[tuple[Case, Failure | None]]:
        cases, references, check = student.reference.once(self._prepare)
        return list(zip(cases, check._failures(check._compare(student, cases, references)), strict=False))

    def _prepare(self, reference: Student) -> tuple[list[Case], list[Run], FunctionCheck]:
        cases = self.cases(reference)
        runs = [self._trusted(run, reference) for run in reference._calls(self.function, cases, self.writes)]
        returned = [run for run in runs if run.ending == "returned"]
        if any(run.value is not None for run in returned):
            return cases, runs, self
        # A function that returns nothing is there for what it prints or writes, or does to its arguments.
        prints = any(run.output.strip() for run in returned)
        changes = not all(same_value(run.args, run.args_after, ordered=self.ordered) for run in returned)
        if not prints and not changes and not any(run.files for run in runs) and len(returned) == len(cases):
            raise AssignmentError(
                f"in these cases the reference's {self.function} returns, prints and changes nothing, "
                "so an empty function would pass; add a case in which it does"
            )
        implied = replace(
            self,
            prints=self.prints or prints,
            changes_arguments=self.changes_arguments or changes,
            only_prints=prints,
        )
        return cases, runs, implied

    def _is_by_chance(self, reference: Student) -> bool:
        for case, run in zip(*reference.once(self._prepare)[:2], strict=True):
            for other in (
                reference._calls(self.function, [case] * (outcome.OTHER_DRAWS + 1), self.writes)
                if run._drew
                else ()
            ):
                if not same_value(other.value, run.value) or other.output != run.output:
                    return True
        return False

    def _compare(self, student: Student, cases: list[Case], references: list[Run]) -> list[Comparison]:
        comparisons = []
        for run, reference in zip(student._calls(self.function, cases, self.writes), references, strict=True):
            comparisons.append(Comparison(run, reference, student))
            if run.ending not in ("returned", "crashed") and not self.partial:
                break  # such an ending costs a process, and perhaps the whole time limit
        return comparisons

    def _failures(self, comparisons: list[Comparison]) -> list[Failure | None]:
        """One for each call. A wrong value is explained once, by what all the wrong ones have in common."""
        agreed = list(map(self._agrees, comparisons))
        wrong = [comparison for comparison, agrees in zip(comparisons, agreed, strict=True) if not agrees]
        of_value = self._failure(wrong, comparisons) if wrong else None
        failures = []
        for comparison, agrees in zip(comparisons, agreed, strict=True):
            run, reference = comparison.run, comparison.reference
            if not agrees or run.ending != "returned" or (wrong and not self.partial):
                failures.append(None if agrees else of_value)
                continue
            failure = files_failure(run, reference, self.writes, same_lines)
            if self.prints:
                printout = comparison.student.reference.once(_printout, self.function, self.related)
                failure = printout.failure(run, reference) or failure
                outcome.mind_a_bare_none(comparison.student, run, reference)
            failures.append(failure)
        return failures

    def _explain(
        self,
        student: Student,
        cases: list[Case],
        comparisons: list[Comparison],
        failures: list[Failure | None],
        declared: FunctionCheck,
    ) -> None:
        """Where no diagnosis applied: a slip whose undoing mends every case or, failing that, a pattern."""
        at, failure = next((at, failure) for at, failure in enumerate(failures) if failure)
        outcome.find_slip(student, failure, self.function, declared, cases[at])
        wrong = [(c.value, c.expected) for c, failed in zip(comparisons, failures, strict=True) if failed]
        failure.diagnosis = failure.diagnosis or pattern_in(wrong, len(comparisons))

    def _repeated(self, reference: Student) -> list[Run]:
        """The calls to make one after another, if the reference answers them as it does when it is fresh."""
        cases, runs, _ = reference.once(self._prepare)
        again = []
        for case, run in zip(cases, runs, strict=True):
            if run.ending == "returned" and not (case.keys or case.files or case.argv or self.writes):
                again.append(run)
        again = again[:_CALLED_AGAIN] * 2
        if any(run._left_a_trace for run in again) and self._second_thoughts(reference, again):
            again = []
        if self.repeatable and not again:
            raise AssignmentError(
                f"repeatable needs cases without keys or files, which the reference's {self.function} "
                "answers alike however often it is called"
            )
        return again

    def _second_thoughts(self, program: Student, again: list[Run]) -> Failure | None:
        sequence = program._ask(Request(self.function, keys=(), steps=tuple(run.args for run in again)))
        calls = [call_text(self.function, run.args) for run in again]
        for at, fresh in enumerate(again):
            step = sequence.steps[at] if at < len(sequence.steps) else sequence
            is_right = self.only_prints or same_value(step.value, fresh.value, self.tolerance, self.ordered)
            if at < len(sequence.steps) and step.ending == "returned" and is_right:
                continue
            message = say("keeps-state", call=calls[at], before="; ".join(calls[max(at - 3, 0) : at]))
            actual = show(step.value) if step.ending == "returned" else step.crash.kind or None
            failure = Failure(
                message, expected=show(fresh.value), actual=actual, diagnosis=cause("keeps-state")
            )
            for defined in program.functions:
                if defined.name == self.function:
                    failure._point_at(defined.file, defined.line)
            return failure if at else None
        return None

    def _try_again(self, student: Student, again: list[Run]) -> None:
        failure = self._second_thoughts(student, again)
        if failure and self.repeatable:
            raise failure
        if failure:
            student._remarks.notes.append(
                Note("keeps-state", join([failure.message, cause("keeps-state").text]))
            )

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
            run.args_after, reference.args_after, self.tolerance, self.ordered
        )
        return arguments_agree and self._returns_alike(run, reference)

    def _returns_alike(self, run: Run, reference: Run) -> bool:
        return self.only_prints or same_value(run.value, reference.value, self.tolerance, self.ordered)

    def _failure(self, wrong: list[Comparison], every: list[Comparison]) -> Failure:
        first = wrong[0]
        run, reference = first.run, first.reference
        call = call_text(self.function, run.args)
        if reference.ending != "returned" and run.ending in ("returned", "crashed"):
            error = self._asked_to_raise(reference)
            message = not_raised(call, error, run)
            actual = show(run.value) if run.ending == "returned" else run.crash.kind
            return Failure(message, run, expected=error, actual=actual, diagnosis=cause("does-not-raise"))
        if run.ending != "returned":
            return first.student.failure(run)
        diagnosis = self._diagnose(wrong, every)
        if self._returns_alike(run, reference):
            expected, actual = (", ".join(map(show, r.args_after)) for r in (reference, run))
            message = say("wrong-arguments-after", call=call)
            if len(run.args_after) == len(reference.args_after) == 1:
                item = first_wrong_item(run.args_after[0], reference.args_after[0], self.tolerance)
                message = join([message, item])
            return Failure(message, run, expected=expected, actual=actual, diagnosis=diagnosis)
        expected, actual = (
            shown_beside(run.value, reference.value, self.tolerance, self.ordered),
            show(run.value),
        )
        message = say("wrong-value", call=call, expected=expected, actual=actual)
        return Failure(
            join([message, first_wrong_item(run.value, reference.value, self.tolerance)]),
            run,
            expected=expected,
            actual=actual,
            diagnosis=diagnosis
            or usual_cause(run, reference.value, [(c.run, c.expected) for c in every], first.student.tree),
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


def checked_cases(function: str, given: Iterable[object]) -> list[Case]:
    cases = list(map(as_case, given))
    if not cases:
        raise AssignmentError(f"there are no cases for {function}")
    for case in cases:
        if not isinstance(case.args, (tuple, list)):
            raise AssignmentError(f"Case takes a tuple of arguments, such as ({case.args!r},)")
        require_sound(case)
        if not is_plain(case.args):
            raise AssignmentError(
                f"the arguments of {call_text(function, case.args)} are not plain data; "
                "a function, a generator or an open file cannot be sent to a program"
            )
    # Smallest first, so that the case shown is the easiest one to follow by hand.
    return sorted(cases, key=_size)


def _printout(reference: Student, function: str, related: Cases) -> Printout:
    runs = reference.calls(function, checked_cases(function, related(reference)))
    return Printout([run for run in runs if run.ending == "returned"], reference.wording)


def _size(case: Case) -> tuple[int, str]:
    text = canonical((case.args, list(case.keys)))
    return len(text), text

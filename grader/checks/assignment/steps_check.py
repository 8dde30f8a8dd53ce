"""Runs the same statements in the student's program and in the reference, as for a class."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from grader.checks.assignment.cases import Cases
from grader.checks.assignment.object_doubts import mind_the_objects
from grader.checks.assignment.outcome import find_slip, raise_first
from grader.checks.assignment.student import Student
from grader.checks.assignment.wrong_value import first_wrong_item, shown_beside
from grader.checks.compare.printout import Printout
from grader.checks.compare.values import is_plain, same_value
from grader.core.errors import AssignmentError
from grader.core.texts import OwnCatalogue, join
from grader.feedback.diagnoses import cause, diagnose
from grader.feedback.endings import not_raised
from grader.feedback.failure import Failure, Uncallable
from grader.runner.executor import NotRun
from grader.runner.run import Run
from grader.runner.values import show

say = OwnCatalogue("judging")

Steps = tuple[str, ...]


@dataclass(frozen=True)
class _Expected:
    runs: dict[Steps, Run]
    valued: set[str]  # what is called or read in the expressions whose value counts
    printing: set[str]  # and in those that are there for what they print
    printout: Printout


@dataclass(frozen=True, eq=False)
class StepsCheck:
    own: Cases
    partial: bool
    tolerance: float
    raises: tuple[str, ...]

    def judge(self, student: Student) -> list[Run]:
        expected = student.reference.once(self._prepare)
        runs, failures = [], []
        for steps, reference in expected.runs.items():
            run = student.steps(steps)
            runs.append(replace(run, _command="; ".join(steps)))
            failures.append(self._failure(student, steps, run, reference, expected))
            if failures[-1] and not self.partial:
                break
            for _, shorter in _without_each_refusal(steps, reference) if student is student.reference else ():
                student.steps(shorter)  # so that a kit has its recording
        for steps, failure in zip(expected.runs, failures, strict=False):
            if failure:
                with suppress(NotRun):
                    self._blame_a_refused_call(student, steps, expected.runs[steps], failure)
                find_slip(student, failure, None, self, steps)
                if (step := failure._run) and step._trail and (at := step._trail.step) is not None:
                    mind_the_objects(student, [(step, expected.runs[steps].steps[at])], self.tolerance)
                break
        raise_first(failures, self.partial)
        return runs

    def cases(self, reference: Student) -> list[Steps]:
        return _checked(self.own(reference))

    def runs(self, program: Student, cases: Sequence[Steps]) -> Iterator[Run]:
        return map(program.steps, cases)

    def is_answer(self, run: Run) -> bool:
        """Returns whether a run of the reference is one that a student can be held to."""
        are_meant = all(not step.crash.kind or self._asked_to_raise(step) for step in run.steps)
        return run.ending == "returned" and are_meant and all(is_plain(step.value) for step in run.steps)

    def failures(self, student: Student) -> list[tuple[Steps, Failure | None]]:
        expected = student.reference.once(self._prepare)
        return [
            (steps, self._failure(student, steps, student.steps(steps), reference, expected))
            for steps, reference in expected.runs.items()
        ]

    def _prepare(self, reference: Student) -> _Expected:
        runs = {steps: reference.steps(steps) for steps in sorted(self.cases(reference), key=len)}
        valued, printed = set(), {}
        for steps, run in runs.items():
            if len(run.steps) < len(steps):
                raise AssignmentError(f"the reference does not finish {steps[len(run.steps)]} ({run.ending})")
            for statement, step in zip(steps, run.steps, strict=True):
                self._require_usable(statement, step)
                if step.value is not None or not statement.rstrip().endswith(")"):
                    valued.add(_subject(statement))
                if step.output.strip():
                    printed[step] = _subject(statement)
        printing = set(printed.values()) - valued - {""}
        raised = any(step.crash.kind for run in runs.values() for step in run.steps)
        if not valued - {""} and not printing and not raised:
            raise AssignmentError("no step gives or prints anything; end each case with an expression")
        return _Expected(runs, valued - {""}, printing, Printout(list(printed), reference.wording))

    def _require_usable(self, statement: str, step: Run) -> None:
        if step.crash.kind and not self._asked_to_raise(step):
            raise AssignmentError(
                f"in the reference, {statement} raises {step.crash.kind}: {step.crash.message}; "
                "an error that is meant goes in `raises=`"
            )
        if not is_plain(step.value):
            raise AssignmentError(
                f"{statement} gives {show(step.value)}, which is not plain data; "
                "assign it to a variable, and compare its attributes"
            )

    def _asked_to_raise(self, step: Run) -> str | None:
        return next((kind for kind in step.crash.bases.split() if kind in self.raises), None)

    def _failure(
        self, student: Student, steps: Steps, run: Run, reference: Run, expected: _Expected
    ) -> Failure | None:
        for at, (statement, wanted) in enumerate(zip(steps, reference.steps, strict=True)):
            step = run.steps[at] if at < len(run.steps) else replace(run, ending=_cut_short(run))
            step = replace(step, _command="; ".join(steps[: at + 1]))
            if error := self._asked_to_raise(wanted):
                if step.ending == "crashed" and error in step.crash.bases.split():
                    continue
                if step.ending == "returned" or step.crash.line:
                    message = not_raised(step._command, error, step)
                    return Failure(message, step, diagnosis=cause("does-not-raise"))
            if step.ending != "returned":
                return _unreached(student, statement, step)
            subject = _subject(statement)
            if subject in expected.valued and not same_value(step.value, wanted.value, self.tolerance):
                actual, right = show(step.value), shown_beside(step.value, wanted.value, self.tolerance)
                key = "step-value" if at else "step-value.first"
                message = say(
                    key, before="; ".join(steps[:at]), step=statement, actual=actual, expected=right
                )
                item = first_wrong_item(step.value, wanted.value, self.tolerance)
                refusals = [
                    say("step-refused", step=steps[before], error=self._asked_to_raise(earlier))
                    for before, earlier in enumerate(reference.steps[:at])
                    if earlier.crash.kind
                ]
                return Failure(join([message, item, *refusals[-1:]]), step, expected=right, actual=actual)
            if subject in expected.printing and (failure := expected.printout.failure(step, wanted)):
                return failure
        return None

    def _blame_a_refused_call(self, student: Student, steps: Steps, reference: Run, failure: Failure) -> None:
        """Gives a wrong value its cause, if both programs give the right one without a call that was refused."""
        step = failure._run
        at = step._trail.step if step and step._trail and step.ending == "returned" else None
        if not step or at is None or failure.diagnosis:
            return
        wanted = reference.steps[at].value
        for refused, shorter in _without_each_refusal(steps, reference):
            if refused >= at or wanted is None or same_value(step.value, wanted, self.tolerance):
                return
            others = [
                run for one in (student, student.reference) for run in one.steps(shorter).steps[at - 1 : at]
            ]
            if len(others) == 2 and all(same_value(run.value, wanted, self.tolerance) for run in others):
                slots = {"call": steps[refused], "step": steps[at], "expected": show(others[0].value)}
                failure.message = join([failure.message, say("step-refused.changes", **slots)])
                failure.diagnosis = cause("refused-call-changes")
                if (crash := student.steps(steps).steps[refused].crash).line:
                    failure._point_at(crash.file, crash.line)
                return


def _without_each_refusal(steps: Steps, reference: Run) -> list[tuple[int, Steps]]:
    """Returns each step before the last that raises an error, with the steps that are left without it."""
    refused = [at for at, step in enumerate(reference.steps[:-1]) if step.crash.kind]
    return [(at, (*steps[:at], *steps[at + 1 :])) for at in refused]


def _cut_short(run: Run) -> str:
    return "died" if run.ending == "returned" else run.ending


def _unreached(student: Student, statement: str, step: Run) -> Failure:
    """An error in the statement itself, rather than in the student's code, means that something is missing."""
    crash = step.crash
    if step.ending != "crashed" or crash.line:
        return student.failure(step)
    if crash.kind == "NameError":
        return Uncallable(say("missing-name", name=crash.name), step, diagnosis=cause("missing-name"))
    if crash.kind == "AttributeError" and crash.name and "NoneType" not in crash.message:
        message = say("missing-member", step=statement, name=crash.name)
        return Uncallable(message, step, diagnosis=cause("missing-member"))
    message = say("ending.crashed", what=step._command, error=f"{crash.kind}: {crash.message}")
    return Uncallable(message, step, diagnosis=diagnose(crash, student))


def _subject(statement: str) -> str:
    """What an expression is about, such as `perimetro` in `t.perimetro()`. Other statements give no value."""
    node = ast.parse(statement).body[0]
    if not isinstance(node, ast.Expr):
        return ""
    called = node.value.func if isinstance(node.value, ast.Call) else node.value
    return called.attr if isinstance(called, ast.Attribute) else ast.unparse(called)


def _checked(given: Iterable[object]) -> list[Steps]:
    cases = []
    for steps in given:
        if isinstance(steps, str) or not isinstance(steps, Sequence) or not steps:
            raise AssignmentError('each case is a list of statements, such as ["p = Pilha()", "p.vazia()"]')
        for statement in steps:
            try:
                (_,) = ast.parse(statement).body
            except (SyntaxError, ValueError, TypeError):
                raise AssignmentError(f"{statement!r} is not one Python statement") from None
        cases.append(tuple(statement.strip() for statement in steps))
    if not cases:
        raise AssignmentError("there are no cases")
    return cases


def names_called(cases: Iterable[object]) -> list[str]:
    """The classes and functions that the steps expect of a program."""
    names = []
    for steps in _checked(cases):
        nodes = list(ast.walk(ast.parse("\n".join(steps))))
        own = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
        for node in nodes:
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
                names += (
                    [node.func.id] if node.func.id not in own and not hasattr(builtins, node.func.id) else []
                )
    return names

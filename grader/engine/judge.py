"""Runs an assignment's checks on one submission."""

from __future__ import annotations

import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from grader.assignment.assignment import Check
from grader.assignment.loader import Exercise
from grader.assignment.student import FUNCTIONS, Student
from grader.course.settings import Settings
from grader.errors import AssignmentError, InputError, RunnerError, did_you_mean
from grader.explain.evidence import to_evidence
from grader.explain.failure import Blocked, Exhibit, Failure
from grader.results import COMPILES, Evidence, Judgement, Note, Submission, Verdict
from grader.runner.executor import Executor, Runner
from grader.runner.run import Run
from grader.runner.values import show
from grader.texts import OwnCatalogue, Text, as_text

say = OwnCatalogue("judging")


class Judge:
    """Keeps one back end and the reference's runs, for any number of submissions."""

    def __init__(
        self, exercise: Exercise, settings: Settings, runner: Runner, reference: Executor | None = None
    ) -> None:
        """`reference` answers for the solution, as a kit's recording does. By default `runner` runs that too."""
        self.exercise = exercise
        self.assignment = exercise.assignment
        self.settings = settings
        self.limits = exercise.limits(settings.limits)
        self._runner = runner
        self._reference = _Hearing(
            self, exercise.solution, reference or self._executor(exercise.solution), None
        )

    def __enter__(self) -> Judge:
        return self

    def __exit__(self, *error: object) -> None:
        self.rest()

    def rest(self) -> None:
        """Ends every process. They start again when needed."""
        with suppress(RunnerError):
            self._reference.executor.close()
        self._runner.close()

    @property
    def reference(self) -> Student:
        return self._reference.student

    def reference_messages(self) -> dict[str, dict[str, str]]:
        """After `try_reference`: each wording check's scored forms, as the reference prints them."""
        free = self.settings.free_messages
        return {
            id: {f: line for f, line in forms.items() if f not in free}
            for id, forms in self._reference.messages.items()
        }

    def try_reference(self) -> None:
        """An assignment whose own solution does not earn full marks must grade nobody."""
        for check in self.assignment._checks.values():
            verdict = self._reference.verdict(check.criterion.id)
            if verdict.status == "error":
                raise AssignmentError(verdict.message.en)
            if verdict.status == "failed" and (check.criterion.points or verdict.id == COMPILES):
                place = "{}:{}: ".format(*check.declared_at) if check.declared_at[0] else ""
                raise AssignmentError(
                    f"{place}{self.assignment.file} itself fails {verdict.id}: {verdict.message.en}"
                )
        self._reference.executor.close()
        forms = [form for forms in self._reference.messages.values() for form in forms]
        for form in self.settings.free_messages:
            if form not in forms:
                raise InputError(
                    f"free_messages names an unknown message, '{form}': {did_you_mean(form, forms)}"
                )

    def judge(
        self,
        submission: Submission,
        only: Iterable[str] | None = None,
        whole: bool = False,
        until_failure: bool = False,
    ) -> Judgement:
        """`whole` keeps every run as evidence, uncut. A failure of the machinery is tried once more.

        With `until_failure`, the verdicts end at the first check that does not pass.
        """
        checks = list(self.assignment._checks if only is None else only)
        started = time.perf_counter()
        for _ in range(2):
            try:
                judgement = self._hear(submission, checks, whole, until_failure)
                break
            except RunnerError as error:
                self.rest()
                judgement = Judgement(error=str(error))
        return replace(judgement, seconds=time.perf_counter() - started)

    def _hear(self, submission: Submission, checks: list[str], whole: bool, until_failure: bool) -> Judgement:
        hearing = _Hearing(self, submission, self._executor(submission), self._reference.student, whole)
        verdicts: tuple[Verdict, ...] = ()
        try:
            for check in checks:
                verdicts += (hearing.verdict(check),)
                if until_failure and verdicts[-1].status != "passed":
                    break
        finally:
            hearing.executor.close()
        student = hearing.student
        imports = [
            Note("import-failed", say("import-failed", line=crash.line, error=crash.message))
            for crash in student._failed_imports.values()
        ]
        error = next((verdict.message.en for verdict in verdicts if verdict.status == "error"), None)
        return Judgement(verdicts, tuple(imports), (*student._doubts.values(), *imports[:1]), error)

    def _executor(self, submission: Submission) -> Executor:
        with_data = replace(
            submission, data=(*submission.data, *self.exercise.data)
        )  # the assignment's files win
        return self._runner.executor(with_data)


class _Hearing:
    """One submission's verdicts, each reached when it is first asked for."""

    def __init__(
        self,
        judge: Judge,
        submission: Submission,
        executor: Executor,
        reference: Student | None,
        whole: bool = False,
    ) -> None:
        self.executor = executor
        self._assignment = judge.assignment
        self._exercise = judge.exercise
        self._submission = submission
        self._whole = whole
        self.messages: dict[str, dict[str, str]] = {}
        self._verdicts: dict[str, Verdict | None] = {}
        self.student = Student(
            executor, judge.settings, judge.limits, judge.assignment.functions, reference, self._passed
        )

    def verdict(self, id: str) -> Verdict:
        if id not in self._assignment._checks:
            raise AssignmentError(f"there is no check {id!r}")
        if id not in self._verdicts:
            self._verdicts[id] = None
            try:
                self._verdicts[id] = self._reach(self._assignment._checks[id])
            except BaseException:
                del self._verdicts[id]
                raise
        verdict = self._verdicts[id]
        if verdict is None:
            raise AssignmentError(f"the check {id} depends on itself")
        return verdict

    def _passed(self, id: str) -> bool:
        verdict = self.verdict(id)
        if verdict.status == "error":
            raise AssignmentError(f"it depends on {id}, which could not be judged")
        return verdict.status == "passed"

    def _reach(self, check: Check) -> Verdict:
        id = check.criterion.id
        refusal = self._submission.refusal
        if id == COMPILES and refusal:
            return Verdict(id, "failed", None, refusal.code, refusal.text)
        try:
            return self._run(check)
        except RunnerError:
            raise
        except (Exception, SystemExit) as error:  # the author's mistake is never the student's zero
            return Verdict(id, "error", as_text(self._exercise.blame(error, check.declared_at)))

    def _run(self, check: Check) -> Verdict:
        id = check.criterion.id
        try:
            for needed in check.needs:
                if not self._passed(needed):
                    raise Blocked(needed)
            shown = check.body(self.student)
            while self.student._messages_read:
                read = self.student._messages_read.pop()
                for message in read if self.student.reference is self.student else ():
                    self.messages.setdefault(id, {}).setdefault(message.forms[0], message.lines[-1].rstrip())
            return self._passing(id, shown)
        except Blocked as blocked:
            return self._blocked(id, blocked.by)
        except Failure as failure:
            under_way = self._verdicts.get(FUNCTIONS, True) is None
            named_elsewhere = FUNCTIONS in self._assignment._checks and not under_way
            if failure._uncallable and named_elsewhere and not self._passed(FUNCTIONS):
                return self._blocked(id, FUNCTIONS)
            diagnosis = failure.diagnosis
            name, explanation = (diagnosis.name, as_text(diagnosis.text)) if diagnosis else (None, None)
            return Verdict(
                id, "failed", failure.message, name, explanation, None, self._evidence(failure._exhibits)
            )

    def _passing(self, id: str, shown: Run | Sequence[Run] | None) -> Verdict:
        runs = [shown] if isinstance(shown, Run) else [] if shown is None else shown
        if not isinstance(runs, Sequence) or not all(isinstance(run, Run) for run in runs):
            raise AssignmentError(
                f"a check passes by returning and fails by raising Failure; it returned {shown!r}"
            )
        exhibits = [Exhibit(run, remark=_returned(run)) for run in (runs if self._whole else runs[-1:])]
        finding = say("passed-runs", count=len(runs)) if len(runs) > 1 else None
        return Verdict(id, "passed", finding, evidence=self._evidence(exhibits))

    def _blocked(self, id: str, by: str) -> Verdict:
        cause = self.verdict(by)
        if cause.status in ("passed", "error"):
            raise AssignmentError(f"{id} is blocked by {by}, which did not fail")
        by = cause.blocked_by or by
        return Verdict(id, "blocked", say("blocked", check=by), blocked_by=by)

    def _evidence(self, exhibits: Sequence[Exhibit]) -> tuple[Evidence, ...]:
        return tuple(to_evidence(e, self._submission, self._whole) for e in exhibits if e != Exhibit())


def _returned(run: Run) -> Text | None:
    return say("returned", value=show(run.value)) if run.args and run.ending == "returned" else None

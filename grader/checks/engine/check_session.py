"""One submission's checks, each run when it is first asked for."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from grader.checks.assignment.assignment import Check
from grader.checks.assignment.loader import LoadedAssignment
from grader.checks.assignment.student import Remarks, Student
from grader.checks.engine.fit import is_rule
from grader.checks.engine.pointer import Pointer
from grader.core.errors import AssignmentError, CannotConfine, RunnerError
from grader.core.results import COMPILES, Evidence, Note, Submission, Verdict
from grader.core.results.verdict import by_urgency
from grader.core.settings import Settings
from grader.core.texts import OwnCatalogue, as_text
from grader.feedback.failure import Blocked, Doubtful, Failure, Uncallable, evidence_of, fitted
from grader.runner import sandbox
from grader.runner.executor import Executor, NotRun, Unavailable
from grader.runner.request import Case, as_case
from grader.runner.run import Run
from grader.runner.values import show

say = OwnCatalogue("judging")

FUNCTIONS = "file.functions"
NOT_RUN, NOT_CHECKED = "not-run", "not-checked"

_TRACED = 2  # failures: the first to fix, and the one that takes its place after an appeal
_KIT_SEEDS = (0, -1)  # those that `grader kit` chooses between


@dataclass(frozen=True)
class CheckResult:
    verdict: Verdict
    remarks: Remarks


class CheckSession:
    """Hidden checks get a student of their own, so nothing that a program does in them shows in an open one."""

    def __init__(
        self,
        loaded: LoadedAssignment,
        settings: Settings,
        submission: Submission,
        executor_for: Callable[[bool], Executor],
        reference: Student | None = None,
        whole: bool = False,
    ) -> None:
        """`executor_for` is told whether the checks are hidden. With no `reference`, this is the reference's."""
        self.results: dict[str, CheckResult] = {}
        self._loaded = loaded
        self._settings = settings
        self._submission = submission
        self._executor_for = executor_for
        self._reference = reference
        self._whole = whole
        self._students: dict[bool, Student] = {}
        self._under_way: set[str] = set()
        self._failures: dict[str, Failure] = {}
        self._unavailable: dict[str, Unavailable] = {}
        self._pointers: dict[Student, Pointer] = {}

    def student(self, hidden: bool = False) -> Student:
        hidden = hidden and self._reference is not None  # nobody reads the reference's feedback
        if hidden not in self._students:
            limits = self._loaded.limits(self._settings.limits)
            asked_for = self._loaded.assignment.functions
            self._students[hidden] = Student(
                self._executor_for(hidden),
                self._submission.sources,
                self._settings,
                limits,
                asked_for,
                self._reference,
                self._passed,
                self._loaded.assignment.packages,
                self._loaded.checks,
            )
        return self._students[hidden]

    def end_processes(self) -> None:
        for student in self._students.values():
            student._executor.close()

    def verdict(self, id: str) -> Verdict:
        if id in self.results:
            return self.results[id].verdict
        if id not in self._loaded.checks:
            raise AssignmentError(f"there is no check {id!r}")
        if id in self._under_way:
            raise AssignmentError(f"the check {id} depends on itself")
        check = self._loaded.checks[id]
        student = self.student(check.criterion.hidden)
        remarks, outer = Remarks(), student._remarks  # one check may ask for another's verdict
        student._remarks = remarks
        self._under_way.add(id)
        try:
            self.end_processes()  # no process serves two checks
            self.results[id] = CheckResult(self._located(self._reach(check, student)), remarks)
        finally:
            self._under_way.remove(id)
            student._remarks = outer
            self.end_processes()
        return self.results[id].verdict

    def traced(self, verdicts: Sequence[Verdict]) -> list[Verdict]:
        """The verdicts, with the first open failures' trace tables. Runs are repeated only when none can change."""
        losses = [(verdict, self._loss(verdict)) for verdict in verdicts]
        needed = {verdict.blocked_by for verdict in verdicts}
        costly = {verdict.id for verdict, lost in losses if lost or verdict.id in needed}
        urgent = [one.id for one in by_urgency(losses) if one.id in costly and not self._is_hidden(one.id)]
        told = []
        for verdict in verdicts:
            failure = self._failures.get(verdict.id)
            if failure and verdict.id in urgent[:_TRACED]:
                evidence = self._pointer(verdict).with_trace_table(failure)
                verdict = replace(verdict, evidence=self._fit(verdict.id, evidence))
            elif failure and not verdict.location and self._pointer(verdict).needs_a_repeat(failure):
                evidence = self._pointer(verdict).located(failure, may_repeat=True)
                verdict = replace(verdict, evidence=self._fit(verdict.id, evidence))
            told.append(verdict)
        return told

    def _loss(self, verdict: Verdict) -> Decimal:
        criterion = self._loaded.checks[verdict.id].criterion
        points = self._settings.weights.get(verdict.id, criterion.points)
        if verdict.id in self._settings.off:
            return Decimal(0)
        return points - verdict.earned(points)

    def _located(self, verdict: Verdict) -> Verdict:
        failure = self._failures.get(verdict.id)
        if failure is None:
            return verdict
        pointer = self._pointer(verdict)
        evidence = self._fit(verdict.id, pointer.located(failure))
        return replace(verdict, evidence=evidence, is_stop=pointer.is_stop(failure))

    def _is_hidden(self, id: str) -> bool:
        return self._loaded.checks[id].criterion.hidden

    def _pointer(self, verdict: Verdict) -> Pointer:
        student = self.student(self._is_hidden(verdict.id))
        if student not in self._pointers:
            self._pointers[student] = Pointer(student)
        return self._pointers[student]

    def _passed(self, id: str) -> bool:
        verdict = self.verdict(id)
        if id in self._unavailable:
            raise self._unavailable[id]
        if verdict.status == "error":
            raise AssignmentError(f"it depends on {id}, which could not be judged")
        return verdict.status == "passed"

    def _reach(self, check: Check, student: Student) -> Verdict:
        id = check.criterion.id
        refusal: Note | None = self._submission.refusal
        if id == COMPILES and refusal:
            return Verdict(id, "failed", None, refusal.code, refusal.text)
        try:
            return self._unless_lacking(self._run(check, student), check, student)
        except Unavailable as missing:
            self._unavailable[id] = missing
            return Verdict(id, "unchecked", missing.text)
        except NotRun:
            return Verdict(id, "failed", say("not-run"), NOT_RUN, say("why.not-run"))
        except (RunnerError, CannotConfine):
            raise
        except (Exception, SystemExit) as error:  # the author's mistake is never the student's zero
            return Verdict(id, "error", as_text(self._loaded.blame(error, check.declared_at)))

    def _unless_lacking(self, verdict: Verdict, check: Check, student: Student) -> Verdict:
        """Once a program has needed what the sandbox does not have, a failure says nothing about it."""
        lack = sandbox.lack_in(student._executor.noted)
        if not lack or verdict.status != "failed" or is_rule(check):
            return verdict
        self._failures.pop(verdict.id, None)
        text, at_desk = (sandbox.say(key, lack=lack) for key in ("review", "review.desk"))
        student._remarks.review.append(Note(NOT_CHECKED, text, at_desk=at_desk))
        why = sandbox.say("why.not-checked", lack=lack)
        # The cases that passed keep their share.
        return replace(
            verdict,
            finding=sandbox.say("not-checked"),
            diagnosis=NOT_CHECKED,
            explanation=why,
            is_doubtful=True,
            other_words=(),
        )

    def _run(self, check: Check, student: Student) -> Verdict:
        id = check.criterion.id
        try:
            for needed in check.needs:
                # The stand-in for a solution passes nothing, and must still try every test file.
                if not self._passed(needed) and (self._reference or self._loaded.has_solution):
                    raise Blocked(needed)
            return self._passing(id, check.body(student))
        except Blocked as blocked:
            return self._blocked(id, blocked.by)
        except Failure as failure:
            named_elsewhere = FUNCTIONS in self._loaded.checks and FUNCTIONS not in self._under_way
            if isinstance(failure, Uncallable) and named_elsewhere and not self._passed(FUNCTIONS):
                return self._blocked(id, FUNCTIONS)
            student._add_cause(failure)
            diagnosis = failure.diagnosis
            name, explanation = (diagnosis.name, as_text(diagnosis.text)) if diagnosis else (None, None)
            self._failures[id], is_doubtful = failure, isinstance(failure, Doubtful)
            verdict = Verdict(
                id, "failed", failure.message, name, explanation, None, (), failure._share, is_doubtful
            )
            is_fixed = _is_on_a_fixed_case(check, failure._run, student._has_drawn)
            title = as_text(diagnosis.title) if diagnosis and diagnosis.title else None
            return replace(verdict, is_fixed=is_fixed, other_words=failure._other_words, cause_title=title)

    def _passing(self, id: str, shown: Run | Sequence[Run] | None) -> Verdict:
        runs = [shown] if isinstance(shown, Run) else [] if shown is None else shown
        if not isinstance(runs, Sequence) or not all(isinstance(run, Run) for run in runs):
            raise AssignmentError(
                f"a check passes by returning and fails by raising Failure; it returned {shown!r}"
            )
        evidence = []
        for run in runs if self._whole else runs[-1:]:
            remark = say("returned", value=show(run.value)) if run.args and run.ending == "returned" else None
            evidence.append(evidence_of(run, remark=remark))
        finding = say("passed-runs", count=len(runs)) if len(runs) > 1 else None
        return Verdict(id, "passed", finding, evidence=self._fit(id, evidence, has_passed=True))

    def _blocked(self, id: str, by: str) -> Verdict:
        cause = self.verdict(by)
        if by in self._unavailable:
            raise self._unavailable[by]
        if cause.status in ("passed", "error"):
            raise AssignmentError(f"{id} is blocked by {by}, which did not fail")
        by = cause.blocked_by or by
        # What an author's own check found may be anything, so only our comparisons count as plain.
        is_doubtful = self.verdict(by).is_doubtful or not self._loaded.checks[by].is_ours
        return Verdict(id, "blocked", say("blocked", check=by), blocked_by=by, is_doubtful=is_doubtful)

    def _fit(self, id: str, evidence: Sequence[Evidence], has_passed: bool = False) -> tuple[Evidence, ...]:
        with_files = not self._is_hidden(id) and (self._whole or not has_passed)
        sources, language = self._submission.sources, self._loaded.assignment._language
        command = " ".join(language.command(sources[0].name)) if sources else ""
        every = (fitted(one, sources, command, self._whole, with_files) for one in evidence)
        return tuple(one for one in every if one != Evidence())


def _is_on_a_fixed_case(check: Check, run: Run | None, has_drawn: bool) -> bool:
    """Whether the failure would show again under another seed, such as a kit's.

    `has_drawn` tells whether any check has drawn for this student yet, since checks may share their runs.
    """
    if run and run._drew:
        return False
    if check.comparing is None:
        return not has_drawn
    if not callable(check.comparing.cases):
        return True
    if run is None or run.steps:
        return False
    return all(any(_is_of(run, case) for case in check.cases(seed)) for seed in _KIT_SEEDS)


def _is_of(run: Run, given: object) -> bool:
    if run.function is None and isinstance(given, (list, tuple)):
        given = Case(keys=given)
    case = as_case(given)
    if case.files:  # a run does not keep them, so there is no telling
        return False
    keys, argv = [str(key) for key in case.keys], [str(word) for word in case.argv]
    return (repr(tuple(case.args)), keys, argv) == (repr(run.args), list(run.typed), list(run.argv))

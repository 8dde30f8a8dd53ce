"""Runs an assignment's checks on one submission."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import cached_property, partial

from grader.checks.assignment.loader import LoadedAssignment
from grader.checks.assignment.student import Student, window_imports
from grader.checks.engine import elsewhere, newer_python
from grader.checks.engine.check_session import NOT_CHECKED, CheckSession
from grader.checks.engine.fit import Fit, is_rule, script_cases, script_fit
from grader.checks.engine.novelties import novelties_in
from grader.checks.engine.remarks import remarks_on
from grader.core.errors import (
    AssignmentError,
    CannotConfine,
    InputError,
    RunnerError,
    explain,
    suggestion,
)
from grader.core.results import COMPILES, Judgement, Note, Submission, Verdict
from grader.core.settings import Settings
from grader.core.texts.newer_syntax import Novelty
from grader.intake.program.notebook import without_newer_cells
from grader.languages.python.syntax import count_defined, parses
from grader.runner import sandbox
from grader.runner.executor import Executor, Unavailable
from grader.runner.live import LiveRunner, overlaid
from grader.runner.program import Program
from grader.runner.recording import Recorder


class Judge:
    """Keeps the reference's runs, for any number of submissions."""

    def __init__(
        self,
        loaded: LoadedAssignment,
        settings: Settings,
        runner: LiveRunner,
        reference: Recorder | None = None,
    ) -> None:
        """`reference` answers for the solution, as a kit's recording does. By default `runner` runs that too."""
        self._loaded = loaded
        self._settings = settings
        self._runner = runner
        # A program may have the course's year written into it, and so may the solution.
        deadline = settings.deadline
        year = deadline.local(deadline.due).year if deadline else settings.year or date.today().year
        runner.year = reference.keep_year(year) if reference else year
        self._elsewhere = runner.elsewhere()
        self._elsewhere.year = runner.year
        self.on_check: Callable[[str], None] = lambda id: None  # told as each one starts
        executor = reference or self.executor(loaded.solution, hidden=True)
        self._reference = CheckSession(loaded, settings, loaded.solution, lambda _: executor)

    def __enter__(self) -> Judge:
        return self

    def __exit__(self, *error: object) -> None:
        self.rest()

    def rest(self) -> None:
        """Ends every process. They start again when needed."""
        with suppress(RunnerError):
            self._reference.end_processes()
        self._runner.close()
        self._elsewhere.close()

    def reference(self) -> Student:
        return self._reference.student()

    def reference_messages(self) -> dict[str, dict[str, str]]:
        """After `try_reference`: each wording check's scored forms, as the reference prints them."""
        printed: dict[str, dict[str, str]] = {}
        for id, result in self._reference.results.items():
            for message in result.remarks.messages:
                if message.forms[0] not in self._settings.free_messages:
                    printed.setdefault(id, {}).setdefault(message.forms[0], message.lines[-1].rstrip())
        return printed

    def reference_warnings(self) -> dict[str, list[str]]:
        """After `try_reference`: what each check has to tell the author."""
        return {id: result.remarks.warnings for id, result in self._reference.results.items()}

    def try_reference(self) -> None:
        """An assignment whose own solution does not earn full marks must grade nobody."""
        self._require_the_same_elsewhere()
        try:
            self._require_full_marks()
        except AssignmentError as error:
            modules = {name.partition(".")[0] for name in window_imports(self._loaded.solution.sources)}
            if unsupported := sorted(modules.difference(self._loaded.assignment.packages)):
                raise AssignmentError(
                    f"{self._loaded.solution.path}: {unsupported[0]} is not supported, because programs run "
                    "without a window. Check only functions that do not draw, or mark the drawing by hand."
                    f"\n{error}"
                ) from None
            raise
        results = self._reference.results.values()
        forms = dict.fromkeys(message.forms[0] for result in results for message in result.remarks.messages)
        for form in self._settings.free_messages:
            if form not in forms:
                raise InputError(explain("settings.free-messages", form=form, hint=suggestion(form, forms)))

    def _require_the_same_elsewhere(self) -> None:
        """Otherwise what is expected here would not be what the teacher saw."""
        solution = self._loaded.solution
        doubt = self._loaded.has_solution and self._runner.doubt_about(solution)
        for verdict in self._judge_on(solution, self._elsewhere).verdicts if doubt else ():
            if verdict.status != self._reference.verdict(verdict.id).status:
                raise AssignmentError(
                    elsewhere.say(f"{doubt}.solution", file=solution.path, check=verdict.id)
                )

    def _require_full_marks(self) -> None:
        for id, check in self._loaded.checks.items():
            verdict = self._reference.verdict(id)
            if lack := sandbox.lack_in(self.reference()._executor.noted):
                raise sandbox.refusal(sandbox.say("solution", lack=lack))
            if id in self._settings.off:
                continue  # it is run only for the messages that it finds
            if verdict.status == "error":
                raise AssignmentError(verdict.message.en)
            if not self._loaded.has_solution:
                continue
            if verdict.status != "passed" and (check.criterion.points or id == COMPILES):
                place = "{}:{}: ".format(*check.declared_at) if check.declared_at[0] else ""
                raise AssignmentError(f"{place}{self._loaded.assignment.file} itself {self._loss(verdict)}")

    def _loss(self, verdict: Verdict) -> str:
        if verdict.blocked_by:
            return f"earns nothing on {verdict.id}, as it {self._loss(self._reference.verdict(verdict.blocked_by))}"
        return f"fails {verdict.id}: {verdict.message.en}"

    def judge(
        self,
        submission: Submission,
        only: Iterable[str] | None = None,
        whole: bool = False,
        until_failure: bool = False,
    ) -> Judgement:
        """`whole` keeps every run as evidence, uncut. A failure of the machinery is tried once more.

        With `until_failure`, the verdicts end at the first check that does not pass. Otherwise a program that
        falls short, and may need a newer Python than this one, is judged again on the sandbox's.
        """
        checks = None if only is None else list(only)
        judge_on = partial(self._judge_on, only=checks, whole=whole, until_failure=until_failure)
        judgement = judge_on(submission, self._runner)
        has_lost = any(verdict.status != "passed" for verdict in judgement.verdicts)
        if has_lost and not until_failure and (doubt := self._runner.doubt_about(submission)):
            return elsewhere.doubted(judgement, judge_on(submission, self._elsewhere), doubt)
        lacks_cells = _as_run(submission, self._runner) != submission
        may_differ = has_lost or lacks_cells or judgement.review
        novelties = self._novelties(submission) if may_differ and not until_failure else []
        if not novelties:
            return judgement
        newest = self._obstacle or self._accepted(
            judge_on(submission, self._elsewhere), judgement, novelties[0]
        )
        if isinstance(newest, Judgement):
            return newer_python.noted(newest, novelties[0], submission.sources)
        has_rules = any(is_rule(check) for id, check in self._loaded.checks.items() if id != COMPILES)
        if has_lost or (lacks_cells and has_rules):
            return newer_python.doubted(judgement, novelties, submission.sources, newest)
        return judgement

    def needs_newest(self, submission: Submission) -> bool:
        """Whether its mark comes from the sandbox's Python and not from this one. It may be judged to find out."""
        return bool(self._novelties(submission)) and newer_python.was_judged_on_newest(self.judge(submission))

    def replay(self, submission: Submission, check: str) -> Judgement:
        """That check alone, with every run kept whole, on the Python that gave the mark."""
        if self.needs_newest(submission):
            return self._judge_on(submission, self._elsewhere, [check], whole=True)
        return self.judge(submission, [check], whole=True)

    def _novelties(self, submission: Submission) -> list[Novelty]:
        return [] if self._runner.in_sandbox else novelties_in(submission.sources)

    @cached_property
    def _obstacle(self) -> Note | None:
        """Why the sandbox cannot judge this assignment's programs, if it cannot. It is built to find out."""
        if reason := sandbox.why_not_served(self._elsewhere.limits, self._elsewhere.offer):
            return Note(newer_python.NEWER_PYTHON, reason)
        try:
            self._elsewhere.python_version()  # so that no judgement's time includes a build
        except (CannotConfine, RunnerError, OSError):
            return Note(newer_python.SANDBOX_FAILED, newer_python.say("failed"))
        return None

    def _accepted(self, newest: Judgement, here: Judgement, novelty: Novelty) -> Judgement | Note:
        """Returns the sandbox's judgement, or else why this Python's stands."""
        if newest.error and not here.error:
            return Note(newer_python.SANDBOX_FAILED, newer_python.say("failed"))
        gain = self._earned(newest) - self._earned(here)
        if gain <= 0 and any(verdict.diagnosis == NOT_CHECKED for verdict in newest.verdicts):
            return Note(newer_python.NEWER_PYTHON, newer_python.say("lacked"))
        if gain < 0 and not novelty.is_syntax:  # with syntax, this Python did not read the whole program
            return Note(newer_python.NEWER_PYTHON, newer_python.say("earned-less"))
        return newest

    def _earned(self, judgement: Judgement) -> Decimal:
        """By the assignment's own points, since a stored judgement outlasts any change of the weights."""
        checks = self._loaded.checks
        return sum((one.earned(checks[one.id].criterion.points) for one in judgement.verdicts), Decimal(0))

    def _judge_on(
        self,
        submission: Submission,
        runner: LiveRunner,
        only: list[str] | None = None,
        whole: bool = False,
        until_failure: bool = False,
    ) -> Judgement:
        started = time.perf_counter()
        for _ in range(2):
            try:
                judgement = self._judge_once(submission, runner, only, whole, until_failure)
                break
            except RunnerError as error:
                self.rest()
                judgement = Judgement(error=str(error))
        return replace(judgement, seconds=time.perf_counter() - started)

    @cached_property
    def is_script(self) -> bool:
        return bool(script_cases(self._loaded, self._settings.seed))

    def fit(self, submission: Submission) -> Fit:
        """How far it behaves like this exercise, as open checks see it."""
        functions, text = self._loaded.assignment.functions, submission.sources[0].text
        fit = self._resemblance(submission)
        if fit.is_slow or fit.is_unlike or not self._telling_checks:
            return fit
        judgement = self.judge(submission, self._telling_checks)
        if judgement.error and not judgement.verdicts:
            raise RunnerError(judgement.error)
        passed = sum(verdict.status == "passed" for verdict in judgement.verdicts)
        is_slow = judgement.seconds > self._loaded.limits(self._settings.limits).cpu_seconds
        earns = any(verdict.earned(Decimal(100)) for verdict in judgement.verdicts)
        fit = replace(
            fit, passed=passed / len(self._telling_checks), is_slow=is_slow and not passed, earns=earns
        )
        if self.is_script or not functions:
            return fit
        if not count_defined(text, functions) and fit.passed < 1:
            return Fit(is_unlike=parses(text) and "(" in text, is_slow=fit.is_slow)
        could_be_called = not any(verdict.is_doubtful for verdict in judgement.verdicts)
        return replace(fit, resemblance=1.0 if could_be_called else 0.5)

    @cached_property
    def _telling_checks(self) -> list[str]:
        """Any file passes "does not use sort", so rules do not count, nor does what an empty file passes."""
        scored = []
        for id, check in self._loaded.checks.items():
            is_open = not check.criterion.hidden and id not in self._settings.off
            if is_open and check.criterion.points and not is_rule(check):
                scored.append(id)
        empty = self.judge(Submission(self._loaded.assignment._source("")), scored)
        if empty.error and not empty.verdicts:
            raise RunnerError(empty.error)
        return [verdict.id for verdict in empty.verdicts if verdict.status != "passed"]

    def _resemblance(self, submission: Submission) -> Fit:
        references = []
        with suppress(AssignmentError):  # a kit has no recording of a case that needs more than keys
            for keys in script_cases(self._loaded, self._settings.seed):
                run = self.reference().run(keys)
                references += [(keys, run)] if run.ending in ("returned", "exited") else []
        if not references or not self._loaded.assignment._language.parses(submission.sources[0].text):
            return Fit()
        limits = self._loaded.limits(self._settings.limits)
        on_newest = bool(self._novelties(submission)) and not self._obstacle
        with (
            closing(self.executor(submission, False, on_newest=on_newest)) as executor,
            suppress(Unavailable),
        ):
            program = Program(executor, limits)
            fit = Fit() if program._syntax_error else script_fit(program, references)
            return Fit() if sandbox.lack_in(executor.noted) else fit
        return Fit()

    def _judge_once(
        self,
        submission: Submission,
        runner: LiveRunner,
        only: list[str] | None,
        whole: bool,
        until_failure: bool,
    ) -> Judgement:
        loaded, off = self._loaded, self._settings.off
        session = CheckSession(
            loaded,
            self._settings,
            _as_run(submission, runner),
            partial(self._executor_on, runner, submission),
            self.reference(),
            whole,
        )
        verdicts = []
        for id in [id for id in loaded.checks if id not in off] if only is None else only:
            self.on_check(id)
            verdicts.append(session.verdict(id))
            if until_failure and verdicts[-1].status != "passed":
                break
        error = next((verdict.message.en for verdict in verdicts if verdict.status == "error"), None)
        if only is None:  # a check that is off runs only if another needs it, and then explains that one
            verdicts += [session.verdict(id) for id in off if id in session.results]
        if not error and (only is None or (whole and len(only) == 1)):  # a student will read these
            try:
                verdicts = session.traced(verdicts)
            except RunnerError:  # the verdicts stand without it
                self.rest()
        notes, review = remarks_on(session, loaded, self._settings)
        return Judgement(tuple(verdicts), notes, review, error)

    def executor(
        self, submission: Submission, hidden: bool = True, screens: bool = False, on_newest: bool = False
    ) -> Executor:
        return self._executor_on(self._elsewhere if on_newest else self._runner, submission, hidden, screens)

    def _executor_on(
        self, runner: LiveRunner, submission: Submission, hidden: bool, screens: bool = False
    ) -> Executor:
        withheld = () if hidden else self._loaded.hidden_data(self._settings.seed)
        given = [(name, content) for name, content in self._loaded.data if name not in withheld]
        data = tuple(overlaid(submission.data, given).items())
        return runner.executor(replace(_as_run(submission, runner), data=data), screens)


def _as_run(submission: Submission, runner: LiveRunner) -> Submission:
    """In a notebook, a cell that this Python cannot read must not stop the others."""
    if runner.in_sandbox or not submission.entry or not submission.entry.cells:
        return submission
    return replace(submission, entry=without_newer_cells(submission.entry))

"""Gives a failure's evidence its line, and the first failure its trace table. It changes no verdict."""

from __future__ import annotations

from dataclasses import replace

from grader.checks.assignment.student import Student
from grader.checks.compare.source import tree_of
from grader.core.results import Evidence, Location
from grader.feedback.culprits import Culprit, Culprits, is_misworded
from grader.feedback.failure import Failure, Observation, Uncallable
from grader.feedback.outline import Outline
from grader.feedback.trace_table import trace_table
from grader.runner.repeat import Trace, trace
from grader.runner.run import Run


class Pointer:
    """Finds the lines and the trace tables of one student's failures."""

    def __init__(self, student: Student) -> None:
        self._student = student
        self._outline = Outline(student._sources, tree_of)
        self._culprits = Culprits(student._sources, student.functions, self._outline)
        self._traces: dict[object, Trace | None] = {}

    def is_stop(self, failure: Failure) -> bool:
        """Whether the program crashed, hung, lacked a function, or has a menu that never gets past one question."""
        if failure._stopped or isinstance(failure, Uncallable):
            return True
        run = self._run_of(failure._evidence[0])
        if not (run and run._trail and run._trail.request.function is None and self._student._asked_for):
            return False
        is_waiting = run.ending == "waiting"
        asking = run.screens if is_waiting else run.screens[:-1]
        questions = {screen.rstrip().rpartition("\n")[2] for screen in asking}
        return len(questions) <= 1 and bool(run.typed or not is_waiting) and not is_misworded(failure)

    def located(self, failure: Failure, may_repeat: bool = False) -> list[Evidence]:
        found = []
        for seen in failure._evidence:
            culprit = None if seen.location else self._culprit(seen, failure, may_repeat)
            found.append(replace(seen, location=culprit.place) if culprit else seen)
        return found

    def needs_a_repeat(self, failure: Failure) -> bool:
        """Whether the failure is a step's or a test's, whose line is known only from a trace."""
        run = self._run_of(failure._evidence[0])
        return bool(run and run._trail and run._trail.step is not None) and not self.is_stop(failure)

    def with_trace_table(self, failure: Failure) -> list[Evidence]:
        """The located evidence, the first with a trace table. A misspelt message needs only its line."""
        first, *others = self.located(failure, may_repeat=True)
        run = self._run_of(first)
        if not run or is_misworded(failure):
            return [first, *others]
        traced = self._trace(run, self._culprit(first, failure, may_repeat=False))
        if traced and run.ending == "crashed" and not run.crash.line:
            traced = self._up_to(traced, first.location, run)
        if traced:
            steps = trace_table(traced, first.location, self._student._sources, self._outline)
            first = replace(first, trace_table=steps)
        return [first, *others]

    def _up_to(self, traced: Trace, place: Location | None, run: Run) -> Trace | None:
        """A step that fails outside the student's code must not seem to end on an earlier step's error."""
        if traced.rows[-1].raised in ("", run.crash.kind):
            return traced
        ends = [at + 1 for at, row in enumerate(traced.rows) if place and row.line == place.line]
        return traced._replace(rows=traced.rows[: ends[0]]) if ends else None

    def _culprit(self, seen: Evidence, failure: Failure, may_repeat: bool) -> Culprit | None:
        if failure._stopped and self._is_own(failure._stopped):
            return self._culprits.of_stop(failure._stopped, seen.actual)
        run = self._run_of(seen)
        if not run or not isinstance(seen, Observation):
            return None
        culprit = self._culprits.of(seen, failure) or self._culprits.of_attribute(run)
        if not culprit and may_repeat and self.needs_a_repeat(failure) and (traced := self._trace(run, None)):
            return self._culprits.of_step(run, traced)
        return culprit

    def _trace(self, run: Run, culprit: Culprit | None) -> Trace | None:
        until = (culprit.printed, culprit.pauses) if culprit else (None, None)
        if (run._trail, until) not in self._traces:
            self._traces[run._trail, until] = trace(run, *until)
        return self._traces[run._trail, until]

    def _run_of(self, seen: Evidence) -> Run | None:
        return seen.run if isinstance(seen, Observation) and seen.run and self._is_own(seen.run) else None

    def _is_own(self, run: Run) -> bool:
        """Whether it is the student's run. A check may show one of the solution's, whose lines stay secret."""
        return run._trail is None or run._trail.executor is self._student._executor

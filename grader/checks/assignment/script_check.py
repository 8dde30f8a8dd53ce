"""Runs the student's script and the reference with the same keys, arguments and files, and compares them."""

from __future__ import annotations

import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from grader.checks.assignment import outcome
from grader.checks.assignment.cases import Cases, require_sound
from grader.checks.assignment.student import Student
from grader.checks.compare import files
from grader.checks.compare.answers.commands import Commands
from grader.checks.compare.answers.numbers import Precision
from grader.checks.compare.answers.scripts import ScriptKey
from grader.checks.compare.printout import Printout
from grader.core.errors import AssignmentError
from grader.feedback.differences import Misworded
from grader.feedback.failure import Failure
from grader.runner.child.wire import END_OF_INPUT
from grader.runner.request import Case
from grader.runner.run import Run


@dataclass(frozen=True, eq=False)
class ScriptCheck:
    own: Cases
    related: Cases  # other checks' too: what the reference prints in them is a wrong answer here
    partial: bool
    writes: tuple[str, ...]
    exit_code: bool

    def judge(self, student: Student) -> list[Run]:
        cases, references, by_chance = student.reference.once(self._prepare)
        runs, failures = self._compare(student, cases, references)
        if by_chance:
            outcome.mind_the_draw(
                student, [run for run, failed in zip(runs, failures, strict=True) if failed]
            )
        for run, reference in zip(runs, references, strict=False):
            outcome.mind_a_bare_none(student, run, reference)
        failed = [pair for pair in zip(cases, failures, strict=False) if pair[1]]
        for case, failure in failed[:1] if not by_chance and runs[-1].exit_code == 0 else ():
            outcome.find_slip(student, failure, None, self, case)
        _mind_the_doubts(student, [failure for failure in failures if failure])
        outcome.raise_first(failures, self.partial)
        return runs

    def cases(self, reference: Student) -> list[Case]:
        return _checked(reference, self.own)

    def runs(self, program: Student, cases: Sequence[Case]) -> Iterator[Run]:
        for case in cases:
            if program is program.reference:
                yield self._reference_run(program, case)[1]
            else:
                yield program.run(self._reference_run(program.reference, case)[0], writes=self.writes)

    def is_answer(self, run: Run) -> bool:
        """Returns whether a run of the reference is one that a student can be held to."""
        return self._is_complete(run)

    def failures(self, student: Student) -> list[tuple[Case, Failure | None]]:
        cases, references, _ = student.reference.once(self._prepare)
        return list(zip(cases, self._compare(student, cases, references)[1], strict=False))

    def _compare(
        self, student: Student, cases: list[Case], references: list[Run]
    ) -> tuple[list[Run], list[Failure | None]]:
        raise NotImplementedError

    def _prepare(self, reference: Student) -> tuple[list[Case], list[Run], bool]:
        """The cases, smallest first, the reference's runs, and whether those depend on a random draw."""
        given = sorted(self.cases(reference), key=lambda case: len(str([*case.argv, *case.keys])))
        if not given:
            raise AssignmentError("there are no keys to type; give [[]] for a program that asks nothing")
        cases, runs, by_chance = [], [], False
        for asked in given:
            case, run = self._reference_run(reference, asked)
            if not self._is_complete(run):
                raise AssignmentError(f"with {_named(asked)} the reference does not finish ({_problem(run)})")
            for repeat in range(1, outcome.OTHER_DRAWS + 1) if run._drew and not by_chance else ():
                other = reference.run(case, writes=self.writes, repeat=repeat)
                by_chance |= (other.output, other.files) != (run.output, run.files)
            cases.append(case)
            runs.append(run)
        for name in self.writes:
            if not any(name in run.files for run in runs):
                raise AssignmentError(f"writes names {name}, which the reference leaves in none of the cases")
        return cases, runs, by_chance

    def _reference_run(self, reference: Student, case: Case) -> tuple[Case, Run]:
        """A reference that asks for more than the keys may be reading to the end of its input."""
        run = reference.run(case, writes=self.writes)
        if (run.ending == "waiting" or END_OF_INPUT in run.typed) and END_OF_INPUT not in case.keys:
            ended = replace(case, keys=[*case.keys, END_OF_INPUT])
            closed = reference.run(ended, writes=self.writes)
            if closed.exit_code == 0:
                return ended, closed
        return case, run

    def _related_runs(self, reference: Student) -> list[Run]:
        runs = [self._reference_run(reference, case)[1] for case in _checked(reference, self.related)]
        return [run for run in runs if self._is_complete(run)]

    def _is_complete(self, run: Run) -> bool:
        return run.ending == "returned" or (
            run.ending == "exited" and (self.exit_code or not _has_a_code(run))
        )

    def _leavings(self, run: Run, reference: Run, same: files.Same) -> Failure | None:
        failure = files.files_failure(run, reference, self.writes, same)
        return failure or (files.exit_code_failure(run, reference) if self.exit_code else None)


@dataclass(frozen=True, eq=False)
class DialogueCheck(ScriptCheck):
    """The exact strings."""

    wording: str | None

    def _compare(
        self, student: Student, cases: list[Case], references: list[Run]
    ) -> tuple[list[Run], list[Failure | None]]:
        mode = self.wording or student.wording
        printout = student.reference.once(_printout, self.related, self.writes, self.exit_code, mode)
        outcome.mind_the_noise(student, references if student is student.reference else ())
        runs: list[Run] = []
        failures: list[Failure | None] = []
        for case, reference in zip(cases, references, strict=True):
            runs.append(run := student.run(case, writes=self.writes))
            # One more question at the very end, such as "press Enter", does not undo a finished job.
            may_wait = run.ending == "waiting" and mode != "strict" and not self.exit_code
            # A message given to exit() is one more line on the screen, if there is an answer to hold it to.
            is_mute = isinstance(run.value, str) and not reference.output.strip() and not self.exit_code
            if may_wait or (self._is_complete(run) and not is_mute):
                same = operator.eq if mode == "strict" else files.same_lines
                failure = printout.failure(run, reference) or self._leavings(run, reference, same)
                # Going on is the cause of whatever the last screen lacks, and weighs more than a misspelling.
                is_last = failure and getattr(failure._evidence[0], "screen", None) == len(run.typed)
                if not failure or is_last or isinstance(failure, Misworded):
                    failure = printout.commands.asked_again(run) or failure
                failures.append(failure)
            else:
                failures.append(student.failure(run))
            if failures[-1] and not self.partial:
                break
        return runs, failures


def _printout(
    reference: Student, related: Cases, writes: tuple[str, ...], exit_code: bool, mode: str
) -> Printout:
    """Made once for all the checks that agree on these."""
    runs = ScriptCheck(related, related, False, writes, exit_code)._related_runs(reference)
    return Printout(runs, mode, Commands(runs))


@dataclass(frozen=True, eq=False)
class AnswersCheck(ScriptCheck):
    """The results alone."""

    tolerance: float | None

    def _compare(
        self, student: Student, cases: list[Case], references: list[Run]
    ) -> tuple[list[Run], list[Failure | None]]:
        runs = []
        for case in cases:
            runs.append(student.run(case, writes=self.writes))
            if runs[-1].ending not in ("returned", "exited", "waiting") and not self.partial:
                return runs, [*[None] * (len(runs) - 1), student.failure(runs[-1])]
        # Where the exit code tells that something went wrong, the words for it are free.
        asked = [
            at for at, reference in enumerate(references) if not (self.exit_code and reference.exit_code)
        ]
        read = [at for at in asked if runs[at].ending in ("returned", "exited", "waiting")]
        key = student.reference.once(self._key)
        found = (
            key.failures([runs[at] for at in read], [references[at] for at in read]) if key and read else []
        )
        failure_at = dict(zip(read, found, strict=False))
        same = files.same_but_for_formats(Precision(self.tolerance))
        failures: list[Failure | None] = []
        for at, (run, reference) in enumerate(zip(runs, references, strict=True)):
            failure = failure_at.get(at)
            if not failure or failure._is_unread:
                failure = self._leavings(run, reference, same) or failure
            # To ask once more or to exit is no fault after a right answer, and no way around giving one.
            has_answered = (not failure or failure._is_unread) and (
                self.writes or self.exit_code or (key and key.has_answer(reference))
            )
            if not self._is_complete(run) and not (has_answered and run.ending in ("exited", "waiting")):
                is_explained = failure and key and key.loops and run.ending == "waiting"
                failure = failure if is_explained else student.failure(run)
            failures.append(failure)
        if not self.partial and any(failure and not failure._is_unread for failure in failures):
            # A wrong answer settles it, so that is the one to show.
            failures = [None if failure and failure._is_unread else failure for failure in failures]
        return runs, failures

    def _key(self, reference: Student) -> ScriptKey | None:
        has_others = bool(self.writes) or self.exit_code
        key = reference.once(_answer_key, self.related, self.writes, self.exit_code, self.tolerance)
        if not has_others and not (key and any(map(key.has_answer, reference.once(self._prepare)[1]))):
            raise AssignmentError("in these cases the reference prints no answer, so any program would pass")
        return key


def _answer_key(
    reference: Student, related: Cases, writes: tuple[str, ...], exit_code: bool, tolerance: float | None
) -> ScriptKey | None:
    runs = ScriptCheck(related, related, False, writes, exit_code)._related_runs(reference)
    runs = [run for run in runs if not (exit_code and run.exit_code)]
    return ScriptKey(runs, tolerance, bool(writes)) if runs else None


def _mind_the_doubts(student: Student, failed: list[Failure]) -> None:
    """Asks for a review and, if other words are all that is amiss, gives the first failure all of them."""
    if unread := [failure for failure in failed if failure._is_unread]:
        student.review("answer-unread", unread[0].message)
        pairs = sorted({pair for failure in failed for pair in failure._other_words})
        failed[0]._other_words = tuple(pairs) if all(failure._other_words for failure in failed) else ()


def _checked(reference: Student, cases: Cases) -> list[Case]:
    made = []
    for given in cases(reference):
        case = given if isinstance(given, Case) else Case(keys=given)
        if isinstance(case.keys, str) or not isinstance(case.keys, Sequence):
            raise AssignmentError(f"each case is a list of keys, such as [{case.keys!r}]")
        if case.args:
            raise AssignmentError("a script has no args; give Case(keys=[...]) or Case(argv=[...])")
        require_sound(case)
        made.append(case)
    return made


def _named(case: Case) -> str:
    return f"the arguments {list(case.argv)}" if case.argv else f"the keys {list(case.keys)}"


def _problem(run: Run) -> str:
    if run.ending == "exited":
        return f"it exits with {run.exit_code}, which needs exit_code=True"
    if run.crash.kind:
        return f"{run.crash.kind} at {run.crash.file}:{run.crash.line}"
    return "it asks for more" if run.ending == "waiting" else run.ending


def _has_a_code(run: Run) -> bool:
    return bool(run.value) and not isinstance(run.value, str)

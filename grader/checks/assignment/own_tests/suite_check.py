"""Has a test file run beside the program, and words what came of it."""

from __future__ import annotations

from dataclasses import dataclass, replace

from grader.checks.assignment.outcome import raise_first
from grader.checks.assignment.student import Student
from grader.core.errors import AssignmentError
from grader.core.texts import OwnCatalogue, Text, join
from grader.feedback.diagnoses import cause
from grader.feedback.failure import Diagnosis, Doubtful, Failure
from grader.runner.request import Request, Setting, Tests
from grader.runner.run import Run, steady

say = OwnCatalogue("own_tests")

_NO_SUCH_NAME = ("ImportError", "AttributeError", "NameError")
_WITH_VALUES = ("+  ", "assert ", "ACTUAL:", "DESIRED:")  # pytest's lines, and numpy's


@dataclass
class SuiteCheck:
    tests: Tests
    files: dict[str, bytes]
    partial: bool

    @property
    def packages(self) -> tuple[str, ...]:
        return ("pytest",) if self.tests.kind == "pytest" else ()

    def judge(self, student: Student, points: float) -> list[Run]:
        """A test that ends its process costs that test. The rest then run in a new one."""
        is_reference = student is student.reference
        tests = self.tests._replace(goes_on=self.partial or is_reference)
        run = self._run(student, tests)
        names = self._names(student, run)
        failures: list[Failure | None] = []
        while True:
            for name, step in zip(names[len(failures) :], run.steps[1:], strict=False):
                failures.append(self._failure(student, name, step))
            if len(failures) == len(names) or (any(failures) and not self.partial):
                break
            tests = tests._replace(fatal=(*tests.fatal, len(failures)))
            failures.append(self._fall(student, names[len(failures)], run))
            if len(failures) == len(names) or not self.partial or is_reference:
                break
            run = self._run(student, tests)
        raise_first(failures, self.partial)
        return [Run(None, (), "returned", _command=name) for name in names]

    def _run(self, student: Student, tests: Tests) -> Run:
        setting = Setting(files=tuple(self.files.items()))
        return student._ask(Request("", keys=(), setting=setting, tests=tests))

    def _names(self, student: Student, run: Run) -> list[str]:
        if not run.steps and run.ending == "returned" and student is student.reference:
            raise AssignmentError(f"{self.tests.kind} itself failed before it had read {self.tests.file}")
        if not run.steps:
            raise _told(say("cannot-start"), student.failure(self._as_program(run)))
        first = run.steps[0]
        if first.ending == "crashed":
            self._blame_the_author(student, first)
            raise _told(say("cannot-start"), self._crash(student, first), str(first.value))
        if isinstance(first.value, list) and first.value:
            return [steady(str(name)) for name in first.value]
        if student is student.reference:
            raise AssignmentError(
                f"no test is found in {self.tests.file}, or all are switched off, or over 2000"
            )
        raise Doubtful(say("none-ran"))

    def _failure(self, student: Student, name: str, step: Run) -> Failure | None:
        """The child's words are not trusted to have any shape."""
        parts = (
            step.value if isinstance(step.value, list) and len(step.value) == 4 else ["skipped", "", "", ""]
        )
        outcome, statement, detail, expected = (steady(str(part)) for part in parts)
        if outcome == "passed" or (outcome == "wildcard" and self._expects_a_wildcard(student, name)):
            return None
        self._blame_the_author(student, step, f"{name} is skipped" if outcome == "skipped" else "")
        if outcome == "no-fixture":
            raise AssignmentError(
                f"{name} asks for the fixture {detail}, which neither pytest nor conftest.py has"
            )
        shown = replace(self._as_program(step), _command=statement or name)
        if outcome == "crashed":
            return _told(say("test-failed", name=name), self._crash(student, step), statement)
        if outcome == "differs":
            message = say("example-differs", statement=statement)
            return Failure(message, shown, expected=expected, actual=detail)
        if outcome == "wildcard":
            student.review("wildcard", say("review.wildcard", name=name, kind=detail))
            return Failure(say("wildcard", name=name, kind=detail), shown)
        if outcome == "failed":
            return Failure(join([say("test-failed", name=name), _one_line(detail)]), shown)
        return Doubtful(say("test-skipped", name=name))

    def _expects_a_wildcard(self, student: Student, name: str) -> bool:
        """It does if the solution gives one too, as where the exercise is to write a pattern."""
        if student is student.reference:
            return True
        steps = self._run(student.reference, self.tests._replace(goes_on=True)).steps
        names = steps[0].value if steps and isinstance(steps[0].value, list) else []
        outcomes = {steady(str(own)): step.value for own, step in zip(names, steps[1:], strict=False)}
        return bool(outcomes.get(name, [""])[0] == "wildcard")

    def _fall(self, student: Student, name: str, run: Run) -> Failure:
        self._blame_the_author(student, run)
        return _told(say("test-failed", name=name), student.failure(self._as_program(run)), name)

    def _crash(self, student: Student, step: Run) -> Failure:
        """An error on a line of the tests is not one that the usual advice fits."""
        crash, run = step.crash, self._as_program(step)
        if crash.kind == "SystemExit":
            return student.failure(replace(run, ending="exited"))
        if crash.line:
            return student.failure(run)
        error = f"{crash.kind}: {crash.message}".partition(" (unknown location)")[0].partition(" (./")[0]
        if crash.kind == "ModuleNotFoundError":
            return Doubtful(say("missing-file", name=crash.name), run)
        if crash.kind in _NO_SUCH_NAME and "NoneType" not in crash.message:
            return Doubtful(
                say("raised", error=error), run, diagnosis=Diagnosis("missing-name", say("missing-name"))
            )
        is_none = "NoneType" in crash.message
        return Failure(
            say("raised", error=error), run, diagnosis=cause("none-used-as-value") if is_none else None
        )

    def _blame_the_author(self, student: Student, run: Run, skipped: str = "") -> None:
        """What the solution, or its stand-in, meets here would cost every student the same."""
        if student is not student.reference:
            return
        file, crash = self.tests.file, run.crash
        if skipped:
            raise AssignmentError(
                f"{skipped} in {file}, so nobody could pass it: mark it with a plain skip, or remove it"
            )
        if run.ending == "processes":
            raise AssignmentError(
                f"{file} starts a process, which confinement refuses: use .in and .out files"
            )
        if crash.kind == "ModuleNotFoundError" and not crash.line:
            raise AssignmentError(
                f"{file} imports {crash.name}, but students hand in {self.tests.names[0]}.py. "
                "Name a package in packages=, a module of yours in data=, and the program in file="
            )
        if crash.kind == "FileNotFoundError" and not crash.line:
            student._remarks.warnings.append(f"{file} may need a file that is not in data= ({crash.message})")

    def _as_program(self, run: Run) -> Run:
        """A run that ends before its tests do has not returned, whatever it says."""
        return replace(run, function=None, ending="exited" if run.ending == "returned" else run.ending)


def _told(opening: Text, failure: Failure, command: str = "") -> Failure:
    failure.message = join([opening, failure.message])
    if command:
        failure._evidence = (replace(failure._evidence[0], command=command, arguments=None),)
    return failure


def _one_line(detail: str) -> str:
    """The assertion with its values, and where they came from. A framework's long diff is left out."""
    lines = [line.strip() for line in detail.strip().split("\n")]
    sources = [line.removeprefix("+").strip() for line in lines[1:] if line.startswith(_WITH_VALUES)]
    return "; ".join([lines[0], *sources])[:600]

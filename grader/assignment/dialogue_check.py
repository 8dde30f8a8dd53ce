"""Types the same keys into the student's program and the reference, and compares what they print."""

from __future__ import annotations

from collections.abc import Sequence

from grader.assignment.function_check import Cases
from grader.assignment.student import Student
from grader.compare.printout import Printout
from grader.errors import AssignmentError
from grader.runner.child.wire import END_OF_INPUT
from grader.runner.run import Run

Keys = Sequence[object]


def compare_scripts(student: Student, own: Cases, related: Cases) -> list[Run]:
    """`related` are other checks' cases too: what the reference prints in them is a wrong answer here."""
    references = student.reference.once(_references, own)
    printout = student.reference.once(_printout, related)
    runs = []
    for keys, reference in references:
        run = student.run(keys)
        # One more question at the very end, such as "press Enter", does not undo a finished job.
        may_wait = run.ending == "waiting" and student.wording != "strict"
        # A message given to exit() is one more line on the screen, if there is an answer to hold it to.
        may_leave = _left_with_a_message(run) and reference.output.strip()
        if not (_finished(run) or may_wait or may_leave):
            raise student.failure(run)
        printout.compare(run, reference)
        runs.append(run)
    return runs


def _references(reference: Student, own: Cases) -> list[tuple[Keys, Run]]:
    cases = _checked(reference, own)
    if not cases:
        raise AssignmentError("there are no keys to type; give [[]] for a program that asks nothing")
    references = []
    for given in sorted(cases, key=lambda keys: len(str(list(keys)))):
        keys, run = _reference_run(reference, given)
        if not _finished(run) and not _left_with_a_message(run):
            crash = run.crash
            problem = f"{crash.kind} at {crash.file}:{crash.line}" if crash.kind else run.ending
            problem = "it asks for more" if problem == "waiting" else problem
            raise AssignmentError(f"with the keys {list(given)} the reference does not finish ({problem})")
        references.append((keys, run))
    return references


def _printout(reference: Student, related: Cases) -> Printout:
    runs = [_reference_run(reference, keys)[1] for keys in _checked(reference, related)]
    return Printout([run for run in runs if _finished(run) or _left_with_a_message(run)], reference.wording)


def _checked(reference: Student, cases: Cases) -> list[Keys]:
    made = list(cases(reference))
    for keys in made:
        if isinstance(keys, str) or not isinstance(keys, Sequence):
            raise AssignmentError(f"each case is a list of keys, such as [{keys!r}]")
    return made


def _reference_run(reference: Student, keys: Keys) -> tuple[Keys, Run]:
    """A reference that asks for more than the keys may be reading to the end of its input."""
    run = reference.run(keys)
    if run.ending == "waiting" or END_OF_INPUT in run.typed:
        closed = reference.run([*keys, END_OF_INPUT])
        if _finished(closed):
            return [*keys, END_OF_INPUT], closed
    return keys, run


def _finished(run: Run) -> bool:
    return run.ending == "returned" or (run.ending == "exited" and not run.value)


def _left_with_a_message(run: Run) -> bool:
    return run.ending == "exited" and isinstance(run.value, str)

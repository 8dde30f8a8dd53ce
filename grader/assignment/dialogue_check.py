"""Types the same keys into the student's program and the reference, and compares what they print."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from typing import TYPE_CHECKING

from grader.compare.messages import describe_difference, wording_failure
from grader.errors import AssignmentError
from grader.explain.failure import Exhibit, Failure
from grader.runner.child.wire import END_OF_INPUT
from grader.runner.run import Run
from grader.texts import OwnCatalogue
from grader.texts.printed import NUMBER, as_seen, fold, numbers, words

if TYPE_CHECKING:
    from grader.assignment.student import Student

say = OwnCatalogue("judging")

Keys = Sequence[object]


def compare_scripts(student: Student, cases: Sequence[Keys], related: Sequence[Keys]) -> list[Run]:
    """`related` are other checks' cases: what the reference prints in them is a wrong answer here."""
    if not cases:
        raise AssignmentError("there are no keys to type; give [[]] for a program that asks nothing")
    for keys in (*cases, *related):
        if isinstance(keys, str) or not isinstance(keys, Sequence):
            raise AssignmentError(f"each case is a list of keys, such as [{keys!r}]")
    references = [_trusted(student, keys) for keys in sorted(cases, key=lambda keys: len(str(list(keys))))]
    others = (_reference_run(student, keys)[1] for keys in related)
    printout = Printout([*(run for _, run in references), *filter(_finished, others)], student.wording)
    return [_compare(student, keys, reference, printout) for keys, reference in references]


def _reference_run(student: Student, keys: Keys) -> tuple[Keys, Run]:
    """A reference that asks for more than the keys may be reading to the end of its input."""
    run = student.reference.run(keys)
    if run.ending == "waiting" or END_OF_INPUT in run.typed:
        closed = student.reference.run([*keys, END_OF_INPUT])
        if _finished(closed):
            return [*keys, END_OF_INPUT], closed
    return keys, run


def _trusted(student: Student, given: Keys) -> tuple[Keys, Run]:
    keys, run = _reference_run(student, given)
    if not _finished(run):
        crash = run.crash
        problem = f"{crash.kind} at {crash.file}:{crash.line}" if crash.kind else run.ending
        problem = "it asks for more" if problem == "waiting" else problem
        raise AssignmentError(f"with the keys {list(given)} the reference does not finish ({problem})")
    return keys, run


def _compare(student: Student, keys: Keys, reference: Run, printout: Printout) -> Run:
    run = student.run(keys)
    # One more question at the very end, such as "press Enter", does not undo a finished job.
    if not _finished(run) and (run.ending != "waiting" or student.wording == "strict"):
        raise student.failure(run)
    failure = printout.fault(run, reference)
    if failure:
        raise failure
    return run


def _finished(run: Run) -> bool:
    return run.ending == "returned" or (run.ending == "exited" and not run.value)


class Printout:
    """Tells the reference's answers from its fixed wording, by what changes between its runs."""

    def __init__(self, references: Sequence[Run], mode: str) -> None:
        self._mode = mode
        self._prompts = {line for run in references for line in _prompts(run)}
        printed = [Counter(_lines("\n".join(run.screens))) for run in references]
        results = {line for counts in printed for line in counts} - self._prompts
        draws = not any(map(words, results))
        answers = {
            line
            for line in results
            if draws
            or numbers(line)
            or len({counts[line] for counts in printed}) > 1
            or (words(line) and printed[0][line] > 1)
        }
        self._answer_shapes = set(map(_shape, answers))
        # Where capitals or symbols are all that tells two answers apart, they are not wording.
        spellings: dict[str, set[str]] = {}
        for line in answers:
            spellings.setdefault(_shape(line), set()).add("".join(NUMBER.sub("0", line).split()))
        self._literal = {line for line in answers if not words(line) or len(spellings[_shape(line)]) > 1}
        for run, counts in zip(references, printed, strict=True):
            given = [text for text in (*run.typed, *run.args) if isinstance(text, str)]
            self._literal |= {line for line in answers & counts.keys() if _respells(line, given)}

    def fault(self, run: Run, reference: Run) -> Failure | None:
        read, wanted = (sum(key != END_OF_INPUT for key in r.typed) for r in (run, reference))
        if read < wanted:
            return Failure(say("reads-fewer", count=read, expected=wanted), run)
        # Whoever reads to the end may answer line by line, or all at once.
        last = 0 if END_OF_INPUT in (*run.typed, *reference.typed) else len(reference.screens) - 1
        glue = "" if self._mode == "strict" else "\n"
        screens = ([*r.screens[:last], glue.join(r.screens[last:])] for r in (reference, run))
        faults = (self._on_screen(run, as_seen(e), as_seen(a)) for e, a in zip(*screens, strict=True))
        return next(filter(None, faults), None)

    def _on_screen(self, run: Run, expected: str, actual: str) -> Failure | None:
        wanted_lines, rest, extra = _lines(expected), _lines(actual), []
        loose = self._mode == "loose"
        if loose and _essence(expected) == _essence(actual) and self._literal.isdisjoint(wanted_lines):
            return None
        for wanted in wanted_lines:
            tolerant = loose and wanted not in self._literal
            if tolerant and not words(wanted):
                continue
            same = (
                i
                for i, line in enumerate(rest)
                if line == wanted or (tolerant and _essence(line) == _essence(wanted))
            )
            found = next(same, None)
            if found is None:
                return self._other_line(run, wanted, rest)
            extra += rest[:found]
            rest = rest[found + 1 :]
        for line in (*extra, *rest):
            if _shape(line) in self._answer_shapes:
                return Failure(say("extra-answer", line=line[:200]), run)
        if self._mode == "strict" and expected != actual:
            return _other_wording(run, expected, actual)
        return None

    def _other_line(self, run: Run, wanted: str, lines: list[str]) -> Failure:
        actual = max(
            lines[:50], key=lambda line: SequenceMatcher(None, wanted, line[:300]).ratio(), default=""
        )
        if not actual:
            return Failure(say("missing-output"), run, expected=wanted, actual=actual)
        same_numbers = numbers(wanted) == numbers(actual)
        respelt = _essence(wanted) == _essence(actual) and wanted not in self._literal
        if respelt or (wanted in self._prompts and same_numbers):
            return _other_wording(run, wanted, actual)
        # Other words may be another answer or other wording. Unless the reference prints them, claim neither.
        is_answer = not same_numbers or _shape(actual) in self._answer_shapes
        return Failure(
            say("wrong-output" if is_answer else "other-output"), run, expected=wanted, actual=actual
        )


def _other_wording(run: Run, expected: str, actual: str) -> Failure:
    return wording_failure([Exhibit(run, expected, actual, describe_difference(expected, actual))])


def _lines(screen: str) -> list[str]:
    return [line.rstrip() for line in as_seen(screen).split("\n") if line.strip()]


def _prompts(run: Run) -> Iterable[str]:
    return (line for screen in run.screens[:-1] for line in _lines(screen.rpartition("\n")[2]))


def _essence(text: str) -> tuple[str, list[str]]:
    return "".join(words(text)), numbers(text)


def _shape(line: str) -> str:
    """What lines have in common that differ only in their numbers, spelling or, for a drawing, length."""
    return " ".join(words(NUMBER.sub("0", line))) or "".join(sorted(set(line) - {" "}))


def _respells(line: str, given: Sequence[str]) -> bool:
    """Whether it is one of the inputs with other capitals or accents, as in an exercise on strings."""
    return any(
        len(text) > 1 and text not in line and re.search(rf"(?<!\w){re.escape(fold(text))}(?!\w)", fold(line))
        for text in given
    )

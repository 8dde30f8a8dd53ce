"""Compares what a run left behind with what the reference's did: its files and its exit code."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from grader.checks.compare.answers.numbers import Precision, pieces_of
from grader.core.texts import OwnCatalogue
from grader.core.texts.printed import as_seen
from grader.feedback.diagnoses import cause
from grader.feedback.failure import Failure
from grader.runner.run import Run

say = OwnCatalogue("judging")

Same = Callable[[str, str], bool]


def same_lines(actual: str, expected: str) -> bool:
    """Spaces at the ends of lines, and blank lines at the end of the file, are free."""
    return _lines(actual) == _lines(expected)


def same_but_for_formats(precision: Precision) -> Same:
    def same(actual: str, expected: str) -> bool:
        (gaps, values), (wanted_gaps, wanted) = (pieces_of("\n".join(_lines(t))) for t in (actual, expected))
        return gaps == wanted_gaps and all(map(precision.accepts, values, wanted))

    return same


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in as_seen(text).rstrip().split("\n")]


def files_failure(run: Run, reference: Run, names: Sequence[str], same: Same) -> Failure | None:
    for name in names:
        actual, expected = run.files.get(name), reference.files.get(name)
        if actual is None and expected is not None:
            message = say("file-missing", name=name)
            return Failure(message, run, expected=expected, diagnosis=cause("file-not-written"))
        if actual is not None and expected is None:
            return Failure(say("file-unwanted", name=name), run)
        if actual is not None and expected is not None and not same(actual, expected):
            return Failure(say("file-differs", name=name), run, expected=expected, actual=actual)
    return None


def exit_code_failure(run: Run, reference: Run) -> Failure | None:
    if run.exit_code == reference.exit_code:
        return None
    message = say("exit-code", actual=run.exit_code, expected=reference.exit_code)
    return Failure(message, run, diagnosis=cause("other-exit-code"))

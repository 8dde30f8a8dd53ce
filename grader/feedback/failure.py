"""The ways in which a check can end other than by passing."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from grader.core.errors import AssignmentError
from grader.core.results import Evidence, Location
from grader.core.texts import Text, as_text
from grader.feedback.evidence import evidence_of
from grader.runner.run import Run
from grader.runner.values import show


@dataclass(frozen=True)
class Diagnosis:
    """A recognised cause: a stable name, and a sentence that a beginner can act on.

    Given to `compare_function`, it applies if `when` holds for every call that failed or, with `always`,
    for every call made.
    """

    name: str
    text: Text | str
    when: Callable[[Any], bool] | None = None  # of a Comparison
    always: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not isinstance(self.text, (Text, str)):
            raise AssignmentError("a Diagnosis takes a name, then a sentence, then its condition")


class Failure(Exception):
    """Raised by a check that does not hold. `run` is the call or dialogue that shows it.

    The student's line is found from the run. A check that knows more gives the text that was wrongly `printed`,
    the index in `run.screens` of the `screen` that is wrong or lacks something, the index in `run.typed` of
    the `key` that should have been refused, or the `line` itself.
    """

    _share: tuple[int, int] | None = None  # with partial credit: the cases passed, and all of them
    _is_unread = False  # the answer may be right, in a form that we could not read
    _stopped: Run | None = None  # the run whose crash, hang or missing function this explains

    def __init__(
        self,
        message: Text | str,
        run: Run | None = None,
        *,
        diagnosis: Diagnosis | None = None,
        expected: object = None,
        actual: object = None,
        line: int | None = None,
        printed: str | None = None,
        screen: int | None = None,
        key: int | None = None,
    ) -> None:
        # Caught here, these are reported with the author's line; later they would break a page.
        if not isinstance(message, (Text, str)) or not isinstance(run, (Run, type(None))):
            raise AssignmentError("a Failure takes a sentence, then a Run such as `dialogue.run`")
        if not isinstance(diagnosis, (Diagnosis, type(None))):
            raise AssignmentError(f"diagnosis must be a Diagnosis(name, text), not {diagnosis!r}")
        if not isinstance(printed, (str, type(None))) or {type(screen), type(key)} - {int, type(None)}:
            raise AssignmentError(
                "printed is a text; screen and key are indexes of run.screens and run.typed"
            )
        self.message = as_text(message)
        self.diagnosis = diagnosis
        self._run = run
        seen = evidence_of(run, _shown(expected), _shown(actual))
        self._evidence: tuple[Evidence, ...] = (replace(seen, printed=printed, screen=screen, key=key),)
        if line is not None:
            self._point_at("", line)

    def _point_at(self, file: str, line: int) -> None:
        if type(line) is not int:
            raise AssignmentError(f"line must be a whole number, such as node.lineno, not {line!r}")
        self._evidence = (replace(self._evidence[0], location=Location(file, line, "")), *self._evidence[1:])


class Doubtful(Failure):
    """It is not a wrong answer, so a person might excuse it. A zero that it causes goes to review."""


class Uncallable(Doubtful):
    """The function is missing, or takes other arguments."""


def _shown(value: object) -> str | None:
    return value if value is None or isinstance(value, str) else show(value)


class Blocked(Exception):
    """Raised by a check that cannot be judged because of the fault that the check `by` names."""

    def __init__(self, by: str) -> None:
        self.by = by

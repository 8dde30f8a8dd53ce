"""The ways in which a check can end other than by passing, and the evidence that a failure carries."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from grader.core.errors import AssignmentError
from grader.core.results import Event, Evidence, Location, SourceFile
from grader.core.texts import Text, as_text, decoding
from grader.core.texts.numbers import line_name
from grader.core.texts.printed import as_seen, first_difference
from grader.runner.run import Run, call_text
from grader.runner.values import show

_KEPT_LINES = 20  # at each end of one long stretch of output
_KEPT_CHARACTERS = 1200
_KEPT_EVENTS = 40
_KEPT_FILES = 10
_LONGEST_WHOLE = 50_000  # characters; more is a flood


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
    title: Text | str | None = None  # a few words for the teacher

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not isinstance(self.text, (Text, str)):
            raise AssignmentError("a Diagnosis takes a name, then a sentence, then its condition")
        if not isinstance(self.title, (Text, str, type(None))):
            raise AssignmentError("the title of a Diagnosis is a few words, as a string or a Text")


class Failure(Exception):
    """Raised by a check that does not hold. `run` is the call or dialogue that shows it.

    The student's line is found from the run. A check that knows more gives the text that was wrongly `printed`,
    the index in `run.screens` of the `screen` that is wrong or lacks something, the index in `run.typed` of
    the `key` that should have been refused, or the `line` itself.
    """

    _share: tuple[int, int] | None = None  # with partial credit: the cases passed, and all of them
    _is_unread = False  # the answer may be right, in a form that we could not read
    _other_words: tuple[tuple[str, str], ...] = ()  # see `Verdict.other_words`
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


@dataclass(frozen=True)
class Observation(Evidence):
    """Evidence that still has its run, and what the check said of where in that run the fault shows."""

    run: Run | None = None
    printed: str | None = None
    screen: int | None = None
    key: int | None = None
    # For a message that `screen` lacks: the printed line that it was to follow, or "" for the key before that screen.
    due_after: str | None = None


def evidence_of(
    run: Run | None, expected: str | None = None, actual: str | None = None, remark: Text | None = None
) -> Observation:
    if run is None:
        return Observation(expected=expected, actual=actual, remark=remark)
    seen = Observation(run._command, run.events, expected, actual, remark=remark, run=run)
    if run._command:
        return seen
    if run.function is None:  # `fitted` writes its command, once the file's name is known
        return replace(seen, arguments=tuple(run.argv))
    return replace(seen, command=call_text(run.function, run.args))


def evidence_of_omission(run: Run, model: str | None, screens: range, after: str | None) -> Observation:
    """For a message that was due `after` a line, after the key if that is "", or as the question if it is None.

    `screens` are those of the run that count as one, since only pauses part them.
    """
    holders = [at for at in screens if after is None or (after and after in run.screens[at])]
    screen = max(holders, default=min(screens, default=None))
    return replace(evidence_of(run, model), screen=screen, due_after=after)


def fitted(
    evidence: Evidence, sources: Sequence[SourceFile], script: str, whole: bool, with_files: bool
) -> Evidence:
    """Returns the evidence as a report holds it: without its run, and cut short unless it is wanted `whole`.

    `script` is the command that runs the whole program.
    """
    command = evidence.command
    if evidence.arguments is not None:
        command = " ".join([script, *map(shlex.quote, evidence.arguments)])
    events = [Event(event.kind, as_seen(event.text)) for event in _up_to_the_fault(evidence)]
    if not whole or sum(len(event.text) for event in events) > _LONGEST_WHOLE:
        events = _shortened(events)
    expected, actual = evidence.expected, evidence.actual
    if expected is not None and actual is not None:
        start = max(first_difference(expected, actual) - _KEPT_CHARACTERS, 0)
        expected, actual = _excerpt(expected, start), _excerpt(actual, start)
    location = evidence.location and quoted(evidence.location, sources)
    return Evidence(
        command,
        tuple(events),
        expected,
        actual,
        location,
        evidence.remark,
        evidence.trace_table,
        evidence.words_are_free,
        _files_given(evidence, whole) if with_files else (),
        evidence.arguments,
    )


def _up_to_the_fault(evidence: Evidence) -> Sequence[Event]:
    """What came after the screen that lacks a message would only hide it."""
    events = evidence.transcript
    if not isinstance(evidence, Observation) or evidence.screen is None or evidence.screen < 0:
        return events
    keys = [at for at, event in enumerate(events) if event.kind == "typed"]
    return events[: keys[evidence.screen]] if evidence.screen < len(keys) else events


def _files_given(evidence: Evidence, whole: bool) -> tuple[tuple[str, str | None], ...]:
    trail = evidence.run._trail if isinstance(evidence, Observation) and evidence.run else None
    if trail is None or trail.request.tests:  # a test's files are the teacher's own code
        return ()
    files: list[tuple[str, str | None]] = []
    for name, content in trail.request.setting.files[: None if whole else _KEPT_FILES]:
        text = decoding.with_plain_line_ends(decoding.utf8_or("cp1252", content))
        kept = text[:_LONGEST_WHOLE]
        if not whole:
            kept = "".join(kept.splitlines(keepends=True)[:_KEPT_LINES])[:_KEPT_CHARACTERS]
        files.append((name, None if "\0" in text else kept if kept == text else f"{kept}…"))
    return tuple(files)


def line_in(sources: Sequence[SourceFile], file: str, line: int) -> Text:
    """As the student would look for it: in a notebook, by its cell."""
    return line_name(line, next((source.cell_of(line) for source in sources if source.name == file), None))


def _excerpt(text: str, start: int) -> str:
    end = start + 2 * _KEPT_CHARACTERS
    return ("…" if start else "") + text[start:end] + ("…" if text[end:] else "")


def _shortened(events: Sequence[Event]) -> list[Event]:
    if len(events) > 2 * _KEPT_EVENTS:
        events = [*events[:_KEPT_EVENTS], Event("gap", ""), *events[-_KEPT_EVENTS:]]
    kept = []
    for event in events:
        lines = event.text.splitlines(keepends=True)
        head = "".join(lines[:_KEPT_LINES])[:_KEPT_CHARACTERS]
        tail = "".join(lines[-_KEPT_LINES:])[-_KEPT_CHARACTERS:]
        if len(head) + len(tail) < len(event.text):
            kept += [Event(event.kind, head), Event("gap", ""), Event(event.kind, tail)]
        else:
            kept.append(event)
    return kept


def quoted(place: Location, sources: Sequence[SourceFile]) -> Location | None:
    for source in sources:
        if place.file in (source.name, "") and 1 <= place.line <= source.text.count("\n") + 1:
            return Location(
                source.name,
                place.line,
                source.text.split("\n")[place.line - 1][:300],
                source.cell_of(place.line),
                place.remark,
            )
    return None

"""A run as evidence, and evidence cut to a size that a page can hold."""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from dataclasses import dataclass

from grader.core.results import Event, Evidence, Location, SourceFile, Submission
from grader.core.texts import Text
from grader.core.texts.numbers import line_name
from grader.core.texts.printed import as_seen, first_difference
from grader.runner.run import Run, call_text

_SCRIPT = "%"  # begins the command of a whole run, until the file's name is known
_KEPT_LINES = 20  # at each end of one long stretch of output
_KEPT_CHARACTERS = 1200
_KEPT_EVENTS = 40
_LONGEST_WHOLE = 50_000  # characters; more is a flood


@dataclass(frozen=True)
class Observation(Evidence):
    """Evidence that still has its run, and what the check said of where in that run the fault shows."""

    run: Run | None = None
    printed: str | None = None
    screen: int | None = None
    key: int | None = None


def evidence_of(
    run: Run | None, expected: str | None = None, actual: str | None = None, remark: Text | None = None
) -> Observation:
    if run is None:
        return Observation(expected=expected, actual=actual, remark=remark)
    command = shlex.join([_SCRIPT, *run.argv]) if run.function is None else call_text(run.function, run.args)
    return Observation(run._command or command, run.events, expected, actual, remark=remark, run=run)


def fitted(evidence: Evidence, submission: Submission, whole: bool) -> Evidence:
    command = evidence.command
    if command.partition(" ")[0] == _SCRIPT:
        command = f"python {submission.sources[0].name}{command.removeprefix(_SCRIPT)}"
    events = [Event(event.kind, as_seen(event.text)) for event in evidence.transcript]
    if not whole or sum(len(event.text) for event in events) > _LONGEST_WHOLE:
        events = _shortened(events)
    expected, actual = evidence.expected, evidence.actual
    if expected is not None and actual is not None:
        start = max(first_difference(expected, actual) - _KEPT_CHARACTERS, 0)
        expected, actual = _excerpt(expected, start), _excerpt(actual, start)
    location = evidence.location and quoted(evidence.location, submission.sources)
    return Evidence(command, tuple(events), expected, actual, location, evidence.remark, evidence.trace_table)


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

"""Turns a run into evidence of a size that a page can hold."""

from __future__ import annotations

from collections.abc import Sequence

from grader.explain.failure import Exhibit
from grader.results import Event, Evidence, Location, Submission
from grader.runner.run import Crash, call_text
from grader.texts.printed import as_seen

_KEPT_LINES = 20  # at each end of one long stretch of output
_KEPT_CHARACTERS = 1200
_KEPT_EVENTS = 40


def to_evidence(exhibit: Exhibit, submission: Submission, whole: bool) -> Evidence:
    run = exhibit.run
    expected, actual = _near_difference(exhibit.expected, exhibit.actual)
    if run is None:
        return Evidence(expected=expected, actual=actual, remark=exhibit.remark)
    script = f"python {submission.sources[0].name}"
    events = [Event(event.kind, as_seen(event.text)) for event in run.events]
    return Evidence(
        script if run.function is None else call_text(run.function, run.args),
        tuple(events if whole and run.ending != "output" else _shortened(events)),
        expected,
        actual,
        _location(run.crash, submission),
        exhibit.remark,
    )


def _near_difference(expected: str | None, actual: str | None) -> tuple[str | None, str | None]:
    if expected is None or actual is None:
        return expected, actual
    shared = next(
        (i for i, pair in enumerate(zip(expected, actual, strict=False)) if pair[0] != pair[1]), None
    )
    start = max((min(len(expected), len(actual)) if shared is None else shared) - _KEPT_CHARACTERS, 0)
    end = start + 2 * _KEPT_CHARACTERS
    cut = [
        ("…" if start else "") + text[start:end] + ("…" if text[end:] else "") for text in (expected, actual)
    ]
    return cut[0], cut[1]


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


def _location(crash: Crash, submission: Submission) -> Location | None:
    for source in submission.sources:
        lines = source.text.split("\n")
        if source.name == crash.file and 1 <= crash.line <= len(lines):
            return Location(crash.file, crash.line, lines[crash.line - 1][:300])
    return None

"""A transcript as lines of markup, with its middle left out when it is too long to read."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from html import escape

from grader.core.results import Event
from grader.reports.html.environment import say, shortened

FIRST_LINES = 60
LAST_LINES = 90  # more, because a dialogue stops where it went wrong
LONGEST_LINE = 400


def dialogue_lines(transcript: Sequence[Event], language: str) -> list[str]:
    """Each one is already escaped."""
    lines = _lines(transcript)
    if len(lines) > FIRST_LINES + LAST_LINES + 1:
        lines[FIRST_LINES:-LAST_LINES] = [("", Event("gap", ""))]
    return [_text(printed[: LONGEST_LINE + 1]) + _ending(event, language) for printed, event in lines]


def _lines(transcript: Sequence[Event]) -> list[tuple[str, Event | None]]:
    """What was printed on each line, and the event that ended it unless that was a printed line break."""
    lines: list[tuple[str, Event | None]] = []
    unfinished = ""
    for event in transcript:
        if event.kind == "output":
            *finished, unfinished = (unfinished[: LONGEST_LINE + 1] + event.text).split("\n")
            lines += [(line, None) for line in finished]
            continue
        if event.kind != "typed" and unfinished:
            lines.append((unfinished, None))
            unfinished = ""
        lines.append((unfinished, event))
        unfinished = ""
    return [*lines, (unfinished, None)] if unfinished else lines


def _ending(event: Event | None, language: str) -> str:
    if event is None:
        return ""
    if event.kind == "typed":
        return f"<kbd>{_text(event.text)}</kbd>"
    label = escape(say(f"evidence.{event.kind}").get(language))
    if event.kind == "gap":
        return f'<i class="aside">{label}</i>'
    return f'<i class="aside">{label} {_text(event.text.strip())}</i>'


@lru_cache(maxsize=2048)  # a game prints the same few lines again and again
def _text(text: str) -> str:
    return escape(shortened(text[: LONGEST_LINE + 1].expandtabs(), LONGEST_LINE), quote=False)

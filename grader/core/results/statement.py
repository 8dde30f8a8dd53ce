"""An assignment as it is published."""

from __future__ import annotations

from dataclasses import dataclass

from grader.core.results.marks import RunInfo
from grader.core.results.verdict import Event
from grader.core.texts import Text


@dataclass(frozen=True)
class Statement:
    run_info: RunInfo
    text: str  # Markdown
    messages: tuple[tuple[Text, tuple[str, ...]], ...]  # each wording check's title, and a line for each form
    sample_runs: tuple[tuple[Event, ...], ...]
    exercises: tuple[Statement, ...] = ()  # of a list, one for each of its conditions' sections

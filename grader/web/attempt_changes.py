"""What changed from one attempt to another: the checks' results, and the code."""

from __future__ import annotations

from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from grader.core.results import Answers, CheckScore, Criterion, Mark, SourceFile

_CONTEXT = 3  # lines around a change
_MOST_LINES = 2000  # that are shown of a file


class Line(NamedTuple):
    kind: Literal["same", "removed", "added", "gap"]
    number: int  # in the later attempt or, if it was removed, in the earlier
    text: str


class FileChange(NamedTuple):
    name: str
    lines: list[Line]
    left_out: int


def changed_checks(one: Mark, other: Mark) -> list[tuple[Criterion, CheckScore | None, CheckScore | None]]:
    """Returns each check whose result differs, with both results. Work with no mark has none."""
    before, after = ({check.criterion.id: check for check in mark.checks} for mark in (one, other))
    changed = []
    for id, check in (before | after).items():
        old, new = before.get(id), after.get(id)
        if not (old and new and (old.score, old.verdict.status) == (new.score, new.verdict.status)):
            changed.append((check.criterion, old, new))
    return [change for change in changed if not change[0].by_hand]


def changed_files(one: Answers, other: Answers) -> list[FileChange]:
    """Returns the graded files that differ. A program is compared with its earlier self, whatever it was called."""
    before, after, changes = _files_of(one), _files_of(other), {}
    for place, file in (before | after).items():
        old, new = (
            files[place].text.removesuffix("\n").split("\n") if place in files else []
            for files in (before, after)
        )
        if lines := _lines(old, new):
            changes[file.name] = FileChange(file.name, lines[:_MOST_LINES], len(lines[_MOST_LINES:]))
    return list(changes.values())


def _files_of(answers: Answers) -> dict[tuple[str, str], SourceFile]:
    files = {}
    for exercise, sources in answers.sources.items():
        for index, source in enumerate(sources):
            files[exercise, source.name if index else ""] = source
    return files


def _lines(old: list[str], new: list[str]) -> list[Line]:
    lines = []
    for group in SequenceMatcher(None, old, new).get_grouped_opcodes(_CONTEXT):
        lines.append(Line("gap", 0, ""))
        for change, start, end, new_start, new_end in group:
            if change != "equal":
                lines += [Line("removed", index + 1, old[index]) for index in range(start, end)]
            kind: Literal["same", "added"] = "same" if change == "equal" else "added"
            lines += [Line(kind, index + 1, new[index]) for index in range(new_start, new_end)]
    return lines[1:]

"""Finds the `print` or `input` that wrote a piece of a run's output."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from grader.core.texts.printed import as_seen, first_difference, numbers
from grader.runner.run import steady
from grader.runner.trail import Act


@dataclass
class PrintedLine:
    """A line of the screen, which several statements may have written."""

    text: str = ""
    starts: list[tuple[int, Act]] = field(default_factory=list)

    def writer_of(self, column: int) -> Act:
        return [act for start, act in self.starts if start <= max(column, 0)][-1]


def printed_lines(acts: Sequence[Act]) -> list[PrintedLine]:
    lines = [PrintedLine()]
    for act in acts:
        if act.kind == "asked":
            lines.append(PrintedLine())
        for index, part in enumerate(as_seen(steady(act.text)).split("\n")):
            if index:
                lines.append(PrintedLine())
            if part:
                lines[-1].starts.append((len(lines[-1].text), act))
                lines[-1].text += part
    return [line for line in lines if line.text.strip()]


def writer(lines: Sequence[PrintedLine], actual: str, expected: str = "") -> tuple[Act, str] | None:
    """Of the part of `actual` that differs from `expected`: who wrote it, and its line of the screen."""
    given, wanted = _filled(actual), _filled(expected)
    at = _first_wrong(given, wanted)
    if at is None:
        return None
    text = given[at]
    found = [line for line in lines if line.text.strip() == text.strip()]
    if not found:  # only a part of a line was quoted, or a prompt was joined to what followed it
        part = re.compile(rf"(?<!\w){re.escape(text.strip())}(?!\w)")
        found = [line for line in lines if part.search(line.text)]
        found = found or [line for line in lines if text.endswith(line.text.rstrip())]
    if not found:
        return None
    # A drawing repeats its lines. What is quoted runs to the end, so they are counted from there.
    later = sum(other.strip() == text.strip() for other in given[at + 1 :])
    line = found[max(len(found) - 1 - later, 0)]
    column = first_difference(text, wanted[at]) if at < len(wanted) else 0
    return line.writer_of(max(line.text.find(text), 0) + column), line.text.strip()


def _filled(text: str) -> list[str]:
    return [line.rstrip() for line in as_seen(text).split("\n") if line.strip()]


def _first_wrong(given: list[str], wanted: list[str]) -> int | None:
    """Where the words may be free, a line with a wrong number is a likelier culprit than one before it."""
    differing = [at for at, line in enumerate(given) if wanted[at : at + 1] != [line]]
    right = set(map(_value, numbers("\n".join(wanted))))
    for at in differing if right else ():
        if not right.issuperset(map(_value, numbers(given[at]))):
            return at
    if not differing and len(given) == len(wanted) > 0:  # only spaces or blank lines differ
        return len(given) - 1
    return differing[0] if differing else None


def _value(number: str) -> str:
    return re.sub(r"\.0*$|(?<=\.\d\d)\d+", "", number.replace(",", "."))

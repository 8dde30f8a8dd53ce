"""The lines of a run in which its answer may be."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum

from grader.core.texts.printed import as_seen, words
from grader.runner.run import Run, keys_of, without_errors, without_questions


class Fault(Enum):
    """The weightiest first."""

    WRONG = "wrong"
    REFUSED = "refused"  # an option of the menu is called invalid
    EXTRA = "extra"  # the right answer is there, and so is another
    ROUNDED = "rounded"
    UNCLEAR = "unclear"  # it may be right, but there is no telling which part is the answer
    UNITS = "units"  # the right numbers, in units that the reference does not use
    UNREAD = "unread"  # it may be right, in words that the reference does not use
    UNSAID = "unsaid"  # it lacks only a remark, such as `Added`, which the statement may not ask for

    @property
    def is_a_doubt(self) -> bool:
        return self not in (Fault.WRONG, Fault.REFUSED, Fault.EXTRA)


@dataclass(frozen=True)
class AnswerSheet:
    given: tuple[str, ...]  # the command line and the keys
    lines: tuple[str, ...]
    opening: str = ""  # what was printed before the first key
    latest: tuple[str, ...] = ()  # in a dialogue, the keys of this command

    @property
    def text(self) -> str:
        return "\n".join(self.lines).strip("\n")


def sheet_of(run: Run, last: int = 0, prompts: bool = False, errors: bool = False) -> AnswerSheet:
    """The lines that may hold the run's answer: those after the first key, or after only the `last` keys."""
    if not errors:
        run = without_errors(run)
    if not prompts:
        run = without_questions(run)
    keys = keys_of(run)
    screens = [as_seen(screen).replace("\r\n", "\n") for screen in run.screens]
    opening = {tuple(words(line)) for line in screens[0].split("\n")} - {()} if keys else set()
    lines: list[str] = []
    first = max(len(keys) + 1 - last if last else 0, min(len(keys), 1))
    for index, screen in enumerate(screens[first:], first):
        own = screen.split("\n")
        is_asking = index < len(keys) or run.ending == "waiting"
        if is_asking and not prompts:
            own = without_prompt(own, opening)
        lines += [line.rstrip() for line in (own if own[-1:] != [""] else own[:-1])]
    return AnswerSheet((*run.argv, *keys), tuple(lines), screens[0] if keys else "")


def without_prompt(lines: list[str], opening: set[tuple[str, ...]]) -> list[str]:
    """`opening` has the words of each line of the first screen: a menu or a question that comes back."""
    *before, prompt = lines
    if not prompt.strip(" >") and before and re.search(r"[:?]\s*$", before[-1]):
        before.pop()  # it was asked with print()
    return [line for line in before if not opening or tuple(words(line)) not in opening]


def early_text(run: Run) -> str:
    """What the run printed between its first key and its last, besides questions."""
    return sheet_of(run).text.removesuffix(sheet_of(run, last=1).text).strip()


def readings(runs: Sequence[Run], answers_at_the_end: bool) -> Iterator[list[AnswerSheet]]:
    """The ways to take a program's output, likeliest first. One way must serve for all its runs."""
    tried = []
    # A running total may be the answer, and come before the key that ends the loop.
    for last in (1, 0, 2) if answers_at_the_end else (0,):
        for prompts, errors in ((False, False), (False, True), (True, False)):
            sheets = [sheet_of(run, last, prompts, errors) for run in runs]
            for reading in (sheets, _without_bare_echo(sheets)):
                if reading not in tried:
                    tried.append(reading)
                    yield reading


def _without_bare_echo(sheets: list[AnswerSheet]) -> list[AnswerSheet]:
    """A program may start by printing what it was given, with nothing around it."""
    shorter = []
    for sheet in sheets:
        lines, echo = list(sheet.lines), " ".join(sheet.given).split()
        while lines and echo and lines[0].split() == echo[: len(lines[0].split())]:
            del echo[: len(lines.pop(0).split())]
        if echo:
            return sheets
        shorter.append(replace(sheet, lines=tuple(lines)))
    return shorter

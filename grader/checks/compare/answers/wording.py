"""How a program words each outcome, whether or not those words can be read."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence

from grader.checks.compare.answers.sheets import AnswerSheet
from grader.checks.compare.answers.words import without_echoes
from grader.core.texts.printed import NUMBER, WORD

Pairs = tuple[tuple[str, str], ...]  # what the reference prints, and what the program prints there
_LONGEST = 300


def wordings(sheets: Sequence[AnswerSheet], outcomes: Sequence[Hashable], constants: bool) -> list[str]:
    """Each run's answer with `#` for its echoes and numbers, less the lines that are the same in all runs.

    With `constants`, a number stays where it is the same whenever the outcome is, as in `366 days`.
    """
    printed = [[" ".join(x.split()) for x in s.lines if x.strip()] for s in without_echoes(sheets, "#")]
    values: dict[tuple[str, int], dict[Hashable, set[str]]] = defaultdict(lambda: defaultdict(set))
    worked_out = set()  # the places that hold more than an echo
    for lines, sheet, outcome in zip(printed, sheets, outcomes, strict=True):
        own = set(own_numbers(sheet))
        for line in lines:
            for at, number in enumerate(NUMBER.findall(line)):
                slot = NUMBER.sub("#", line), at
                values[slot][outcome].add(number)
                if number in own:
                    worked_out.add(slot)
    kept = {
        slot for slot in worked_out if constants and all(len(seen) == 1 for seen in values[slot].values())
    }
    masked = [[_masked(line, kept) for line in lines] for lines in printed]
    results = {slot[0] for slot in worked_out if len(set().union(*values[slot].values())) > 1}
    fixed = set(masked[0]).intersection(*masked) - results
    telling = [[line for line in lines if line not in fixed] for lines in masked]
    return [" / ".join(lines) for lines in (telling if any(telling) else masked)]


def _masked(line: str, kept: set[tuple[str, int]]) -> str:
    shape = NUMBER.sub("#", line)
    first, *gaps = NUMBER.split(line)
    numbers = [number if (shape, at) in kept else "#" for at, number in enumerate(NUMBER.findall(line))]
    return first + "".join(number + gap for number, gap in zip(numbers, gaps, strict=True))


def own_numbers(sheet: AnswerSheet) -> list[str]:
    """Those that were not typed."""
    typed = NUMBER.findall(" ".join(sheet.given))
    return [
        n for n in NUMBER.findall(sheet.text) if n not in typed and re.sub(r"[.,]0+$", "", n) not in typed
    ]


def split_alike(said: Sequence[str], outcomes: Sequence[Hashable]) -> bool:
    """Whether each of several outcomes has one wording, and none has another's."""
    return all(said) and 1 < len(set(outcomes)) == len(set(said)) == len({*zip(said, outcomes, strict=True)})


def place_picked(sheet: AnswerSheet) -> tuple[int, ...]:
    """Where among the keys its only number is, if that was typed."""
    picked = {re.sub(r"[.,]0+$", "", number) for number in NUMBER.findall(sheet.text)}
    return tuple(at for at, key in enumerate(sheet.given) if {key.strip()} == picked)


def names_the_place(sheets: Sequence[AnswerSheet], places: Sequence[tuple[int, ...]]) -> bool:
    """Whether they have no numbers, and a wording of their own for each place, such as `the second`."""
    said = [sheet.text for sheet in sheets]
    if not all(places) or not all(map(WORD.search, said)) or any(map(NUMBER.search, said)):
        return False
    return len(set(places)) == len(set(said)) == len({*zip(said, places, strict=True)})


def paired(wanted: Sequence[str], said: Sequence[str]) -> Pairs:
    """One pair an outcome, sorted; none if they are too long to judge at a glance."""
    ways = defaultdict(set)
    for outcome, own in zip(wanted, said, strict=True):
        ways[outcome].add(own)
    pairs = sorted((outcome, " | ".join(sorted(own))) for outcome, own in ways.items())
    return tuple(pairs) if all(len(text) <= _LONGEST for pair in pairs for text in pair) else ()

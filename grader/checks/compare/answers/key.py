"""What the reference's answers are, learnt from what changes between its runs."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from grader.checks.compare.answers.commands import Step
from grader.checks.compare.answers.numbers import STYLES, NumberKey
from grader.checks.compare.answers.sheets import AnswerSheet, Fault
from grader.checks.compare.answers.wording import (
    Pairs,
    names_the_place,
    own_numbers,
    paired,
    place_picked,
    split_alike,
    wordings,
)
from grader.checks.compare.answers.words import (
    NO,
    OutcomeKey,
    TextKey,
    is_made_of_input,
    telling_words,
    tokens,
    varying_lines,
    without_echoes,
)

Faults = list[Fault | None]


@dataclass(frozen=True)
class Finding:
    fault: Fault
    pairs: Pairs = ()  # the wording, if accepting it would leave no fault
    step: Step | None = None  # in a dialogue, where it is; with the two responses there
    expected: str = ""
    actual: str = ""
    remark: str = ""  # the one left unsaid


class AnswerKey:
    def __init__(
        self,
        sheets: Sequence[AnswerSheet],
        tolerance: float | None,
        has_other_results: bool = False,
        in_dialogue: bool = False,
    ) -> None:
        """With `has_other_results`, such as a file, a message that never changes is not an answer.

        With `in_dialogue`, the sheets are the responses to one command.
        """
        self.sheets = sheets
        self._ink = _ink_of(self.sheets) - set("_" if in_dialogue else "")  # there, the blanks of a word
        written = self._writing(self.sheets)
        own = without_echoes(written)
        is_text = is_made_of_input(own)
        words_tell = not is_text and any(varying_lines(own))
        styles = _styles(own, reference=True)
        self._numbers = [NumberKey(own, style, tolerance, words_tell, in_dialogue) for style in styles]
        has_results = bool(words_tell or self._ink or has_other_results or self._numbers[0].has_results)
        has_results |= in_dialogue and any(self._numbers[0].results)
        # Whether the numbers are few and each comes in several cases, as 365 and 366 do.
        values = Counter(tuple(numeral.value for numeral in found) for found in self._numbers[0].results)
        self._is_constant = min(values.values()) > 1
        self._words: TextKey | OutcomeKey | None = None  # None if the answer is the same in every case
        if is_text:
            self._words = TextKey(own)
        elif not has_results and is_made_of_input(written):
            self._words = TextKey(written)  # a form, filled in with what was typed
        elif has_results or (len({sheet.text for sheet in own}) > 1 and not in_dialogue):
            results = [Counter(numeral.line for numeral in found) for found in self._numbers[0].results]
            self._words = OutcomeKey(own, results, in_dialogue)

    @property
    def is_fixed(self) -> bool:
        """Whether the answer is the same in every case."""
        return self._words is None

    def _writing(self, sheets: Sequence[AnswerSheet]) -> list[AnswerSheet]:
        return [replace(s, lines=tuple(x for x in s.lines if not _is_drawn(x, self._ink))) for s in sheets]

    def findings(self, readings: Iterable[list[AnswerSheet]], cases: Sequence[int]) -> list[Finding | None]:
        """The fault of each run, under the most favourable reading of them all."""
        best: Faults = []
        read: list[AnswerSheet] = []
        for sheets, faults in self._by_reading(readings, cases):
            if not best or badness(faults) < badness(best):
                best, read = faults, sheets
            if not any(best):
                break
        pairs = self._pairs(read, cases) if Fault.UNREAD in best or Fault.UNITS in best else ()
        return [f and Finding(f, pairs if f in (Fault.UNREAD, Fault.UNITS) else ()) for f in best]

    def _by_reading(
        self, readings: Iterable[list[AnswerSheet]], cases: Sequence[int]
    ) -> Iterator[tuple[list[AnswerSheet], Faults]]:
        references = [self.sheets[case] for case in cases]
        for sheets in readings:
            is_same = [sheet.text == wanted.text for sheet, wanted in zip(sheets, references, strict=True)]
            written = self._writing(sheets)
            if all(is_same):
                yield written, [None] * len(sheets)
                return
            if self._words:
                channels = [self._words.faults(written, cases)]
            else:
                channels = [list(map(_fixed_fault, written, references))]
            channels.append(list(map(_none_fault, written, references)))
            if self._ink:
                channels.append(list(map(partial(_drawing_fault, self._ink), sheets, references)))
            bare = without_echoes(written)
            for key in self._numbers:
                for style in _styles(bare):
                    of_numbers = key.faults(bare, cases, style)
                    found = map(weightiest, zip(*channels, of_numbers, strict=True))
                    faults = [None if same else fault for same, fault in zip(is_same, found, strict=True)]
                    yield written, self._with_doubts(faults, written, cases)

    def _with_doubts(self, faults: Faults, sheets: list[AnswerSheet], cases: Sequence[int]) -> Faults:
        """The faults, with a doubt for each that comes of unknown words which split the cases rightly."""
        places = list(map(place_picked, self.sheets)) if all(faults) else []
        if len(set(places) - {()}) > 1 and names_the_place(sheets, [places[case] for case in cases]):
            return [Fault.UNCLEAR] * len(faults)
        if not any(faults) or not isinstance(self._words, OutcomeKey) or self._ink:
            return faults
        results = [self._numbers[0].results[case] for case in cases]
        outcomes = self._outcomes(cases)
        said = wordings(sheets, outcomes, constants=True)
        is_alike = split_alike(said, outcomes)
        # Words that stand for two outcomes are wrong for one of them, whatever they mean.
        meanings = Counter(text for text, _ in set(zip(said, outcomes, strict=True)))
        misread = self._words.may_be_misread(sheets, cases) if is_alike else [False] * len(cases)
        own = list(map(own_numbers, sheets))
        mended: Faults = []
        for at, fault in enumerate(faults):
            if fault is Fault.UNREAD and meanings[said[at]] > 1:
                fault = Fault.WRONG
            elif fault and misread[at] and "None" not in said[at]:
                alike = [own[other] for other, outcome in enumerate(outcomes) if outcome == outcomes[at]]
                is_constant = len(alike) == alike.count(own[at]) > 1
                if results[at]:  # words may stand for a number that the reference never works out
                    is_other = self._is_constant and not own[at]
                else:  # and a constant for words, as `-1` does for `no roots`
                    is_other = is_constant or not own[at] or not any(results)
                fault = Fault.UNREAD if is_other else fault
            mended.append(fault)
        return mended

    def _outcomes(self, cases: Sequence[int]) -> list[Hashable]:
        """What the reference says in each case, apart from the numbers that it works out."""
        assert isinstance(self._words, OutcomeKey)
        results, is_constant = self._numbers[0].results, self._is_constant
        outcomes: list[Hashable] = []
        for case in cases:
            values = tuple(numeral.value for numeral in results[case])
            outcomes.append((self._words.outcome(case), values if is_constant else len(values)))
        return outcomes

    def _pairs(self, sheets: list[AnswerSheet], cases: Sequence[int]) -> Pairs:
        everywhere = range(len(self.sheets))
        is_by_outcome = isinstance(self._words, OutcomeKey)
        outcomes = self._outcomes(everywhere) if is_by_outcome else [None] * len(self.sheets)
        wanted = wordings(self._writing(self.sheets), outcomes, self._is_constant)
        said = wordings(sheets, [outcomes[case] for case in cases], constants=True)
        if not self._is_constant:  # a result is no part of the wording, though it has only one case
            bare = wordings(sheets, [outcomes[case] for case in cases], constants=False)
            said = [bare[at] if self._numbers[0].results[case] else said[at] for at, case in enumerate(cases)]
        return paired([wanted[case] for case in cases], said)


def _styles(sheets: Sequence[AnswerSheet], reference: bool = False) -> list[str]:
    """The styles of number that could matter. The reference is taken at its word where it uses no comma."""
    text = "\n".join(sheet.text for sheet in sheets)
    if re.search(r"\d,\d", text):
        return list(STYLES)
    return ["point", "comma"] if not reference and re.search(r"\d\.\d{3}(?!\d)", text) else ["point"]


def _fixed_fault(sheet: AnswerSheet, reference: AnswerSheet) -> Fault | None:
    """With one answer for every case, there is no telling it from its wording."""
    said, wanted = tokens(sheet.text), telling_words(reference.text)
    remaining = iter(said)
    if all(word in remaining for word in wanted) and (NO in wanted or NO not in said):
        return None
    return Fault.UNREAD if said else Fault.WRONG


def _none_fault(sheet: AnswerSheet, reference: AnswerSheet) -> Fault | None:
    """`Total: None` is given as a result. A line with only None is merely a slip."""
    is_given = any(
        "None" in line.split() or re.search(r"[:=$]None\b", line) for line in sheet.lines if line != "None"
    )
    return Fault.EXTRA if is_given and "None" not in reference.text else None


def badness(faults: Sequence[Fault | None]) -> tuple[int, int, int]:
    doubts = [fault for fault in faults if fault and fault.is_a_doubt and fault is not Fault.ROUNDED]
    return -faults.count(None), -len(doubts), doubts.count(Fault.UNCLEAR)


def weightiest(faults: Sequence[Fault | None]) -> Fault | None:
    return next((fault for fault in Fault if fault in faults), None) if any(faults) else None


def _ink_of(sheets: Sequence[AnswerSheet]) -> frozenset[str]:
    """The characters that the reference draws with: none, if its only rows of symbols are fixed rules."""
    rows = [tuple(line for line in sheet.lines if _is_row(line)) for sheet in sheets]
    is_all_there_is = all(_is_row(line) or not line for sheet in sheets for line in sheet.lines)
    if len(set(rows)) == 1 and not is_all_there_is:
        return frozenset()
    ink = frozenset("".join(line for drawing in rows for line in drawing)) - {" "}
    # One letter a line, as in `S` or `N`, is a word.
    is_letters = all(map(str.isalpha, ink)) and (len(ink) > 2 or all(len(drawing) < 2 for drawing in rows))
    return frozenset() if is_letters else ink


def _is_row(line: str) -> bool:
    marks = set(line) - {" "}
    is_one_letter = len(marks) == 1 and line.strip()[0].isalpha()
    return is_one_letter or (bool(marks) and not any(map(str.isalnum, marks)))


def _is_drawn(line: str, ink: frozenset[str]) -> bool:
    return _is_row(line) and not ink.isdisjoint(line)


def _drawing_in(sheet: AnswerSheet, ink: frozenset[str]) -> list[str]:
    """The drawing, from its first row to its last, with whatever lies between."""
    rows = [at for at, line in enumerate(sheet.lines) if _is_drawn(line, ink)]
    lines = sheet.lines[rows[0] : rows[-1] + 1] if rows else ()
    return [line.expandtabs() for line in lines if not line or _is_row(line)]


def _drawing_fault(ink: frozenset[str], sheet: AnswerSheet, reference: AnswerSheet) -> Fault | None:
    return None if _drawing_in(sheet, ink) == _drawing_in(reference, ink) else Fault.WRONG

"""What the reference's answers are, learnt from what changes between its runs."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from grader.checks.compare.answers.numbers import STYLES, NumberKey
from grader.checks.compare.answers.sheets import AnswerSheet, Fault, readings, sheet_of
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
from grader.core.texts import OwnCatalogue
from grader.feedback.diagnoses import cause
from grader.feedback.failure import Failure
from grader.runner.run import Run

say = OwnCatalogue("judging")

Faults = list[Fault | None]
_WEIGHTIEST_FIRST = (Fault.WRONG, Fault.EXTRA, Fault.ROUNDED, Fault.UNREAD)


class AnswerKey:
    def __init__(self, references: Sequence[Run], tolerance: float | None, has_other_results: bool) -> None:
        """With `has_other_results`, such as a file, a message that never changes is not an answer."""
        has_output = any(sheet_of(run).text for run in references)
        self.sheets = [sheet_of(run, errors=not has_output or run.ending == "exited") for run in references]
        self._case_of = {id(run): case for case, run in enumerate(references)}
        self._is_at_the_end = not any(_answers_early(run) for run in references)
        self._ink = _ink_of(self.sheets)
        written = self._writing(self.sheets)
        own = without_echoes(written)
        is_text = is_made_of_input(own)
        words_tell = not is_text and any(varying_lines(own))
        styles = _styles(own, reference=True)
        self._numbers = [NumberKey(own, style, tolerance, words_tell) for style in styles]
        has_results = bool(words_tell or self._ink or has_other_results or self._numbers[0].has_results)
        self._words: TextKey | OutcomeKey | None = None  # None if the answer is the same in every case
        if is_text:
            self._words = TextKey(own)
        elif not has_results and is_made_of_input(written):
            self._words = TextKey(written)  # a form, filled in with what was typed
        elif has_results or len({sheet.text for sheet in own}) > 1:
            results = [Counter(numeral.line for numeral in found) for found in self._numbers[0].results]
            self._words = OutcomeKey(own, results)

    def _writing(self, sheets: Sequence[AnswerSheet]) -> list[AnswerSheet]:
        return [replace(s, lines=tuple(x for x in s.lines if not _is_drawn(x, self._ink))) for s in sheets]

    def has_answer(self, reference: Run) -> bool:
        return id(reference) in self._case_of and bool(self.sheets[self._case_of[id(reference)]].text)

    def faults(self, runs: Sequence[Run], references: Sequence[Run]) -> Faults:
        """The fault of each run, under the most favourable reading of them all."""
        best: Faults = []
        for faults in self._by_reading(runs, [self._case_of[id(reference)] for reference in references]):
            if not best or _badness(faults) < _badness(best):
                best = faults
            if not any(best):
                break
        return best

    def _by_reading(self, runs: Sequence[Run], cases: list[int]) -> Iterator[Faults]:
        references = [self.sheets[case] for case in cases]
        for sheets in readings(runs, self._is_at_the_end):
            is_same = [sheet.text == wanted.text for sheet, wanted in zip(sheets, references, strict=True)]
            written = self._writing(sheets)
            if self._words:
                channels = [self._words.faults(written, cases)]
            else:
                channels = [list(map(_fixed_fault, written, references))]
            channels.append(list(map(_none_fault, written, references)))
            if self._ink:
                channels.append(list(map(partial(_drawing_fault, self._ink), sheets, references)))
            written = without_echoes(written)
            for key in self._numbers:
                for style in _styles(written):
                    of_numbers = key.faults(written, cases, style)
                    faults = map(_weightiest, zip(*channels, of_numbers, strict=True))
                    yield [None if same else fault for same, fault in zip(is_same, faults, strict=True)]


def explained(fault: Fault, run: Run, reference: Run) -> Failure:
    is_early = _answers_early(reference)
    expected = sheet_of(reference, errors=True).text
    actual = sheet_of(run, only_last=not is_early, errors=True).text or sheet_of(run, errors=True).text
    if not actual:
        return Failure(say("answer.missing"), run, expected=expected, actual="", diagnosis=cause("no-answer"))
    diagnosis = None if fault is Fault.WRONG else cause(f"answer-{fault.value}")
    message = say(f"answer.{fault.value}", shown=" ".join(actual.split())[:200])
    failure = Failure(message, run, expected=expected, actual=actual, diagnosis=diagnosis)
    failure._evidence = (replace(failure._evidence[0], words_are_free=True),)
    failure._is_unread = fault in (Fault.UNREAD, Fault.ROUNDED)
    return failure


def _answers_early(run: Run) -> bool:
    return sheet_of(run).text != sheet_of(run, only_last=True).text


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


def _badness(faults: Faults) -> tuple[int, int]:
    return -faults.count(None), -faults.count(Fault.UNREAD)


def _weightiest(faults: Sequence[Fault | None]) -> Fault | None:
    return next((fault for fault in _WEIGHTIEST_FIRST if fault in faults), None)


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

"""What the reference's answers are, learnt from what changes between its runs."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from grader.checks.compare.answers.drawings import drawing_fault, ink_of, is_drawn
from grader.checks.compare.answers.numbers import NumberKey
from grader.checks.compare.answers.numerals import STYLES
from grader.checks.compare.answers.outcomes import OutcomeKey, varying_lines
from grader.checks.compare.answers.sheets import AnswerSheet, Fault, readings, sheet_of
from grader.checks.compare.answers.texts import TextKey, is_made_of_input, without_echoes
from grader.checks.compare.answers.vocabulary import NO, telling_words, tokens
from grader.core.texts import OwnCatalogue
from grader.feedback.crashes import cause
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
        self._ink = ink_of(self.sheets)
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
        return [replace(s, lines=tuple(x for x in s.lines if not is_drawn(x, self._ink))) for s in sheets]

    def has_answer(self, reference: Run) -> bool:
        return id(reference) in self._case_of and bool(self.sheets[self._case_of[id(reference)]].text)

    def faults(self, runs: Sequence[Run], references: Sequence[Run]) -> Faults:
        """The most favourable reading counts."""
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
                channels.append(list(map(partial(drawing_fault, self._ink), sheets, references)))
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
    failure._is_unread = fault in (Fault.UNREAD, Fault.ROUNDED)
    return failure


def _answers_early(run: Run) -> bool:
    return sheet_of(run).text != sheet_of(run, only_last=True).text


def _styles(sheets: Sequence[AnswerSheet], reference: bool = False) -> list[str]:
    """Only those that could make a difference. The reference is taken at its word where it uses no comma."""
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

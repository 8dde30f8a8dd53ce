"""Compares answers that are made from the input's own letters, as in an exercise on strings."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from grader.checks.compare.answers.sheets import AnswerSheet, Fault
from grader.core.texts.printed import fold

_LETTERS = r"[^\W\d_]+"


def without_echoes(sheets: Sequence[AnswerSheet]) -> list[AnswerSheet]:
    """Less the first mention of each typed text that every run repeats."""
    texts = ["\n".join(sheet.lines) for sheet in sheets]
    for at in range(min(len(sheet.given) for sheet in sheets)):
        keys = [sheet.given[at].strip() for sheet in sheets]
        if len(set(keys)) == 1 or not any(re.search(_LETTERS, key) for key in keys):
            continue
        shorter = []
        for key, text in zip(keys, texts, strict=True):
            cut, times = re.subn(rf"(?<!\w){re.escape(key)}(?!\w)", "", text, count=1)
            shorter += [cut] if times or not key else []
        if len(shorter) == len(texts):
            texts = shorter
    return [replace(sheet, lines=tuple(text.split("\n"))) for sheet, text in zip(sheets, texts, strict=True)]


def is_made_of_input(sheets: Sequence[AnswerSheet]) -> bool:
    varying = _varying([re.findall(_LETTERS, sheet.text) for sheet in sheets])
    for sheet, words in zip(sheets, varying, strict=True):
        if not set(fold("".join(words))) <= set(fold("".join(sheet.given))):
            return False
    return 2 * len({frozenset(words.items()) for words in varying}) > max(len(sheets), 2)


class TextKey:
    """Here capitals, accents and whichever symbols change from case to case are part of the answer."""

    def __init__(self, sheets: Sequence[AnswerSheet]) -> None:
        symbols = _varying([re.findall(r"[^\w\s]|_", re.sub(r"\d[.,]\d", "", s.text)) for s in sheets])
        self._token = re.compile("|".join([_LETTERS, *map(re.escape, set().union(*symbols))]))
        self._has_symbols = any(symbols)
        printed = [self._tokens(sheet) for sheet in sheets]
        self._fixed = _common(printed)
        self._expected = _varying(printed)
        self._order = [[token for token in tokens if token not in self._fixed] for tokens in printed]

    def _tokens(self, sheet: AnswerSheet) -> list[str]:
        return self._token.findall(re.sub(r"\d[.,]\d", " ", sheet.text))

    def faults(self, sheets: Sequence[AnswerSheet], cases: Sequence[int]) -> list[Fault | None]:
        readings = self._faults(sheets, cases), self._faults(without_echoes(sheets), cases)
        return min(readings, key=lambda faults: sum(map(bool, faults)))

    def _faults(self, sheets: Sequence[AnswerSheet], cases: Sequence[int]) -> list[Fault | None]:
        printed = [self._tokens(sheet) for sheet in sheets]
        expected = [self._expected[case] for case in cases]
        rest = [Counter(tokens) - wanted for tokens, wanted in zip(printed, expected, strict=True)]
        wording = _common(rest)
        faults: list[Fault | None] = []
        for run, tokens in enumerate(printed):
            remaining = iter(tokens)
            is_in_order = all(token in remaining for token in self._order[cases[run]])
            is_whole = is_in_order and not expected[run] - Counter(tokens)
            if not is_whole:  # `M. S.` may be meant for `MS`
                is_spaced = "".join(self._order[cases[run]]) in "".join(filter(str.isalpha, tokens))
                faults.append(Fault.UNREAD if is_spaced and not self._has_symbols else Fault.WRONG)
            else:  # what is left over must be the program's own wording, not more of the input
                faults.append(Fault.UNREAD if _is_typed(rest[run] - wording, sheets[run]) else None)
        return faults


def _is_typed(tokens: Counter[str], sheet: AnswerSheet) -> bool:
    typed = fold(" ".join(sheet.given))
    return any(fold(token) in typed or fold(token)[::-1] in typed for token in tokens)


def _common(printed: Sequence[list[str] | Counter[str]]) -> Counter[str]:
    common = Counter(printed[0])
    for tokens in printed[1:]:
        common &= Counter(tokens)
    return common


def _varying(printed: Sequence[list[str]]) -> list[Counter[str]]:
    common = _common(printed)
    return [Counter(tokens) - common for tokens in printed]

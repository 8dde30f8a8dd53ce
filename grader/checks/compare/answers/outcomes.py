"""Compares the words that tell one outcome from another, such as `primo` and `não primo`."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from itertools import chain

from grader.checks.compare.answers.sheets import AnswerSheet, Fault
from grader.checks.compare.answers.texts import without_echoes
from grader.checks.compare.answers.vocabulary import ERROR, FILLERS, NO, YES, tokens

Words = tuple[str, ...]
_ALTERNATIVES = re.compile(r"\bou\b|\bor\b|/|\|", re.IGNORECASE)


def varying_lines(
    sheets: Sequence[AnswerSheet], known: frozenset[str] = frozenset()
) -> list[dict[int, Words]]:
    """For each run, the words of the lines that are not printed alike in all of them, by line."""
    printed = [{at: tuple(tokens(line, known)) for at, line in enumerate(sheet.lines)} for sheet in sheets]
    counts = [Counter(lines.values()) for lines in printed]
    fixed = {words for words, times in counts[0].items() if all(other[words] == times for other in counts)}
    return [{at: words for at, words in lines.items() if words and words not in fixed} for lines in printed]


class OutcomeKey:
    """An outcome is a line that the reference prints in some cases and not in others."""

    def __init__(self, sheets: Sequence[AnswerSheet], results: Sequence[Counter[int]]) -> None:
        """`results` counts the numbers that are results, for each run and line."""
        varying = varying_lines(sheets)
        self._fillers = _fillers({words for lines in varying for words in lines.values()})
        cases: dict[Words, set[int]] = defaultdict(set)
        counts: dict[Words, set[int]] = defaultdict(set)
        for run, lines in enumerate(varying):
            for at, words in lines.items():
                cases[self._telling(words)].add(run)
                counts[self._telling(words)].add(results[run][at])
        self._cases = cases
        self._uses = Counter(word for outcome in cases for word in set(outcome))
        self._known = frozenset(self._uses)
        self._has_alternatives = any(_ALTERNATIVES.search(sheet.text) for sheet in sheets)
        # One root or two: where the count of numbers tells the outcome, any words will do.
        self._counted = set()
        for outcome, own in counts.items():
            rivals = (other for other in counts if cases[other] != cases[outcome])
            if 0 not in own and not any(own & counts[other] for other in rivals):
                self._counted.add(outcome)
        self._expected = []
        for lines in varying:
            outcomes = map(self._telling, lines.values())
            self._expected.append(
                [outcome for outcome in outcomes if outcome and outcome not in self._counted]
            )

        self._is_a_series = any(len(set(own)) < len(own) for own in self._expected)

    def _telling(self, words: Sequence[str]) -> Words:
        return tuple(word for word in words if word not in self._fillers)

    def faults(self, sheets: Sequence[AnswerSheet], cases: Sequence[int]) -> list[Fault | None]:
        if not any(self._expected):
            return [None] * len(sheets)
        expected = [self._expected[case] for case in cases]
        said = self._said(without_echoes(sheets), can_tell=len(set(map(tuple, expected))) > 1)
        denials = {word for lines in said for words, _ in lines if NO in words for word in words} - {NO}
        faults = [self._fault(lines, expected[run], denials) for run, lines in enumerate(said)]
        # Unknown words are worth a person's time only if they, too, tell the outcomes apart.
        meanings = defaultdict(set)
        for run, lines in enumerate(said):
            meanings[tuple(words for words, _ in lines)].add(tuple(expected[run]))
        for run, lines in enumerate(said):
            if faults[run] is Fault.UNREAD and len(meanings[tuple(words for words, _ in lines)]) > 1:
                faults[run] = Fault.WRONG
        return faults

    def _said(self, sheets: Sequence[AnswerSheet], can_tell: bool) -> list[list[tuple[Words, str]]]:
        """Each run's lines, less the program's own greetings: those in every run, unless they are an answer."""
        varying = varying_lines(sheets, self._known)
        said = []
        for sheet, own in zip(sheets, varying, strict=True):
            lines = []
            for at, line in enumerate(sheet.lines):
                words = self._telling(tokens(line, self._known))
                if words and (at in own or words in self._cases or not can_tell):
                    lines.append((words, line))
            said.append(lines)
        return said

    def _fault(
        self, lines: list[tuple[Words, str]], expected: list[Words], denials: set[str]
    ) -> Fault | None:
        if list(chain(*expected)) in (self._known_words(lines, self._known), self._known_words(lines, ())):
            return None
        claims: list[Words] = []
        flat: list[Words] = []  # those that are stated with no other word
        is_unclear = False
        for words, line in lines:
            for part in [line] if self._has_alternatives else _ALTERNATIVES.split(line):
                own = self._telling(tokens(part, self._known))
                meant = [one for one in self._meaning(set(own), denials) if one not in self._counted]
                claims += meant
                flat += meant if self._known.issuperset(own) else []
                is_unclear |= not meant and bool(own)
            if any(self._denies(words, outcome) for outcome in expected):
                return (
                    Fault.UNREAD if len(self._known.intersection(words)) > len(expected[0]) else Fault.WRONG
                )
        is_repeated = len(set(lines)) < len(lines) or len(set(flat)) < len(flat)
        if claims == expected or (set(claims) == set(expected) and not (self._is_a_series or is_repeated)):
            return None
        if not Counter(expected) - Counter(claims) and len(claims) > len(expected):
            return Fault.EXTRA if is_repeated or set(flat) - set(expected) else Fault.UNREAD
        return Fault.UNREAD if is_unclear and not Counter(claims) - Counter(expected) else Fault.WRONG

    def _known_words(self, lines: list[tuple[Words, str]], joined: Container[str]) -> list[str]:
        found = []
        for _, line in lines:
            own = [word for word in tokens(line, joined) if word in self._known or word == NO]
            found += own if self._known.intersection(own) else []
        return found

    def _denies(self, words: Words, outcome: Words) -> bool:
        return NO in words and NO not in outcome and set(outcome) <= set(words) and not self._negative()

    def _negative(self) -> list[Words]:
        return [outcome for outcome in self._cases if NO in outcome]

    def _meaning(self, words: set[str], denials: set[str]) -> list[Words]:
        """The outcomes that a sentence states. `denials` are the words that this program prints with a `não`."""
        alike = [outcome for outcome in self._cases if outcome and (NO in outcome) == (NO in words)]
        whole = [outcome for outcome in alike if words.issuperset(outcome)]
        if whole:
            return [one for one in whole if not any(set(one) < set(other) for other in whole)]
        is_yes_or_no = len(self._cases) == 2 and len(self._negative()) == 1
        if is_yes_or_no and (NO in words or YES in words or words & denials):
            return alike
        plain = [one for one in alike if self._own_words(one) and words.issuperset(self._own_words(one))]
        if plain:
            return [one for one in plain if not any(set(one) < set(other) for other in plain)]
        worded = [outcome for outcome in self._cases if outcome not in self._counted]
        # However it is put, there is only one refusal that it can be.
        for mark in (NO, ERROR):
            marked = [outcome for outcome in worded if mark in outcome]
            is_near = mark == ERROR or len(worded) == 1 or len(words.intersection(chain(*marked))) > 1
            if mark in words and len(marked) == 1 and is_near:
                return marked
        return [outcome for outcome in alike if self._can_spare(outcome, words)]

    def _own_words(self, outcome: Words) -> set[str]:
        """Less those that every outcome has."""
        return {word for word in outcome if self._uses[word] < len(self._cases)}

    def _can_spare(self, outcome: Words, said: set[str]) -> bool:
        """A fixed sentence may lose up to half of the words that no other one has, as `Parabéns, aprovado` may."""
        unique = {word for word in outcome if self._uses[word] == 1}
        lost = self._own_words(outcome) - said
        return (
            len(self._cases[outcome]) > 1 and bool(lost) and lost <= unique and 2 * len(lost) <= len(unique)
        )


def _fillers(outcomes: set[Words]) -> frozenset[str]:
    """None, if an outcome hangs on one, as `Conceito A` does."""
    bare = {tuple(word for word in words if word not in FILLERS) for words in outcomes}
    times = Counter(word for words in bare for word in set(words))
    has_own = all(any(times[word] < len(bare) for word in words) or len(bare) <= 2 for words in bare)
    return FILLERS if len(bare) == len(outcomes) and () not in bare and has_own else frozenset()

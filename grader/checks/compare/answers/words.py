"""Compares the words of an answer.

They either tell one outcome from another, as `primo` and `não primo` do, or are made from the input's own letters.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain

from grader.checks.compare.answers.sheets import AnswerSheet, Fault
from grader.core.texts.printed import as_seen, fold

NO, YES, ERROR = "nao", "sim", "erro"
_ALIKE = {
    NO: "not nem nunca never nenhum nenhuma sem falso false",
    YES: "yes true verdadeiro",
    ERROR: "error invalid invalido invalida impossivel impossible",
    "maior": "maximo maxima max maximum largest",
    "menor": "minimo minima min minimum smallest",
}
_SYNONYMS = {word: meaning for meaning, words in _ALIKE.items() for word in words.split()}
_FILLERS = """
a o as os um uma de da do das dos em na no nas nos e eh que por para com ao se sao esta este estao essa esse
sua seu foi ser the an of in on is are was it its this that to for and
"""
FILLERS = frozenset(_FILLERS.split())
# A word, or a row of one of the symbols that are not punctuation.
_TOKEN = re.compile(r"[^\W\d_]+|([*#@█■<>])\1*(?<![-=]>)")
_ASIDE = re.compile(r"(?i)(?<=\w)\([sa]\)|(?<=\w\W)\W*\b(pois|porque|já que|because)\b.*")

# In Portuguese `no` is a preposition, which ends no sentence and comes before no plural.
_DENIAL = re.compile(r"(?i)n['’]t\b|\bno(?=[,.!]|\s*$| (?:such|\w+ found|[a-z]{3,}s)\b)|\bin(?=suff?icien)")
# Words that name no outcome, and so cannot turn a yes into a no.
_NEUTRAL = frozenset({NO, YES, ERROR, "resultado", "resposta", "result", "answer", "numero", "number"})

_LETTERS = r"[^\W\d_]+"

Words = tuple[str, ...]
_ALTERNATIVES = re.compile(r"\bou\b|\bor\b|/|\|", re.IGNORECASE)


@lru_cache(maxsize=4096)
def tokens(line: str, known: frozenset[str] = frozenset()) -> Words:
    """Its words, without capitals, accents, plurals or reasons. Two are joined where they make a `known` one."""
    text = _ASIDE.sub("", _DENIAL.sub(" not ", as_seen(line)))
    found: list[str] = []
    end = 0
    for match in _TOKEN.finditer(text):
        word = fold(match[0])
        if len(word) > 3 and word not in FILLERS and word not in _SYNONYMS:
            word = word.removesuffix("s")
        gap, end = text[end : match.start()], match.end()
        opens_a_sentence = (not found or "." in gap or "!" in gap) and text[end : end + 2][1:].isalpha()
        if match[0] in ("A", "E", "O") and not opens_a_sentence:
            word = match[0]  # a letter, as in `conceito A`
        if found and gap in (" ", "-") and found[-1] + word in known:
            word = found.pop() + word
        found.append(_SYNONYMS.get(word, word))
    return (NO,) if found == ["no"] else tuple(found)


def telling_words(line: str) -> list[str]:
    return [word for word in tokens(line) if word not in FILLERS]


def without_echoes(sheets: Sequence[AnswerSheet], mark: str = "") -> list[AnswerSheet]:
    """The sheets, less the first mention of each typed text that every run repeats."""
    texts = ["\n".join(sheet.lines) for sheet in sheets]
    for at in range(min(len(sheet.given) for sheet in sheets)):
        keys = [sheet.given[at].strip() for sheet in sheets]
        if len(set(keys)) == 1 or not any(re.search(_LETTERS, key) for key in keys):
            continue
        shorter = []
        for key, text in zip(keys, texts, strict=True):
            cut, times = re.subn(rf"(?<!\w){re.escape(key)}(?!\w)", mark if key else "", text, count=1)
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
        # An answer that is only picked from the input, as the oldest person's name is, may change its capitals.
        varying = _varying([self._token.findall(sheet.text) for sheet in sheets])
        self._is_picked = all({*own} < {*s.given} for own, s in zip(varying, sheets, strict=True))
        printed = [self._tokens(sheet) for sheet in sheets]
        self._fixed = _common(printed)
        self._expected = _varying(printed)
        self._order = [[token for token in tokens if token not in self._fixed] for tokens in printed]

    def _tokens(self, sheet: AnswerSheet) -> list[str]:
        text = sheet.text.casefold() if self._is_picked else sheet.text
        return self._token.findall(re.sub(r"\d[.,]\d", " ", text))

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
                faults.append(Fault.UNCLEAR if is_spaced and not self._has_symbols else Fault.WRONG)
            else:  # what is left over must be the program's own wording, not more of the input
                faults.append(Fault.UNCLEAR if _is_typed(rest[run] - wording, sheets[run]) else None)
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


def varying_lines(
    sheets: Sequence[AnswerSheet], known: frozenset[str] = frozenset()
) -> list[dict[int, Words]]:
    """For each run, the words of the lines that are not printed alike in all of them, by line."""
    printed = [{at: tokens(line, known) for at, line in enumerate(sheet.lines)} for sheet in sheets]
    counts = [Counter(lines.values()) for lines in printed]
    fixed = {words for words, times in counts[0].items() if all(other[words] == times for other in counts)}
    return [{at: words for at, words in lines.items() if words and words not in fixed} for lines in printed]


class OutcomeKey:
    """An outcome is a line that the reference prints in some cases and not in others."""

    def __init__(
        self, sheets: Sequence[AnswerSheet], results: Sequence[Counter[int]], in_dialogue: bool
    ) -> None:
        """`results` counts the numbers that are results, for each run and line."""
        self._in_dialogue = in_dialogue
        varying = varying_lines(sheets)
        self._fillers = _fillers({words for lines in varying for words in lines.values()})
        cases: dict[Words, set[int]] = defaultdict(set)
        counts: dict[Words, set[int]] = defaultdict(set)
        for run, lines in enumerate(varying):
            for at, words in lines.items():
                cases[self._telling(words)].add(run)
                counts[self._telling(words)].add(results[run][at])
        self._cases = cases
        self._always_speaks = all(varying)  # or else silence is one more outcome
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
        return [self._fault(lines, expected[run], denials) for run, lines in enumerate(said)]

    def outcome(self, case: int) -> tuple[Words, ...]:
        return tuple(self._expected[case])

    def may_be_misread(self, sheets: Sequence[AnswerSheet], cases: Sequence[int]) -> list[bool]:
        """Whether each run's answer may hang on words or numbers that the reference does not use."""
        said = self._said(without_echoes(sheets), can_tell=True)
        stated = []
        for lines in said:
            meant = [(one, words) for words, _ in lines for one in self._meaning(set(words), set())]
            stated.append(
                {
                    one
                    for one, words in meant
                    if self._own_words(one) - {NO} <= set(words) and set(one) & set(words) - {NO}
                }
            )
        doubts = []
        for lines, own, case in zip(said, stated, cases, strict=True):
            unknown = {word for words, _ in lines for word in words} - self._known - _NEUTRAL
            # It states an outcome in the reference's words; but so it does for another, and the rest tells them apart.
            is_shared = any(
                other == own and self._expected[at] != self._expected[case]
                for other, at in zip(stated, cases, strict=True)
            )
            states_too_much = bool(own) and own > set(self._expected[case]) and bool(self._expected[case])
            doubts.append(not lines or (bool(unknown) and (not own or is_shared) and not states_too_much))
        return doubts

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
        if list(chain(*expected)) in (
            self._known_words(lines, self._known),
            self._known_words(lines, frozenset()),
        ):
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
        if self._in_dialogue and not expected and not claims:
            return None  # where the reference says nothing, a program may say `Done`
        is_repeated = len(set(lines)) < len(lines) or len(set(flat)) < len(flat)
        if claims == expected or (set(claims) == set(expected) and not (self._is_a_series or is_repeated)):
            return None
        if not Counter(expected) - Counter(claims) and len(claims) > len(expected):
            return Fault.EXTRA if is_repeated or set(flat) - set(expected) else Fault.UNREAD
        return Fault.UNREAD if is_unclear and not Counter(claims) - Counter(expected) else Fault.WRONG

    def _known_words(self, lines: list[tuple[Words, str]], joined: frozenset[str]) -> list[str]:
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
        is_yes_or_no = len(self._cases) == 2 and len(self._negative()) == 1 and self._always_speaks
        if is_yes_or_no and (NO in words or YES in words or words & denials):
            return alike
        plain = [one for one in alike if self._own_words(one) and words.issuperset(self._own_words(one))]
        if plain:
            return [one for one in plain if not any(set(one) < set(other) for other in plain)]
        worded = [outcome for outcome in self._cases if outcome not in self._counted]
        # However it is put, there is only one refusal that it can be.
        if self._in_dialogue and ERROR in words and len(worded) == 1 and NO in worded[0]:
            return worded
        for mark in (NO, ERROR):
            marked = [outcome for outcome in worded if mark in outcome]
            is_near = mark == ERROR or len(worded) == 1 or len(words.intersection(chain(*marked))) > 1
            if mark in words and len(marked) == 1 and is_near:
                return marked
        return [outcome for outcome in alike if self._can_spare(outcome, words)]

    def _own_words(self, outcome: Words) -> set[str]:
        """Its words, less those that every outcome has."""
        return {word for word in outcome if self._uses[word] < len(self._cases)}

    def _can_spare(self, outcome: Words, said: set[str]) -> bool:
        """A fixed sentence may lose up to half of the words that no other one has, as `Parabéns, aprovado` may."""
        unique = {word for word in outcome if self._uses[word] == 1}
        if ERROR in outcome and ERROR not in said and NO not in said:
            return False
        lost = self._own_words(outcome) - said
        return (
            len(self._cases[outcome]) > 1 and bool(lost) and lost <= unique and 2 * len(lost) <= len(unique)
        )


def _fillers(outcomes: set[Words]) -> frozenset[str]:
    """The words to ignore: none, if an outcome hangs on one, as `Conceito A` does."""
    bare = {tuple(word for word in words if word not in FILLERS) for words in outcomes}
    times = Counter(word for words in bare for word in set(words))
    has_own = all(any(times[word] < len(bare) for word in words) or len(bare) <= 2 for words in bare)
    return FILLERS if len(bare) == len(outcomes) and () not in bare and has_own else frozenset()

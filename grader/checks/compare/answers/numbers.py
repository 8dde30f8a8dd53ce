"""Finds the numbers of an answer, and compares them by value and in order."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from itertools import groupby
from sys import intern

from grader.checks.compare.answers.sheets import AnswerSheet, Fault
from grader.checks.compare.answers.units import UNKNOWN, Units, clock_units, unit_of
from grader.checks.compare.answers.words import telling_words, tokens
from grader.core.texts.printed import fold

# How commas and points are meant: 1234.5 with commas between items, 1.234,5 or 1,234.5.
STYLES = {
    "point": r"(?:\d+(?:\.\d+)?|(?<![\w.])\.\d+)",
    "comma": r"(?:[1-9]\d{0,2}(?:\.\d{3})+(?!\d)(?:,\d+)?|\d+(?:[.,]\d+)?)",
    "thousands": r"(?:[1-9]\d{0,2}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?",
}
_SIGN = r"(?:(?<![\d)-])[-−])?"
_PATTERNS = {
    style: re.compile(rf"{_SIGN}{digits}(?:[eE][-+]\d{{1,3}}(?!\d))?", re.ASCII)
    for style, digits in STYLES.items()
}
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(\.\d{3})+(,\d+)?")
_NAME = re.compile(r"(?<!\w)([^\W\d_]+)\d(?=\s*[=:])")  # as in `x1 = 2`
_LISTING = re.compile(r"""[\s,;'"\[\](){}]*((?P<word>e|and|ou|or)\s[\s'"\[({]*)?""", re.IGNORECASE)
_ANNOUNCES = re.compile(r"([:=$>]|\b(é|são|is|are))[\s\[(]*$", re.IGNORECASE)

_NOISE = Decimal("1e-11")  # relative; two ways to work out one float differ by less
_NEAR_ZERO = Decimal("1e-9")
_HEDGE = re.compile(r"(?i)\b(talvez|pode ser|quem sabe|maybe|perhaps|could be)\b")
_EXTREMES = frozenset({"maior", "menor"})
_THAN = re.compile(r"(?i)\b(maior|menor)( do)? que( o)?\s*$")
_ABOVE_OR_BELOW = re.compile(r"\b((mais|menos|acima|abaixo) de|que|than|over|under|above|below) \w*\$")
_WORKING = re.compile(r"\s*[-+*/x×·=]\s*")


@dataclass(frozen=True)
class Numeral:
    value: Decimal
    line: int
    before: str  # since the number before, on its line
    after: str  # until the next one
    group: int  # the numbers of a list, such as `2, 3 e 5`, have the same
    label: str  # the text that introduces its group
    slot: tuple[str, int]  # its line without the numbers, and which of them it is
    is_in_a_sentence: bool
    is_last: bool  # on its line

    @property
    def decimals(self) -> int:
        return max(-int(self.value.as_tuple().exponent), 0)

    @property
    def is_announced(self) -> bool:
        """As a result is, in `total: 3` or `o total é 3`."""
        return bool(_ANNOUNCES.search(self.before))

    @property
    def unit(self) -> Units:
        shape, index = self.slot
        # In `18 anos: 2` the word is the last number's, but not in `Horas: 9 Minutos: 5`.
        may_start_with_a_label = not index or shape.split("#")[index - 1].endswith((":", "="))
        return unit_of(self.before, self.after, may_start_with_a_label, self.is_last)


def value_of(text: str, style: str) -> Decimal:
    text = text.replace("−", "-")
    if style == "comma":
        return Decimal((text.replace(".", "") if _THOUSANDS.fullmatch(text) else text).replace(",", "."))
    return Decimal(text.replace(",", ""))


def values_in(text: str, style: str) -> list[Decimal]:
    return [value_of(found, style) for found in _PATTERNS[style].findall(text)]


def pieces_of(text: str) -> tuple[list[str], list[Decimal]]:
    """What lies around its numbers, and those."""
    return _PATTERNS["point"].split(text), values_in(text, "point")


def numerals(lines: Sequence[str], style: str, typed: Sequence[Decimal] = ()) -> list[Numeral]:
    found: list[Numeral] = []
    for number, line in enumerate(lines):
        line = _NAME.sub(r"\1", line)
        gaps = _PATTERNS[style].split(line)
        shape = intern("#".join("".join(fold(gap).split()) for gap in gaps))  # so that it compares at once
        is_bare = bool(_LISTING.fullmatch("".join(gaps)))
        for index, value in enumerate(values_in(line, style)):
            last = found[-1] if found else None
            listing = _LISTING.fullmatch(gaps[index])
            # In `o fatorial de 5 e 120`, the `e` has only lost its accent.
            if last and index and listing and listing["word"] == "e" and last.value in typed:
                listing = None
            if last and index and (listing or _is_a_link(gaps, index)):
                group, label = last.group, last.label
            elif last and is_bare and not last.label and not "".join(lines[last.line + 1 : number]).strip():
                group, label = last.group, ""
            else:
                group = len(found)
                label = "" if is_bare else _label(gaps[index], gaps[index + 1])
            found.append(
                Numeral(
                    value,
                    number,
                    gaps[index],
                    gaps[index + 1],
                    group,
                    label,
                    (shape, index),
                    not is_bare,
                    index + 2 == len(gaps),
                )
            )
    return found


def _is_a_link(gaps: list[str], index: int) -> bool:
    """As in `09:05`, or a sign that stands between one number after another: `1 → 2 → 3`."""
    gap, neighbours = gaps[index], gaps[max(index - 1, 1) : index + 2]
    return gap == ":" or (neighbours.count(gap) > 1 and not re.search(r"[\w=]", gap))


def _label(before: str, after: str) -> str:
    return "".join(fold(before).split()) or "#" + "".join(fold(after).split())


@dataclass(frozen=True)
class Precision:
    tolerance: float | None
    rounded_to: int | None = None  # the decimals that the reference always prints

    def accepts(self, actual: Decimal, expected: Decimal, fewest_decimals: int = 2) -> bool:
        gap = abs(actual - expected) if actual != expected else Decimal(0)
        decimals, wanted = (max(-int(value.as_tuple().exponent), 0) for value in (actual, expected))
        if not gap or not (decimals or wanted or "E" in f"{actual}{expected}"):
            return not gap
        room = _NEAR_ZERO + _NOISE * abs(expected)
        if wanted and wanted == self.rounded_to and decimals > wanted:
            room += Decimal(5).scaleb(-wanted - 1)
        if self.tolerance is not None:
            return gap <= max(room, Decimal(self.tolerance) * max(abs(expected), Decimal(1)))
        if fewest_decimals <= decimals < wanted:
            room += Decimal(5).scaleb(-decimals - 1)
        return gap <= room


class Page:
    """The numbers of all the runs of one program."""

    def __init__(self, sheets: Sequence[AnswerSheet], style: str) -> None:
        self.sheets = sheets
        self.typed = [_typed(sheet) for sheet in sheets]
        self.numerals = [numerals(s.lines, style, typed) for s, typed in zip(sheets, self.typed, strict=True)]
        self._values: dict[object, set[Decimal]] = defaultdict(set)
        self._runs: dict[object, set[int]] = defaultdict(set)
        # Each sentence's numbers that depend on the case.
        self._changing: dict[str, set[int]] = defaultdict(set)
        for run, found in enumerate(self.numerals):
            for numeral, slots in zip(found, _slots(found), strict=True):
                for slot in slots:
                    self._values[slot].add(numeral.value)
                    self._runs[slot].add(run)
                if len(self._values[slots[1]]) > 1:
                    self._changing[numeral.slot[0]].add(numeral.slot[1])

    def constants(self, run: int) -> list[bool]:
        """Whether each number is the same wherever its sentence is printed, as in `equação do 2º grau`."""
        fixed = []
        for numeral, (anywhere, in_turn) in zip(self.numerals[run], _slots(self.numerals[run]), strict=True):
            # A row's heading, as in `3 moedas de 25`, is the same each time that row comes round.
            shape, index = numeral.slot
            is_heading = not numeral.is_last or any(other != index for other in self._changing[shape])
            slots = [anywhere, in_turn] if is_heading else [anywhere]
            least = 2 if numeral.is_announced else 1
            same = any(len(self._values[slot]) == 1 and len(self._runs[slot]) >= least for slot in slots)
            fixed.append(same and numeral.is_in_a_sentence)
        return fixed

    def is_a_threshold(self, numeral: Numeral) -> bool:
        """Whether it is a fixed price in the words about another number, as in `3 custam mais de R$ 100`."""
        is_fixed = len(self._values[numeral.slot]) == 1 and bool(self._changing[numeral.slot[0]])
        return is_fixed and bool(_ABOVE_OR_BELOW.search(fold(numeral.before)))


def _typed(sheet: AnswerSheet) -> list[Decimal]:
    text = " ".join(sheet.given)
    return values_in(text, "point") + (values_in(text, "comma") if "," in text else [])


def _whole_keys(sheet: AnswerSheet) -> list[Decimal]:
    """The keys that are numbers on their own. The day in a typed date is a result: it had to be taken out."""
    keys = [key for key in " ".join(sheet.given).split() if re.fullmatch(r"-?[\d.,]+", key)]
    return _typed(AnswerSheet(tuple(keys), ()))


def _slots(found: list[Numeral]) -> list[tuple[object, object]]:
    """Each number's slot, and that with the repetition of its line. The items of a list have only the first."""
    times: Counter[object] = Counter()
    sizes = Counter(numeral.group for numeral in found)
    slots: list[tuple[object, object]] = []
    for numeral in found:
        times[numeral.slot] += 1
        is_item = sizes[numeral.group] > 1
        slots.append((numeral.slot, numeral.slot if is_item else (numeral.slot, times[numeral.slot])))
    return slots


class NumberKey:
    """Which of the reference's numbers are results. The rest are echoes of the input, or part of the wording."""

    def __init__(
        self,
        sheets: Sequence[AnswerSheet],
        style: str,
        tolerance: float | None,
        words_tell: bool,
        in_dialogue: bool,
    ) -> None:
        """`words_tell` is whether the answers also differ in words, so that an echo is not all there is."""
        self._in_dialogue = in_dialogue
        self._page = page = Page(sheets, style)
        self._words = {word for sheet in sheets for word in telling_words(sheet.text)}
        echoes, lists = self._echoes(), self._lists()
        everywhere = set.intersection(*({numeral.value for numeral in found} for found in page.numerals))
        varies = len({sheet.lines for sheet in sheets}) > 1
        all_echo = all(any(numeral.slot in echoes for numeral in found) for found in page.numerals)
        self.results: list[list[Numeral]] = []
        for run, found in enumerate(page.numerals):
            kept = []
            for numeral, is_constant in zip(found, page.constants(run), strict=True):
                is_shared = numeral.value in everywhere or len(page._runs[numeral.slot]) > 1
                is_announced = numeral.is_announced and not page.is_a_threshold(numeral)
                if not (varies and is_constant and is_shared and not is_announced):
                    kept.append(numeral)
            # A list is a result as a whole, though some item of it may always be the same input.
            groups = {n.group for n in kept if n.slot not in echoes and n.label not in lists}
            groups |= {numeral.group for numeral in found if lists.get(numeral.label)}
            results = [numeral for numeral in found if numeral.group in groups]
            if in_dialogue and not results:  # `Deposited 50` only repeats the last key
                results = [n for n in kept if n.value not in values_in(" ".join(sheets[run].latest), style)]
            self.results.append(results if results or in_dialogue or (words_tell and all_echo) else kept)
        self._units = [_units_of(found, sheet) for found, sheet in zip(self.results, sheets, strict=True)]
        self.has_results = False  # that are more than the input
        for results, typed in zip(self.results, page.typed, strict=True):
            self.has_results |= not {numeral.value for numeral in results}.issubset(typed)
        decimals = {numeral.decimals for found in self.results for numeral in found} - {0}
        self.precision = Precision(tolerance, decimals.pop() if len(decimals) == 1 else None)

    def _lists(self) -> dict[str, bool]:
        """The labels of the lists whose length varies, and whether each is more than a copy of the input."""
        shown = defaultdict(list)
        for found, typed in zip(self._page.numerals, self._page.typed, strict=True):
            for (_, label), items in groupby(found, key=lambda numeral: (numeral.group, numeral.label)):
                shown[label].append(([item.value for item in items], typed))
        lists = {}
        for label, each in shown.items():
            if label and len({len(items) for items, _ in each}) > 1:
                parts = slice(None), slice(1, None), slice(-1)  # less a count, or a final 0
                is_a_copy = any(all(items == typed[part] for items, typed in each) for part in parts)
                lists[label] = self._in_dialogue or not is_a_copy
        return lists

    def _echoes(self) -> set[object]:
        """The slots in sentences that always hold the same one of the inputs."""
        page = self._page
        places: dict[object, set[int]] = {}
        printed: list[set[int]] = []
        for found, typed in zip(page.numerals, map(_whole_keys, page.sheets), strict=True):
            where = defaultdict(set)
            for index, value in enumerate(typed):
                where[value].add(index)
            printed.append({index for numeral in found for index in where[numeral.value]})
            for numeral in found:
                if numeral.is_in_a_sentence:
                    same = where[numeral.value]
                    places[numeral.slot] = places.get(numeral.slot, same) & same
        # With one value to go by, it may be a result that happens to equal an input.
        always = set.intersection(*printed) if len(set(map(tuple, page.typed))) > 1 else set()
        return {
            slot for slot, same in places.items() if same and (len(page._values[slot]) > 1 or same & always)
        }

    def faults(self, sheets: Sequence[AnswerSheet], cases: Sequence[int], style: str) -> list[Fault | None]:
        page = Page(sheets, style)
        orders = list(map(self._order, page.numerals, cases))
        expected = [
            [self.results[c][at].value for at in order] for c, order in zip(cases, orders, strict=True)
        ]
        # A sentence has its answer in the same place every time, so printing many numbers does not help.
        alike = defaultdict(list)
        for run, found in enumerate(page.numerals):
            alike[tuple(numeral.slot for numeral in found), len(expected[run])].append(run)
        places: dict[int, tuple[int, ...] | None] = {}
        for runs in alike.values():
            places |= self._places(page, expected, runs)
        labels = {page.numerals[run][at].label for run, found in places.items() for at in found or ()}
        faults: list[Fault | None] = []
        for run, found in enumerate(page.numerals):
            at = places[run]
            if at is None:
                faults.append(self._mismatch(found, expected[run], cases[run]))
            else:
                fault = self._surplus(page, run, cases[run], at, labels) or self._layout(
                    found, at, cases[run]
                )
                if len(at) == 1 and _is_opposed(found[at[0]], self.results[cases[run]][0]):
                    fault = fault or Fault.UNCLEAR
                units = [self._units[cases[run]][index] for index in orders[run]]
                faults.append(fault or _unit_fault([found[place] for place in at], units))
        return faults

    def _mismatch(self, found: list[Numeral], values: list[Decimal], case: int) -> Fault:
        everywhere = range(len(found))
        if self._find(found, values, everywhere) is not None:
            return Fault.WRONG  # they are there by chance, in other places than in the other cases
        if self._find(found, values, everywhere, fewest_decimals=1) is not None:
            return Fault.ROUNDED
        # In a list the order is the answer. Separate results may only be in another order, under other names.
        groups = [[n.value for n in own] for _, own in groupby(self.results[case], key=lambda n: n.group)]
        is_separate = len(groups) > 1 and all(self._find(found, own, everywhere) for own in groups)
        by_size = sorted(found, key=lambda numeral: numeral.value)
        is_shuffled = is_separate and self._find(by_size, sorted(values), everywhere) is not None
        return Fault.UNCLEAR if is_shuffled and not self._named_places(found, case) else Fault.WRONG

    def _order(self, found: list[Numeral], case: int) -> list[int]:
        """Results that have names, such as area and perimeter, may come in any order under those names."""
        order = range(len(self.results[case]))
        return sorted(order, key=(self._named_places(found, case) or order).__getitem__)

    def _named_places(self, found: list[Numeral], case: int) -> list[int]:
        """Where each result's name stands, before a number or after it. Empty unless all are there."""
        results = self.results[case]
        if not 1 < len(results) <= 20:
            return []
        by_unit = [
            [at for at, numeral in enumerate(found) if numeral.unit & unit] for unit in self._units[case]
        ]
        if all(by_unit) and len({places[-1] for places in by_unit}) == len(results):
            return [places[-1] for places in by_unit]
        side = "before" if telling_words(results[0].before) else "after"
        names = [set(telling_words(getattr(numeral, side))) for numeral in results]
        times = Counter(word for own in names for word in own)
        for side in ("before", "after"):
            around = [telling_words(getattr(numeral, side)) for numeral in found]
            order = []
            for own in names:
                shared = [sum(times[word] == 1 for word in own.intersection(words)) for words in around]
                order += [max(range(len(found)), key=lambda at: (shared[at], at))] if any(shared) else []
            if len(set(order)) == len(results):
                return order
        return []

    def _places(
        self, page: Page, expected: list[list[Decimal]], runs: list[int]
    ) -> dict[int, tuple[int, ...] | None]:
        candidates = []
        for run in runs[:20]:
            found = page.numerals[run]
            announced = [at for at, numeral in enumerate(found) if numeral.is_announced]
            for among in (announced[::-1], range(len(found))[::-1], range(len(found))):
                candidates.append(self._find(found, expected[run], among))
        best: dict[int, tuple[int, ...] | None] = {}
        possible = [candidate for candidate in dict.fromkeys(candidates) if candidate is not None]
        for candidate in sorted(possible, key=partial(_splits_a_list, page.numerals[runs[0]])):
            fitting: dict[int, tuple[int, ...] | None] = {}
            for run in runs:
                pairs = zip(candidate, expected[run], strict=True)
                if all(self.precision.accepts(page.numerals[run][at].value, value) for at, value in pairs):
                    fitting[run] = candidate
            if len(fitting) > len(best):
                best = fitting
        return dict.fromkeys(runs) | best

    def _find(
        self, found: list[Numeral], values: list[Decimal], among: Sequence[int], fewest_decimals: int = 2
    ) -> tuple[int, ...] | None:
        """The first places that hold the values, searching `among` these, forwards or backwards."""
        remaining = iter(among)
        places = []
        for value in values[::-1] if len(among) > 1 and among[0] > among[1] else values:
            for at in remaining:
                if self.precision.accepts(found[at].value, value, fewest_decimals):
                    places.append(at)
                    break
            else:
                return None
        return tuple(sorted(places))

    def _surplus(
        self, page: Page, run: int, case: int, places: tuple[int, ...], labels: set[str]
    ) -> Fault | None:
        """What the other numbers are: another answer, an echo, wording, or a named step of the working."""
        found, taken = page.numerals[run], set(places)
        groups = {found[at].group for at in places}
        optional = set(self._page.numerals[case]).difference(self.results[case])
        harmless = {*page.typed[run], *(numeral.value for numeral in optional)}
        lacks_an_echo = {numeral.value for numeral in optional} - {numeral.value for numeral in found}
        typed = iter(page.typed[run])
        is_copy = all(n.value in typed for at, n in enumerate(found) if at not in taken and not n.label)
        named = self._words
        fault = None
        for at, (numeral, is_constant) in enumerate(zip(found, page.constants(run), strict=True)):
            is_echo = numeral.value in harmless
            if at in taken:
                continue
            is_loose = not numeral.label and any(self.results) and not (places and is_copy)
            if numeral.group in groups or is_loose:
                return Fault.EXTRA
            if self._in_dialogue and len(places) == 1 and numeral.value == found[places[0]].value:
                continue  # a total may be shown once more
            # An input is no mere echo in the very sentence that gives the answer, as in `8 is the median`.
            is_a_rival = len(places) == 1 and numeral.slot == found[places[0]].slot
            is_a_rival = is_a_rival and numeral.value != found[places[0]].value
            is_a_result = numeral.is_announced or is_a_rival or not (is_echo or is_constant)
            if numeral.label and numeral.label in labels and is_a_result:
                return Fault.EXTRA
            if is_echo or is_constant or _WORKING.fullmatch(numeral.after):
                continue
            if not places:  # it may stand where the reference repeats an input, and be a wrong copy of that
                is_in_its_place = not self._in_dialogue or any(numeral.slot == n.slot for n in optional)
                fault = Fault.UNCLEAR if lacks_an_echo and is_in_its_place else fault
                continue
            answer = found[places[-1]]
            if _HEDGE.search(f"{numeral.before} {answer.before}"):
                return Fault.EXTRA
            # The answer is the one under the reference's words or, failing that, the one after the working.
            if answer.label and (_naming(answer, named), places[-1]) < (_naming(numeral, named), at):
                fault = Fault.UNCLEAR
        return fault

    def _layout(self, found: list[Numeral], places: tuple[int, ...], case: int) -> Fault | None:
        """In the reference's own sentence a result keeps its place, and a table of bare numbers its rows."""
        slots = [numeral.slot for numeral in self.results[case]]
        for at, (shape, _) in zip(places, slots, strict=True):
            if found[at].is_in_a_sentence and found[at].slot[0] == shape and found[at].slot not in slots:
                return Fault.WRONG
        rows = list(Counter(numeral.line for numeral in self.results[case]).values())
        is_table = len(rows) > 1 and max(rows) > 1 and not any(n.label for n in self.results[case])
        if is_table and list(Counter(found[at].line for at in places).values()) != rows:
            return Fault.UNCLEAR
        return None


def _splits_a_list(found: list[Numeral], places: tuple[int, ...]) -> bool:
    groups = {found[at].group for at in places}
    return sum(numeral.group in groups for numeral in found) > len(places)


def _units_of(results: list[Numeral], sheet: AnswerSheet) -> list[Units]:
    if len(results) in (2, 3) and all(numeral.before == ":" for numeral in results[1:]):
        return clock_units(len(results), sheet.opening)
    return [numeral.unit - UNKNOWN for numeral in results]


def _unit_fault(found: list[Numeral], units: list[Units]) -> Fault | None:
    """A unit may be left out, but not changed. A word before the number counts only if it measures the same."""
    if len(set(units)) > 1 and all(units) and all(numeral.unit == UNKNOWN for numeral in found):
        return Fault.UNITS  # only the units tell these results apart
    for numeral, unit in zip(found, units, strict=True):
        if unit and numeral.unit - UNKNOWN and not unit & numeral.unit:
            is_a_rival = not {own[0] for own in numeral.unit}.isdisjoint(own[0] for own in unit)
            if is_a_rival or re.search(r"\w", numeral.after):
                return Fault.UNITS
    return None


def _is_opposed(numeral: Numeral, result: Numeral) -> bool:
    """Whether the largest is called the smallest, or the other way round, as 12 is in `7 é maior que 12`."""
    wanted = _EXTREMES.intersection(tokens(f"{result.before} {result.after}"))
    if len(wanted) != 1 or _THAN.search(result.before):
        return False
    if _THAN.search(numeral.before):
        return _EXTREMES.intersection(tokens(numeral.before)) == wanted
    return _EXTREMES.intersection(tokens(f"{numeral.before} {numeral.after}")) == _EXTREMES - wanted


def _naming(numeral: Numeral, named: set[str]) -> int:
    """How many of the reference's words introduce it."""
    return sum(word in numeral.label for word in named)

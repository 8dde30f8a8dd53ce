"""The numbers in printed lines, each with what stands around it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from sys import intern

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

"""Reads the unit of a printed number."""

from __future__ import annotations

import re
from functools import lru_cache

from grader.checks.compare.answers.words import FILLERS
from grader.core.texts.printed import fold

Unit = tuple[str, str]  # what it measures, and its name
Units = frozenset[Unit]  # all that a spelling may mean: `m` is a minute or a metre

# Each unit's spellings, without accents or a plural's `s`.
_SPELLINGS = {
    "time": "year ano yr, month mes mese, week semana, day dia d, hour hora h hr, minute minuto min m, "
    "second segundo seg sec s",
    "length": "km quilometro kilometro kilometer kilometre, metre meter metro m mt, dm decimetro, "
    "cm centimetro centimeter centimetre, mm milimetro millimeter millimetre, mile milha mi, "
    "foot feet ft pe, inch inche polegada",
    "mass": "tonne ton tonelada, kg quilo kilo quilograma kilogram, gram grama g, mg miligrama, pound libra lb",
    "volume": "litre liter litro l lt, ml mililitro, gallon galao galoe",
    "temperature": "celsius c, fahrenheit farenheit f, kelvin k",
    "money": "real reai brl r$ $, dollar dolar dolare usd us$ u$ $, euro eur €, cent centavo",
}
_MEANINGS: dict[str, Units] = {}
for _measure, _units in _SPELLINGS.items():
    for _names in map(str.split, _units.split(",")):
        for _name in _names:
            _MEANINGS[_name] = _MEANINGS.get(_name, frozenset()) | {(_measure, _names[0])}

UNKNOWN: Units = frozenset({("", "")})
_AFTER = re.compile(r"\s*(?:[°º]|(?:graus?|degrees?)\b)?\s*([a-z]+|€)")
_CURRENCY = re.compile(r"((?:\br|\bus?)?\$|€)\s*$")
_RATE = re.compile(r"(\b(por|per|cada|each|[dn][oa]|ao|the)\s+|/)$")  # as in `salário por mês: 900`
_LABEL = re.compile(r"([a-z]+)(?:\(s\))?\W{0,2}[:=]\s*$")


def _meanings(word: str) -> Units:
    return _MEANINGS.get(word) or _MEANINGS.get(word.removesuffix("s") if word[2:] else "", frozenset())


@lru_cache(maxsize=4096)
def unit_of(before: str, after: str, may_start_with_a_label: bool, is_last: bool) -> Units:
    """The unit that the text around a number gives it: none, or `UNKNOWN` for another word in a unit's place.

    The text between two numbers may belong to either. `is_last` is on its line.
    """
    before, after = fold(before[-60:]), fold(after[:60].replace("º", "°"))
    label, word = _LABEL.search(before), _AFTER.match(after)
    if label and not may_start_with_a_label and not before[: label.start()].strip(" °"):
        label = None
    if label and _RATE.search(before[: label.start()]):
        label = None
    labelled = _meanings(label[1]) if label and label[1][1:] else frozenset()
    if labelled and not is_last and _LABEL.search(after):
        return labelled  # as in `Horas: 9 Minutos: 5`
    if word and _meanings(word[1]):
        return _meanings(word[1])
    if currency := _CURRENCY.search(before):
        return _meanings(currency[1])
    is_a_noun = word and word[1] not in FILLERS and not word[1].startswith(("grau", "degree"))
    return labelled or (UNKNOWN if is_a_noun and not _LABEL.search(after) else frozenset())


def clock_units(parts: int, opening: str) -> list[Units]:
    """The units of `09:05`: hours and minutes, unless the first question speaks of seconds."""
    has_seconds = any(_meanings(word) == _meanings("second") for word in re.findall(r"\w{3,}", fold(opening)))
    names = ["hour", "minute", "second"]
    return [_meanings(name) for name in (names[1:] if parts == 2 and has_seconds else names[:parts])]

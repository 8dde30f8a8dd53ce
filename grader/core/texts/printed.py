"""Printed text as a person would take it."""

import re
import unicodedata
from functools import lru_cache

from grader.core.texts.names import without_accents

_TERMINAL_CODE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]{0,200}(?:\x07|\x1b\\)|c)")
_LONGEST_REMEMBERED = 300
_PILED_ACCENTS = re.compile(
    "([\u0300-\u036f]{30})[\u0300-\u036f]+"
)  # normalising a pile takes quadratic time
WORD = re.compile(r"\d+|[^\W\d_]+")
NUMBER = re.compile(r"(?:(?<![\w-])-)?\d+(?:[.,]\d+)*")  # signs and decimal marks are not punctuation


def as_seen(text: str) -> str:
    """Without colour codes, and in one Unicode normal form."""
    if text.isascii() and "\x1b" not in text:
        return text
    return _as_seen(text) if len(text) > _LONGEST_REMEMBERED else _as_seen_remembered(text)


def _as_seen(text: str) -> str:
    return unicodedata.normalize("NFC", _PILED_ACCENTS.sub(r"\1", _TERMINAL_CODE.sub("", text)))


_as_seen_remembered = lru_cache(maxsize=4096)(_as_seen)


def fold(text: str) -> str:
    """In lower case, without accents or colour codes: for reading a program's output tolerantly."""
    return _fold(text) if len(text) > _LONGEST_REMEMBERED else _fold_remembered(text)


def _fold(text: str) -> str:
    return without_accents(as_seen(text)).casefold()


_fold_remembered = lru_cache(maxsize=4096)(_fold)


def words(text: str) -> list[str]:
    return WORD.findall(fold(text))


def numbers(text: str) -> list[str]:
    return NUMBER.findall(text)


def first_difference(one: str, other: str) -> int:
    for index, (ours, theirs) in enumerate(zip(one, other, strict=False)):
        if ours != theirs:
            return index
    return min(len(one), len(other))

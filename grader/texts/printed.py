"""Printed text as a person would take it."""

import re
import unicodedata
from functools import lru_cache

_TERMINAL_CODE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]{0,200}(?:\x07|\x1b\\)|c)")
_LONGEST_REMEMBERED = 300
_PILED_ACCENTS = re.compile(
    "([\u0300-\u036f]{30})[\u0300-\u036f]+"
)  # normalising a pile takes quadratic time
WORD = re.compile(r"\d+|[^\W\d_]+")
NUMBER = re.compile(r"(?:(?<![\w-])-)?\d+(?:[.,]\d+)*")  # signs and decimal marks are not punctuation
_ACCENT = re.compile("[\u0300-\u036f]")


def as_seen(text: str) -> str:
    """Without colour codes, and in one Unicode normal form."""
    return unicodedata.normalize("NFC", _PILED_ACCENTS.sub(r"\1", _TERMINAL_CODE.sub("", text)))


def without_accents(text: str) -> str:
    return _ACCENT.sub("", unicodedata.normalize("NFKD", text))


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

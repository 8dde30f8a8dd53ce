"""Comparing, listing and telling apart the names of people and files."""

from __future__ import annotations

import hashlib
import re
import unicodedata
from collections.abc import Callable, Sequence
from itertools import chain, count

_ACCENT = re.compile("[\u0300-\u036f]")


def without_accents(text: str) -> str:
    return _ACCENT.sub("", unicodedata.normalize("NFKD", text))


def folded(text: str) -> str:
    """Without accents, case or extra spaces."""
    return " ".join(without_accents(text).casefold().split())


def letters(text: str) -> str:
    """Without accents, case, spaces or punctuation."""
    return "".join(filter(str.isalnum, folded(text)))


def first_few(names: Sequence[str], most: int) -> str:
    return ", ".join([*names[:most], "…"] if names[most:] else names)


def first_free(name: str, is_taken: Callable[[str], bool], numbered: str = " ({})", suffix: str = "") -> str:
    """`name`, or else `name (2)`, `name (3)` and so on, each followed by `suffix`."""
    marks = chain([""], map(numbered.format, count(2)))
    return next(tried for mark in marks if not is_taken(tried := name + mark + suffix))


def page_name(id: str) -> str:
    """Returns the name of a student's page: safe on every file system, and distinct even where case is ignored."""
    stem = re.sub(r"[^a-z0-9_]+", "-", folded(id)).strip("-")[:60]
    if stem != id or re.fullmatch(r"con|prn|aux|nul|com\d|lpt\d", stem):
        stem = f"{stem or 'student'}.{hashlib.sha256(id.encode('utf-8', 'backslashreplace')).hexdigest()[:8]}"
    return f"{stem}.html"

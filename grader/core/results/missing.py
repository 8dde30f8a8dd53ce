"""A case that a check lacks. It may be of a hidden check, so no `Mark` holds any of it."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass


@dataclass(frozen=True)
class MissingCase:
    check: str  # with its exercise's prefix
    text: str  # as an author would write it
    shown: str  # as a person would try it: a call, statements, or a command with its keys and files
    expected: str
    students: tuple[str, ...]  # who passed the check, and would fail it with this case
    results: tuple[str, ...]  # what each one's program gives
    passed: int  # students in all

    @property
    def code(self) -> str:
        return code_of(self.check, self.text)


def code_of(check: str, *texts: object) -> str:
    """Returns the name by which a teacher settles a case or a wording."""
    return hashlib.sha256(ascii((check, texts)).encode()).hexdigest()[:10]

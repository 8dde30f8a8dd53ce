"""The remarks of this package. A note's code is also its key in the catalogue."""

from __future__ import annotations

from grader.intake.names import readable
from grader.results import Note
from grader.texts import OwnCatalogue

say = OwnCatalogue("intake")


def note(code: str, /, **slots: str | int) -> Note:
    return Note(code, say(code, **{key: readable(value) for key, value in slots.items()}))

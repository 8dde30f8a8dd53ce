"""The remarks of this package. A note's code is also its key in the catalogue."""

from __future__ import annotations

from grader.core.results import Note
from grader.core.texts import OwnCatalogue
from grader.intake.names import readable

say = OwnCatalogue("intake")


def note(code: str, /, **slots: str | int) -> Note:
    return Note(code, say(code, **{key: readable(value) for key, value in slots.items()}))

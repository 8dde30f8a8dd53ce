"""Doubts that are settled by a decision: a file's reader is told what to type, and the desk's what to press."""

from __future__ import annotations

from dataclasses import replace

from grader.core.results import Mark, Note
from grader.core.texts import OwnCatalogue, Text, join
from grader.core.texts.numbers import number_text
from grader.marking.overrides import Override

say = OwnCatalogue("adjusting")
at_desk = OwnCatalogue("doubts")

_LONGEST_QUOTE = 40


def doubt(code: str, key: str, override: Override | None = None, **slots: object) -> Note:
    """Returns the note with the sentence of that key in both catalogues. `override` is the decision in doubt."""
    if override:
        slots |= {"position": override.place, "decision": name_of(override)}
    return Note(code, say(key, **slots), at_desk=at_desk(key, **slots), place=str(slots.get("position", "")))


def name_of(override: Override) -> Text:
    """Returns a few words by which a teacher knows the decision."""
    text = " ".join((override.bank_text or override.text).split())
    if len(text) > _LONGEST_QUOTE and override.kind in ("comment", "bank"):
        text = text[:_LONGEST_QUOTE] + "…"
    name = at_desk(
        f"name.{override.kind}", text=text, title=override.title, score=number_text(override.score)
    )
    return join([name, override.author and f"({override.author})"])


def as_at_desk(mark: Mark) -> Mark:
    """Returns the mark with its doubts in the desk's words."""
    if not any(note.at_desk for note in mark.review):
        return mark
    return replace(mark, review=tuple(replace(note, text=note.at_desk or note.text) for note in mark.review))

"""A trace table as lines of text."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence

from grader.core.results import Location, TraceStep
from grader.core.texts import OwnCatalogue
from grader.reports.visible import visible

say = OwnCatalogue("pages")

_FIRST, _LAST = 4, 10


def row_name(place: Location, entry: str) -> str:
    """A line's number, with its notebook cell, and with its file if that is not the usual one."""
    line = f"[{place.cell[0]}] {place.cell[1]}" if place.cell else str(place.line)
    return line if place.file == entry else f"{place.file}:{line}"


def trace_table_lines(steps: Sequence[TraceStep], language: str, width: int, whole: bool) -> Iterator[str]:
    def word(key: str, **slots: object) -> str:
        return say(key, **slots).get(language)

    if not whole and len(steps) > _FIRST + _LAST + 1:
        steps = [*steps[:_FIRST], *steps[-_LAST:]]
    table = [(word("trace.line"), word("trace.code"), word("trace.effect"))]
    number = 0
    for step in steps:
        skipped, number = step.number - number - 1, step.number
        table += [("", word("trace.gap", count=skipped), "")] if skipped > 0 else []
        effects = [", ".join(step.variables if skipped > 0 else step.changed)]
        effects += [f"{word('trace.printed')} “{step.printed}”"] if step.printed else []
        effects += [f"⟦{step.typed}⟧"] if step.typed is not None else []
        effects += [step.remark.get(language)] if step.remark else []
        name = row_name(step.place, steps[0].place.file)
        table.append((name, step.place.source.strip(), "; ".join(filter(None, effects))))
    table = [(_plain(name), _plain(code), _plain(effect)) for name, code, effect in table]
    left = max(len(name) for name, _, _ in table)
    middle = min(max(len(code) for _, code, _ in table), max((width - left - 8) // 2, 20))
    yield f"  {word('trace.title')}:"
    for name, code, effect in table:
        code = code if len(code) <= middle else code[: middle - 1] + "…"
        # The bars also keep a student's text from being taken for a command by a CI's log reader.
        for part in textwrap.wrap(effect, max(width - left - middle - 8, 20)) or [""]:
            yield f"  {name:>{left}} │ {code:<{middle}} │ {part}".rstrip()
            name = code = ""


def _plain(text: str) -> str:
    return visible(text.expandtabs(4)).replace("\n", "↵")

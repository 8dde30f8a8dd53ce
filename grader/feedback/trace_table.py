"""A trace as a trace table: a short table of the lines that ran, and what each one changed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from grader.core.results import Location, SourceFile, TraceStep
from grader.core.texts import OwnCatalogue, Text, join
from grader.core.texts.printed import as_seen
from grader.feedback.failure import quoted
from grader.feedback.outline import Outline
from grader.runner.repeat import Row, Trace
from grader.runner.run import steady

say = OwnCatalogue("lines")

_FIRST, _LAST = 8, 24
_MOST_VARIABLES = 12
_LONGEST_TEXT = 120


def trace_table(
    trace: Trace, fault: Location | None, sources: Sequence[SourceFile], outline: Outline
) -> tuple[TraceStep, ...]:
    rows = _merged([row for row in trace.rows[:200] if 0 <= row.file < len(sources)], outline)
    kept = list(range(len(rows)))
    if len(rows) > _FIRST + _LAST or any(row.number != at for at, row in enumerate(rows, 1)):
        unbroken = [at for at in kept[-_LAST:] if rows[-1].number - rows[at].number == len(rows) - 1 - at]
        kept = sorted({*kept[:_FIRST], *unbroken})
    lines_at_the_end = {(sources[rows[at].file].name, rows[at].line) for at in kept[-_LAST:]}
    if trace.is_cut and not (fault and (fault.file, fault.line) in lines_at_the_end):
        # The fault is far ahead.
        kept = [at for at in range(min(len(rows), _LAST)) if rows[at].number == at + 1]
    steps: list[TraceStep] = []
    changes = _changes(rows)
    for at in kept:
        row = rows[at]
        place = quoted(Location(sources[row.file].name, row.line, ""), sources)
        if place is None:
            continue
        variables, changed = _variables(row), changes[at]
        shown = [one for one in variables if one in [*changed, *variables][:_MOST_VARIABLES]]
        remark = _remark(row, rows[at + 1] if rows[at + 1 :] else None, trace.is_whole, outline)
        typed = None if row.typed is None else _short(row.typed)
        printed = _short(as_seen(steady(row.printed)).strip("\n"))
        steps.append(
            TraceStep(
                row.number, place, tuple(shown), tuple(changed[:_MOST_VARIABLES]), printed, typed, remark
            )
        )
    if steps and trace.is_cut:
        steps[-1] = replace(steps[-1], remark=join([steps[-1].remark, say("trace.goes-on")], "; "))
    return tuple(steps)


def _variables(row: Row) -> list[str]:
    own = [name for name in row.values if name not in ("__doc__", "__name__")]  # Python sets those
    return [_short(f"{name} = {row.values[name]}") for name in own]


def _changes(rows: Sequence[Row]) -> list[list[str]]:
    """The variables that each row changed. Where the row before it in its call was not kept, none is known to be."""
    changes = []
    before: dict[int, list[str]] = {}
    number, is_after_a_gap = 0, False
    for row in rows:
        if row.number != number + 1:
            before, is_after_a_gap = {}, True
        variables, number = _variables(row), row.number
        earlier = before.get(row.call, variables if is_after_a_gap and row.kind != "call" else [])
        changes.append([one for one in variables if one not in earlier])
        before[row.call] = variables
    return changes


def _merged(rows: Sequence[Row], outline: Outline) -> list[Row]:
    """One row for a statement of several lines, and none for a `def` or an import. They are numbered again."""
    merged: list[Row] = []
    dropped, last_line = 0, 0
    for row in rows:
        line = row.line if row.kind == "call" else outline.first_line(row.file, row.line)
        last = merged[-1] if merged else None
        goes_on = last and (last.call, last.line, last.number + 1) == (row.call, line, row.number - dropped)
        if last and goes_on and last.kind != "call" and row.line != last_line:
            typed = last.typed if row.typed is None else row.typed
            whole = row._replace(printed=last.printed + row.printed, typed=typed, kind=last.kind)
            merged[-1] = whole._replace(number=last.number, line=line)
            dropped += 1
        elif row.function == "<module>" and not row.raised and outline.is_definition(row.file, line):
            dropped += 1
        else:
            merged.append(row._replace(number=row.number - dropped, line=line))
        last_line = row.line
    return merged


def _remark(row: Row, following: Row | None, is_whole: bool, outline: Outline) -> Text | None:
    if row.raised == "SystemExit":
        return say("trace.exits")
    if row.raised:
        return say("trace.raised", error=_short(row.raised))
    if row.kind == "call":
        return say("trace.call", name=_short(row.function))
    parts = []
    is_next = following and (following.number, following.call) == (row.number + 1, row.call)
    if is_next or row.returned is not None or (is_whole and not following):
        held = outline.outcome(
            row.file, row.line, row.column, following.line if following and is_next else None
        )
        parts += [] if held is None else [say("trace.true" if held else "trace.false")]
    if row.returned is not None:
        fell_off = outline.way_out(row.file, row.line, row.returned == "None") == "fell-off"
        parts.append(say("trace.fell-off") if fell_off else say("trace.returned", value=_short(row.returned)))
    elif row.kind == "back" and not parts:
        parts.append(say("trace.back"))
    return join(parts, "; ") if parts else None


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else text[: _LONGEST_TEXT - 1] + "…"

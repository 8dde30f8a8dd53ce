"""Whose marks in a class fell when its checks changed, and the decisions that would keep them."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path

from grader.core.results import Fall
from grader.core.settings import OVERRIDES_FILE
from grader.core.texts import OwnCatalogue
from grader.grading import own_file
from grader.grading.stored_class import StoredClass
from grader.marking.entries import Entry, Table
from grader.marking.falls import points_in, with_highest
from grader.marking.mark import mark
from grader.marking.record import Record

_HIGHEST = "highest"


def note_highest(graded: StoredClass, causes: Sequence[str]) -> None:
    """Keeps what the checks gave in the last run, if something has changed for the whole class since."""
    if causes:
        store = graded.store
        last_run = {id: one.get("earned") for id, one in store.option("last_run")["marks"].items()}
        store.set_option(_HIGHEST, with_highest(store.option(_HIGHEST, {}), last_run, graded.run_info.rubric))


def falls_in(graded: StoredClass) -> tuple[Fall, ...]:
    """Returns those whose mark would rise if they kept what earlier checks gave them."""
    rubric, short = graded.run_info.rubric, dict[str, tuple[Record, Decimal]]()
    for id, earned in graded.store.option(_HIGHEST, {}).items():
        for record, own in graded.each_attempt(id) if id in graded.attempts else ():
            if record.attempt_name == earned["attempt"] and _could_count(graded, record):
                appeals = [one for one in graded.decisions.of(id, record.without) if one.kind == "check"]
                points = points_in(earned, rubric, appeals)
                if points > sum(check.score for check in own.checks if not check.criterion.by_hand):
                    short.setdefault(id, (record, points))
    if not short:
        return ()
    entries = list(graded.decisions.entries)
    for id, (record, points) in short.items():
        fields = entry_keeping(id, record.attempt_name, points, "-", graded) | {
            "assignment": graded.assignment
        }
        entries.append(Entry("override", 0, Path(), fields))
    kept, falls = graded.decisions_of(entries), []
    for id, (record, points) in short.items():
        before, now = mark(record, rubric, kept).score, graded.counting(id)[1].score
        if before is not None and now is not None and before > now:
            falls.append(Fall(id, record.attempt_name, points, before, now))
    return tuple(falls)


def entry_keeping(id: str, attempt: str, points: Decimal, reason: str, graded: StoredClass) -> Table:
    """Returns the override that keeps those points, in place of any that kept fewer."""
    fields: Table = {"student": id, "at_least": points, "reason": reason, "submission": attempt}
    earlier = graded.decisions.entries_about(id, "at_least")
    return fields | {"settles": [entry.digest for entry in earlier]} if earlier else fields


def usual_reason(graded: StoredClass) -> str:
    return OwnCatalogue("attempts")("keep-reason").get(graded.run_info.language)


def keep_higher(graded: StoredClass) -> bool:
    """Adds to the teacher's overrides file what keeps every mark that fell. Returns whether there was one."""
    named = [file for file in graded.options.overrides if not file.match("overrides.*.toml")]
    file, entries = next(iter([*named, *graded.options.overrides]), Path(OVERRIDES_FILE)), []
    raw, table = own_file.bytes_of(file), graded.tables.get(file, {})
    stamp = {"assignment": graded.assignment, "at": own_file.new_time(table)}
    for fall in falls_in(graded):
        fields = entry_keeping(fall.id, fall.attempt, fall.points, usual_reason(graded), graded)
        entries.append(("override", fields | stamp))
    if entries:
        addition = own_file.addition_for(raw, entries)
        own_file.table_with(raw, table, addition)  # it raises if the file would not take it
        own_file.append(file, raw, addition)
    return bool(entries)


def _could_count(graded: StoredClass, record: Record) -> bool:
    id = record.enrolment.id
    is_chosen = any(one.kind == "attempt" for one in graded.decisions.of(id))
    return (graded.run_info.rubric.attempts == "best" and not is_chosen) or record.index == graded.record(
        id
    ).index

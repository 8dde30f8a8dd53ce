"""Whose marks in a class fell when its checks changed, and the decisions that would keep them."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path

from grader.core.results import Fall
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
    entries = [entry for entry in graded.decisions.entries if "at_least" not in entry.fields]
    for id, (record, points) in short.items():
        fields: Table = {"student": id, "at_least": points, "submission": record.attempt_name, "reason": "-"}
        entries.append(Entry("override", 0, Path(), fields | {"assignment": graded.assignment}))
    kept, falls = graded.decisions_of(entries), []
    for id, (record, points) in short.items():
        before, now = mark(record, rubric, kept).score, graded.counting(id)[1].score
        if before is not None and now is not None and before > now:
            falls.append(Fall(id, record.attempt_name, points, before, now))
    return tuple(falls)


def _could_count(graded: StoredClass, record: Record) -> bool:
    id = record.enrolment.id
    is_chosen = any(one.kind == "attempt" for one in graded.decisions.of(id))
    return (graded.run_info.rubric.attempts == "best" and not is_chosen) or record.index == graded.record(
        id
    ).index

"""Whose marks in a class fell when its checks changed, and the decisions that would keep them."""

from __future__ import annotations

from collections.abc import Mapping
from decimal import Decimal
from pathlib import Path

from grader.core.results import Fall
from grader.core.settings import OVERRIDES_FILE
from grader.core.texts import OwnCatalogue
from grader.grading import own_file
from grader.grading.stored_class import StoredClass
from grader.marking.entries import Entry, Table
from grader.marking.falls import Earned, earned_by, points_in
from grader.marking.mark import mark
from grader.marking.record import Record
from grader.marking.scoring import sum_of
from grader.marking.sections import whole_mark

# What the checks gave to the work that counted, by the name under which it is judged.
_LAST, _HIGHEST = "earned", "highest"


def note_what_was_earned(graded: StoredClass, have_checks_changed: bool) -> None:
    """Keeps what the checks give now and, if they have changed, the most that they gave before."""
    store, rubric = graded.store, graded.run_info.rubric
    highest, earned = store.option(_HIGHEST, {}), {}
    for name, last in store.option(_LAST, {}).items() if have_checks_changed else ():
        if name not in highest or points_in(highest[name], rubric) < points_in(last, rubric):
            highest[name] = last
    for id in graded.class_list.by_id:
        record, own = graded.counting(id)
        if any(step.kind == "check" for step in own.adjustments):  # an appeal may yet be taken back
            own = whole_mark(id, own.name, record.answers, rubric)
        if own.state == "graded" and record.answers.by_exercise and not own.error:
            earned[graded.subject_of(record).name] = earned_by(own)
    store.set_option(_HIGHEST, highest)
    store.set_option(_LAST, earned)


def falls_in(graded: StoredClass) -> tuple[Fall, ...]:
    """Returns those whose mark would rise if they kept what earlier checks gave them."""
    highest = graded.store.option(_HIGHEST, {})
    short = {
        id: found for id in graded.class_list.by_id if highest and (found := _short_of(graded, id, highest))
    }
    entries = list(graded.decisions.entries)
    for id, attempts in short.items():
        for record, points in attempts:
            fields = entry_keeping(id, record.attempt_name, points, "-", graded)
            entries.append(Entry("override", 0, Path(), fields | {"assignment": graded.assignment}))
    kept, falls = graded.decisions_of(entries) if short else graded.decisions, []
    for id, attempts in short.items():
        marks = [
            (mark(record, graded.run_info.rubric, kept).score, record, points) for record, points in attempts
        ]
        before, record, points = max(marks, key=lambda one: one[0] or 0)
        now = graded.counting(id)[1].score
        if before is not None and now is not None and before > now:
            falls.append(Fall(id, record.attempt_name, points, before, now))
    return tuple(falls)


def _short_of(graded: StoredClass, id: str, highest: Mapping[str, Earned]) -> list[tuple[Record, Decimal]]:
    """Returns each attempt that could count and has fewer points than it had, with those that it had."""
    rubric, found = graded.run_info.rubric, []
    is_chosen = any(one.kind == "attempt" for one in graded.decisions.of(id))
    for record, own in (
        graded.each_attempt(id) if rubric.attempts == "best" and not is_chosen else [graded.counting(id)]
    ):
        if earned := highest.get(graded.subject_of(record).name):
            appeals = [one for one in graded.decisions.of(id, record.without) if one.kind == "check"]
            points = points_in(earned, rubric, appeals)
            if points > sum(check.score for check in own.checks if not check.criterion.by_hand):
                found.append((record, points))
    return found


def entry_keeping(id: str, attempt: str, points: Decimal, reason: str, graded: StoredClass) -> Table:
    """Returns the override that keeps those points, in place of any that kept fewer."""
    total = sum_of(line.points for line in graded.run_info.rubric.criteria if not line.by_hand)
    fields: Table = {
        "student": id,
        "at_least": points,
        "out_of": total,
        "reason": reason,
        "submission": attempt,
    }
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

"""Applies overrides and the deadline to a grade, leaving a record of each step."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any

from grader.core.deadline import Deadline
from grader.core.errors import InputError
from grader.core.results import Adjustment, Enrolment, Mark, Note, Rubric
from grader.core.texts import OwnCatalogue, Text, join
from grader.core.texts.numbers import number_text
from grader.marking.appeals import with_appeals
from grader.marking.by_hand import at_best, with_hand_scores
from grader.marking.decisions import Decisions
from grader.marking.lateness import with_lateness
from grader.marking.overrides import BankComment, Override, read_bank, read_dismissals, read_overrides
from grader.marking.saved_comments import is_on_a_repair, with_comments, with_deductions

say = OwnCatalogue("adjusting")

SHORT_HASH = 12


def files_digest(mark: Mark) -> str:
    """Of the contents of the student's files. Their names are left out, since a platform may renumber them."""
    return hashlib.sha256(json.dumps(mark.handed_in).encode()).hexdigest()


class Adjuster:
    def __init__(self, enrolments: Sequence[Enrolment], rubric: Rubric, deadline: Deadline | None) -> None:
        self._rubric, self._deadline = rubric, deadline
        self.decisions = decisions = Decisions(enrolments)
        self.dismissals: dict[str, str] = {}
        self.bank: dict[str, BankComment] = {}
        self._extensions: dict[str, datetime] = {}
        for student, until in deadline.extensions if deadline else ():
            for enrolment in decisions.with_partners(decisions.named(student, "[deadline.extensions]")):
                self._extensions[enrolment.id] = max(until, self._extensions.get(enrolment.id, until))

    def add(self, override: Override) -> None:
        self.decisions.add(override)

    def read(self, tables: Mapping[Path, dict[str, Any]]) -> None:
        """Takes in all the overrides files, in place of any read before. If one is refused, nothing changes."""
        criteria, most = self._rubric.criteria, self._rubric.max_score
        bank, decisions, dismissals = _bank_of(tables, most), self.decisions.emptied(), {}
        for file, table in tables.items():
            try:
                for override in read_overrides(table, criteria, most, file, bank):
                    decisions.add(override)
                dismissals.update(read_dismissals(table))
            except InputError as error:
                raise InputError(f"{file}: {error}") from None
        self.bank, self.decisions, self.dismissals = bank, decisions, dismissals

    def entries_for(self, work_id: str) -> dict[str, str]:
        return self.decisions.entries_for(work_id)

    def repairs_for(self, person_id: str) -> dict[str, Path]:
        return self.decisions.repairs_for(person_id)

    def overrides_of(self, person_id: str) -> list[str]:
        return [_key(person_id, override) for override in self.decisions.of(person_id)]

    def apply(self, mark: Mark, first_seen: Mapping[str, str]) -> Mark:
        """`first_seen` has, for a key of `overrides_of`, the `files_digest` when it was first applied."""
        overrides = self.decisions.of(mark.id)
        stale = [override for override in overrides if _is_stale(override, mark, first_seen)]

        def of_kind(*kinds: str) -> list[Override]:
            return [override for override in overrides if override.kind in kinds]

        for override in of_kind("entry", "file"):
            mark = _with_entry(mark, override)
        mark, by_hand, appeals = _sorted_out(mark, of_kind("check"))
        first = with_hand_scores(mark, by_hand, self._rubric)
        later = [*appeals, *of_kind("bank", "waive_lateness")]
        mark = self._worked_out(first, later)
        for override in of_kind("mark"):
            mark = _with_mark(self._answered(mark), override)
        for override in of_kind("reviewed"):
            if mark.state == "error":
                mark = _flagged(mark, "override-unused", say("nothing-to-keep", position=override.place))
            elif override not in stale:  # nobody has looked at the new files
                step = Adjustment("reviewed", override.told("reviewed"))
                mark = _recorded(self._answered(mark, but="override-unused"), step)
        mark = with_comments(mark, of_kind("comment", "bank"), stale)
        if mark.is_provisional:
            mark = replace(mark, at_most=self._worked_out(at_best(first, self._rubric), later).score)
        for override in stale:
            mark = _flagged(mark, "stale-override", _staleness(override, mark))
        return mark

    def _worked_out(self, mark: Mark, overrides: Sequence[Override]) -> Mark:
        """From the rubric's mark to the one that counts, unless the teacher sets another."""
        mark = with_appeals(mark, [each for each in overrides if each.kind == "check"], self._rubric)
        mark = with_deductions(mark, overrides, self._rubric)
        if self._deadline:
            enrolments = self.decisions.enrolments
            partners = self.decisions.with_partners([enrolments[mark.id]] if mark.id in enrolments else [])
            extension = self._extensions.get(mark.id)
            mark = with_lateness(mark, partners, self._deadline, extension, self._rubric)
        for override in overrides:
            if override.kind == "waive_lateness":
                mark = _with_waiver(mark, override)
        return mark

    def _answered(self, mark: Mark, but: str = "") -> Mark:
        """Without the doubts about the work. Those about whose it is remain."""
        whose = self.decisions.enrolments[mark.id].review
        return _settled(mark, lambda note: note not in whose and note.code != but)


def _bank_of(tables: Mapping[Path, dict[str, Any]], most: Decimal) -> dict[str, BankComment]:
    bank: dict[str, BankComment] = {}
    for file, table in tables.items():
        try:
            comments = read_bank(table, most, file)
        except InputError as error:
            raise InputError(f"{file}: {error}") from None
        for comment in comments:
            other = bank.setdefault(comment.id, comment)
            if other != comment:
                where = f"twice in {file}" if other.source == file else f"in {other.source} and in {file}"
                raise InputError(
                    f"The bank's comment '{comment.id}' is {where}, with different texts or deductions: "
                    "keep one, or change an id."
                )
    return bank


def _sorted_out(mark: Mark, overrides: Sequence[Override]) -> tuple[Mark, list[Override], list[Override]]:
    """The marks by hand and the appeals. One of a check that has no result in this grade becomes a doubt."""
    judged = {check.criterion.id: check.criterion for check in mark.checks if mark.score is not None}
    by_hand, appeals = [], []
    for override in overrides:
        if override.text not in judged:
            text = say("override-unused", position=override.place, check=override.text)
            mark = _flagged(mark, "override-unused", text)
        elif judged[override.text].by_hand:
            by_hand.append(override)
        else:
            appeals.append(override)
    return mark, by_hand, appeals


def _with_entry(mark: Mark, override: Override) -> Mark:
    text = override.told(override.kind, file=override.text.rpartition("/")[2])
    titles = [section.title for section in mark.sections if section.id == override.exercise]
    mark = _recorded(mark, Adjustment("entry", join([*titles, text], ": ")))
    return _settled(mark, partial(_is_about_the_entry, override.exercise))


def _with_waiver(mark: Mark, override: Override) -> Mark:
    """The penalty is given back as a step of its own, so that the page shows what was waived."""
    penalties = [step for step in mark.adjustments if step.kind == "late" and step.before != step.after]
    if penalties:
        step = Adjustment("waiver", override.told("waiver"), mark.score, penalties[0].before)
        mark = _recorded(mark, step)
    return _settled(mark, lambda note: note.code == "late-unknown")


def _with_mark(mark: Mark, override: Override) -> Mark:
    if mark.score is not None and mark.score not in (override.score, override.replaces):
        hidden = _hidden_by(override, mark, mark.score)
        mark = _flagged(mark, "mark-hides", hidden) if hidden else mark
    return _recorded(mark, Adjustment("mark", override.told("mark"), mark.score, override.score))


def _hidden_by(override: Override, mark: Mark, score: Decimal) -> Text | None:
    """Files do not say which decision came first, so the mark has to say what it knew, with `replaces`."""
    kinds = {step.kind for step in mark.adjustments if step.before != step.after}
    if "waiver" in kinds:
        kinds -= {"waiver", "late"}
    if any(step.kind == "entry" for step in mark.adjustments):
        kinds.add("entry")
    hidden = [say(f"hidden.{kind}") for kind in sorted(kinds)]
    if not hidden and override.replaces is None:
        return None
    return say(
        "mark-hides",
        position=override.place,
        mark=number_text(override.score),
        hidden=join(hidden, ", ") if hidden else say("hidden.change"),
        score=number_text(score),
        exact=f"{score.normalize():f}",
    )


def _staleness(override: Override, mark: Mark) -> Text:
    digest = (_module_digest(override, mark) or mark.identifier)[:SHORT_HASH]
    key = "stale-review" if override.kind == "reviewed" else "stale-override"
    if override.line and digest:
        key = "stale-line"
    return say(key if digest else f"{key}.no-file", position=override.place, digest=digest)


def _key(person_id: str, override: Override) -> str:
    return f"{person_id}:{override.key}"


def _is_about_the_entry(exercise: str, note: Note) -> bool:
    return note.section == exercise and note.code in ("ambiguous-entry", "too-many-files")


def _is_stale(override: Override, mark: Mark, first_seen: Mapping[str, str]) -> bool:
    has_changed = first_seen.get(_key(mark.id, override)) not in (None, files_digest(mark))
    if not override.sha256:
        return has_changed
    if is_on_a_repair(override, mark):
        return False
    is_other_work = not mark.identifier.startswith(override.sha256)
    if module := _module_digest(override, mark):
        return not module.startswith(override.sha256) and (is_other_work or has_changed)
    return is_other_work


def _module_digest(override: Override, mark: Mark) -> str:
    """Of the file that a comment is on, where the work's identifier is the entry's and says nothing of it."""
    if not override.file_name or mark.sections:
        return ""
    return dict(mark.hashes[1:]).get(override.file_name, "")


def _recorded(mark: Mark, adjustment: Adjustment) -> Mark:
    if adjustment.after is not None:
        mark = replace(mark, state="graded", score=adjustment.after)
    return replace(mark, adjustments=(*mark.adjustments, adjustment))


def _flagged(mark: Mark, code: str, text: Text) -> Mark:
    return replace(mark, review=(*mark.review, Note(code, text)))


def _settled(mark: Mark, answered: Callable[[Note], bool]) -> Mark:
    return replace(mark, review=tuple(note for note in mark.review if not answered(note)))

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
from grader.core.results import Adjustment, Enrolment, Grade, Note, RunInfo
from grader.core.texts import OwnCatalogue, Text, join
from grader.core.texts.numbers import number_text
from grader.marking.appeals import with_appeals
from grader.marking.by_hand import at_best, with_hand_marks
from grader.marking.decisions import Decisions
from grader.marking.lateness import with_lateness
from grader.marking.overrides import BankComment, Override, read_bank, read_dismissals, read_overrides
from grader.marking.saved_comments import is_on_a_repair, with_comments, with_deductions

say = OwnCatalogue("adjusting")

SHORT_HASH = 12


def files_digest(grade: Grade) -> str:
    """Of the contents of the student's files. Their names are left out, since a platform may renumber them."""
    return hashlib.sha256(json.dumps(grade.handed_in).encode()).hexdigest()


class Adjuster:
    def __init__(self, enrolments: Sequence[Enrolment], run_info: RunInfo, deadline: Deadline | None) -> None:
        self._run_info, self._deadline = run_info, deadline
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
        rubric, most = self._run_info.rubric, self._run_info.max_score
        bank, decisions, dismissals = _bank_of(tables, most), self.decisions.emptied(), {}
        for file, table in tables.items():
            try:
                for override in read_overrides(table, rubric, most, file, bank):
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

    def apply(self, grade: Grade, first_seen: Mapping[str, str]) -> Grade:
        """`first_seen` has, for a key of `overrides_of`, the `files_digest` when it was first applied."""
        overrides = self.decisions.of(grade.id)
        stale = [override for override in overrides if _is_stale(override, grade, first_seen)]

        def of_kind(*kinds: str) -> list[Override]:
            return [override for override in overrides if override.kind in kinds]

        for override in of_kind("entry", "file"):
            grade = _with_entry(grade, override)
        grade, by_hand, appeals = _sorted_out(grade, of_kind("check"))
        first = with_hand_marks(grade, by_hand, self._run_info)
        later = [*appeals, *of_kind("bank", "waive_lateness")]
        grade = self._worked_out(first, later)
        for override in of_kind("mark"):
            grade = _with_mark(self._answered(grade), override)
        for override in of_kind("reviewed"):
            if grade.state == "error":
                grade = _flagged(grade, "override-unused", say("nothing-to-keep", position=override.place))
            elif override not in stale:  # nobody has looked at the new files
                step = Adjustment("reviewed", override.told("reviewed"))
                grade = _recorded(self._answered(grade, but="override-unused"), step)
        grade = with_comments(grade, of_kind("comment", "bank"), stale)
        if grade.is_provisional:
            grade = replace(grade, at_most=self._worked_out(at_best(first, self._run_info), later).score)
        for override in stale:
            grade = _flagged(grade, "stale-override", _staleness(override, grade))
        return grade

    def _worked_out(self, grade: Grade, overrides: Sequence[Override]) -> Grade:
        """From the rubric's mark to the one that counts, unless the teacher sets another."""
        grade = with_appeals(grade, [each for each in overrides if each.kind == "check"], self._run_info)
        grade = with_deductions(grade, overrides, self._run_info)
        if self._deadline:
            enrolments = self.decisions.enrolments
            partners = self.decisions.with_partners([enrolments[grade.id]] if grade.id in enrolments else [])
            extension = self._extensions.get(grade.id)
            grade = with_lateness(grade, partners, self._deadline, extension, self._run_info)
        for override in overrides:
            if override.kind == "waive_lateness":
                grade = _with_waiver(grade, override)
        return grade

    def _answered(self, grade: Grade, but: str = "") -> Grade:
        """Without the doubts about the work. Those about whose it is remain."""
        whose = self.decisions.enrolments[grade.id].review
        return _settled(grade, lambda note: note not in whose and note.code != but)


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


def _sorted_out(grade: Grade, overrides: Sequence[Override]) -> tuple[Grade, list[Override], list[Override]]:
    """The marks by hand and the appeals. One of a check that has no result in this grade becomes a doubt."""
    judged = {mark.criterion.id: mark.criterion for mark in grade.marks if grade.score is not None}
    by_hand, appeals = [], []
    for override in overrides:
        if override.text not in judged:
            text = say("override-unused", position=override.place, check=override.text)
            grade = _flagged(grade, "override-unused", text)
        elif judged[override.text].by_hand:
            by_hand.append(override)
        else:
            appeals.append(override)
    return grade, by_hand, appeals


def _with_entry(grade: Grade, override: Override) -> Grade:
    text = override.told(override.kind, file=override.text.rpartition("/")[2])
    titles = [section.title for section in grade.sections if section.id == override.exercise]
    grade = _recorded(grade, Adjustment("entry", join([*titles, text], ": ")))
    return _settled(grade, partial(_is_about_the_entry, override.exercise))


def _with_waiver(grade: Grade, override: Override) -> Grade:
    """The penalty is given back as a step of its own, so that the page shows what was waived."""
    penalties = [step for step in grade.adjustments if step.kind == "late" and step.before != step.after]
    if penalties:
        step = Adjustment("waiver", override.told("waiver"), grade.score, penalties[0].before)
        grade = _recorded(grade, step)
    return _settled(grade, lambda note: note.code == "late-unknown")


def _with_mark(grade: Grade, override: Override) -> Grade:
    if grade.score is not None and grade.score not in (override.score, override.replaces):
        hidden = _hidden_by(override, grade, grade.score)
        grade = _flagged(grade, "mark-hides", hidden) if hidden else grade
    return _recorded(grade, Adjustment("mark", override.told("mark"), grade.score, override.score))


def _hidden_by(override: Override, grade: Grade, score: Decimal) -> Text | None:
    """Files do not say which decision came first, so the mark has to say what it knew, with `replaces`."""
    kinds = {step.kind for step in grade.adjustments if step.before != step.after}
    if "waiver" in kinds:
        kinds -= {"waiver", "late"}
    if any(step.kind == "entry" for step in grade.adjustments):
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


def _staleness(override: Override, grade: Grade) -> Text:
    digest = (_module_digest(override, grade) or grade.identifier)[:SHORT_HASH]
    key = "stale-review" if override.kind == "reviewed" else "stale-override"
    if override.line and digest:
        key = "stale-line"
    return say(key if digest else f"{key}.no-file", position=override.place, digest=digest)


def _key(person_id: str, override: Override) -> str:
    return f"{person_id}:{override.key}"


def _is_about_the_entry(exercise: str, note: Note) -> bool:
    return note.section == exercise and note.code in ("ambiguous-entry", "too-many-files")


def _is_stale(override: Override, grade: Grade, first_seen: Mapping[str, str]) -> bool:
    has_changed = first_seen.get(_key(grade.id, override)) not in (None, files_digest(grade))
    if not override.sha256:
        return has_changed
    if is_on_a_repair(override, grade):
        return False
    is_other_work = not grade.identifier.startswith(override.sha256)
    if module := _module_digest(override, grade):
        return not module.startswith(override.sha256) and (is_other_work or has_changed)
    return is_other_work


def _module_digest(override: Override, grade: Grade) -> str:
    """Of the file that a comment is on, where the work's identifier is the entry's and says nothing of it."""
    if not override.file_name or grade.sections:
        return ""
    return dict(grade.hashes[1:]).get(override.file_name, "")


def _recorded(grade: Grade, adjustment: Adjustment) -> Grade:
    if adjustment.after is not None:
        grade = replace(grade, state="graded", score=adjustment.after)
    return replace(grade, adjustments=(*grade.adjustments, adjustment))


def _flagged(grade: Grade, code: str, text: Text) -> Grade:
    return replace(grade, review=(*grade.review, Note(code, text)))


def _settled(grade: Grade, answered: Callable[[Note], bool]) -> Grade:
    return replace(grade, review=tuple(note for note in grade.review if not answered(note)))

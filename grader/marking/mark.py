"""The one way from a student's record to their mark. It reads no file and runs no program."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal
from functools import partial

from grader.core.results import (
    Adjustment,
    Answers,
    Attempt,
    Enrolment,
    Mark,
    Note,
    Origin,
    Rubric,
)
from grader.core.texts import OwnCatalogue, join
from grader.core.texts.names import page_name
from grader.core.texts.numbers import number_text
from grader.marking.appeals import appeals_by_wording, at_best, with_appeals, with_hand_scores
from grader.marking.attempts import clear_time, doubts_about_time, time_on_sheet
from grader.marking.decisions import Decisions
from grader.marking.doubts import doubt
from grader.marking.lateness import with_lateness
from grader.marking.overrides import Override
from grader.marking.saved_comments import is_on_a_repair, with_comments, with_deductions
from grader.marking.scoring import unmarked_lines
from grader.marking.sections import whole_mark

say = OwnCatalogue("adjusting")

SHORT_HASH = 12
EARLIER_MARK = Note("earlier-mark", OwnCatalogue("enrolment")("earlier-mark"))


@dataclass(frozen=True)
class Record:
    """All that is known of one student, but for the teacher's decisions."""

    enrolment: Enrolment
    attempts: tuple[Attempt, ...] = ()  # oldest first; the last one counts
    answers: Answers = Answers()  # noqa: RUF009 (frozen)

    @property
    def attempt_name(self) -> str:
        """The name by which a decision says which attempt it is about."""
        if not self.attempts:
            return "none"
        return self.attempts[-1].digest[:SHORT_HASH] or f"attempt {self.attempts[-1].id}"

    @property
    def earlier_mark(self) -> Decimal | None:
        """The mark that stays, for want of any file to grade."""
        return self.attempts[-1].earlier_mark if self.attempts and not self.answers.by_exercise else None


def mark(record: Record, rubric: Rubric, decisions: Decisions) -> Mark:
    """Returns the student's mark, with each step that led to it and each reason to review it."""
    id = record.enrolment.id
    if record.earlier_mark is None:
        result = _adjusted(_from_the_checks(record, rubric), record, rubric, decisions)
    else:
        result = _as_before(record, rubric, decisions.of(id))
    on_sheet = time_on_sheet(decisions.class_list.with_partners([record.enrolment]))
    if any(_settles_time(override, on_sheet) for override in decisions.of(id)):
        on_sheet = ""
    doubts = [
        *doubts_about_time(record.attempts, on_sheet, bool(rubric.deadline)),
        *decisions.doubts(id, record.attempt_name),
    ]
    return replace(result, review=tuple(dict.fromkeys((*result.review, *doubts)))) if doubts else result


def _settles_time(override: Override, on_sheet: str) -> bool:
    """Returns whether it sets or keeps the mark, and was not made before the time that is on the sheet."""
    made, time = override.entry.fields.get("at"), clear_time(on_sheet)
    is_earlier = isinstance(made, datetime) and time is not None and made.replace(tzinfo=None) < time
    return override.kind in ("mark", "reviewed") and not is_earlier


def files_digest(mark: Mark) -> str:
    """Returns a digest of the graded files' contents. A platform may renumber their names."""
    return hashlib.sha256(json.dumps(mark.handed_in).encode()).hexdigest()


def _from_the_checks(record: Record, rubric: Rubric) -> Mark:
    enrolment = record.enrolment
    mark = whole_mark(enrolment.id, enrolment.name, record.answers, rubric)
    return replace(
        mark,
        person=enrolment.person,
        origin=record.attempts[-1].work.origin if record.attempts else Origin(),
        review=(*enrolment.review, *mark.review),
        page=page_name(enrolment.id),
    )


def _as_before(record: Record, rubric: Rubric, overrides: Sequence[Override]) -> Mark:
    """Returns the earlier mark, which already has every adjustment of its time, unless the teacher sets another."""
    mark = replace(_from_the_checks(record, rubric), state="graded", score=record.earlier_mark)
    for override in overrides:
        if override.kind == "mark" and override.score != mark.score:
            return _recorded(mark, Adjustment("mark", override.told("mark"), mark.score, override.score))
    checks = unmarked_lines(rubric) if record.attempts[-1].was_provisional else ()
    return replace(mark, checks=checks, review=(*mark.review, EARLIER_MARK))


def _adjusted(mark: Mark, record: Record, rubric: Rubric, decisions: Decisions) -> Mark:
    """Returns the mark after the teacher's decisions and the deadline."""
    overrides, about_the_owner = decisions.of(mark.id), record.enrolment.review
    stale = [override for override in overrides if _is_stale(override, mark, record, decisions)]

    def of_kind(*kinds: str) -> list[Override]:
        return [override for override in overrides if override.kind in kinds]

    def with_penalties(mark: Mark) -> Mark:
        mark = with_deductions(mark, of_kind("bank"), rubric)
        partners = decisions.class_list.with_partners([record.enrolment])
        submitted = (record.attempts and record.attempts[-1].submitted) or time_on_sheet(partners)
        return with_lateness(mark, submitted, partners, decisions.extension(mark.id), rubric)

    def worked_out(mark: Mark) -> Mark:
        mark = with_penalties(with_appeals(mark, appeals, rubric))
        for override in of_kind("waive_lateness"):
            mark = _with_waiver(mark, override)
        return mark

    for override in of_kind("entry", "file"):
        if override.kind == "entry" and override.exercise in record.answers.not_found:
            mark = _flagged(mark, doubt("override-unused", "entry-missing", override, file=override.text))
        else:
            mark = _with_entry(mark, override)
    mark, by_hand, appeals = _by_hand_and_appeals(mark, of_kind("check"))
    appeals += appeals_by_wording(mark, decisions.wordings, appeals)
    first = with_hand_scores(mark, by_hand, rubric)
    mark = worked_out(first)
    if appeals or of_kind("waive_lateness", "mark"):
        mark = replace(mark, unrevised=with_penalties(first).score)
    for override in of_kind("mark"):  # it answers the doubts about the work, not those about whose it is
        mark = _with_mark(_settled(mark, lambda note: note not in about_the_owner), override)
    for override in of_kind("reviewed"):
        if mark.state == "error":
            mark = _flagged(mark, doubt("override-unused", "nothing-to-keep", override))
        elif override not in stale:  # nobody has looked at the new files
            mark = _settled(mark, lambda note: note not in about_the_owner and note.code != "override-unused")
            mark = _recorded(mark, Adjustment("reviewed", override.told("reviewed")))
    mark = with_comments(mark, of_kind("comment", "bank"), stale)
    if mark.is_provisional:
        mark = replace(mark, at_most=worked_out(at_best(first, rubric)).score)
    for override in stale:
        mark = _flagged(mark, _staleness(override, mark))
    return mark


def _by_hand_and_appeals(
    mark: Mark, overrides: Sequence[Override]
) -> tuple[Mark, list[Override], list[Override]]:
    """Returns the marks by hand and the appeals. One of a check that has no result in this grade becomes a doubt."""
    judged = {check.criterion.id: check.criterion for check in mark.checks if mark.score is not None}
    by_hand, appeals = [], []
    for override in overrides:
        if override.text not in judged:
            mark = _flagged(mark, doubt("override-unused", "override-unused", override, check=override.text))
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
        mark = _flagged(mark, hidden) if hidden else mark
    return _recorded(mark, Adjustment("mark", override.told("mark"), mark.score, override.score))


def _hidden_by(override: Override, mark: Mark, score: Decimal) -> Note | None:
    """Files do not say which decision came first, so the mark has to say what it knew, with `replaces`."""
    kinds = {step.kind for step in mark.adjustments if step.before != step.after}
    if "waiver" in kinds:
        kinds -= {"waiver", "late"}
    if any(step.kind == "entry" for step in mark.adjustments):
        kinds.add("entry")
    hidden = [say(f"hidden.{kind}") for kind in sorted(kinds)]
    if not hidden and override.replaces is None:
        return None
    return doubt(
        "mark-hides",
        "mark-hides",
        override,
        mark=number_text(override.score),
        hidden=join(hidden, ", ") if hidden else say("hidden.change"),
        score=number_text(score),
        exact=f"{score.normalize():f}",
    )


def _staleness(override: Override, mark: Mark) -> Note:
    digest = (_module_digest(override, mark) or mark.identifier)[:SHORT_HASH]
    key = "stale-review" if override.kind == "reviewed" else "stale-override"
    if override.line and digest:
        key = "stale-line"
    return doubt("stale-override", key if digest else f"{key}.no-file", override, digest=digest)


def _is_about_the_entry(exercise: str, note: Note) -> bool:
    return note.section == exercise and note.code in ("ambiguous-entry", "too-many-files")


def _is_stale(override: Override, mark: Mark, record: Record, decisions: Decisions) -> bool:
    """Returns whether the decision was made for other files than those that count now."""
    if override.submission:
        has_changed = override.submission != record.attempt_name
    else:
        has_changed = decisions.first_seen.get(f"{mark.id}:{override.key}") not in (None, files_digest(mark))
    if not override.sha256:
        return has_changed
    if is_on_a_repair(override, mark):
        return False
    is_other_work = not mark.identifier.startswith(override.sha256)
    if module := _module_digest(override, mark):
        return not module.startswith(override.sha256) and (is_other_work or has_changed)
    return is_other_work


def _module_digest(override: Override, mark: Mark) -> str:
    """Returns the hash of the module that a comment is on, of which the entry's hash says nothing."""
    if not override.file_name or mark.sections:
        return ""
    return dict(mark.hashes[1:]).get(override.file_name, "")


def _recorded(mark: Mark, adjustment: Adjustment) -> Mark:
    if adjustment.after is not None:
        mark = replace(mark, state="graded", score=adjustment.after)
    return replace(mark, adjustments=(*mark.adjustments, adjustment))


def _flagged(mark: Mark, note: Note) -> Mark:
    return replace(mark, review=(*mark.review, note))


def _settled(mark: Mark, answered: Callable[[Note], bool]) -> Mark:
    return replace(mark, review=tuple(note for note in mark.review if not answered(note)))

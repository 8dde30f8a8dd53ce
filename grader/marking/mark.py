"""The one way from a student's record to their mark. It reads no file and runs no program."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime
from decimal import Decimal
from functools import partial

from grader.core.dates import is_stated
from grader.core.results import (
    Adjustment,
    Answers,
    Attempt,
    AttemptMark,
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
from grader.marking.counting import indexes_chosen_by
from grader.marking.decisions import Decisions
from grader.marking.doubts import doubt
from grader.marking.falls import with_floor
from grader.marking.lateness import with_lateness
from grader.marking.overrides import Override
from grader.marking.record import Record, name_of
from grader.marking.saved_comments import with_comments, with_deductions
from grader.marking.scoring import unmarked_lines
from grader.marking.sections import whole_mark
from grader.marking.staleness import doubt_about, is_stale

say = OwnCatalogue("adjusting")
say_of_attempts = OwnCatalogue("attempts")

EARLIER_MARK = Note("earlier-mark", OwnCatalogue("enrolment")("earlier-mark"))


def mark(record: Record, rubric: Rubric, decisions: Decisions) -> Mark:
    """Returns the student's mark, with each step that led to it and each reason to review it."""
    id = record.enrolment.id
    overrides = record.overrides(decisions)
    if record.earlier_mark is None:
        result = _adjusted(_from_the_checks(record, record.answers, rubric), record, rubric, decisions)
    else:
        result = _as_before(record, rubric, overrides)
    on_sheet = time_on_sheet(decisions.class_list.with_partners([record.enrolment]))
    if any(_settles_time(override, on_sheet) for override in overrides):
        on_sheet = ""
    doubts = [
        *doubts_about_time(record.attempts, on_sheet, bool(rubric.deadline or result.higher_attempt)),
        *decisions.doubts(id, record.attempt_name, record.without),
    ]
    if not any(_settles_attempts(override, record) for override in overrides):
        doubts += record.doubts
    return replace(
        result,
        review=tuple(dict.fromkeys((*result.review, *doubts))) if doubts else result.review,
        origin=record.attempts[-1].work.origin if record.attempts else Origin(),  # which an upload answers
        attempts=record.history or _as_attempt(result, record.attempt),
    )


def _as_attempt(mark: Mark, attempt: Attempt | None) -> tuple[AttemptMark, ...]:
    if attempt is None:
        return ()
    score = next((step.before for step in mark.adjustments if step.kind == "mark"), mark.score)
    steps = [step.kind for step in mark.adjustments if step.after is not None]
    is_late = "late" in steps and "waiver" not in steps
    submitted = attempt.submitted if is_stated(attempt.submitted) else ""
    return (AttemptMark(name_of(attempt), submitted, attempt.collected, score, is_late),)


def _settles_attempts(override: Override, record: Record) -> bool:
    """Returns whether it sets or keeps the mark of this attempt, and was not made before the last one was read."""
    if override.kind not in ("mark", "reviewed") or not record.doubts:
        return False
    made = override.entry.fields.get("at")
    read = max(datetime.fromisoformat(attempt.collected) for attempt in record.attempts)
    is_earlier = isinstance(made, datetime) and made.astimezone() < read
    return override.submission in ("", record.attempt_name) and not is_earlier


def _settles_time(override: Override, on_sheet: str) -> bool:
    """Returns whether it sets or keeps the mark, and was not made before the time that is on the sheet."""
    if on_sheet in override.entry.fields.get("settles", ()):  # the two clocks need not agree
        return override.kind in ("mark", "reviewed")
    made, time = override.entry.fields.get("at"), clear_time(on_sheet)
    is_earlier = isinstance(made, datetime) and time is not None and made.replace(tzinfo=None) < time
    return override.kind in ("mark", "reviewed") and not is_earlier


def _from_the_checks(record: Record, answers: Answers, rubric: Rubric) -> Mark:
    enrolment = record.enrolment
    mark = whole_mark(enrolment.id, enrolment.name, answers, rubric)
    return replace(
        mark,
        person=enrolment.person,
        origin=record.attempt.work.origin if record.attempt else Origin(),
        attempts=record.history or _as_attempt(mark, record.attempt),
        review=(*enrolment.review, *mark.review),
        page=page_name(enrolment.id),
    )


def _as_before(record: Record, rubric: Rubric, overrides: Sequence[Override]) -> Mark:
    """Returns the earlier mark, which already has every adjustment of its time, unless the teacher sets another."""
    mark = replace(
        _from_the_checks(record, record.answers, rubric), state="graded", score=record.earlier_mark
    )
    for override in overrides:
        if override.kind == "mark" and override.score != mark.score:
            return _recorded(mark, Adjustment("mark", override.told("mark"), mark.score, override.score))
    checks = unmarked_lines(rubric) if record.attempt and record.attempt.was_provisional else ()
    return replace(mark, checks=checks, review=(*mark.review, EARLIER_MARK))


def _adjusted(mark: Mark, record: Record, rubric: Rubric, decisions: Decisions) -> Mark:
    """Returns the mark after the teacher's decisions and the deadline."""
    overrides, about_the_owner = record.overrides(decisions), record.enrolment.review
    stale = [override for override in overrides if is_stale(override, mark, record, decisions)]

    def of_kind(*kinds: str) -> list[Override]:
        return [override for override in overrides if override.kind in kinds]

    def with_penalties(mark: Mark) -> Mark:
        mark = with_deductions(with_floor(mark, of_kind("at_least"), rubric), of_kind("bank"), rubric)
        partners = decisions.class_list.with_partners([record.enrolment])
        submitted = record.attempt.submitted if record.attempt else ""
        if not submitted and record.is_last:  # the sheet says nothing of earlier attempts
            submitted = time_on_sheet(partners)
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
    handed_in = first
    if record.as_handed_in is not None:
        handed_in = _from_the_checks(record, record.as_handed_in, rubric)
        handed_in = with_hand_scores(handed_in, by_hand if handed_in.score is not None else (), rubric)
        first = _with_score_before_entry(first, handed_in.score)
    mark = worked_out(first)
    if appeals or of_kind("waive_lateness", "mark", "entry", "file"):
        mark = replace(mark, unrevised=with_penalties(handed_in).score)
    for override in of_kind("attempt"):
        if not indexes_chosen_by(override, record.attempts):
            text = say_of_attempts("no-such", attempt=override.text, count=len(record.attempts))
            mark = _flagged(mark, Note("override-unused", text, place=override.place))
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
        mark = _flagged(mark, doubt_about(override, mark))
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


def _with_score_before_entry(mark: Mark, before: Decimal | None) -> Mark:
    """Returns it with the change on the last step, each of which so far is a choice of the file to grade."""
    if not mark.adjustments or mark.score is None:
        return mark
    *others, last = mark.adjustments
    return replace(mark, adjustments=(*others, replace(last, before=before, after=mark.score)))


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


def _is_about_the_entry(exercise: str, note: Note) -> bool:
    return note.section == exercise and note.code in ("ambiguous-entry", "too-many-files")


def _recorded(mark: Mark, adjustment: Adjustment) -> Mark:
    if adjustment.after is not None:
        mark = replace(mark, state="graded", score=adjustment.after)
    return replace(mark, adjustments=(*mark.adjustments, adjustment))


def _flagged(mark: Mark, note: Note) -> Mark:
    return replace(mark, review=(*mark.review, note))


def _settled(mark: Mark, answered: Callable[[Note], bool]) -> Mark:
    return replace(mark, review=tuple(note for note in mark.review if not answered(note)))

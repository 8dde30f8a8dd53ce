"""Which of a student's attempts counts, and what the platform's times say about it."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime

from grader.core.dates import is_stated, readings
from grader.core.results import Attempt, Enrolment, Note
from grader.core.texts import OwnCatalogue

say = OwnCatalogue("enrolment")


BEFORE_THE_SHEETS = "-"  # the time of an attempt that is only known to be older than the sheet says


def in_order(attempts: Sequence[Attempt]) -> list[Attempt]:
    """Returns them oldest first. One with no clear time comes after all that were collected before it."""
    if len(attempts) < 2:
        return list(attempts)
    if all(
        attempt.work.origin.attachment.isdigit() for attempt in attempts
    ):  # Canvas numbers files as they come
        return sorted(attempts, key=lambda attempt: (int(attempt.work.origin.attachment), attempt.id))
    stated = [readings(attempt.submitted) for attempt in attempts]
    if all(times and times[0].tzinfo for times in stated):  # these hold even if the clocks changed
        return sorted(attempts, key=lambda attempt: (readings(attempt.submitted)[0], attempt.id))
    latest, times = datetime.min, {}
    for attempt in sorted(attempts, key=lambda attempt: attempt.id):
        time = clear_time(attempt.submitted) or latest
        times[attempt.id] = (time, attempt.id)
        latest = max(latest, time)
    return sorted(attempts, key=lambda attempt: times[attempt.id])


def clear_time(text: str) -> datetime | None:
    """Returns the time on the platform's clock, or None if it is unreadable or could be two."""
    times = readings(text)
    return times[0].replace(tzinfo=None) if len(times) == 1 else None


def is_same_time(one: str, other: str) -> bool:
    return bool(one and other) and (one == other or bool(set(readings(one)) & set(readings(other))))


def time_on_sheet(partners: Sequence[Enrolment]) -> str:
    """Returns when the sheet says that their work came in. For a team, only the sender's row may say."""
    stated = [(one.person, one.work) for one in partners if one.person and is_stated(one.person.submitted)]
    senders = [(person, work) for person, work in stated if work and person.number == work.origin.number]
    return next((person.submitted for person, _ in senders or stated), "")


def doubts_about_time(attempts: Sequence[Attempt], on_sheet: str, does_time_matter: bool) -> list[Note]:
    """Returns where the sheet and the files at hand are not of the same day."""
    if not attempts or not on_sheet or attempts[-1].work.origin.submitted:
        return []
    ours, theirs = clear_time(attempts[-1].submitted), clear_time(on_sheet)
    if any(is_same_time(attempt.submitted, on_sheet) for attempt in attempts):
        is_untimed = does_time_matter and not attempts[-1].submitted
        return [Note("sheet-older", say("sheet-older"))] if is_untimed else []
    if attempts[-1].submitted == BEFORE_THE_SHEETS or (ours and (theirs is None or theirs > ours)):
        return [Note("resubmitted", say("resubmitted"))]
    return []

"""Lateness across a change of the clocks, and times that carry their own offset."""

from datetime import datetime, timezone

import pytest

from grader.core.dates import readings
from grader.core.deadline import read_deadline

BEFORE_CLOCKS_GO_BACK = "2026-10-31 23:59"
BEFORE_CLOCKS_GO_FORWARD = "2026-03-07 12:00"


def periods_late(due, submitted, per="day"):
    rule = {"due": datetime.fromisoformat(due), "time_zone": "America/New_York", "penalty": "10%", "per": per}
    deadline = read_deadline(rule)
    (time,) = readings(submitted)
    return deadline.periods(deadline.moment(time), deadline.due)


@pytest.mark.parametrize(
    ("due", "submitted", "days"),
    [
        (BEFORE_CLOCKS_GO_BACK, "2026-10-31 23:59", 0),
        (BEFORE_CLOCKS_GO_BACK, "2026-11-01 23:30", 1),
        (BEFORE_CLOCKS_GO_BACK, "2026-11-01 23:59", 1),
        (BEFORE_CLOCKS_GO_BACK, "2026-11-02 00:30", 2),
        (BEFORE_CLOCKS_GO_FORWARD, "2026-03-08 12:00", 1),
        (BEFORE_CLOCKS_GO_FORWARD, "2026-03-08 12:30", 2),
    ],
)
def test_a_late_day_ends_when_the_wall_clock_shows_the_due_time(due, submitted, days):
    assert periods_late(due, submitted) == days


def test_late_hours_are_those_that_really_passed():
    assert periods_late(BEFORE_CLOCKS_GO_BACK, "2026-11-01 02:59", per="hour") == 4


def test_work_is_late_in_the_repeated_hour_though_the_clock_shows_an_earlier_time():
    assert periods_late("2026-11-01 01:30", "2026-11-01T01:10:00-05:00") == 1


def test_a_time_in_utc_is_not_taken_for_a_local_one():
    assert periods_late(BEFORE_CLOCKS_GO_BACK, "2026-11-01T03:30:00+00:00") == 0


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-02T21:05:00Z",
        "2026-03-02T21:05:00+00:00",
        "2026-03-02T18:05-03:00",
        "2026-03-02T18:05:00-0300",
        "2026-03-02 18:05:00-03",
        "2026-03-03T02:35:00+05:30",
        "2026-03-02 21:05:00.861687000 Z",
    ],
)
def test_a_time_with_an_offset_is_one_moment(text):
    assert readings(text) == [datetime(2026, 3, 2, 21, 5, tzinfo=timezone.utc)]


def test_an_impossible_offset_is_unreadable():
    assert readings("2026-03-02T21:05:00+99:00") == []

"""`[deadline]`: when work is due, and what lateness costs."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone, tzinfo
from decimal import Decimal
from difflib import get_close_matches
from typing import Any

from grader.core.errors import InputError, explain, suggestion
from grader.core.texts import Text

_KEYS = ("due", "time_zone", "penalty", "per", "grace_minutes", "max_penalty", "extensions")
_PERIODS = {"day": timedelta(days=1), "hour": timedelta(hours=1), "once": None}
_MOST = 10**6


@dataclass(frozen=True)
class Amount:
    value: Decimal
    percent: bool = False  # of the mark earned; otherwise points

    def of(self, score: Decimal) -> Decimal:
        return score * self.value / 100 if self.percent else self.value


@dataclass(frozen=True)
class Deadline:
    """Its times are in UTC, so that a change of the clocks cannot add or hide an hour."""

    due: datetime
    time_zone: str
    penalty: Amount | None = None
    per: str = "once"
    grace: timedelta = timedelta(0)
    max_penalty: Amount | None = None
    extensions: tuple[tuple[str, datetime], ...] = ()

    def moment(self, time: datetime) -> datetime:
        """That time in UTC. One with no offset of its own is in the deadline's zone."""
        return _in_utc(time, _zone(self.time_zone))

    def local(self, moment: datetime) -> datetime:
        return moment.astimezone(_zone(self.time_zone))

    def periods(self, submitted: datetime, due: datetime) -> int:
        """How many were begun. Past the grace, they count from the due time itself."""
        if submitted - due <= self.grace:
            return 0
        period = _PERIODS[self.per]
        if period is None:
            return 1
        late = submitted - due
        if self.per == "day":  # by the wall clock, on which a day may have 23 or 25 hours
            late = self.local(submitted).replace(tzinfo=None) - self.local(due).replace(tzinfo=None)
        return max(1, math.ceil(late / period))

    def cost(self, score: Decimal, periods: int) -> Decimal:
        cost = self.penalty.of(score) * periods if self.penalty else Decimal(0)
        return min(cost, score, self.max_penalty.of(score) if self.max_penalty else score)


def read_deadline(table: dict[str, Any]) -> Deadline:
    try:
        return _deadline(table)
    except InputError as error:
        raise error.at("[deadline]") from None


def _deadline(table: dict[str, Any]) -> Deadline:
    for key in table:
        if key not in _KEYS:
            raise InputError(explain("no-setting", key=key, hint=suggestion(key, _KEYS)))
    if not isinstance(table.get("time_zone"), str):
        raise InputError(explain("deadline.no-zone"))
    zone = _zone(table["time_zone"])
    due = _moment("due", table.get("due"), zone)
    for key in ("per", "max_penalty"):
        if key in table and "penalty" not in table:
            raise InputError(explain("deadline.no-penalty", key=key))
    if "penalty" in table and "per" not in table:
        raise InputError(explain("deadline.no-per"))
    per = str(table.get("per", "once"))
    if per not in _PERIODS:
        raise InputError(explain("deadline.per", per=per, hint=suggestion(per, _PERIODS)))
    grace = table.get("grace_minutes", 0)
    if type(grace) is not int or not 0 <= grace <= _MOST:
        raise InputError(explain("deadline.grace", most=_MOST))
    penalty, most = (_amount(key, table[key]) if key in table else None for key in ("penalty", "max_penalty"))
    extensions = _extensions(table.get("extensions", {}), due, zone)
    return Deadline(due, table["time_zone"], penalty, per, timedelta(minutes=grace), most, extensions)


def _extensions(table: object, due: datetime, zone: tzinfo) -> tuple[tuple[str, datetime], ...]:
    example = '"Ana Lima" = 2026-03-05 23:59:00'
    if not isinstance(table, dict):
        raise InputError(explain("deadline.extensions", example=example))
    extensions = []
    for student, value in table.items():
        if isinstance(value, dict):  # TOML splits an unquoted key at its dots
            raise InputError(explain("deadline.quotes", student=student, example=example))
        until = _moment(explain("deadline.extension", student=student), value, zone)
        if until < due:
            raise InputError(explain("deadline.early-extension", student=student))
        extensions.append((student, until))
    return tuple(extensions)


def _zone(name: str) -> tzinfo:
    import zoneinfo

    try:
        return zoneinfo.ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        near = get_close_matches(name, zoneinfo.available_timezones(), 1)
        hint = explain("did-you-mean", name=near[0]) if near else explain("deadline.zone-hint")
        raise InputError(explain("deadline.zone", name=name, hint=hint)) from None


def _moment(what: Text | str, value: object, zone: tzinfo) -> datetime:
    if not isinstance(value, datetime) or not 1970 < value.year < 9999:
        raise InputError(explain("deadline.moment", what=what))
    return _in_utc(value, zone)


def _in_utc(time: datetime, zone: tzinfo) -> datetime:
    return (time if time.tzinfo else time.replace(tzinfo=zone)).astimezone(timezone.utc)


def _amount(key: str, value: Any) -> Amount:
    if isinstance(value, str) and (match := re.fullmatch(r"([0-9]+(?:[.,][0-9]+)?) ?%", value.strip())):
        if (share := Decimal(match[1].replace(",", "."))) <= 100:
            return Amount(share, percent=True)
    elif type(value) in (int, Decimal) and Decimal(value).is_finite() and 0 <= value <= _MOST:
        return Amount(Decimal(value))
    raise InputError(explain("deadline.amount", key=key, value=value))

"""`[deadline]`: when work is due, and what lateness costs."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone, tzinfo
from decimal import Decimal
from difflib import get_close_matches
from typing import Any

from grader.core.errors import InputError, did_you_mean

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
        raise InputError(f"[deadline]: {error}") from None


def _deadline(table: dict[str, Any]) -> Deadline:
    for key in table:
        if key not in _KEYS:
            raise InputError(f"there is no setting '{key}': {did_you_mean(key, _KEYS)}")
    if not isinstance(table.get("time_zone"), str):
        raise InputError('give the zone of the platform\'s times, as in time_zone = "America/Sao_Paulo".')
    zone = _zone(table["time_zone"])
    due = _moment("due", table.get("due"), zone)
    for key in ("per", "max_penalty"):
        if key in table and "penalty" not in table:
            raise InputError(f'{key} needs a penalty: add one, as in penalty = "10%".')
    if "penalty" in table and "per" not in table:
        raise InputError('say how often the penalty counts: add per = "day", "hour" or "once".')
    per = str(table.get("per", "once"))
    if per not in _PERIODS:
        raise InputError(f"per cannot be '{per}': {did_you_mean(per, _PERIODS)}")
    grace = table.get("grace_minutes", 0)
    if type(grace) is not int or not 0 <= grace <= _MOST:
        raise InputError(f"grace_minutes must be a whole number from 0 to {_MOST}, without quotes.")
    penalty, most = (_amount(key, table[key]) if key in table else None for key in ("penalty", "max_penalty"))
    extensions = _extensions(table.get("extensions", {}), due, zone)
    return Deadline(due, table["time_zone"], penalty, per, timedelta(minutes=grace), most, extensions)


def _extensions(table: object, due: datetime, zone: tzinfo) -> tuple[tuple[str, datetime], ...]:
    example = '"Ana Lima" = 2026-03-05 23:59:00'
    if not isinstance(table, dict):
        raise InputError(f"extensions must be a table, [deadline.extensions], with lines such as {example}.")
    extensions = []
    for student, value in table.items():
        if isinstance(value, dict):  # TOML splits an unquoted key at its dots
            raise InputError(f"put the student that starts with '{student}' in quotes, as in {example}.")
        until = _moment(f"the extension of '{student}'", value, zone)
        if until < due:
            raise InputError(f"the extension of '{student}' ends before the due time: check its date.")
        extensions.append((student, until))
    return tuple(extensions)


def _zone(name: str) -> tzinfo:
    import zoneinfo

    try:
        return zoneinfo.ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        near = get_close_matches(name, zoneinfo.available_timezones(), 1)
        hint = f"did you mean {near[0]}?" if near else "use an IANA name, such as America/Sao_Paulo."
        raise InputError(f"there is no time_zone '{name}': {hint}") from None


def _moment(what: str, value: object, zone: tzinfo) -> datetime:
    if not isinstance(value, datetime) or not 1970 < value.year < 9999:
        raise InputError(f"{what} must be a date and a time, without quotes, as in 2026-03-02 23:59:00.")
    return _in_utc(value, zone)


def _in_utc(time: datetime, zone: tzinfo) -> datetime:
    return (time if time.tzinfo else time.replace(tzinfo=zone)).astimezone(timezone.utc)


def _amount(key: str, value: Any) -> Amount:
    if isinstance(value, str) and (match := re.fullmatch(r"([0-9]+(?:[.,][0-9]+)?) ?%", value.strip())):
        if (share := Decimal(match[1].replace(",", "."))) <= 100:
            return Amount(share, percent=True)
    elif type(value) in (int, Decimal) and Decimal(value).is_finite() and 0 <= value <= _MOST:
        return Amount(Decimal(value))
    raise InputError(
        f'{key} cannot be {value}: give a share up to "100%", in quotes, or points, such as 1.5.'
    )

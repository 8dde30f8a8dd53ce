"""The times that a platform states, as it writes them or a spreadsheet rewrites them."""

from __future__ import annotations

import re
from contextlib import suppress
from datetime import datetime, timedelta, timezone, tzinfo

from grader.core.texts import Text
from grader.core.texts.names import folded

_MONTH_NAMES = (
    "january february march april may june july august september october november december",
    "janeiro fevereiro marco abril maio junho julho agosto setembro outubro novembro dezembro",
)
_MONTHS = {
    name[:length]: number
    for names in _MONTH_NAMES
    for number, name in enumerate(names.split(), 1)
    for length in (3, 4, None)
}
_WEEKDAY = r"^(?:mon|tue|wed|thu|fri|sat|sun|seg|ter|qua|qui|sex|sab|dom)[a-z.-]*(?: feira)?"
_CLOCK = r"(.*?)[ ,t]+(?:as |at )?(\d\d?)[:h](\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?"
_HALF_OR_OFFSET = r"(?:([ap])\.? ?m\.?|(z|[+-]\d\d(?::?\d\d)?))?"
_EXCEL_EPOCH = datetime(1899, 12, 30)
_LONGEST = 100


def is_stated(text: str) -> bool:
    return bool(text.strip().strip("'-"))


def time_text(time: datetime) -> Text:
    return Text(f"{time:%d/%m/%Y %H:%M}", f"{time:%Y-%m-%d %H:%M}")


def readings(text: str) -> list[datetime]:
    """Every time that `text` can mean: none if it is unreadable, two if day and month can swap.

    A time is local, and naive, unless the text ends with an offset.
    """
    text = folded(text)
    if re.fullmatch(r"[3-6]\d{4}[.,]\d+", text):  # a spreadsheet's count of days
        return [_EXCEL_EPOCH + timedelta(minutes=round(float(text.replace(",", ".")) * 24 * 60))]
    if len(text) > _LONGEST or not (match := re.fullmatch(_CLOCK + _HALF_OR_OFFSET, text)):
        return []
    date, hours, minutes, seconds, half, offset = match.groups()
    hour = int(hours)
    if half:
        if not 1 <= hour <= 12:
            return []
        hour = hour % 12 + (12 if half == "p" else 0)
    found = set()
    for year, month, day in _dates(date):
        if not 1970 < year < 9999:
            continue
        with suppress(ValueError):
            found.add(datetime(year, month, day, hour, int(minutes), int(seconds or 0), tzinfo=_zone(offset)))
    return sorted(found)


def _zone(offset: str | None) -> tzinfo | None:
    if offset is None:
        return None
    if offset == "z":
        return timezone.utc
    return datetime.strptime(offset.ljust(5, "0"), "%z").tzinfo


def _dates(text: str) -> list[tuple[int, int, int]]:
    parts = [part for part in re.findall(r"[0-9]+|[^\W\d]+", re.sub(_WEEKDAY, "", text)) if part != "de"]
    if len(parts) != 3 or not all(part in _MONTHS or re.fullmatch("[0-9]{1,4}", part) for part in parts):
        return []
    first, second, third = (_MONTHS.get(part) or int(part) for part in parts)
    if parts[2] in _MONTHS:
        return []
    if parts[0].isdigit() and len(parts[0]) == 4:
        return [(first, second, third)]
    if len(parts[2]) not in (2, 4):
        return []
    year = third + (2000 if third < 100 else 0)
    day_first = [] if parts[0] in _MONTHS else [(year, second, first)]
    return day_first + ([] if parts[1] in _MONTHS else [(year, first, second)])

"""Instants, as seconds since the epoch, to and from the host's timestamps."""

import re
import time
from datetime import UTC, datetime, timedelta

from proposals_tui.model.records.text import counted

DAY = 86_400
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# Up to the year 8999, so that adding a lifetime still gives a date.
_DATE = re.compile(r"[1-8]\d{3}-\d\d-\d\d")


def parse_time(value: object) -> float | None:
    """Returns the instant of an ISO timestamp, or None if the value is not one.

    As in JavaScript, a bare date is UTC, and a time without a zone is local.
    """
    if not isinstance(value, str) or not _DATE.match(value):
        return None
    is_bare_date = len(value) == 10
    if is_bare_date:
        value += "T00:00Z"
    try:
        moment = datetime.fromisoformat(value)
    except ValueError:
        return None
    return moment.timestamp()


def stamp(instant: float) -> str:
    """Returns the instant as the host writes it, such as 2026-01-02T03:04:05.678Z."""
    moment = _EPOCH + timedelta(seconds=instant)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def minute(instant: float) -> str:
    """Returns the instant for a person to read, as a local date and time to the minute."""
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(instant))


def day(instant: float | None) -> str:
    """Returns the instant's local date, or "an unknown date" for None."""
    if instant is None:
        return "an unknown date"
    return minute(instant)[:10]


def relative(instant: float | None, now: float) -> str:
    """Returns how far the instant is from now, such as "4 min ago" or "in 3 d"."""
    if instant is None:
        return "undated"
    gap = abs(now - instant)
    for size, unit in ((DAY, "d"), (3600, "h"), (60, "min")):
        if gap >= size:
            amount = f"{round(gap / size)} {unit}"
            return f"{amount} ago" if instant < now else f"in {amount}"
    return "just now"


def how_often(count: int, last: float | None, now: float) -> str:
    """Returns words such as "3 times, last 2 h ago", or "not yet" for a count of 0."""
    if not count:
        return "not yet"
    return f"{counted(count, 'time')}, last {relative(last, now)}"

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
    """Read as JavaScript does: a bare date is UTC, a time without a zone is local."""
    if not isinstance(value, str) or not _DATE.match(value):
        return None
    try:
        moment = datetime.fromisoformat(value if len(value) > 10 else f"{value}T00:00Z")
    except ValueError:
        return None
    return moment.timestamp()


def stamp(instant: float) -> str:
    moment = _EPOCH + timedelta(seconds=instant)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def minute(instant: float) -> str:
    """For a person, and so in local time."""
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(instant))


def day(instant: float | None) -> str:
    return "an unknown date" if instant is None else minute(instant)[:10]


def relative(instant: float | None, now: float) -> str:
    if instant is None:
        return "undated"
    gap = abs(now - instant)
    for size, unit in ((DAY, "d"), (3600, "h"), (60, "min")):
        if gap >= size:
            amount = f"{round(gap / size)} {unit}"
            return f"{amount} ago" if instant < now else f"in {amount}"
    return "just now"


def how_often(count: int, last: float | None, now: float) -> str:
    return f"{counted(count, 'time')}, last {relative(last, now)}" if count else "not yet"

"""How near a stored learning is to the end of its lifetime.

Where only connected agents read the store, a learning is given so long a life that the calendar never ends
it. Throughout the code that life is `lasting_days`, which is None wherever the host's lifetimes hold.
"""

from collections.abc import Iterable
from enum import StrEnum

from proposals_tui.model.records.clock import DAY, day, relative
from proposals_tui.model.records.line import Line

EXPIRING_DAYS = 14


class Status(StrEnum):
    ACTIVE = "active"
    EXPIRING = "expiring"
    EXPIRED = "expired"

    @classmethod
    def of(cls, learning: Line, now: float) -> "Status":
        """Returns the learning's status at this moment."""
        if learning.has_expired(now):
            return cls.EXPIRED
        if learning.has_expired(now + EXPIRING_DAYS * DAY):
            return cls.EXPIRING
        return cls.ACTIVE

    def counts_as(self, wanted: "Status") -> bool:
        """Tells whether a filter for `wanted` shows this status. An expiring learning is still active."""
        return self is wanted or (self, wanted) == (Status.EXPIRING, Status.ACTIVE)


def does_not_expire(expires: float | None, now: float, lasting_days: int | None) -> bool:
    """Tells whether learnings last here, and this date leaves more than half of a lasting life."""
    if lasting_days is None:
        return False
    return expires is None or expires > now + lasting_days * DAY / 2


def short_lived(learnings: Iterable[Line], now: float, lasting_days: int | None) -> list[Line]:
    """Returns the learnings that have expired or will, in a project where learnings are meant to last."""
    if lasting_days is None:
        return []
    return [line for line in learnings if not does_not_expire(line.expires, now, lasting_days)]


def expiry_row(expires: float | None, now: float, lasting_days: int | None) -> tuple[str, str]:
    """Returns the label and the words that tell a person when a learning expires."""
    if does_not_expire(expires, now, lasting_days):
        return "lifetime", "does not expire"
    if expires is None:
        return "expires", "never"
    return "expires", f"{day(expires)} ({relative(expires, now)})"

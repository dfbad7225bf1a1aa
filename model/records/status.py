"""How near a stored learning is to the end of its lifetime."""

from enum import StrEnum

from proposals_tui.model.records.clock import DAY
from proposals_tui.model.records.line import Line

EXPIRING_DAYS = 14


class Status(StrEnum):
    ACTIVE = "active"
    EXPIRING = "expiring"
    EXPIRED = "expired"

    @classmethod
    def of(cls, learning: Line, now: float) -> "Status":
        if learning.has_expired(now):
            return cls.EXPIRED
        return cls.EXPIRING if learning.has_expired(now + EXPIRING_DAYS * DAY) else cls.ACTIVE

    def counts_as(self, wanted: "Status") -> bool:
        """A learning that is about to expire is still active."""
        return self is wanted or (self, wanted) == (Status.EXPIRING, Status.ACTIVE)

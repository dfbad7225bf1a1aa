"""The one-character signs. Each has one meaning, which Help takes from here."""

from typing import NamedTuple

from proposals_tui.model.codes import State, WarningCode
from proposals_tui.model.records.status import Status
from proposals_tui.tui.widgets.drawing import BLANK, Glyph


class Sign(NamedTuple):
    glyph: Glyph
    meaning: str


ACCEPTED = Sign(("✓", "good"), "Accepted")
MERGED = Sign(("+", "good"), "Merged")
DISCARDED = Sign(("✗", "bad"), "Discarded")
CHANGED = Sign(("·", "muted"), "A change that is no decision")
ARCHIVED = Sign(("↓", "muted"), "In the archive")
GONE = Sign(("?", "warn"), "Gone or lost")
MARKED = Sign(("●", "accent"), "Marked")
EARLIER_RUN = Sign(("«", "muted"), "From an earlier run")
EXPIRING = Sign(("◷", "warn"), "Expires within 14 days")
EXPIRED = Sign(("†", "muted"), "Expired")
UNSAFE = Sign(("!", "bad"), "Secret, personal, hidden or steering text")
DOUBTED = Sign(("✦", "bad"), "Your agent doubts it")
SOUND = Sign(("✧", "good"), "Your agent found nothing wrong")
CONFLICT = Sign(("≠", "bad"), "May reverse another lesson")
DISPUTE = Sign(("⇄", "warn"), "An agent disputes a learning")
DUPLICATE = Sign(("=", "bad"), "Duplicate")
SIMILAR = Sign(("≈", "warn"), "Memory may hold it already")
DISCARDED_BEFORE = Sign(("↺", "warn"), "Discarded before")
OTHER_WARNING = Sign(("△", "warn"), "Another warning")
HAS_PLACE = Sign(("◉", "good"), "Agents get it")
BY_TASK = Sign(("◌", "warn"), "Agents rarely get it")
NEVER = Sign(("⊘", "bad"), "No agent gets it")
RULE = Sign(("§", "accent"), "A rule file stands in for it")
CUT = Sign(("┊", "cut"), "Agents stop reading here")
ALL_SIGNS = [sign for sign in list(globals().values()) if isinstance(sign, Sign)]

_OF_STATES: dict[str, Sign] = {
    State.ACCEPTED: ACCEPTED,
    State.MERGED: MERGED,
    State.DISCARDED: DISCARDED,
    State.SUPERSEDED: ARCHIVED,
    State.ARCHIVED: ARCHIVED,
    State.GONE: GONE,
    State.LOST: GONE,
    Status.EXPIRING: EXPIRING,
    Status.EXPIRED: EXPIRED,
}
_OF_WARNINGS = {
    WarningCode.SECRET: UNSAFE,
    WarningCode.HIDDEN_TEXT: UNSAFE,
    WarningCode.STEERING: UNSAFE,
    WarningCode.PERSONAL: UNSAFE,
    WarningCode.OPINION: DOUBTED,
    WarningCode.REPLACES: DISPUTE,
    WarningCode.DISPUTED: DISPUTE,
    WarningCode.CONFLICT: CONFLICT,
    WarningCode.DUPLICATE: DUPLICATE,
    WarningCode.RULE_DIFFERS: RULE,
    WarningCode.SAME_SUBJECT: SIMILAR,
    WarningCode.SIMILAR: SIMILAR,
    WarningCode.IN_INSTRUCTIONS: SIMILAR,
    WarningCode.DISCARDED_BEFORE: DISCARDED_BEFORE,
    WarningCode.EXPIRING: EXPIRING,
    WarningCode.UNSEEN: NEVER,
}


def of_state(state: State | Status) -> Glyph:
    """Returns the sign of a record's state, or a blank for one that is pending or active."""
    if state not in _OF_STATES:
        return BLANK
    return _OF_STATES[state].glyph


def of_warning(code: WarningCode) -> Glyph:
    """Returns the sign that stands for this warning."""
    return _OF_WARNINGS.get(code, OTHER_WARNING).glyph

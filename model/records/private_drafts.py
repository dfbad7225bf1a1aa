"""Proposals that the project does not share: the user's own, and drafts from prompts or Claude's memory.

Until a person accepts one, the shared files get only a stand-in for it. The journal keeps its text.
"""

from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.notes import IMPORTED_WAVE

PRIVATE = "_private"  # our own key, which outlasts any edit of the draft
FOR_USER = "for_user"  # it is meant for the user's own store
# Before that key, only the evidence told where a draft came from.
_PRIVATE_ORIGINS = ("From past prompts to ", "From Claude's note ")
# The first two say which proposal was decided. The others are what `stats` counts by.
_SHARED_KEYS = ("id", "created_at", "wave_id", "type", "confidence", "schema_version")


def is_for_user(line: Line) -> bool:
    return line.record.get(FOR_USER) is True


def meant_for(line: Line, *, user: bool) -> Line:
    """Returns the line, marked as for the user or else as for the project."""
    if is_for_user(line) == user:
        return line
    record = {key: value for key, value in line.record.items() if key != FOR_USER}
    return Line.of(record | {FOR_USER: True} if user else record)


def is_private(draft: Line) -> bool:
    is_marked = draft.record.get(PRIVATE) is True or is_for_user(draft)
    return is_marked or (draft.wave == IMPORTED_WAVE and draft.evidence.startswith(_PRIVATE_ORIGINS))


def is_stand_in(line: Line) -> bool:
    return line.record.get(PRIVATE) is True and "insight" not in line.record


def shareable(proposal: Line) -> Line:
    """Returns what the shared files may hold of a proposal that is not accepted."""
    if not is_private(proposal):
        return proposal
    shared: Record = {key: proposal.record[key] for key in _SHARED_KEYS if key in proposal.record}
    return Line.of(shared | {"subject": "A private draft", PRIVATE: True})

"""Records and the rules about them. Nothing here reads or writes a file.

The names in `__all__` are the public API; everything else is internal.
"""

from proposals_tui.model.learning import Learning
from proposals_tui.model.proposal import InvalidRecord, Proposal
from proposals_tui.model.registry import PROPOSABLE_TYPES
from proposals_tui.model.result import Result, Skipped

__all__ = ["PROPOSABLE_TYPES", "InvalidRecord", "Learning", "Proposal", "Result", "Skipped"]

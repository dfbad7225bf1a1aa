"""Records and the rules about them. Nothing here reads or writes a file.

The names in `__all__` are the public API; everything else is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from proposals_tui.model.records.learning_types import PROPOSABLE_TYPES
from proposals_tui.model.result import Result, Skipped

__all__ = ["PROPOSABLE_TYPES", "InvalidRecord", "Learning", "Proposal", "Result", "Skipped"]

# These import pydantic, which the screen and most commands start without.
_LOADED_LATE = {"InvalidRecord": "proposal", "Proposal": "proposal", "Learning": "learning"}

if TYPE_CHECKING:
    from proposals_tui.model.records.learning import Learning
    from proposals_tui.model.records.proposal import InvalidRecord, Proposal
else:

    def __getattr__(name: str) -> object:
        if name not in _LOADED_LATE:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.records.{_LOADED_LATE[name]}"), name)

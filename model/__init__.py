"""Records and the rules about them. Nothing here reads or writes a file.

The names in `__all__` are the public API; everything else is internal.
"""

__all__ = ["PROPOSABLE_TYPES", "InvalidRecord", "Learning", "Proposal", "Result", "Skipped"]

# Each name is loaded when it is first used. Some import pydantic, and the hook has time for none of them.
_MODULES = {
    "PROPOSABLE_TYPES": "records.learning_types",
    "InvalidRecord": "records.proposal",
    "Learning": "records.learning",
    "Proposal": "records.proposal",
    "Result": "result",
    "Skipped": "result",
}

TYPE_CHECKING = False
if TYPE_CHECKING:
    from proposals_tui.model.records.learning import Learning
    from proposals_tui.model.records.learning_types import PROPOSABLE_TYPES
    from proposals_tui.model.records.proposal import InvalidRecord, Proposal
    from proposals_tui.model.result import Result, Skipped
else:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from importlib import import_module

        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)

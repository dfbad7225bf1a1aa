"""Every read and write, behind one facade.

The names in `__all__` are the public API; everything else is internal.
"""

__all__ = ["Project", "StoreError"]

TYPE_CHECKING = False  # the hook has no time to import `typing`, nor these
if TYPE_CHECKING:
    from proposals_tui.store.errors import StoreError
    from proposals_tui.store.project import Project
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from proposals_tui.store import errors, project

        return project.Project if name == "Project" else errors.StoreError

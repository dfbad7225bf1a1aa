"""Reading and writing the project's files.

Every change to the shared files goes through `Project`. The hook does not: it is too heavy to import there.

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

        if name == "Project":
            return project.Project
        return errors.StoreError

"""The folder of one store. Nothing else knows where that lies."""

from __future__ import annotations

import os

from proposals_tui.model.files import layout
from proposals_tui.store.disk.door import own_path


class StoreFolder:
    """Turns the names in `layout` into paths. The hook uses it, so they are strings.

    `StoreFolder(path)` is a store that lies in no project, and `StoreFolder.of(root)` that of a project.
    """

    def __init__(self, path: str | os.PathLike[str], name_in_root: str = "") -> None:
        self.root = os.path.realpath(path)  # no link is followed out of this
        self._name = name_in_root
        self.path = os.path.join(self.root, name_in_root) if name_in_root else self.root

    @classmethod
    def of(cls, root: str | os.PathLike[str]) -> StoreFolder:
        return cls(root, layout.STORE)

    @property
    def is_in_project(self) -> bool:
        """Says whether a repository could have shipped its files, or could commit them."""
        return bool(self._name)

    def exists(self) -> bool:
        return os.path.isdir(self.path)

    def checked(self, name: str) -> str:
        """Returns the path at which to read or write this file. Raises RefusedLink."""
        return own_path(self.root, self.from_root(name))

    def watched(self, name: str) -> str:
        """Returns the file's path for showing it or noticing a change, and never for opening it."""
        return os.path.join(self.root, self.from_root(name))

    def from_root(self, name: str) -> str:
        return (self._name + name.removeprefix(layout.STORE)).removeprefix("/")

"""The folder of one store. Nothing else knows where that lies."""

from __future__ import annotations

import os
import sys

from proposals_tui.model.files import layout
from proposals_tui.store.disk import origin
from proposals_tui.store.disk.door import own_path
from proposals_tui.store.disk.ignoring import EVERYTHING, ignore_in, rules_in

# Where a private file lies instead, if git would commit it in its usual place.
_ASIDE = f"{layout.REVIEW}/local"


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

    @classmethod
    def mine(cls) -> StoreFolder:
        """Returns the user's own store, whose lessons hold in all their projects. It may not exist yet."""
        # This is the data folder of platformdirs, which the hook has no time to import.
        data = os.environ.get("XDG_DATA_HOME", "")
        if not os.path.isabs(data):
            usual = "~/Library/Application Support" if sys.platform == "darwin" else "~/.local/share"
            data = os.path.expanduser(usual)
        return cls(f"{data}/proposals-tui/mine")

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
        if os.path.dirname(name) == layout.REVIEW:
            aside = self.from_root(f"{_ASIDE}/{os.path.basename(name)}")
            if os.path.lexists(os.path.join(self.root, aside)):
                return aside
        return (self._name + name.removeprefix(layout.STORE)).removeprefix("/")

    def by_git(self, name: str) -> str:
        """Returns what git knows of where this file came from."""
        return origin.by_git(self.root, self.checked(name)) if self.is_in_project else origin.OWN

    def without_git(self) -> origin.WithoutGit:
        """Asks git now about the private files, and returns a context in which it is not asked again."""
        if self.is_in_project:
            origin.tracked_at(self.root, self.checked(layout.REVIEW))
        return origin.WithoutGit()

    def make_private_folder(self) -> str:
        """Returns the private folder's path, after making sure that it is there and that git ignores it."""
        if not self.is_in_project and not rules_in(self.path):
            ignore_in(self.path, EVERYTHING)  # some people keep their home folder in git
            os.chmod(self.path, 0o700)
        folder = self.checked(layout.REVIEW)
        ignore_in(folder, EVERYTHING)
        return folder

    def keep_from_git(self, name: str, *, with_content: bool) -> None:
        """Sees to it that git can't commit what is next written to this private file. Raises OSError.

        No rule hides a file that git tracks, and a checkout brings back a tracked .gitignore that we have
        mended. In both cases the file goes on in a folder of its own.
        """
        self.make_private_folder()
        path = self.checked(name)
        folder = os.path.dirname(path)
        ignore_in(folder, EVERYTHING)
        if not self.is_in_project:
            return
        tracked = {each.lower() for each in origin.tracked_at(self.root, folder) or ()}
        is_tracked = path.lower() in tracked
        may_show = f"{folder}/.gitignore".lower() in tracked and rules_in(folder) != EVERYTHING
        if not is_tracked and not may_show:
            return
        aside = self.checked(f"{_ASIDE}/{os.path.basename(name)}")
        if origin.tracked_at(self.root, os.path.dirname(aside)):
            raise OSError(
                f"git tracks files in {_ASIDE}, and would commit this one. Run `git rm -r {_ASIDE}`"
            )
        ignore_in(os.path.dirname(aside), EVERYTHING)
        if os.path.isfile(path) and not is_tracked:
            os.replace(path, aside)
            return
        with open(os.open(aside, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as new:
            if with_content and os.path.isfile(path):
                with open(path, "rb") as old:
                    new.write(old.read())

"""Which of the journal's commits were made by this user. A clone or an archive can bring any others."""

import os
from collections.abc import Callable, Iterable

from proposals_tui.model.files import layout
from proposals_tui.store.disk.ignoring import EVERYTHING, rules_in
from proposals_tui.store.disk.origin import FOREIGN, OWN, UNKNOWN
from proposals_tui.store.disk.private_file import PrivateFile
from proposals_tui.store.disk.store_folder import StoreFolder


class JournalOrigin:
    """Where git can't vouch for the journal, a private file does, and lists the commits that came with it."""

    def __init__(self, folder: StoreFolder) -> None:
        self._folder = folder
        self._record = PrivateFile(folder, "journal-origin.json")

    def of_file(self) -> str:
        """Returns OWN, FOREIGN or UNKNOWN. Outside git, a journal of a release up to 1.3 is UNKNOWN."""
        origin = self._folder.by_git(layout.JOURNAL)
        return self._record.origin() if origin == UNKNOWN else origin

    def foreign_commits(self) -> set[str]:
        ids = self._record.read().get("foreign")
        return set(map(str, ids)) if isinstance(ids, list) else set()

    def has_begun(self, commit: str) -> bool:
        """Says whether this user is known to have begun the commit."""
        return self.of_file() == OWN and commit not in self.foreign_commits()

    def take_over(self, commits: Callable[[], Iterable[str]], unfinished: Iterable[str]) -> None:
        """Makes the journal the user's own to append to, without vouching for what it holds so far."""
        origin = self.of_file()
        if origin != OWN:
            self._record.write({"foreign": sorted(commits() if origin == FOREIGN else unfinished)})
        elif self._folder.is_in_project and not os.path.lexists(self._record.path):
            self._record.write({"foreign": []})  # git may not be able to vouch for a copy of the project
        if origin == FOREIGN or rules_in(self._folder.make_private_folder()) != EVERYTHING:
            self._folder.keep_from_git(layout.JOURNAL, with_content=True)

"""The queue's two files. What must reach neither git nor the host's picker waits in a private one."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from proposals_tui.model.files import layout
from proposals_tui.model.files.edits import Change, Edit, add, by_role
from proposals_tui.model.files.table import Role, Table
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.private_drafts import is_for_user, is_private
from proposals_tui.store.disk import origin
from proposals_tui.store.disk.jsonl_file import JsonlFile
from proposals_tui.store.disk.store_folder import StoreFolder
from proposals_tui.store.errors import explained
from proposals_tui.store.host.presence import is_host_present


class QueueFiles:
    """Reads the two as one table, so that no action and no journal entry tells them apart."""

    def __init__(self, folder: StoreFolder) -> None:
        self._folder = folder
        self.usual = JsonlFile(folder, layout.QUEUE)
        self.private = JsonlFile(folder, layout.PRIVATE_QUEUE)
        self._joined = (self.usual.table, self.private.table, self.usual.table)

    def read(self) -> Table:
        """Returns the lines of both, as the same object for as long as neither changes."""
        usual, private = self.usual.read(), self.private.read()
        if usual.fault or not private.lines:
            return usual
        if self._joined[:2] != (usual, private):
            both = Table([*usual.lines, *private.lines], private_from=len(usual.lines))
            self._joined = (usual, private, both)
        return self._joined[2]

    def ask_git(self, changes: Sequence[Change]) -> None:
        """Finds out what `share_out` will need to know, since git can't be asked under the lock."""
        edits = by_role(changes).get(Role.QUEUE, ())
        if any(edit.after and is_private(edit.after) for edit in edits):
            self._may_be_tracked()

    def _may_be_tracked(self) -> bool:
        if not self._folder.is_in_project:
            return False
        with explained(f"write {layout.QUEUE}"):
            path = self._folder.checked(layout.QUEUE)
        tracked = origin.tracked_at(self._folder.root, path)
        return bool(origin.top_around(self._folder.root) if tracked is None else tracked)

    def _hiding_rule(self) -> Callable[[Line], bool]:
        """Returns what says whether a line must wait in the private file, as the project is now."""
        is_tracked = cache(self._may_be_tracked)
        has_host = cache(lambda: self._folder.is_in_project and is_host_present(Path(self._folder.root)))
        return lambda line: (is_for_user(line) and has_host()) or (is_private(line) and is_tracked())

    def exposed(self) -> list[Line]:
        """Returns the lines of the usual file that belong in the private one."""
        return list(filter(self._hiding_rule(), self.usual.read().records))

    def share_out(self, edits: Sequence[Edit]) -> list[tuple[JsonlFile, list[Edit]]]:
        """Returns each file with its edits, in the order of writing: a line arrives before it leaves."""
        must_hide = self._hiding_rule()

        def file_for(edit: Edit) -> JsonlFile:
            return self.private if edit.is_hidden or must_hide(edit.after or edit.line) else self.usual

        private_lines = Counter(line.raw for line in self.private.table.lines)
        shares: dict[JsonlFile, list[Edit]] = {self.usual: [], self.private: []}
        for edit in edits:
            if not edit.before:
                shares[file_for(edit)].append(edit)
                continue
            source = self.private if private_lines[edit.before.raw] > 0 else self.usual
            private_lines[edit.before.raw] -= 1
            if not edit.after or (target := file_for(edit)) is source:
                shares[source].append(edit)
                continue
            shares[source].append(edit._replace(after=None, twins=0))
            if all(line.raw != edit.after.raw for line in target.table.lines):  # a replay may find it there
                shares[target].append(add(edit.role, edit.after))
        if any(edit.after for edit in shares[self.private]):
            with explained(f"write {layout.PRIVATE_QUEUE}"):
                self._folder.keep_from_git(layout.PRIVATE_QUEUE, with_content=True)
        return sorted(shares.items(), key=lambda share: not any(edit.after for edit in share[1]))

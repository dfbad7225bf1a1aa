"""The project in the repository's other checkouts, where the host may keep other queues."""

import os
from functools import cached_property
from pathlib import Path

from proposals_tui.model.files.layout import EMPTIED_QUEUES, SESSION_LOCK
from proposals_tui.model.files.table import FILE_NAMES, Role
from proposals_tui.store.disk.private_file import signature_of
from proposals_tui.store.git import checkouts
from proposals_tui.store.host.run import read_run, read_runs
from proposals_tui.store.host.state_files import state_files


class Worktrees:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._watched: dict[object, list[str]] = {}

    def _checkout(self) -> tuple[str, str | None]:
        """Returns the top of the project's checkout and its git folder. `git init` may come at any time."""
        top = checkouts.top_of_checkout(str(self._root))
        return top, checkouts.git_folder_of(top)

    @cached_property
    def main(self) -> Path | None:
        """Returns the project in the main checkout, if this is a linked worktree and there is one."""
        top, git_folder = self._checkout()
        main = checkouts.main_checkout_of(git_folder)
        return main / self._root.relative_to(top) if main else None

    def linked(self) -> list[Path]:
        """Returns the project's place in each linked worktree other than this one."""
        top, git_folder = self._checkout()
        tops = checkouts.linked_checkouts(git_folder) if git_folder else []
        return [other / self._root.relative_to(top) for other in tops if other != top]

    def keeps_its_queue(self, tree: Path) -> bool:
        """Says whether a linked worktree has a session of its own, whose close will offer its proposals."""
        run = read_run(tree)
        if not (run.active or run.paused):
            return False
        # An agent's worktree can hold a mere copy of the main checkout's STATE.md.
        mains = read_runs(self.main or self._root).values()
        is_copy = any((main.identity, main.started_at) == (run.identity, run.started_at) for main in mains)
        return not (is_copy and run.started_at) or os.path.exists(tree / SESSION_LOCK)

    def with_own_queue(self) -> list[Path]:
        """Returns the other checkouts whose proposals are reviewed there, and so are not stranded."""
        return [*filter(None, [self.main]), *filter(self.keeps_its_queue, self.linked())]

    def signatures(self) -> list[list[int]]:
        """Returns numbers that change with another worktree's queue or run, or when a queue is emptied."""
        _, git_folder = self._checkout()
        links = checkouts.worktree_links(git_folder) if git_folder else []
        key = (*links, *(tuple(signature_of(link)) for link in links))
        if key not in self._watched:
            trees = [*filter(None, [self.main]), *self.linked()]
            names = (FILE_NAMES[Role.QUEUE], EMPTIED_QUEUES)
            files = [str(tree / name) for tree in trees for name in names]
            states = [file for tree in trees for file in state_files(tree)]
            self._watched = {key: [str(self._root / EMPTIED_QUEUES), *files, *states]}
        return list(map(signature_of, self._watched[key]))

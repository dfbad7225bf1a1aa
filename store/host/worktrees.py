"""Git's worktrees. The linked ones are found from the files that gitrepository-layout(5) describes."""

import os
import re
from functools import cached_property
from pathlib import Path

from proposals_tui.model.files.layout import EMPTIED_QUEUES, SESSION_LOCK
from proposals_tui.model.files.table import FILE_NAMES, Role
from proposals_tui.store.disk.paths import is_project, read_small
from proposals_tui.store.disk.private_file import signature_of
from proposals_tui.store.host.run import read_run, read_runs, state_files

_NO_WORK_TREE = 128  # git's exit code


class Worktrees:
    """The same project in the repository's other checkouts."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._common: Path | None = None
        self._watched: dict[object, list[str]] = {}

    def _checkout(self) -> tuple[Path, Path, Path] | None:
        """Returns the top of the project's checkout, its own git folder, and the one that all share."""
        for top in (self._root, *self._root.parents):
            if os.path.exists(top / ".git"):
                own = _pointed_to(top / ".git", "gitdir: ") or top / ".git"
                return top, own, _pointed_to(own / "commondir") or own
        return None

    @cached_property
    def main(self) -> Path | None:
        """Returns the project in the main checkout, if this is a linked worktree and git knows of one."""
        checkout = self._checkout()
        if not checkout:
            return None
        top, own, common = checkout
        if own == common:
            return None
        return _in_main_checkout(common, self._root.relative_to(top))

    def linked(self) -> list[Path]:
        """Returns the project's place in each linked worktree other than this one."""
        checkout = self._checkout()
        if not checkout:
            return []
        top, _, common = checkout
        links = filter(None, map(_pointed_to, _link_files(common)))
        return [link.parent / self._root.relative_to(top) for link in links if link.parent != top]

    def may_be_merging(self) -> bool:
        """Says whether a merge, rebase, cherry-pick or `stash pop` has left its mark, without asking git."""
        marks = ("MERGE_HEAD", "MERGE_MSG", "AUTO_MERGE", "REBASE_HEAD", "rebase-apply")
        checkout = self._checkout()
        return checkout is not None and any(os.path.exists(checkout[1] / one) for one in marks)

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
        if not self._common:  # `git init` may come later
            checkout = self._checkout()
            if checkout:
                self._common = checkout[2]
        links = []
        if self._common:
            links = _link_files(self._common)
        key = (*links, *(tuple(signature_of(link)) for link in links))
        if key not in self._watched:
            trees = [*filter(None, [self.main]), *self.linked()]
            names = (FILE_NAMES[Role.QUEUE], EMPTIED_QUEUES)
            files = [str(tree / name) for tree in trees for name in names]
            states = [file for tree in trees for file in state_files(tree)]
            self._watched = {key: [str(self._root / EMPTIED_QUEUES), *files, *states]}
        return list(map(signature_of, self._watched[key]))


def _link_files(common: Path) -> list[str]:
    folder = os.path.join(common, "worktrees")
    try:
        return [f"{folder}/{name}/gitdir" for name in sorted(os.listdir(folder))]
    except OSError:
        return []


def _pointed_to(file: str | Path, prefix: str = "") -> Path | None:
    """Returns the real path that one of git's link files holds, or None if it holds none."""
    target = read_small(Path(file)).strip().removeprefix(prefix)
    if not target or "\0" in target:
        return None
    return Path(os.path.realpath(Path(file).parent / target))


def _in_main_checkout(common: Path, below_top: Path) -> Path | None:
    """Returns the project's place in the main checkout, or None if the repository has no such checkout."""
    from proposals_tui.store.git.git import git, split_nul  # only a linked worktree needs it

    folder = common
    if common.name == ".git":
        folder = common.parent
    answer = git(folder, "rev-parse", "--show-toplevel", fine=(0, _NO_WORK_TREE))
    if answer is None:  # git is not installed
        is_bare = re.search(r"(?im)^[ \t]*+bare[ \t]*+=[ \t]*+true", read_small(common / "config"))
        if is_bare or folder == common:
            return None
        top, tracked = folder, []
    elif answer:
        top = Path(os.fsdecode(answer.removesuffix(b"\n")))
        tracked = split_nul(git(top, "ls-files", "-z"))
    else:
        return None
    # After --separate-git-dir=proj/.git, git itself takes proj/ for the checkout, with every file deleted.
    project = top / below_top
    if tracked:
        is_checked_out = any(os.path.lexists(top / name) for name in tracked)
    else:
        is_checked_out = is_project(project) or bool(read_runs(project))
    if not is_checked_out:
        return None
    return project

"""Whether git has put a conflict behind it."""

import os
from contextlib import suppress
from pathlib import Path

from proposals_tui.store.repository.git import git, split_nul


def conflict_is_over(root: Path, name: str, since: float) -> bool:
    """Has git given up or concluded, since that time, whatever left conflict markers in this file?

    The bytes can't tell: a repair that keeps our side leaves just what `git reset --hard` would.
    """
    entries = split_nul(git(root, "ls-files", "-z", "--stage", "--", name))
    if len(entries) != 1 or entries[0].split()[2] != "0":  # not tracked, or still unmerged
        return False
    if git(root, "status", "--porcelain", "--", name) == b"":  # `git diff` would take the index lock
        return True
    # A reset, a checkout, a stash and a commit each add to HEAD's log.
    if log := git(root, "rev-parse", "--git-path", "logs/HEAD"):
        with suppress(OSError):
            return (root / os.fsdecode(log.removesuffix(b"\n"))).stat().st_mtime > since
    return False

"""Asking git which files are in conflict, and whether it has put a conflict behind it."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from proposals_tui.model.records.line import Line
from proposals_tui.store.git.git import git, split_nul


def in_conflict(root: Path, names: Iterable[str]) -> dict[str, list[list[Line]]]:
    """Returns, for each of these files that is unmerged, the lines of its base, our side and their side."""
    entries = split_nul(git(root, "ls-files", "-z", "--unmerged", "--", *names))
    unmerged = {entry.partition("\t")[2] for entry in entries}
    return {name: [_staged_lines(root, name, stage) for stage in (1, 2, 3)] for name in unmerged}


def _staged_lines(root: Path, name: str, stage: int) -> list[Line]:
    content = git(root, "cat-file", "blob", f":{stage}:./{name}") or b""
    return [Line(raw) for raw in content.split(b"\n")]


def conflict_is_over(root: Path, name: str, since: float) -> bool:
    """Says whether git has since given up or concluded whatever left conflict markers in this file.

    The bytes can't tell: a repair that keeps our side leaves just what `git reset --hard` would.
    """
    entries = split_nul(git(root, "ls-files", "-z", "--stage", "--", name))
    if len(entries) != 1 or entries[0].split()[2] != "0":  # not tracked, or still unmerged
        return False
    if git(root, "status", "--porcelain", "--", name) == b"":  # `git diff` would take the index lock
        return True
    # A reset, a checkout, a stash and a commit each add to HEAD's log.
    log = git(root, "rev-parse", "--git-path", "logs/HEAD")
    if log:
        with suppress(OSError):
            return (root / os.fsdecode(log.removesuffix(b"\n"))).stat().st_mtime > since
    return False

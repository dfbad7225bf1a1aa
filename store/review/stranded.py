"""Proposals outside this queue that are not known to be decided: emptied by the host, or in a worktree."""

import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from proposals_tui.model.actions.intake import is_known
from proposals_tui.model.files import layout
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import FILE_NAMES, OUTCOMES, Role, oldest_first
from proposals_tui.model.records.host_forms import natural_expiry
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import counted
from proposals_tui.store.commit.journal import Journal
from proposals_tui.store.disk.jsonl_file import JsonlFile
from proposals_tui.store.disk.store_folder import StoreFolder
from proposals_tui.store.host.worktrees import Worktrees

# By default the host's picker shows nothing weaker.
_PICKER_FLOOR = 0.5


class Stranded(NamedTuple):
    """The undecided proposals found outside this queue. `lines` are those that can be recovered."""

    lines: list[Line]
    expired: list[Line]
    unreadable: list[str]
    unsure: frozenset[str]  # the ids of those, expired or not, that the host's picker may have shown
    kept: list[Line]  # pending in a checkout that keeps its own queue, and so not to be recovered

    @property
    def elsewhere(self) -> int:
        """Returns how many unexpired proposals wait outside this queue, recoverable or not."""
        return len(self.lines) + len(self.kept)

    def doubt(self, lines: Iterable[Line]) -> str:
        """Returns a sentence on how many of `lines` the host's picker may have decided, or "" if none."""
        unsure = sum(line.id in self.unsure for line in lines)
        if not unsure:
            return ""
        where = "in session-orchestrator's own picker, which leaves no trace"
        return f"{counted(unsure, 'proposal')} may have been decided {where}."


def find_stranded(
    root: Path, journal: Journal, snapshot: Snapshot, worktrees: Worktrees | None = None
) -> Stranded:
    """Returns the undecided proposals in the queues that the host emptied, and in the other worktrees.

    The expired ones are kept apart: the host may have accepted and then dropped them long ago.
    """
    worktrees = worktrees or Worktrees(root)
    keepers = worktrees.with_own_queue()
    others = [tree for tree in worktrees.linked() if tree not in keepers]
    folders = [journal.folder, *map(StoreFolder.of, others)]
    archives = [JsonlFile(folder, layout.EMPTIED_QUEUES) for folder in folders]
    queues = _queues_in(others)
    emptied, queued = _unknown(archives, snapshot), _unknown(queues, snapshot)
    kept = _unknown(_queues_in(keepers), snapshot)
    found = emptied | queued | kept
    if found:
        decided = {one.id for one in journal.own() if one.stands and one.change.action.decides}
        decided |= _decided_in([*keepers, *others])
        found = {id_: line for id_, line in found.items() if id_ not in decided}
    now = time.time()
    unsure = {
        id_: line
        for id_, line in found.items()
        if id_ in emptied and id_ not in kept and line.record["confidence"] >= _PICKER_FLOOR
    }
    if unsure:
        recent = [line for line in unsure.values() if natural_expiry(line, now) > now]
        for id_ in unsure.keys() & _once_stored(root, recent):
            del found[id_], unsure[id_]
    lines = oldest_first(line for line in found.values() if line.id not in kept)
    return Stranded(
        [line for line in lines if natural_expiry(line, now) > now],
        [line for line in lines if natural_expiry(line, now) <= now],
        [f"{file.path}: {file.table.fault.message}." for file in archives + queues if file.table.fault],
        frozenset(unsure),
        [line for line in kept.values() if line.id in found],
    )


def _queues_in(trees: Iterable[Path]) -> list[JsonlFile]:
    names = (layout.QUEUE, layout.PRIVATE_QUEUE)
    return [JsonlFile(StoreFolder.of(tree), name) for tree in trees for name in names]


def _unknown(files: Iterable[JsonlFile], snapshot: Snapshot) -> dict[str, Line]:
    """Returns, by id, the valid proposals in these files that the snapshot has neither queued nor decided."""
    found = {}
    for file in files:
        for line in file.read().records:
            if not is_known(snapshot, line) and not line.proposal_faults:
                found[line.id] = line
    return found


def _decided_in(trees: Iterable[Path]) -> set[str]:
    """Returns the ids in the store, the archive and the discards of these worktrees."""
    ids: set[str] = set()
    for tree in trees:
        for role in OUTCOMES:
            ids.update(JsonlFile(StoreFolder.of(tree), FILE_NAMES[role]).read().by_id)
    return ids


def _once_stored(root: Path, recent: list[Line]) -> Iterator[str]:
    """Yields the ids that the store once had, going by the host's backups, its rules and git's history.

    Git is asked only about the time since the oldest of `recent`.
    """
    from proposals_tui.store.git.branches import added_lines
    from proposals_tui.store.host.rules import RuleFolder  # most projects never get this far

    store = FILE_NAMES[Role.LEARNINGS]
    for backup in root.glob(f"{store}.bak*"):
        yield from JsonlFile(StoreFolder.of(root), str(backup.relative_to(root))).read().by_id
    for rule in RuleFolder(root).read().all:
        yield from rule.ids
    if recent:
        since = min(line.age_order for line in recent)
        for raw in set(added_lines(root, [store], since)):
            yield Line(raw).id

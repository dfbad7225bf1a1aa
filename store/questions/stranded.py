"""Proposals that never reached review: emptied from the queue unseen, or queued in another worktree."""

import time
from pathlib import Path
from typing import NamedTuple

from proposals_tui.model.actions.intake import is_known
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import FILE_NAMES, OUTCOMES, Role, oldest_first
from proposals_tui.model.records.host_forms import natural_expiry
from proposals_tui.model.records.line import Line
from proposals_tui.store.commit.journal import Journal
from proposals_tui.store.disk import paths
from proposals_tui.store.disk.jsonl_file import JsonlFile
from proposals_tui.store.host.worktrees import other_linked_worktrees


class Stranded(NamedTuple):
    lines: list[Line]
    expired: list[Line]
    unreadable: list[str]


def find_stranded(root: Path, journal: Journal, snapshot: Snapshot) -> Stranded:
    """The expired ones are kept apart: the host may have accepted and then dropped them long ago."""
    worktrees = other_linked_worktrees(root)
    sources = [JsonlFile(root, paths.EMPTIED_QUEUES)]
    sources += [
        JsonlFile(tree, name) for tree in worktrees for name in (paths.EMPTIED_QUEUES, FILE_NAMES[Role.QUEUE])
    ]
    found = {
        line.id: line
        for source in sources
        for line in source.read().records
        if not is_known(snapshot, line) and not line.proposal_faults
    }
    if found:
        elsewhere = (JsonlFile(tree, FILE_NAMES[role]).read() for tree in worktrees for role in OUTCOMES)
        decided = {id_ for table in elsewhere for id_ in table.by_id}
        decided |= {
            entry.change.id for entry in journal.readable() if entry.stands and entry.change.action.decides
        }
        found = {id_: line for id_, line in found.items() if id_ not in decided}
    now, lines = time.time(), oldest_first(found.values())
    return Stranded(
        [line for line in lines if natural_expiry(line, now) > now],
        [line for line in lines if natural_expiry(line, now) <= now],
        [f"{source.path}: {source.table.fault.message}." for source in sources if source.table.fault],
    )

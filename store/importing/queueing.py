"""Queueing what an import has found, where git won't commit a private draft with the queue."""

from collections.abc import Collection

from proposals_tui.model.actions.intake import import_note
from proposals_tui.model.files.table import FILE_NAMES, Role
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.private_drafts import is_private
from proposals_tui.model.result import Result
from proposals_tui.store.commit.workspace import Workspace
from proposals_tui.store.disk.origin import FOREIGN
from proposals_tui.store.git import sharing

_QUEUE = FILE_NAMES[Role.QUEUE]


def queue_drafts(files: Workspace, drafts: Collection[Line], *, dry_run: bool = False) -> Result:
    """Queues the drafts as one undo."""
    result = files.apply(import_note, drafts, dry_run)
    if dry_run or not any(map(is_private, drafts)):
        return result
    # Where git tracks the queue, they have gone to its private file.
    if files.folder.by_git(_QUEUE) != FOREIGN and files.folder.is_in_project:
        result.notes += sharing.exclude(files.root, _QUEUE)
    return result

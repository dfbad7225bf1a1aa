"""Keeping the queue out of git. Nobody has reviewed its text."""

import os
from contextlib import suppress
from pathlib import Path

from proposals_tui.model.files import layout
from proposals_tui.store.disk.ignoring import ignore_in, rules_in
from proposals_tui.store.disk.store_folder import StoreFolder
from proposals_tui.store.errors import StoreError, explained
from proposals_tui.store.host.presence import is_host_present

# The file ignores itself too, so that it stays when another branch is checked out.
_RULES = b"""\
# Added by proposals-tui: what waits for review stays in this checkout.
/.gitignore
/proposals.jsonl
/proposals-summary-*.json
/proposals-write.lock*
.*.review-tmp
"""


def ignore_queue(folder: StoreFolder) -> None:
    """Has git ignore the queue. Where the host runs, the project's own rules decide."""
    with explained(f"write {layout.METRICS}/.gitignore"):
        metrics = folder.checked(layout.METRICS)
        if not rules_in(metrics).endswith(_RULES) and not is_host_present(Path(folder.root)):
            ignore_in(metrics, _RULES)


def ignore_present_queue(folder: StoreFolder) -> None:
    """Has git ignore a queue that something else began, such as an earlier release, if that can be done."""
    if os.path.exists(folder.watched(layout.QUEUE)):
        with suppress(StoreError):  # a project that can't be written to still opens
            ignore_queue(folder)

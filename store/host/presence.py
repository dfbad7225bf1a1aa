"""Whether the host is used in a project."""

import os
import re
from pathlib import Path

from proposals_tui.store.disk.paths import HOST_FOLDER, METRICS, read_small
from proposals_tui.store.host.run import state_files

# All that we make in the host's folder by ourselves.
_OURS = re.compile(
    r"metrics|review|\..*|proposals(-summary-.*|-write\.lock.*|\.jsonl|\.rejected\.log)|learnings(-archive)?\.jsonl"
)


def has_host(root: Path) -> bool:
    """It has left a file of its own, or the project has settings for it."""
    folders = (
        root / name
        for name in (HOST_FOLDER, METRICS)
        if os.access(root / name, os.R_OK) and (root / name).is_dir()
    )
    return (
        any(not _OURS.fullmatch(name) for folder in folders for name in os.listdir(folder))
        or any(map(os.path.exists, state_files(root)))
        or any("## Session Config" in read_small(root / name) for name in ("CLAUDE.md", "AGENTS.md"))
    )

"""Where Claude Code keeps its notes on a project."""

import os
import re
from pathlib import Path

from proposals_tui.model.records.jsonline import object_in
from proposals_tui.store.disk.paths import read_small

_LONGEST_SLUG = 200


def memory_folders(root: Path) -> list[Path]:
    """Those that exist. `root` is in the main checkout, whose memory all worktrees share."""
    home = Path(os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude"))
    top = next((folder for folder in (root, *root.parents) if os.path.exists(folder / ".git")), root)
    slug = re.sub("[^A-Za-z0-9]", "-", str(top))
    pattern = slug if len(slug) <= _LONGEST_SLUG else f"{slug[:_LONGEST_SLUG]}*"  # a hash follows
    # A project's shared settings could point anywhere, so only the person's own count.
    settings = (
        object_in(read_small(file)) for file in (root / ".claude/settings.local.json", home / "settings.json")
    )
    moved = [
        root / os.path.expanduser(to)
        for one in settings
        if isinstance(to := one.get("autoMemoryDirectory"), str)
    ]
    folders = moved[:1] or sorted(home.glob(f"projects/{pattern}/memory"))
    committed = [one for one in [root / ".claude/memory"] if Path(os.path.realpath(one)).is_relative_to(root)]
    return [folder for folder in dict.fromkeys([*folders, *committed]) if os.path.isdir(folder)]


def note_files(path: Path) -> list[Path]:
    """The file itself, or a folder's Markdown files, less those that link out of it."""
    if not path.is_dir():
        return [path]
    files = (file for file in sorted(path.rglob("*.md")) if file.is_file())
    return [file for file in files if file.resolve().is_relative_to(path.resolve())]

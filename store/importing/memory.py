"""Where Claude Code keeps its notes on a project."""

import os
from pathlib import Path
from unicodedata import normalize

from proposals_tui.model.records.jsonline import object_in
from proposals_tui.model.records.text import utf16_length
from proposals_tui.store.disk.paths import read_small
from proposals_tui.store.git.checkouts import top_of_checkout

_LONGEST_SLUG = 200
# The last two have a folder for each subagent.
_FOLDERS_IN_THE_PROJECT = (".claude/memory", ".claude/agent-memory", ".claude/agent-memory-local")


def memory_folders(root: Path) -> list[Path]:
    """Returns the folders of Claude's memory that exist, its subagents' too."""
    folders = _own_memory(root)
    for name in _FOLDERS_IN_THE_PROJECT:
        if Path(os.path.realpath(root / name)).is_relative_to(root):
            folders.append(root / name)
    return [folder for folder in dict.fromkeys(folders) if os.path.isdir(folder)]


def _own_memory(root: Path) -> list[Path]:
    """Returns where the main agent writes. `root` is in the main checkout, whose memory worktrees share."""
    home = Path(os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude"))
    # A project's shared settings could point anywhere, so only the person's own count.
    for settings in (root / ".claude/settings.local.json", home / "settings.json"):
        moved_to = object_in(read_small(settings)).get("autoMemoryDirectory")
        if isinstance(moved_to, str):
            return [root / os.path.expanduser(moved_to)]
    top = Path(top_of_checkout(str(root)))
    folders = []
    for spelling in (str(top), normalize("NFC", str(top))):  # macOS may store an accent on its own
        folders += sorted(home.glob(f"projects/{_slug_pattern(spelling)}/memory"))
    return folders


def _slug_pattern(path: str) -> str:
    """Returns a glob for the name that Claude gives to a project's folder."""
    slug = ""
    for character in path:
        if character.isascii() and character.isalnum():
            slug += character
        else:
            slug += "-" * utf16_length(character)  # JavaScript sees an emoji as two characters
    if len(slug) > _LONGEST_SLUG:
        return slug[:_LONGEST_SLUG] + "*"  # a hash follows
    return slug

"""Where the host keeps its STATE.md. The hook asks in a linked worktree, so this imports little."""

import os

PLATFORMS = ("claude", "codex", "cursor", "pi")


def state_files(root: str | os.PathLike[str]) -> list[str]:
    """Returns the paths where a STATE.md may lie, in the host's order.

    They are strings, since they are polled and a Path is slow.
    """
    own = os.environ.get("SO_PLATFORM", "").strip()
    platforms = sorted(PLATFORMS, key=lambda platform: platform != own)  # its own comes first
    folders = [os.environ.get("SO_STATE_DIR", "").strip(), *(f".{platform}" for platform in platforms)]
    return [os.path.join(root, folder, "STATE.md") for folder in dict.fromkeys(folders) if folder]

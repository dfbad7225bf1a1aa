"""Whether a file was made here, or may have come with a clone or an archive."""

from __future__ import annotations

import os


def is_untracked(root: str, name: str) -> bool:
    """Says whether the project is in git and git does not track this file, so that no clone brought it."""
    return _tracked(root, name) == []


def is_tracked(root: str, name: str) -> bool:
    """Says whether git tracks the file, in which case it may have come from anyone."""
    return bool(_tracked(root, name))


def _tracked(root: str, name: str) -> list[str] | None:
    """Returns the files that git tracks at or below this name, or None if the project is not in git."""
    path = os.path.join(root, name)
    # A folder on the way may be a submodule, or be dressed up as a bare repository. So git runs at the top.
    top = os.path.dirname(path)
    while not os.path.exists(f"{top}/.git"):
        if top == "/":
            return None
        top = os.path.dirname(top)
    # An archive may have been unpacked within another checkout.
    if len(top) < len(root) and not _listed(top, root):
        return None
    return _listed(top, path)


def _listed(top: str, path: str) -> list[str] | None:
    import subprocess

    # A git hook or a shell may have set variables that point git at another repository.
    environment = {key: value for key, value in os.environ.items() if not key.startswith("GIT_")}
    wanted = f":(icase,literal){os.path.relpath(path, top)}"
    command = ["git", "-c", "core.fsmonitor=false", "ls-files", "-z", "--", wanted]
    try:
        done = subprocess.run(
            command, cwd=top, env=environment, input=b"", capture_output=True, timeout=30, check=True
        )
    except (OSError, subprocess.SubprocessError):
        return None
    return os.fsdecode(done.stdout).split("\0")[:-1]

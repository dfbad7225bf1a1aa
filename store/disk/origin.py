"""Whether a file was made here, or may have come with a clone or an archive.

In a checkout git can tell, since a clone brings only what git tracks. Elsewhere only the user's mark can.
"""

from __future__ import annotations

import os

OWN = "own"
FOREIGN = "foreign"
UNKNOWN = "unknown"


def by_git(root: str, path: str) -> str:
    """Returns FOREIGN if git tracks the file, OWN if it does not, and UNKNOWN outside git."""
    tracked = tracked_at(root, path)
    if tracked is None:
        return UNKNOWN
    return FOREIGN if tracked else OWN


def tracked_at(root: str, path: str) -> list[str] | None:
    """Returns the paths that git tracks at or below this one, or None if the project is not in git."""
    # A folder on the way may be a submodule, or be dressed up as a bare repository. So git runs at the top.
    top = top_around(os.path.dirname(path))
    if top is None:
        return None
    # An archive may have been unpacked within another checkout.
    if len(top) < len(root) and not _listed(top, root):
        return None
    return _listed(top, path)


def top_around(folder: str) -> str | None:
    while not os.path.exists(f"{folder}/.git"):
        if folder == os.path.dirname(folder):
            return None
        folder = os.path.dirname(folder)
    return folder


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
    return [os.path.join(top, name) for name in os.fsdecode(done.stdout).split("\0")[:-1]]


def users_mark(*, create: bool = False) -> str:
    """Returns the random word that this user's private files carry, or "" if there is none to be had."""
    # Not from platformdirs, which the hook has no time to import.
    state = os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state")
    path = f"{state}/proposals-tui/mark"
    try:
        if create and not os.path.lexists(path):
            os.makedirs(os.path.dirname(path), exist_ok=True)
            with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as new:
                new.write(os.urandom(16))
        with open(path, "rb") as file:
            return file.read().hex()
    except OSError:
        return ""

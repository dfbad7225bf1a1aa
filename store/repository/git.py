"""Running the `git` program beside agents that are committing."""

import os
from pathlib import Path

_PATIENCE_SECONDS = 30
_ENVIRONMENT = {
    "GIT_OPTIONAL_LOCKS": "0",  # a read must never take the index lock
    "GIT_LITERAL_PATHSPECS": "1",  # a path is a name, never a pattern
    "GIT_NO_LAZY_FETCH": "1",  # a partial clone must not go to the network
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}
_OPTIONS = ("--no-pager", "-c", "core.fsmonitor=false", "-c", "protocol.allow=never")


def git(folder: Path, *arguments: str, stdin: bytes = b"", fine: tuple[int, ...] = (0,)) -> bytes | None:
    """What git printed. None if it is not installed, or ends with an exit code that is not `fine`."""
    import subprocess  # most commands start no process

    try:
        done = subprocess.run(
            ["git", *_OPTIONS, *arguments],
            cwd=folder,
            env=os.environ | _ENVIRONMENT,
            input=stdin,
            capture_output=True,
            timeout=_PATIENCE_SECONDS,
            check=False,
        )
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return None
    return done.stdout if done.returncode in fine else None

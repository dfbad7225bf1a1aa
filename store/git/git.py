"""Running the `git` program beside agents that are committing."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from subprocess import CompletedProcess

_PATIENCE_SECONDS = 30
_ENVIRONMENT = {
    "GIT_OPTIONAL_LOCKS": "0",  # a read must never take the index lock
    "GIT_NO_LAZY_FETCH": "1",  # a partial clone must not go to the network
    "GIT_ALLOW_PROTOCOL": "none",  # the same for an older git, whatever its configuration allows
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}
# A hook or a shell may have set these. They would point git at another repository, or change its answers.
_NOT_INHERITED = frozenset(
    {
        "GIT_DIR",
        "GIT_COMMON_DIR",
        "GIT_WORK_TREE",
        "GIT_INDEX_FILE",
        "GIT_DIFF_OPTS",
        *(f"GIT_{kind}_PATHSPECS" for kind in ("LITERAL", "GLOB", "NOGLOB", "ICASE")),
    }
)
_OPTIONS = ("--no-pager", "-c", "core.fsmonitor=false", "-c", "core.quotePath=false")


def git(
    folder: Path,
    *arguments: str,
    stdin: bytes = b"",
    fine: tuple[int, ...] = (0,),
    seconds: float = _PATIENCE_SECONDS,
) -> bytes | None:
    """Runs git and returns what it printed, or None if it can't run or its exit code is not in `fine`."""
    done = _run(folder, arguments, stdin, seconds)
    if done and done.returncode in fine:
        return done.stdout
    return None


def complaint(folder: Path) -> str:
    """Returns why git will not work in this folder, in its own words, or "" if it says nothing."""
    done = _run(folder, ["rev-parse"], b"", _PATIENCE_SECONDS)
    if not done:
        return ""
    return " ".join(done.stderr.decode(errors="replace").split()).removeprefix("fatal: ")


def _run(
    folder: Path, arguments: Sequence[str], stdin: bytes, seconds: float
) -> "CompletedProcess[bytes] | None":
    import subprocess  # most commands start no process

    inherited = {name: value for name, value in os.environ.items() if name not in _NOT_INHERITED}
    environment = inherited | _ENVIRONMENT
    # A path is a name, never a pattern. check-ignore takes it so anyway, and refuses the setting.
    if arguments[0] != "check-ignore":
        environment["GIT_LITERAL_PATHSPECS"] = "1"
    try:
        return subprocess.run(
            ["git", *_OPTIONS, *arguments],
            cwd=folder,
            env=environment,
            input=stdin,
            capture_output=True,
            timeout=seconds,
            check=False,
        )
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return None


def split_nul(output: bytes | None) -> list[str]:
    """Returns the fields that git printed under `-z`, with paths decoded as Python's file functions do."""
    return os.fsdecode(output or b"").split("\0")[:-1]

"""Whether a file was made here, or may have come with a clone or an archive.

In a checkout git can tell, since a clone brings only what git tracks. Outside git, and for what was there
before `git init`, only the user's mark can.
"""

from __future__ import annotations

import os
from _thread import get_ident  # the hook has no time to import threading

OWN = "own"
FOREIGN = "foreign"
UNKNOWN = "unknown"

# By a checkout's top and a path in it: the state of the index, and what git then tracked there.
_answers: dict[tuple[str, str], tuple[object, list[str]]] = {}
_threads_without_git: set[int] = set()


class WithoutGit:
    """While a thread is within this, it starts no git here, and goes by what git last answered."""

    def __enter__(self) -> None:
        _threads_without_git.add(get_ident())

    def __exit__(self, *_: object) -> None:
        _threads_without_git.discard(get_ident())


def by_git(root: str, path: str) -> str:
    """Returns FOREIGN if git tracks the file, OWN if it was made in the checkout, and otherwise UNKNOWN."""
    tracked = tracked_at(root, path)
    if tracked:
        return FOREIGN
    return UNKNOWN if tracked is None or _predates_checkout(path) else OWN


def _predates_checkout(path: str) -> bool:
    """Says whether the file was there before `git init`, as all that an archive brought is."""
    git = f"{top_around(os.path.dirname(path))}/.git"
    try:
        parts = [f"{git}/{name}" for name in os.listdir(git)] if os.path.isdir(git) else [git]
        began = min(os.lstat(part).st_mtime_ns for part in parts if not part.endswith(".lock"))
        return os.lstat(path).st_ctime_ns <= began  # an archive sets a file's other times, but not this one
    except (OSError, ValueError):
        return os.path.lexists(path)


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
    """Returns the top of the checkout that holds the folder, or None if none does."""
    while not os.path.exists(f"{folder}/.git"):
        if folder == os.path.dirname(folder):
            return None
        folder = os.path.dirname(folder)
    return folder


def _listed(top: str, path: str) -> list[str] | None:
    """Returns what git tracks at or below the path. An answer holds until the index changes."""
    may_ask = get_ident() not in _threads_without_git
    index = _state_of_index(top)
    # The newest answer that covers the path is the one to go by.
    for (its_top, asked), (then, names) in reversed(list(_answers.items())):
        if its_top == top and _is_within(path, asked) and (then == index or not may_ask):
            return [name for name in names if _is_within(name, path)]
    listed = _asked_of_git(top, path) if may_ask else None
    _answers.pop((top, path), None)
    if listed is not None:
        _answers[top, path] = (index, listed)
    return listed


def _is_within(path: str, folder: str) -> bool:
    return f"{path}/".lower().startswith(f"{folder}/".lower())  # the file system may ignore case


def _state_of_index(top: str) -> object:
    """Returns a value that changes with the index. If `.git` has none, it always changes."""
    try:
        status = os.stat(f"{top}/.git/index")
    except OSError:
        return object()
    return status.st_ino, status.st_size, status.st_ctime_ns


def _asked_of_git(top: str, path: str) -> list[str] | None:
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

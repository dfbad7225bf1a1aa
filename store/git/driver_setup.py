"""Telling git to merge the shared files with our driver."""

import os
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path

from proposals_tui.model.files.table import FILE_NAMES, SHARED
from proposals_tui.store.disk import durable, paths
from proposals_tui.store.disk.door import own_path
from proposals_tui.store.errors import StoreError, explained
from proposals_tui.store.git.git import complaint, git, split_nul

_DRIVER = "proposals-tui"
_ATTRIBUTES = ".gitattributes"
_NAMES = [FILE_NAMES[role] for role in SHARED]


def install(root: Path) -> Iterator[str]:
    """Says what it writes as it goes, so that a failure halfway hides nothing."""
    if git(root, "rev-parse", "--is-inside-work-tree") != b"true\n":
        if (reason := complaint(root)) and "not a git repository" not in reason:
            raise StoreError(f"git refuses {root}: {reason}")
        raise StoreError(f"{root} is not in a git checkout, or git is not installed. Run `git init` first.")
    yield from _configure(root)
    yield from _add_attributes(root)
    if overruled := _overruled(root):
        raise StoreError(
            f"Another attributes line overrules ours for {', '.join(overruled)}. "
            f"Remove its `merge` from a {_ATTRIBUTES} or from .git/info/attributes."
        )
    yield f"Commit {_ATTRIBUTES}. Git does not share its config, so each clone must run this once,"
    yield "and again if this program moves to another Python environment."


def _command() -> str:
    """Returns the shell command that git runs as the merge driver.

    It names the interpreter by its path, since git's PATH may lack us. -P keeps the checkout's modules out.
    If we fail and leave our side as it was, git merges by line, so that the conflict has markers.
    """
    python = shlex.quote(sys.executable).replace("%", "%%")
    ours = "$(git hash-object --no-filters %A)"
    return (
        f"ours={ours}; {python} -P -m proposals_tui.cli merge-driver %O %A %B"
        f' || {{ test "$ours" = "{ours}" && git merge-file -L ours -L base -L theirs %A %O %B; }} || exit 1'
    )


def _configure(root: Path) -> Iterator[str]:
    """Sets the driver in the clone's git config, and yields a sentence on each setting."""
    settings = {"name": "proposals and learnings, by id and field", "driver": _command()}
    for setting, value in settings.items():
        key = f"merge.{_DRIVER}.{setting}"
        if split_nul(git(root, "config", "--local", "-z", "--get-all", key)) == [value]:
            yield f"Already in git's config: {key} = {value}"
        elif git(root, "config", "--local", "--replace-all", key, value) is None:
            raise StoreError(f"Can't set {key}. Check that .git/config can be written, and is not locked.")
        else:
            yield f"Set in git's config: {key} = {value}"


def _add_attributes(root: Path) -> Iterator[str]:
    """Names the driver in .gitattributes, and yields a sentence on each line that it needs."""
    # The file is in the project's own folder, so that the paths hold wherever in the checkout that is.
    wanted = [f"{name} merge={_DRIVER}" for name in _NAMES]
    with explained(f"write {_ATTRIBUTES}"):
        present = {" ".join(line.split()) for line in paths.read_from_project(root, _ATTRIBUTES).splitlines()}
        if missing := [line for line in wanted if line not in present]:
            path = paths.writable(own_path(root, _ATTRIBUTES))
            with durable.opened(path, os.O_RDWR | os.O_APPEND | os.O_CREAT) as descriptor:
                added = "".join(f"{line}\n" for line in missing).encode()
                durable.write_all(descriptor, durable.missing_newline(descriptor) + added)
    for line in wanted:
        yield f"{'Added to' if line in missing else 'Already in'} {root / _ATTRIBUTES}: {line}"


def _overruled(root: Path) -> list[str]:
    answer = split_nul(git(root, "check-attr", "-z", "merge", "--", *_NAMES))
    return [name for name, driver in zip(answer[::3], answer[2::3], strict=True) if driver != _DRIVER]

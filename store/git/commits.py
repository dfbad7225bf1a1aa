"""Reading single commits for the viewer, by plumbing commands that no configuration reshapes."""

import os
import posixpath
from pathlib import Path
from typing import NamedTuple

from proposals_tui.model.records.text import counted
from proposals_tui.store.disk.door import real_path
from proposals_tui.store.git.git import git
from proposals_tui.store.git.ignored import ignored_among
from proposals_tui.store.git.removals import FIND_RENAMES, Checkout, changes_in
from proposals_tui.store.git.source_files import LARGEST_BYTES, Source, source_of, too_large

_MOST_FILES, _MOST_CHARACTERS = 100, 300_000
# Above the threshold git calls a file binary, which bounds what it can print.
_DIFF_SETTINGS = ("-c", f"core.bigFileThreshold={LARGEST_BYTES}", "-c", "diff.suppressBlankEmpty=false")


class Commit(NamedTuple):
    hash: str
    parents: list[str]
    time: int
    author: str
    message: str

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0]


def read_commit(root: Path, full_hash: str) -> Commit | None:
    """Returns the commit with this hash, or None if git can't read it."""
    form = "--format=%P%n%ct%n%an%n%B"
    output = git(root, "rev-list", "-1", "--encoding=UTF-8", form, "--end-of-options", full_hash, "--")
    if not output:
        return None
    _, parents, time, author, message = output.decode(errors="replace").split("\n", 4)
    seconds = int(time) if time.isdecimal() and len(time) < 12 else 0
    return Commit(full_hash, parents.split(), seconds, author, message.strip()[:_MOST_CHARACTERS])


def changes_since(root: Path, path: str, instant: float) -> list[str] | None:
    """Returns the commits that changed a file since an instant, newest first, or None if git can't tell.

    Work from another branch counts from when it was merged.
    """
    seconds = max(int(instant), 0)
    asked = ("--first-parent", f"--max-age={seconds + 1}", "--format=%at %P", "HEAD", "--", path)
    output = git(root, "rev-list", *asked)
    if output is None:
        return None
    rows = output.decode().splitlines()
    # Each commit has two rows: "commit <hash>", and then its author's time and its parents.
    commits = [row.split()[1] for row in rows[::2]]
    details = [row.split() for row in rows[1::2]]
    if not commits:
        return []
    # A rebase gives old work new commits. HEAD's log knows what was checked out, if it reaches back so far.
    checked_out = (git(root, "rev-list", "-g", "-1", f"--min-age={seconds}", "HEAD") or b"").decode().split()
    parents = details[-1][1:2]
    names = "".join(f"{version}:./{path}\n" for version in ["HEAD", *checked_out, *parents])
    now, *then = (git(root, "cat-file", "--batch-check", stdin=os.fsencode(names)) or b"\n").splitlines()
    if now in then:
        return []
    is_cut_off = not parents and git(root, "rev-parse", "--is-shallow-repository") == b"true\n"
    is_rewritten = all(int(authored) <= seconds for authored, *_ in details)
    if not checked_out and (is_cut_off or is_rewritten):
        return None
    return commits


def last_source(root: Path, path: str, removed_by: str | None) -> Source:
    """Returns a deleted file's last text: from before the commit that removed it, or the index or HEAD."""
    versions = [":0", "HEAD"]
    if removed_by:
        versions = [f"{removed_by}^"]
    for version in versions:
        blob = f"{version}:./{path}"
        size = git(root, "cat-file", "-s", blob)
        if not size:
            continue
        if int(size) > LARGEST_BYTES:
            return too_large(int(size))
        return source_of(git(root, "cat-file", "blob", blob) or b"")
    return Source([])


def diff_of(root: Path, checkout: Checkout, commit: Commit) -> tuple[str, list[str]]:
    """Returns a commit's diff against its first parent, and a sentence on each thing that it leaves out."""
    compare = ("diff-tree", "-r", "--root", "--no-commit-id", *FIND_RENAMES, *commit.parents[:1], commit.hash)
    listed = git(root, *compare, "-z", "--name-status")
    changed = [(old, new) for _, old, new in changes_in(listed)]
    allowed = _showable(root, checkout.prefix, {path for pair in changed for path in pair})
    shown = [pair for pair in changed if all(path in allowed for path in pair)]
    paths = dict.fromkeys(path.removeprefix(checkout.prefix) for pair in shown[:_MOST_FILES] for path in pair)
    options = ("-p", "--relative", "--no-ext-diff", "--no-textconv", "--no-color", "--abbrev=7")
    output: bytes | None = b""
    if paths:  # with no path, git would show them all
        output = git(root, *_DIFF_SETTINGS, *compare, *options, "--", *paths)
    diff = (output or b"").decode(errors="replace").replace("\r\n", "\n")

    notes = []
    if len(commit.parents) > 1:
        notes.append("A merge, compared with its first parent.")
    if listed is None or output is None:
        notes.append("git can't give its diff.")
    hidden = len(changed) - len(shown)
    if hidden:
        notes.append(f"Not shown: {counted(hidden, 'file')} ignored or outside the project.")
    if len(diff) > _MOST_CHARACTERS or len(shown) > _MOST_FILES:
        diff = diff[: diff.rfind("\n", 0, _MOST_CHARACTERS) + 1]
        notes.append(f"The diff is cut short. `git show {commit.hash[:12]}` has all of it.")
    return diff, notes


def _showable(root: Path, prefix: str, paths: set[str]) -> set[str]:
    """Returns those of the paths that are inside the project, not ignored and behind no symlink.

    All paths are from the top of the checkout, and `prefix` is the project's folder there.
    """
    inside = {path.removeprefix(prefix) for path in paths if path.startswith(prefix)}
    folders = {posixpath.dirname(path) for path in inside}
    plain_folders = {folder for folder in folders if not folder or real_path(root, folder) == folder}
    plain = {path for path in inside if posixpath.dirname(path) in plain_folders}
    allowed = plain - ignored_among(root, plain, ask_git=True)
    for path in inside - allowed:  # where a file became a folder, its name would bring in all that it holds
        while path := posixpath.dirname(path):
            allowed.discard(path)
    return {prefix + path for path in allowed}

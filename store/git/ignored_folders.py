"""Which opened files lie in a folder that git ignores.

The hook asks, so git is run only where some ignore rule matches the file.
"""

from __future__ import annotations

import os

from proposals_tui.model.delivery.globs import Glob
from proposals_tui.store.git.checkouts import git_folder_of, shared_folder_of, text_of, top_of_checkout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

_ALWAYS = "node_modules"
_MOST_TRIES = 5000  # of a rule on a file, beyond which asking git is quicker


def ignored_folders(root: str, files: Sequence[str]) -> dict[str, str]:
    """Returns the name of the outermost ignored folder above each file that has one."""
    found = {file: _ALWAYS for file in files if _ALWAYS in file.split("/")[:-1]}
    in_folders = [file for file in files if "/" in file and file not in found]
    if in_folders and _may_be_ignored(root, in_folders):
        found |= _by_git(root, in_folders)
    return found


def _folders_above(file: str) -> list[str]:
    """Returns a/ and a/b/ for a/b/c."""
    return [file[: end + 1] for end, character in enumerate(file) if character == "/"]


def _may_be_ignored(root: str, files: list[str]) -> bool:
    """Says whether any rule matches any of the files, whatever later rules take back."""
    top = top_of_checkout(root)
    git_folder = git_folder_of(top)
    if not git_folder:
        return False
    paths = [f"{root}/{file}".removeprefix(f"{top}/") for file in files]
    users_folder = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    rule_files = {f"{users_folder}/git/ignore": "", f"{shared_folder_of(git_folder)}/info/exclude": ""}
    folders = {"", *(folder for path in paths for folder in _folders_above(path))}
    rule_files |= {f"{top}/{folder}.gitignore": folder for folder in folders}
    tries = 0
    for rule_file, folder in rule_files.items():
        rules = [rule for rule in text_of(rule_file).lstrip("\ufeff").splitlines() if rule[:1] not in "#!"]
        inside = [path.removeprefix(folder) for path in paths if rules and path.startswith(folder)]
        tries += len(rules) * len(inside)
        if tries > _MOST_TRIES or any(any(map(Glob(rule).matches, inside)) for rule in rules):
            return True
    return False


def _by_git(root: str, files: list[str]) -> dict[str, str]:
    """Asks git, for which neither a tracked file nor a folder that holds one is ignored."""
    from pathlib import Path

    from proposals_tui.store.git.git import git, split_nul

    paths = {path for file in files for path in (file, *_folders_above(file))}
    asked = b"".join(b"./" + os.fsencode(path) + b"\0" for path in paths)
    answer = git(Path(root), "check-ignore", "--stdin", "-z", stdin=asked, fine=(0, 1), seconds=0.5)
    ignored = {path.removeprefix("./") for path in split_nul(answer)}
    found = {}
    for file in ignored.intersection(files):
        if folder := next(filter(ignored.__contains__, _folders_above(file)), None):
            found[file] = os.path.basename(folder.removesuffix("/"))
    return found

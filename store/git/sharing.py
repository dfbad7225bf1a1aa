"""Arranging which of our files `git status` shows, without changing a .gitignore of the user's."""

import os
import re
from contextlib import suppress
from pathlib import Path

from proposals_tui.model.files import layout
from proposals_tui.model.files.table import FILE_NAMES, OUTCOMES, SHARED, Role
from proposals_tui.store.disk import durable, paths
from proposals_tui.store.disk.door import own_path
from proposals_tui.store.disk.users_file import replace_content
from proposals_tui.store.git.git import git, split_nul

_IGNORE_FILE = f"{layout.STORE}/.gitignore"
_RULES = """\
# Written by `proposals-tui connect`. Commit this file.

# These are for one checkout: what still waits for review, and the files of running sessions.
/metrics/proposals.jsonl
/metrics/proposals-summary-*.json
/metrics/proposals-write.lock*
/runtime/
.*.review-tmp

# These are for the team, even where a rule such as *.log would hide them.
!/.gitignore
!/metrics/
!/metrics/learnings.jsonl
!/metrics/learnings-archive.jsonl
!/proposals.rejected.log
"""
_QUEUE = FILE_NAMES[Role.QUEUE]
_DECISIONS = [FILE_NAMES[role] for role in OUTCOMES]
_EXCLUDE_COMMENT = "# Added by `proposals-tui connect`, since the file is personal"


def share_only_decisions(root: Path) -> list[str]:
    """Has git show the learnings, their archive and the discards, and not the queue. Returns what to tell."""
    notes = []
    if not os.path.lexists(root / _IGNORE_FILE):
        durable.replace_text(Path(own_path(root, _IGNORE_FILE)), _RULES)
        notes.append(
            f"Added {_IGNORE_FILE}, so that git shows what you decide, and not the queue. Commit it."
        )
    if not _is_checkout(root):
        return notes

    hidden = _ignored(root, _DECISIONS)
    if hidden:
        names = ", ".join(os.path.basename(name) for name in hidden)
        rule = _rule_that_ignores(root, hidden[0])
        notes.append(
            f"Git ignores {names}, by the rule {rule}. Narrow that rule to share them with your team."
        )
    if git(root, "ls-files", "--", _QUEUE):
        notes.append(f"Git tracks the queue. To keep it to this checkout, run `git rm --cached {_QUEUE}`.")
    elif not _ignored(root, [_QUEUE]):
        lines = "/metrics/proposals.jsonl and /metrics/proposals-summary-*.json"
        notes.append(f"Git shows the queue. To keep it to this checkout, add {lines} to {_IGNORE_FILE}.")
    return notes


def withdraw_if_unused(root: Path) -> None:
    """Deletes the .gitignore that we wrote, unless it was changed or committed, or the store has files."""
    is_used = any(os.path.lexists(root / FILE_NAMES[role]) for role in SHARED)
    if is_used or paths.read_from_project(root, _IGNORE_FILE) != _RULES:
        return
    if not git(root, "ls-files", "--", _IGNORE_FILE):
        with suppress(OSError):
            os.unlink(own_path(root, _IGNORE_FILE))


def would_commit(file: Path) -> bool:
    """Tells whether the file, which need not exist, lies in a checkout that does not ignore it."""
    folder = next(each for each in file.parents if each.is_dir())
    return _is_checkout(folder) and not _ignored(folder, [str(file.relative_to(folder))])


def exclude(root: Path, name: str) -> list[str]:
    """Keeps a file out of `git status` in this clone. Returns what to tell, if that fails."""
    if not _is_checkout(root) or _ignored(root, [name]):
        return []
    file, lines = _exclusion(root, name)
    try:
        file.parent.mkdir(exist_ok=True)
        with durable.opened(file, os.O_RDWR | os.O_APPEND | os.O_CREAT) as descriptor:
            if lines not in file.read_bytes():
                durable.write_all(descriptor, durable.missing_newline(descriptor) + lines)
    except OSError:
        return [f"Can't write {file}, so git shows {name}. It is personal: don't commit it."]
    return []


def stop_excluding(root: Path, name: str) -> None:
    """Takes out the lines that `exclude` added."""
    if not _is_checkout(root):
        return
    file, lines = _exclusion(root, name)
    with suppress(OSError):
        content = file.read_bytes()
        if lines in content:
            replace_content(file.resolve(), content.replace(lines, b""))


def _is_checkout(root: Path) -> bool:
    return git(root, "rev-parse", "--is-inside-work-tree") == b"true\n"


def _exclusion(root: Path, name: str) -> tuple[Path, bytes]:
    """Returns the clone's own file of ignore rules, and the lines for it that match `name` alone."""

    def asked(*options: str) -> str:
        return os.fsdecode(git(root, "rev-parse", *options) or b"").removesuffix("\n")

    path = asked("--show-prefix") + name
    pattern = re.sub(r"[\\*?\[]", r"\\\g<0>", path).replace("\n", "?")
    return root / asked("--git-path", "info/exclude"), os.fsencode(f"{_EXCLUDE_COMMENT}\n/{pattern}\n")


def _check_ignore(root: Path, names: list[str], *options: str) -> list[str]:
    asked = b"".join(os.fsencode(name) + b"\0" for name in names)
    return split_nul(git(root, "check-ignore", *options, "--stdin", "-z", stdin=asked, fine=(0, 1)))


def _ignored(root: Path, names: list[str]) -> list[str]:
    """Returns those of the files that git would not show. A tracked file is shown, whatever the rules."""
    return _check_ignore(root, names)


def _rule_that_ignores(root: Path, name: str) -> str:
    """Returns the rule and its place, such as "`.orchestrator/` at .gitignore:3"."""
    source, line, pattern, _ = _check_ignore(root, [name], "--verbose")
    return f"`{pattern}` at {source}:{line}"

"""What `check` says of the links that we don't follow, and of private files that came from elsewhere."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from proposals_tui.model.codes import ProblemCode, Severity
from proposals_tui.model.export.instruction_files import INSTRUCTION_FILES
from proposals_tui.model.files import layout
from proposals_tui.model.files.problems import Problem
from proposals_tui.model.files.table import FILE_NAMES, SHARED
from proposals_tui.store.agents.known import known_agents
from proposals_tui.store.disk import door, origin
from proposals_tui.store.disk.ignoring import EVERYTHING, rules_in
from proposals_tui.store.disk.private_file import PrivateFile
from proposals_tui.store.disk.store_folder import StoreFolder
from proposals_tui.store.errors import explain
from proposals_tui.store.host import summaries
from proposals_tui.store.host.state_files import state_files
from proposals_tui.store.importing import memory

# A file's name, and what is wrong with it.
_Finding = tuple[str, str]
_REPORTED_ELSEWHERE = (*(FILE_NAMES[role] for role in SHARED), layout.JOURNAL)


def untrusted(root: Path, folder: StoreFolder) -> list[Problem]:
    found = dict(_links_in_store(folder))
    if folder.is_in_project:
        with suppress(OSError):  # there is no private folder, or it is a link
            found |= _foreign_private_files(folder)
        found |= _links_in_project(root)
        found |= memory.refused(root)
    return [Problem(name, 0, ProblemCode.UNTRUSTED, why, Severity.WARNING) for name, why in found.items()]


def _links_in_store(folder: StoreFolder) -> Iterator[_Finding]:
    names = [layout.EMPTIED_QUEUES, layout.SESSION_LOCK, layout.REVIEW, f"{layout.STORE}/.gitignore"]
    names += [f"{layout.METRICS}/{name}" for name in summaries.read_all(folder)]
    with suppress(OSError):
        names += [f"{layout.REVIEW}/{name}" for name in sorted(os.listdir(folder.checked(layout.REVIEW)))]
    for name in names:
        try:
            folder.checked(name)
        except door.RefusedLink as refusal:
            if not any(f"{other}/".startswith(f"{refusal.link}/") for other in _REPORTED_ELSEWHERE):
                yield refusal.link, explain(refusal)


def _foreign_private_files(folder: StoreFolder) -> Iterator[_Finding]:
    review = folder.checked(layout.REVIEW)
    names = sorted(os.listdir(review))
    tracked = origin.tracked_at(folder.root, review)
    for path in tracked or ():
        if path != f"{review}/.gitignore" or rules_in(review) != EVERYTHING:
            why = "git tracks this private file, so it may be anyone's and is not acted on"
            step = "Remove it with `git rm`, adding --cached if it is your own"
            yield os.path.relpath(path, folder.root), f"{why}. {step}"
    for name in names:
        is_kept = name.endswith(".json") and not name.startswith("hook-")
        is_tracked = f"{review}/{name}" in (tracked or ())
        if is_kept and not is_tracked and PrivateFile(folder, name).origin() == origin.FOREIGN:
            why = "another user or machine wrote this private file, so it is not acted on"
            step = "Delete it. If it is your own, `touch` it in a git checkout"
            yield f"{layout.REVIEW}/{name}", f"{why}. {step}"


def _links_in_project(root: Path) -> Iterator[_Finding]:
    states = [os.path.relpath(file, root) for file in state_files(root) if Path(file).is_relative_to(root)]
    configs = [file for agent in known_agents() for file in agent.config_files]
    for name in (*INSTRUCTION_FILES, *configs, *states, ".claude/rules", ".gitattributes"):
        if os.path.exists(root / name) and not name.startswith("..") and not door.readable_path(root, name):
            yield name, explain(door.RefusedLink(str(root), name))

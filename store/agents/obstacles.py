"""What keeps a connected agent from running our hook. The hook is silent, so `connect` says it."""

import os
import shlex
import shutil
from collections.abc import Iterator
from pathlib import Path

from proposals_tui.model.records.text import listed
from proposals_tui.store.agents.agent import Agent
from proposals_tui.store.agents.config_edits import programs_in
from proposals_tui.store.agents.config_file import hooked_events, project_config, read_config
from proposals_tui.store.agents.launcher import LAUNCHER, launched_program
from proposals_tui.store.git import checkouts


def obstacles_for(root: Path, agent: Agent) -> Iterator[str]:
    """Yields a sentence for each thing that stands between this connected agent and its lessons."""
    users = read_config(agent.users_config())
    configs = [users, *(project_config(root, file) for file in agent.config_files)]
    in_project = {program for config in configs for program in programs_in(config, agent)}
    programs = in_project.union(programs_in(users, agent.for_user()))
    if programs and not any(map(_can_start, ["proposals-tui", *programs])):
        scope = "" if in_project else " --mine"
        yield (
            f"{agent.title}'s hook can't be started: proposals-tui is not on the PATH, and no longer runs "
            f"from where it was connected. Install it, and run `proposals-tui connect {agent.name}{scope}`."
        )
    if hooked_events(users, agent.name):
        return  # those run in every folder
    if not agent.finds_config_from_subfolder and root in Path(os.path.realpath(".")).parents:
        yield f"Started in a subfolder, {agent.title} won't find {agent.config_file}. Start it in {root}."
    if not agent.finds_config_from_worktree and (lacking := _checkouts_without_hook(root, agent)):
        yield (
            f"In the worktree {listed(lacking)}, {agent.title} won't find the hooks. "
            f"Commit {agent.config_file} and bring it there, or run `connect {agent.name}` there."
        )


def _can_start(command: str) -> bool:
    """Says whether the command's program, and the interpreter that it names, can be run.

    Nothing is run to find out, since a repository may have shipped the command.
    """
    try:
        program = shutil.which(shlex.split(launched_program() if command == LAUNCHER else command)[0])
        if not program:
            return False
        with open(program, "rb") as file:
            first_line = file.readline(4096)
        return not first_line.startswith(b"#!") or os.access(first_line[2:].split()[0], os.X_OK)
    except (OSError, ValueError, IndexError):
        return False


def _checkouts_without_hook(root: Path, agent: Agent) -> list[str]:
    top = checkouts.top_of_checkout(str(root))
    git_folder = checkouts.git_folder_of(top)
    if not git_folder:
        return []
    tops = filter(None, [checkouts.main_checkout_of(git_folder), *checkouts.linked_checkouts(git_folder)])
    roots = [other + str(root).removeprefix(top) for other in tops]
    return [
        other
        for other in filter(os.path.isdir, roots)
        if not hooked_events(project_config(other, agent.config_file), agent.name)
    ]

"""The coding agents that can be asked a question, and where the user has them."""

import os

from proposals_tui.store.agents.known import known_agents

# Those that can be asked. `known.AGENT_NAMES` has all that can be connected.
AGENTS = tuple(agent.name for agent in known_agents() if agent.gives_opinions)
LARGE_BATCH = 25  # records in one call. A request for more is confirmed first
WHAT_IS_SENT = (
    "It runs on your own account, for reading only. It is sent these lessons, the project's other ones, the "
    "lines that they cite and the closest passages of your instruction files, with secrets masked. It may "
    "read more files by itself."
)


def trusted_path() -> str:
    """Returns PATH without its relative entries, through which a project could supply the program."""
    return os.pathsep.join(filter(os.path.isabs, os.get_exec_path()))


def program_named(name: str) -> str | None:
    """Returns the full path of a program on the trusted PATH, or None if it is not there."""
    import shutil  # slow to import, and few commands need it

    found = shutil.which(os.path.expanduser(name), path=trusted_path())
    if found and os.path.isabs(found):
        return found
    return None


def installed_agents() -> list[str]:
    """Returns those of the `AGENTS` whose program is on the PATH."""
    return list(filter(program_named, AGENTS))


def name_of(agent: str | list[str]) -> str:
    """Returns what messages call a known agent, or the user's own command."""
    if isinstance(agent, str):
        return agent.title()
    return os.path.basename(agent[0])

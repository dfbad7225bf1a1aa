"""The coding agents that we know, and where the user has them."""

import os

AGENTS = ("claude", "codex", "gemini")
LARGE_BATCH = 25  # records in one call. A request for more is confirmed first
WHAT_IS_SENT = (
    "It runs on your own account, for reading only. It is sent these lessons, the project's other ones, the "
    "lines that they cite and the closest passages of your instruction files, with secrets masked. It may "
    "read more files by itself."
)


def trusted_path() -> str:
    """PATH without its relative entries, through which a project could supply the program."""
    return os.pathsep.join(filter(os.path.isabs, os.get_exec_path()))


def program_named(name: str) -> str | None:
    import shutil  # slow to import, and few commands need it

    found = shutil.which(os.path.expanduser(name), path=trusted_path())
    return found if found and os.path.isabs(found) else None


def installed_agents() -> list[str]:
    return list(filter(program_named, AGENTS))


def name_of(agent: str | list[str]) -> str:
    return agent.title() if isinstance(agent, str) else os.path.basename(agent[0])

"""Which agents are connected in a project, and the way to connect or disconnect one."""

from pathlib import Path

from proposals_tui.model.result import Result
from proposals_tui.store.agents.agent import Agent
from proposals_tui.store.agents.known import known_agents
from proposals_tui.store.disk.paths import read_from_project


def connected(root: Path) -> list[str]:
    """Returns the names of the agents that run our hook in the project, by their own config or the team's."""
    return [agent.name for agent in known_agents() if _is_connected(root, agent)]


def outdated(root: Path) -> list[str]:
    """Returns the names of the connected agents whose hooks lack an event. `connect` adds those."""
    return [
        agent.name for agent in known_agents() if _is_connected(root, agent) and _missing_events(root, agent)
    ]


def can_stop(root: Path, agent: Agent) -> bool:
    """Says whether the agent runs our hook before its tools, which an older connection does not."""
    return agent.call_event not in _missing_events(root, agent)


def connect(root: Path, agent: str, *, remove: bool = False, dry_run: bool = False) -> Result:
    """Connects the agent or updates its connection, or with `remove` takes out what that added."""
    from proposals_tui.store.agents.connection import Connection  # the first frame needs only the above
    from proposals_tui.store.git import sharing

    connection = Connection(root, agent)
    if not remove:
        return connection.add(dry_run=dry_run)
    result = connection.remove(dry_run=dry_run)
    if result.done and not connected(root):
        sharing.withdraw_if_unused(root)
    return result


def _is_connected(root: Path, agent: Agent) -> bool:
    return any(
        f"proposals-tui hook {agent.name}" in read_from_project(root, file) for file in agent.config_files
    )


def _missing_events(root: Path, agent: Agent) -> list[str]:
    from proposals_tui.store.agents.config_edits import missing_events
    from proposals_tui.store.agents.config_file import project_config

    configs = [project_config(root, file) for file in agent.config_files]
    return [event for event, _ in missing_events(configs, agent)]

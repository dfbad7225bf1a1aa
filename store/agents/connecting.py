"""Which agents are connected in a project, and the way to connect or disconnect one."""

from pathlib import Path

from proposals_tui.model.records.series import series
from proposals_tui.model.result import Result
from proposals_tui.store.agents.agent import Agent
from proposals_tui.store.agents.config_file import config_text, project_config, read_config
from proposals_tui.store.agents.consent import was_connected_by_user
from proposals_tui.store.agents.known import agent_named, known_agents
from proposals_tui.store.disk.paths import read_from_project
from proposals_tui.store.disk.store_folder import StoreFolder


def connected(root: Path) -> list[str]:
    """Returns the names of the agents that get the lessons at `root`, which may be the user's own store."""
    return [agent.name for agent in known_agents() if _hooked(root, agent)]


def who_reads_your_own(names: list[str]) -> str:
    """Returns a sentence on who gets the user's own lessons, where these agents are hooked by the user."""
    if not names:
        return "Agents get these in connected projects. `proposals-tui connect AGENT --mine` adds the rest."
    titles = series([agent_named(name).title for name in names])
    return f"These go to {titles} in every folder, and to other agents where they are connected."


def outdated(root: Path) -> list[str]:
    """Returns the names of the connected agents whose hooks lack an event. `connect` adds those."""
    return [agent.name for agent in known_agents() if _hooked(root, agent) and _missing_events(root, agent)]


def obstacles(root: Path, names: list[str]) -> list[str]:
    """Returns a sentence for each thing that keeps one of these connected agents from running our hook."""
    from proposals_tui.store.agents.obstacles import obstacles_for

    return [sentence for name in names for sentence in obstacles_for(root, agent_named(name))]


def can_stop(root: Path, agent: Agent) -> bool:
    """Says whether the agent runs our hook before its tools, which an older connection does not."""
    return agent.call_event not in _missing_events(root, agent)


def connect(root: Path, agent: str, *, remove: bool = False, dry_run: bool = False) -> Result:
    """Connects the agent or updates its connection, or with `remove` takes out what that added."""
    from proposals_tui.store.agents.connection import Connection  # the first frame needs only the above
    from proposals_tui.store.agents.users_connection import UsersConnection
    from proposals_tui.store.git import sharing

    if _is_users_store(root):
        own = UsersConnection(agent_named(agent))
        return own.remove(dry_run=dry_run) if remove else own.add(dry_run=dry_run)
    connection = Connection(StoreFolder.of(root), agent_named(agent))
    if not remove:
        result = connection.add(dry_run=dry_run)
        if not dry_run:
            result.notes += obstacles(root, [agent])
        return result
    result = connection.remove(dry_run=dry_run)
    if result.done and not connected(root):
        sharing.withdraw_if_unused(root)
    elif not dry_run and _is_hooked_by_user(root, agent_named(agent)):
        result.notes.append(
            "Through your own settings it still gets this project's lessons, while another agent is "
            "connected here."
        )
    return result


def _is_users_store(root: Path) -> bool:
    return str(root) == StoreFolder.mine().root


def _hooked(root: Path, agent: Agent) -> bool:
    ours = f"proposals-tui hook {agent.name}"
    is_in_project = any(ours in read_from_project(root, file) for file in agent.config_files)
    return is_in_project or _is_hooked_by_user(root, agent)


def _is_hooked_by_user(root: Path, agent: Agent) -> bool:
    """Says whether the user's own settings have our hook, and it gives the lessons at `root`."""
    if f"proposals-tui hook {agent.name}" not in config_text(agent.users_config()):
        return False
    return _is_users_store(root) or was_connected_by_user(root)


def _missing_events(root: Path, agent: Agent) -> list[str]:
    from proposals_tui.store.agents.config_edits import missing_events

    configs = [project_config(root, file) for file in agent.config_files]
    if _is_hooked_by_user(root, agent):
        configs.append(read_config(agent.users_config()))
    return [event for event, _ in missing_events(configs, agent)]

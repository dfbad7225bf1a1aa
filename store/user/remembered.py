"""The little that the screen remembers between runs."""

import json
import os
from contextlib import suppress
from pathlib import Path

import platformdirs

from proposals_tui.model.records.jsonline import Record, object_in
from proposals_tui.store.agents.installed import AGENTS
from proposals_tui.store.disk.paths import is_project, read_small
from proposals_tui.store.user.settings import APP

_STATE_VERSION = 1
_RECENT_PROJECTS = 12


class Remembered:
    """The theme, the agent and the projects that were last chosen.

    They are a convenience: if their file can't be read or written, the screen goes on without them.
    """

    def __init__(self) -> None:
        self.path = platformdirs.user_state_path(APP) / "state.json"

    def _read(self) -> Record:
        return object_in(read_small(self.path))

    def _update(self, **values: object) -> None:
        state = {"version": _STATE_VERSION} | self._read()
        if state["version"] == _STATE_VERSION:
            with suppress(OSError):
                self.path.parent.mkdir(parents=True, exist_ok=True)
                temporary = self.path.with_suffix(f".{os.getpid()}.tmp")
                temporary.write_text(json.dumps(state | values) + "\n")
                temporary.replace(self.path)

    @property
    def theme(self) -> str | None:
        theme = self._read().get("theme")
        if isinstance(theme, str):
            return theme
        return None

    def keep_theme(self, theme: str) -> None:
        self._update(theme=theme)

    @property
    def agent(self) -> str | None:
        """Returns the agent that was chosen for second opinions, if any."""
        agent = self._read().get("second_opinion")
        if isinstance(agent, str) and agent in AGENTS:
            return agent
        return None

    def keep_agent(self, agent: str) -> None:
        self._update(second_opinion=agent)

    @property
    def recent_projects(self) -> list[Path]:
        """Returns the projects that were opened and still exist, the latest first."""
        recent = self._read().get("recent")
        if not isinstance(recent, list):
            return []
        roots = [Path(root) for root in recent if isinstance(root, str)]
        return list(filter(is_project, roots))

    def keep_project(self, root: Path) -> None:
        """Puts the project first among the recent ones."""
        recent = self.recent_projects
        if is_project(root) and recent[:1] != [root]:
            roots = [str(each) for each in dict.fromkeys([root, *recent])]
            self._update(recent=roots[:_RECENT_PROJECTS])

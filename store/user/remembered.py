"""The little that the screen remembers between runs."""

import json
import os
from contextlib import suppress
from pathlib import Path

import platformdirs

from proposals_tui.model.records.jsonline import Record, object_in
from proposals_tui.store.disk.paths import is_project, read_small
from proposals_tui.store.user.agents import AGENTS
from proposals_tui.store.user.settings import APP

_STATE_VERSION = 1
_RECENT_PROJECTS = 12


class Remembered:
    """A convenience only: if it can't be read or written, the screen goes on without it."""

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
        return theme if isinstance(theme, str) else None

    def keep_theme(self, theme: str) -> None:
        self._update(theme=theme)

    @property
    def agent(self) -> str | None:
        """The one that was chosen for second opinions."""
        agent = self._read().get("second_opinion")
        return agent if agent in AGENTS else None

    def keep_agent(self, agent: str) -> None:
        self._update(second_opinion=agent)

    @property
    def recent_projects(self) -> list[Path]:
        recent = self._read().get("recent")
        roots = [Path(root) for root in recent if isinstance(root, str)] if isinstance(recent, list) else []
        return list(filter(is_project, roots))

    def keep_project(self, root: Path) -> None:
        recent = self.recent_projects
        if is_project(root) and recent[:1] != [root]:
            self._update(recent=list(map(str, dict.fromkeys([root, *recent])))[:_RECENT_PROJECTS])

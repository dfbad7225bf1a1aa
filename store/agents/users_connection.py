"""Connecting one agent in the user's own settings, for every folder."""

import os
from pathlib import Path

from proposals_tui.model.records.jsonline import Record
from proposals_tui.store.agents.agent import Agent
from proposals_tui.store.agents.config_file import config_text, read_config
from proposals_tui.store.agents.connection import Connection
from proposals_tui.store.agents.program import program
from proposals_tui.store.disk.store_folder import StoreFolder
from proposals_tui.store.disk.users_file import replace_content


class UsersConnection(Connection):
    """No repository ships these settings, so a link to the user's dotfiles is followed, and stays a link."""

    def __init__(self, agent: Agent) -> None:
        super().__init__(StoreFolder.mine(), agent.for_user())
        self._key = f"{agent.name} {self._file}"  # a user can have several homes for one agent
        if agent.permission_rules([]):  # those name the program too, and are found again by the hooks
            self._hooked_program = program()

    def _first_step(self) -> str:
        return (
            f"{self._agent.users_first_step} It gets your own lessons in any folder, and a project's once "
            "you run `proposals-tui connect AGENT` there."
        )

    def _config(self) -> Record:
        return read_config(self._file)

    def _text(self) -> str:
        return config_text(self._file)

    def _real_path(self) -> str:
        return os.path.realpath(self._file)

    def _delete(self, path: Path) -> None:
        if os.path.islink(self._file):
            replace_content(path, b"{}\n")  # so that the link still leads somewhere
        else:
            path.unlink()

    def _arrange_project(self) -> list[str]:
        return []

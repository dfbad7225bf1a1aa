"""Remembers, in the private folder, which prompts or notes an agent has already read."""

from collections.abc import Iterable
from hashlib import sha256
from typing import Any

from proposals_tui.model.files.action import Action
from proposals_tui.store.commit.workspace import Workspace
from proposals_tui.store.disk.private_file import PrivateFile

_KEY_LENGTH = 16


def key_of(text: str) -> str:
    """Returns a short hash of the text."""
    return sha256(text.encode(errors="surrogatepass")).hexdigest()[:_KEY_LENGTH]


class AlreadyRead:
    """Holds, for each run, the hashes of the texts that were read and the ids of the proposals.

    A run whose proposals were never queued, or were all taken back by an undo, does not count.
    """

    def __init__(self, files: Workspace, file_name: str) -> None:
        self._journal = files.journal
        self._file = PrivateFile(files.folder, file_name)

    def keys(self) -> set[str]:
        """Returns the hashes of the texts that have been read."""
        runs = self._runs_that_count(self._file.read())
        return {key for run in runs for key in _strings(run.get("read"))}

    def add(self, keys: Iterable[str], proposal_ids: list[str]) -> None:
        """Notes a run, and forgets those that no longer count."""
        run = {"read": sorted(keys), "proposals": proposal_ids}
        self._file.update(lambda content: {"runs": [*self._runs_that_count(content), run]})

    def _runs_that_count(self, content: dict[str, Any]) -> list[dict[str, Any]]:
        runs = content.get("runs")
        if not isinstance(runs, list):
            return []
        changes = self._journal.readable()
        imported = {one.id for one in changes if one.stands and one.change.action is Action.IMPORT}
        counting = []
        for run in runs:
            if isinstance(run, dict):
                proposal_ids = _strings(run.get("proposals"))
                if not proposal_ids or imported.intersection(proposal_ids):
                    counting.append(run)
        return counting


def _strings(value: object) -> list[str]:
    if not isinstance(value, list):
        return []
    return [item for item in value if isinstance(item, str)]

"""Whether the user has connected a project. The hook asks at every event, so this imports little."""

from __future__ import annotations

from proposals_tui.store.disk.private_file import PrivateFile
from proposals_tui.store.disk.store_folder import StoreFolder

TYPE_CHECKING = False
if TYPE_CHECKING:
    import os


def record_of_connections(folder: StoreFolder) -> PrivateFile:
    return PrivateFile(folder, "connections.json")


def was_connected_by_user(*checkouts: str | os.PathLike[str]) -> bool:
    """Says whether `connect` has run in one of these very folders. No clone or copy can pass for that."""
    return any(record_of_connections(StoreFolder.of(one)).read_if_written_here() for one in set(checkouts))

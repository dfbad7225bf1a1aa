"""Whether the user has connected a project. The hook asks at every event, so this imports little."""

from __future__ import annotations

from proposals_tui.store.disk.private_file import PrivateFile
from proposals_tui.store.disk.store_folder import StoreFolder

TYPE_CHECKING = False
if TYPE_CHECKING:
    import os
    from collections.abc import Callable
    from typing import Any

CONSENT = "consent"  # lists the agents for which the user has run `connect` in this very folder


def record_of_connections(folder: StoreFolder) -> PrivateFile:
    return PrivateFile(folder, "connections.json")


def was_connected_by_user(*checkouts: str | os.PathLike[str]) -> bool:
    """Says whether `connect` has run in one of these very folders. No clone or copy can pass for that."""
    return any(_connected_here(record_of_connections(StoreFolder.of(one))) for one in set(checkouts))


def update_connections(folder: StoreFolder, change: Callable[[dict[str, Any]], dict[str, Any]]) -> None:
    """Changes the record. Writing it makes it ours, so first it loses any consent that came with a copy."""
    record = record_of_connections(folder)
    record.update(lambda content: change(content | {CONSENT: _connected_here(record)}))


def _connected_here(record: PrivateFile) -> list[str]:
    content = record.read_if_written_here()
    if CONSENT in content:
        return list(content[CONSENT])
    return [key for key in content if f"{key} rules" in content]  # as release 1.3 wrote it

"""Whether a commit may write, asked before it starts, so that a dry run fails as the real one would."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from proposals_tui.model.files import layout
from proposals_tui.model.files.edits import Change, by_role
from proposals_tui.model.files.table import FILE_NAMES, USERS
from proposals_tui.store.commit.file_write import needs_rewrite
from proposals_tui.store.disk import paths
from proposals_tui.store.disk.store_folder import StoreFolder
from proposals_tui.store.errors import StoreError, explained

_FOLDERS = (layout.STORE, layout.METRICS, layout.REVIEW)


def require_writable(folder: StoreFolder, changes: Sequence[Change]) -> None:
    """Raises StoreError unless the lock's folder, the journal and the files to be edited can be written.

    Without changes, only the lock's folder counts.
    """
    with explained(f"take the lock in {layout.METRICS}"):
        paths.require_writable_folder(Path(folder.checked(layout.METRICS)))
    if not changes:
        return
    files = [
        (FILE_NAMES[role], needs_rewrite(edits))
        for role, edits in by_role(changes).items()
        if role not in USERS
    ]
    try:
        for name, rewrites in [(layout.JOURNAL, False), *files]:
            with explained(f"write {name}"):
                path = paths.writable(folder.checked(name))
                if rewrites or not path.exists():
                    paths.require_writable_folder(path.parent)
    except StoreError as error:
        raise StoreError(f"{error} Nothing was changed.") from error


def read_only(folder: StoreFolder) -> Iterator[str]:
    """Yields the files and folders that a commit may need, and can't write."""
    for name in (*_FOLDERS, *FILE_NAMES.values(), layout.JOURNAL):
        if paths.is_read_only(Path(folder.watched(name))):
            yield name

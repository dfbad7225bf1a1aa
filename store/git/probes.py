"""Quick looks at the disk, which tell the hook whether an answer about a citation still holds."""

from __future__ import annotations

import os

from proposals_tui.store.disk.private_file import signature_of
from proposals_tui.store.git.checkouts import history_files, text_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

# A probe is this, or a path from the project's root, or a path and a name of code with a line break between.
GITS_INDEX = "\nindex"


def probe_of(path: str, name: str) -> str:
    return f"{path}\n{name}"


def files_behind(probes: Iterable[str]) -> list[str]:
    """Returns the few files and folders of which one changes whenever one of these probes does."""
    parts = (probe.partition("\n") for probe in probes if probe != GITS_INDEX)
    return sorted({path if name else os.path.dirname(path) for path, _, name in parts})


class Probes:
    def __init__(self, checkout: str) -> None:
        self._checkout = checkout
        self._texts: dict[str, str] = {}

    def state(self, probe: str) -> object:
        """Returns whether the file is there, or has the name. For git's index it returns its signature."""
        if probe == GITS_INDEX:
            return signature_of(history_files(self._checkout)[0])
        path, _, name = probe.partition("\n")
        if not name:
            return os.path.lexists(f"{self._checkout}/{path}")
        if path not in self._texts:
            self._texts[path] = text_of(f"{self._checkout}/{path}")
        return _has_identifier(self._texts[path], name)


def _has_identifier(text: str, name: str) -> bool:
    """Says whether the text has the name whole. Compiling a pattern for each name would take longer."""
    start = text.find(name)
    while start >= 0:
        end = start + len(name)
        if not any(one.isalnum() or one in "_$" for one in text[start - 1 : start] + text[end : end + 1]):
            return True
        start = text.find(name, end)
    return False

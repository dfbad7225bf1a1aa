"""The project's instruction files, which agents read whatever the store holds."""

import os
import posixpath
import re
import stat
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path

from proposals_tui.model.advice.repeats.passages import Passage, passages_of
from proposals_tui.model.export.block import without_blocks
from proposals_tui.model.export.instruction_files import INSTRUCTION_FILES
from proposals_tui.store.disk.door import real_path
from proposals_tui.store.disk.jsonl_file import Signature, signature
from proposals_tui.store.git.ignored import holds_secrets
from proposals_tui.store.host.rules import RULES_FOLDER

_NESTED = tuple(f"/{name}" for name in INSTRUCTION_FILES)
_RULE_FOLDERS = (RULES_FOLDER, ".cursor/rules")
_IMPORT = re.compile(r"(?<!\S)@([\w./-]+\w)")
_MOST_FILES = 300
MAX_CHARACTERS = 2**18
_MOST_BYTES = 2**24  # far more than MAX_CHARACTERS, since an exported block does not count towards those


class Instructions:
    """Reads the passages of the instruction files, and reads a file again only when it has changed."""

    def __init__(self, root: Path) -> None:
        self._root = Path(os.path.realpath(root))
        self._files: dict[tuple[str, Signature], tuple[Passage, ...]] = {}
        self._passages: tuple[Passage, ...] = ()

    def read(self, listed: frozenset[str]) -> tuple[Passage, ...]:
        """Returns the passages, as the same object for as long as the files stay the same. Never raises.

        Nested and imported files count only if they are `listed`, that is, not ignored by git.
        """
        names = [*self._at_the_top(), *_nested(listed)]
        inodes = set()  # a file counts once, however many links lead to it
        files = {}
        for name in islice(names, _MOST_FILES):  # the list grows by what each file imports
            status = self._status_of_file(name)
            if not status or (status.st_dev, status.st_ino) in inodes:
                continue
            inodes.add((status.st_dev, status.st_ino))
            version = (name, signature(status))
            if version in self._files:
                files[version] = self._files[version]
            else:
                files[version] = self._load(name)
            names += [imported for imported in _imports(name, files[version]) if imported in listed]
        if list(files) != list(self._files):
            self._files = files
            self._passages = tuple(chain.from_iterable(files.values()))
        return self._passages

    def names_of(self, path: str) -> set[str]:
        """Returns the names under which this file was read. A link gives a file another name than its own."""
        wanted = self._status_of_file(path) if path else None
        if not wanted:
            return set()
        statuses = {name: self._status_of_file(name) for name, _ in self._files}
        return {name for name, status in statuses.items() if status and os.path.samestat(status, wanted)}

    def _at_the_top(self) -> Iterator[str]:
        yield from INSTRUCTION_FILES
        for folder in _RULE_FOLDERS:
            for path in sorted((self._root / folder).glob("**/*.md*")):
                if path.suffix in (".md", ".mdc"):
                    yield str(path.relative_to(self._root))

    def _status_of_file(self, name: str) -> os.stat_result | None:
        """Returns None for anything but a regular file."""
        try:
            status = os.stat(f"{self._root}/{name}")
        except OSError:
            return None
        if not stat.S_ISREG(status.st_mode):
            return None
        return status

    def _load(self, name: str) -> tuple[Passage, ...]:
        real = real_path(self._root, name)
        if not real or holds_secrets(real):
            return ()
        try:
            with open(self._root / real, "rb") as file:
                content = file.read(_MOST_BYTES)
        except OSError:
            return ()
        # An exported block only repeats the store, so every learning would be found in it.
        text = without_blocks(content).decode("utf-8-sig", errors="replace")
        return passages_of(name, text[:MAX_CHARACTERS])


@lru_cache(maxsize=1)
def _nested(listed: frozenset[str]) -> list[str]:
    return sorted(path for path in listed if path.endswith(_NESTED))


def _imports(name: str, passages: Iterable[Passage]) -> Iterator[str]:
    """Yields each path written as `@docs/style.md`. Such a path starts at the folder of its file."""
    for passage in passages:
        if "@" in passage.text:
            for target in _IMPORT.findall(passage.text):
                yield posixpath.normpath(posixpath.join(posixpath.dirname(name), target))

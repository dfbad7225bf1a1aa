"""The project's instruction files, which agents read whatever the store holds."""

import os
import stat
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path

from proposals_tui.model.advice.repeats.passages import Passage, passages_of
from proposals_tui.store.disk.jsonl_file import Signature, signature
from proposals_tui.store.host.rules import RULES_FOLDER

_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md")
MAX_CHARACTERS = 2**18


class Instructions:
    def __init__(self, root: Path) -> None:
        self._root = Path(os.path.realpath(root))
        self._files: dict[tuple[str, Signature], tuple[Passage, ...]] = {}
        self._passages: tuple[Passage, ...] = ()

    def read(self) -> tuple[Passage, ...]:
        """The same object for as long as the files stay the same. Never raises."""
        found = list(self._found())
        if found != list(self._files):
            self._files = {
                key: self._files[key] if key in self._files else self._load(key[0]) for key in found
            }
            self._passages = tuple(chain.from_iterable(self._files.values()))
        return self._passages

    def _names(self) -> Iterator[str]:
        yield from _FILES
        with suppress(OSError):
            yield from (
                f"{RULES_FOLDER}/{n}"
                for n in sorted(os.listdir(self._root / RULES_FOLDER))
                if n.endswith(".md")
            )

    def _found(self) -> Iterator[tuple[str, Signature]]:
        """Each file once, under its first name, however many links lead to it."""
        seen = set()
        for name in self._names():
            with suppress(OSError):
                status = os.stat(f"{self._root}/{name}")
                if stat.S_ISREG(status.st_mode) and (status.st_dev, status.st_ino) not in seen:
                    seen.add((status.st_dev, status.st_ino))
                    yield name, signature(status)

    def _load(self, name: str) -> tuple[Passage, ...]:
        path = Path(os.path.realpath(self._root / name))
        if path.is_relative_to(self._root):
            with suppress(OSError), path.open(encoding="utf-8-sig", errors="replace") as file:
                return passages_of(name, file.read(MAX_CHARACTERS))
        return ()

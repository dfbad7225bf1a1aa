"""The project's instruction files, which agents read whatever the store holds."""

import os
import posixpath
import re
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path

from proposals_tui.model.advice.repeats.passages import Passage, passages_of
from proposals_tui.store.disk.jsonl_file import Signature, signature
from proposals_tui.store.host.rules import RULES_FOLDER
from proposals_tui.store.repository.ignored import holds_secrets
from proposals_tui.store.repository.source_files import real_path

_AT_THE_TOP = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "GEMINI.md")
_NESTED = tuple(f"/{name}" for name in _AT_THE_TOP)
_RULE_FOLDERS = (RULES_FOLDER, ".cursor/rules")
_IMPORT = re.compile(r"(?<!\S)@([\w./-]+\w)")
_MOST_FILES = 300
MAX_CHARACTERS = 2**18


class Instructions:
    def __init__(self, root: Path) -> None:
        self._root = Path(os.path.realpath(root))
        self._files: dict[tuple[str, Signature], tuple[Passage, ...]] = {}
        self._passages: tuple[Passage, ...] = ()

    def read(self, listed: frozenset[str]) -> tuple[Passage, ...]:
        """The same object for as long as the files stay the same. Never raises.

        Nested and imported files count only if they are `listed`, that is, not ignored by git.
        """
        names, seen, files = [*self._at_the_top(), *_nested(listed)], set(), {}
        for name in islice(names, _MOST_FILES):  # the list grows by what each file imports
            with suppress(OSError):
                status = os.stat(f"{self._root}/{name}")
                if stat.S_ISREG(status.st_mode) and (status.st_dev, status.st_ino) not in seen:
                    seen.add((status.st_dev, status.st_ino))  # however many links lead to it
                    key = name, signature(status)
                    files[key] = self._files[key] if key in self._files else self._load(name)
                    names += filter(listed.__contains__, _imports(name, files[key]))
        if list(files) != list(self._files):
            self._files, self._passages = files, tuple(chain.from_iterable(files.values()))
        return self._passages

    def _at_the_top(self) -> Iterator[str]:
        yield from _AT_THE_TOP
        for folder in _RULE_FOLDERS:
            found = sorted((self._root / folder).glob("**/*.md*"))
            yield from (str(path.relative_to(self._root)) for path in found if path.suffix in (".md", ".mdc"))

    def _load(self, name: str) -> tuple[Passage, ...]:
        if (real := real_path(self._root, name)) and not holds_secrets(real):
            with suppress(OSError), open(self._root / real, encoding="utf-8-sig", errors="replace") as file:
                return passages_of(name, file.read(MAX_CHARACTERS))
        return ()


@lru_cache(maxsize=1)
def _nested(listed: frozenset[str]) -> list[str]:
    return sorted(path for path in listed if path.endswith(_NESTED))


def _imports(name: str, passages: Iterable[Passage]) -> Iterator[str]:
    """`@docs/style.md`, from the folder of the file that says so."""
    for passage in passages:
        for target in _IMPORT.findall(passage.text) if "@" in passage.text else ():
            yield posixpath.normpath(posixpath.join(posixpath.dirname(name), target))

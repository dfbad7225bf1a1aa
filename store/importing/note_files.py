"""Finding and reading the files of notes that a person names. They are only ever read."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from proposals_tui.model.codes import SkipCode
from proposals_tui.model.notes.document import Document, read_document
from proposals_tui.model.notes.front_matter import TooLong
from proposals_tui.model.notes.scope import scope_of
from proposals_tui.model.records.text import listed
from proposals_tui.model.records.triggers import Triggers
from proposals_tui.model.result import Result, Skipped
from proposals_tui.store.disk.door import readable_path
from proposals_tui.store.disk.origin import top_around
from proposals_tui.store.disk.paths import require_regular
from proposals_tui.store.errors import explain
from proposals_tui.store.git.git import git, split_nul
from proposals_tui.store.git.ignored import IgnoreFiles, ignored_among
from proposals_tui.store.importing.memory import memory_folders

LARGEST_FILE = 1_000_000  # bytes
DEEPEST_FOLDER = 20  # levels below the folder that was named
MOST_FILES = 5_000  # Markdown files in one folder that was named
MARKDOWN_ENDINGS = (".md", ".mdc", ".mdx", ".markdown")


class NoteFile(NamedTuple):
    path: Path
    source: str  # its name in records, which never gives away a path outside the project
    is_claudes: bool
    is_private: bool  # whether the project's commits lack its text
    text: str
    document: Document
    scope: Triggers  # which may be over the limits of a record

    @property
    def origin(self) -> str:
        """Returns what follows “From” in the evidence of this file's notes."""
        if self.is_claudes:
            return f"Claude's note {self.source}"
        return self.source


class NoteFiles:
    """Reads the notes at some paths, or else Claude's memory. `said` collects what was left out, and why."""

    def __init__(self, root: Path, paths: Sequence[Path], said: Result) -> None:
        self._root = root
        self._said = said
        self._memory = [_real(folder) for folder in memory_folders(root)]
        self._paths = [_real(path) for path in paths if self._may_follow(path)] if paths else self._memory

    def __iter__(self) -> Iterator[NoteFile]:
        files = []
        for path in self._paths:
            files += self._files_at(path)
        shared = self._shared_among(files)
        for file in dict.fromkeys(files):
            if note_file := self._read(file, is_private=file not in shared):
                yield note_file

    def _may_follow(self, path: Path) -> bool:
        """Says whether a named path leads where the person means. A repository may have made it a link."""
        named = Path(os.path.abspath(path))
        top = Path(top_around(str(named.parent)) or self._root)
        if named == _real(path) or top not in named.parents:
            return True
        if readable_path(top, str(named.relative_to(top))):
            return True
        why = f"a symlink leads to {_real(path)}. If you mean that, name it"
        self._refuse(SkipCode.INVALID, f"Left out {path}: {why}.")
        return False

    def _shared_among(self, files: list[Path]) -> set[Path]:
        """Returns those that are in the project, and are neither Claude's memory nor ignored by git."""
        names = {
            str(file.relative_to(self._root))
            for file in files
            if file.is_relative_to(self._root) and not any(map(file.is_relative_to, self._memory))
        }
        return {self._root / name for name in names - ignored_among(self._root, names, ask_git=True)}

    def _files_at(self, path: Path) -> list[Path]:
        if ".git" in path.parts:
            self._refuse(SkipCode.INVALID, f"Left out {path}: nothing is taken from .git.")
            return []
        if not os.path.isdir(path):
            return [path]
        is_private_memory = path in self._memory and not path.is_relative_to(self._root)
        return self._walk(path, heed_git=not is_private_memory and not _is_ignored(path))

    def _walk(self, top: Path, heed_git: bool) -> list[Path]:
        """Returns a folder's Markdown files. It goes level by level, so that no ignored folder is entered."""
        files: list[Path] = []
        ignored: list[str] = []
        links: list[str] = []
        others: list[str] = []
        folders = [top]
        for _level in range(DEEPEST_FOLDER + 1):
            entries = self._entries(top, folders)
            if heed_git:
                ignored += _ignored_in(top, list(entries))
            folders = []
            for name in sorted(entries.keys() - ignored):
                path = entries[name]
                if os.path.islink(path):
                    links.append(name)
                elif name.endswith("/"):
                    folders.append(path)
                elif name.lower().endswith(MARKDOWN_ENDINGS):
                    files.append(path)
                elif not path.name.startswith("."):
                    others.append(name)
            if len(files) > MOST_FILES:
                why = f"it has over {MOST_FILES:,} Markdown files. Name the folders that hold the notes"
                self._refuse(SkipCode.TOO_LARGE, f"Left out {top}: {why}.")
                return []
        if folders:
            why = f"it lies over {DEEPEST_FOLDER} folders deep. Name it to import it"
            self._refuse(SkipCode.TOO_LARGE, f"Left out {listed(map(str, folders))}: {why}.")
        self._mention("what git ignores", ignored)
        self._mention("symlinks", links)
        self._mention("files that are not Markdown", others)
        return sorted(files)

    def _entries(self, top: Path, folders: list[Path]) -> dict[str, Path]:
        """Returns what the folders hold, by its path from `top`. A folder's path ends with a slash."""
        entries = {}
        for folder in folders:
            try:
                with os.scandir(folder) as listing:
                    for entry in listing:
                        if entry.name == ".git":
                            continue
                        name = os.path.relpath(entry.path, top)
                        if entry.is_dir(follow_symlinks=False):
                            name += "/"
                        entries[name] = Path(entry.path)
            except OSError as error:
                self._refuse(SkipCode.UNREADABLE, f"Can't read {folder}: {explain(error)}.")
        return entries

    def _read(self, file: Path, *, is_private: bool) -> NoteFile | None:
        try:
            text = _read_text(file)
            document = read_document(text)
        except OSError as error:
            self._refuse(SkipCode.UNREADABLE, f"Can't read {file}: {explain(error)}.")
            return None
        except UnicodeError:
            why = "it is not UTF-8. Save it so, and try again"
            self._refuse(SkipCode.UNREADABLE, f"Can't read {file}: {why}.")
            return None
        except TooLong as error:
            self._refuse(SkipCode.TOO_LARGE, f"Left out {file}: {error}. Shorten it, and try again.")
            return None
        source, is_claudes = self._source_of(file)
        if document.is_about_the_user:
            self._said.notes.append(f"Left out {source}: it is about you, and the store is often committed.")
            return None
        place = str(file.relative_to(self._root)) if file.is_relative_to(self._root) else ""
        scope = scope_of(document.front_matter, place)
        return NoteFile(file, source, is_claudes, is_private, text, document, scope)

    def _source_of(self, file: Path) -> tuple[str, bool]:
        """Returns the name of a file for its records, and whether it is in Claude's memory."""
        for folder in self._memory:
            if file.is_relative_to(folder):
                return str(file.relative_to(folder)), True
        if file.is_relative_to(self._root):
            return str(file.relative_to(self._root)), False
        return file.name, False

    def _refuse(self, code: SkipCode, message: str) -> None:
        self._said.skipped.append(Skipped("", code, message))

    def _mention(self, what: str, names: list[str]) -> None:
        if names:
            self._said.notes.append(f"Left out {what}: {listed(names)}.")


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _is_ignored(folder: Path) -> bool:
    """Returns whether git ignores the folder itself. Whoever names such a folder wants what is in it."""
    if os.path.lexists(folder / ".git"):
        return False
    return bool(_ignored_in(folder.parent, [f"{folder.name}/"], tracked_too=True))


def _ignored_in(top: Path, names: list[str], tracked_too: bool = False) -> list[str]:
    """Returns the names that git ignores. With `tracked_too`, the rules count even for what is committed."""
    if not names:
        return []
    # With its slash, git would take the rule `notes/*` to match the folder `notes/` itself.
    asked = {f"./{name.removesuffix('/')}": name for name in names}
    options = []
    if tracked_too:
        options.append("--no-index")
    stdin = b"".join(os.fsencode(path) + b"\0" for path in asked)
    answer = git(top, "check-ignore", *options, "--stdin", "-z", stdin=stdin, fine=(0, 1))
    if answer is not None:
        return sorted(asked[path] for path in split_nul(answer))
    if not tracked_too:  # git refuses to look in its index for a path in a submodule
        return _ignored_in(top, names, tracked_too=True)
    return sorted(filter(IgnoreFiles(top).ignores, names))


def _read_text(file: Path) -> str:
    status = file.stat()
    require_regular(status.st_mode)
    if status.st_size > LARGEST_FILE:
        raise TooLong(f"it has over {LARGEST_FILE:,} bytes")
    text = file.read_text("utf-8-sig")
    if "\0" in text:  # as in UTF-16 without a byte order mark
        raise UnicodeError
    return text

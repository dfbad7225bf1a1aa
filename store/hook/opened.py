"""The project's files that a tool has opened, or that a shell command or a prompt names."""

from __future__ import annotations

import os
import re

from proposals_tui.store.host.place import Place, place_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from proposals_tui.model.delivery.shell.syntax import Command
    from proposals_tui.store.agents.agent import Event

_MOST_CHARACTERS = 100_000
_MOST_WORDS = 1000
_MOST_FILES = 500
_MOST_FOLDERS = 200  # that are listed for one glob
_MOST_NAMES = 5000  # that are tried for one command line
_MOST_PARTS = 8  # of one word
_MOST_LISTED = 20_000  # names in folders, for all the globs of one command line
_MOST_FOLLOWED = 15_000  # names in all the paths of one event, each of which may be a link or a checkout
_LONGEST_PATH = 1000
_ESCAPED_SPACE = "\0"
_PROSE_SEPARATORS = dict.fromkeys(map(ord, ",;'\"`<>=|*“”‘’«»"), " ")


def files_of(event: Event, place: Place) -> list[str]:
    """Returns the files that count as opened at this event, from the project's root."""
    cwd = os.path.realpath(event.cwd)
    paths = [os.path.join(cwd, _searchable(file)) for file in event.files]
    disk = Listings()
    for place_searched in event.searched:
        paths += filter(os.path.isfile, disk.paths_for(place_searched, cwd, expands=True))
    if event.command:
        paths += _named_in_command(event.command, cwd)
    if event.prompt:
        paths += _named_in_prompt(_searchable(event.prompt), [cwd, place.here])
    return within(place, paths)


def files_named_in(prompt: str, folder: str | os.PathLike[str]) -> list[str]:
    """Returns the files and folders that a prompt names, for an agent in the project's root `folder`."""
    return within(place_at(folder), _named_in_prompt(_searchable(prompt), [os.path.realpath(folder)]))


def place_at(root: str | os.PathLike[str]) -> Place:
    """Returns the project with this root, even if it has no store yet."""
    here = os.path.realpath(root)
    return place_of(here) or Place(here, here)


def _searchable(text: str) -> str:
    """Returns the start of the text, without any half of a surrogate pair, which no path can hold."""
    return text[:_MOST_CHARACTERS].encode(errors="replace").decode()


def within(place: Place, paths: Iterable[str]) -> list[str]:
    """Returns those of these full paths that lie in any checkout of the project, each from its root.

    A path through a symlink counts under both of its names. A folder keeps the slash at its end.
    """
    usable = [path for path in dict.fromkeys(paths) if len(path) < _LONGEST_PATH and "\0" not in path]
    places: dict[str, Place] = {}
    found = []
    names_left = _MOST_FOLLOWED
    for path in usable[:_MOST_FILES]:
        names_left -= path.count("/")
        if names_left < 0:
            break
        for spelling in dict.fromkeys([os.path.normpath(path), os.path.realpath(path)]):
            folder = os.path.dirname(spelling)
            if folder not in places:
                places[folder] = _as_seen_from(folder, place)
            start = places[folder].here.rstrip("/") + "/"
            if not spelling.startswith(start):
                continue
            name = places[folder].prefix + spelling.removeprefix(start)
            if path.endswith("/"):
                name += "/"
            found.append(name)
    return list(dict.fromkeys(found))


def _as_seen_from(folder: str, place: Place) -> Place:
    """Returns the project in the checkout that has this folder, which may be another worktree."""
    other = place_of(folder)
    return other if other and other.root == place.root else place


def _named_in_command(text: str, cwd: str) -> list[str]:
    """Returns each existing file that a word of a shell command names, or that a glob in it matches."""
    from proposals_tui.model.delivery.shell.commands import commands_in, own_words

    names: dict[tuple[str, str], bool] = {}  # each with its folder, and whether a shell would expand it
    for command in commands_in(text):
        folders = [folder_of(command, cwd)]
        if "-C" in command.words[:-1]:
            folders.append(os.path.join(folders[0], _expanded(command.words[command.words.index("-C") + 1])))
        for word in own_words(command):
            # Also for --file=a.py, a.py::test and HEAD:a.py.
            for name in [word, *word.replace("=", ":").split(":")][:_MOST_PARTS]:
                for folder in folders:
                    names[folder, name] = word not in command.literal
    disk = Listings()
    paths = []
    for (folder, name), expands in list(names.items())[:_MOST_NAMES]:
        paths += disk.paths_for(name, folder, expands=expands)
    return list(filter(os.path.isfile, paths))


def folder_of(command: Command, cwd: str) -> str:
    """Returns the folder in which a command runs, if its command line starts in `cwd`."""
    return os.path.join(cwd, _expanded(command.folder))


def _expanded(word: str) -> str:
    """Returns the word with its `~` or `$PWD` resolved, in a form that a path can hold."""
    word = _searchable(word).replace("\0", " ")
    return os.path.expanduser(word.removeprefix("$PWD/").removeprefix("${PWD}/"))


def _words_of(text: str) -> list[str]:
    """Returns the words of a text. A backslash keeps a space within its word."""
    text = text.replace("\0", " ").replace("\\ ", _ESCAPED_SPACE).replace("\\", "")
    words = text.translate(_PROSE_SEPARATORS).split()
    return [word.replace(_ESCAPED_SPACE, " ") for word in words if len(word) < _LONGEST_PATH]


def _possible_names(words: list[str], folders: list[str]) -> list[str]:
    """Returns the first words that may name a file. A plain word may only if one of the folders lists it."""
    listed = set()
    for folder in folders:
        listed.update(_names_within(folder))
    names = [word for word in dict.fromkeys(words) if word in listed or not word.isalnum()]
    return names[:_MOST_WORDS]


def _names_within(folder: str) -> list[str]:
    """Returns the names in a folder, or none if it can't be listed."""
    try:
        return os.listdir(folder)
    except OSError:
        return []


def _quoted_in(text: str) -> list[str]:
    """Returns what stands between quotes, where a name can have spaces."""
    quoted = []
    for quote in "'\"`":
        quoted += text.split(quote)[1:_MOST_WORDS:2]
    return [each for each in quoted if len(each) < _LONGEST_PATH and "\0" not in each]


def _without_braces(word: str) -> list[str]:
    """Returns a.py and b.py for {a,b}.py, and any other word as it is."""
    before, _, rest = word.partition("{")
    choices, closing, after = rest.partition("}")
    if not closing or "," not in choices:
        return [word]
    return [before + choice + after for choice in choices.split(",")]


def _is_glob(word: str) -> bool:
    return "*" in word or "?" in word or "[" in word


class Listings:
    """Expands the words of one command line. All of its globs share one limit on the names looked at."""

    def __init__(self) -> None:
        self._names_left = _MOST_LISTED

    def paths_for(self, word: str, folder: str, *, expands: bool) -> list[str]:
        """Returns the paths that a shell would put for the word. They need not exist."""
        if len(word) >= _LONGEST_PATH:
            return []
        paths = []
        for name in _without_braces(_expanded(word)) if expands else [_expanded(word)]:
            path = os.path.join(folder, name)
            if expands and _is_glob(name) and not os.path.isfile(path):
                paths += self._matches_of(name, folder)
            else:
                paths.append(path)
        return paths[:_MOST_FILES]

    def _matches_of(self, pattern: str, folder: str) -> list[str]:
        paths = ["/" if pattern.startswith("/") else folder]
        for name in filter(None, pattern.split("/")):
            if name == "**":
                paths = self._folders_within(paths)
            elif _is_glob(name):
                paths = self._entries_matching(name, paths)
            else:
                paths = [os.path.join(path, name) for path in paths[:_MOST_FILES]]
        return list(filter(os.path.isfile, paths[:_MOST_FILES]))

    def _entries_matching(self, pattern: str, folders: list[str]) -> list[str]:
        """Returns the paths in these folders whose names fit. As in a shell, `*` leaves out hidden ones."""
        from proposals_tui.model.delivery.globs import name_fits

        found: list[str] = []
        for folder in folders[:_MOST_FOLDERS]:
            if self._names_left <= 0:
                break
            names = sorted(_names_within(folder))[: self._names_left]
            # A long pattern takes longer to try on each name.
            self._names_left -= (1 + len(names)) * (1 + len(pattern) // 10)
            if not pattern.startswith("."):
                names = [name for name in names if not name.startswith(".")]
            found += [os.path.join(folder, name) for name in names if name_fits(pattern, name)]
        return found

    def _folders_within(self, folders: list[str]) -> list[str]:
        """Returns these folders and those inside them, the nearest first."""
        found = list(folders)
        while folders and len(found) < _MOST_FOLDERS:
            folders = list(filter(os.path.isdir, self._entries_matching("*", folders)))
            found += folders
        return found


def _named_in_prompt(prompt: str, folders: list[str]) -> list[str]:
    """Returns the full path of each file and folder that a prompt names, from any of these folders."""
    words = [*_words_of(prompt), *_quoted_in(prompt)]
    if not prompt.isascii():  # Chinese has no space around a path, and Korean joins a particle to it
        words += _words_of(prompt.encode("ascii", "replace").decode().replace("?", " "))
    paths = []
    folders = list(dict.fromkeys(folders))
    for word in _possible_names(words, folders):
        if "://" not in word:
            paths += _named_by(word, folders)
    return paths


def _named_by(word: str, folders: list[str]) -> list[str]:
    """Returns the path that one word of a prompt names, or nothing."""
    word = word.rpartition("](")[2]  # the target of a Markdown link
    bare = word.lstrip("([{").rstrip(".!?:)]}")
    is_attached = bare.startswith("@")
    bare = bare.removeprefix("@").partition("#")[0].partition(":")[0]  # without a line's number
    if not bare.strip("./"):
        return []
    # An ordinary word such as "test" or "docs" is often a folder's name too.
    looks_like_a_path = is_attached or "/" in bare
    for folder in folders:
        for name in dict.fromkeys([word, bare, bare.rpartition("(")[2]]):
            path = os.path.join(folder, os.path.expanduser(name))
            if os.path.isfile(path):
                return [path]
        path = os.path.join(folder, os.path.expanduser(bare))
        if looks_like_a_path and os.path.isdir(path):
            return [os.path.join(path, "")]
    if looks_like_a_path and re.fullmatch(r"\S+\.[A-Za-z]\w*", bare):  # a file that is yet to be made
        return [os.path.join(folders[-1], os.path.expanduser(bare))]
    return []

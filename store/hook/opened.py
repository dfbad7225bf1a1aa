"""The project's files that a tool has opened, or that a shell command or a prompt names."""

from __future__ import annotations

import os
import re

from proposals_tui.model.delivery.globs import name_fits
from proposals_tui.store.git.place import Place, place_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from proposals_tui.store.agents.agent import Event

_MOST_CHARACTERS = 100_000
_MOST_WORDS = 1000
_MOST_FILES = 500
_MOST_FOLDERS = 200  # that are listed for one glob
_MOST_CHANGES_OF_FOLDER = 4
_LONGEST_PATH = 1000
_ESCAPED_SPACE = "\0"
_SHELL_SEPARATORS = dict.fromkeys(map(ord, ";|&<>()'\"`"), " ")
_SHELL_PIECE = r"""(?s)\\(.)|'([^']*)'|"([^"]*)"|([^\s;|&<>()`'"\\]+)|."""
_PROSE_SEPARATORS = dict.fromkeys(map(ord, ",;'\"`<>=|*“”‘’«»"), " ")


def files_of(event: Event, place: Place) -> list[str]:
    """Returns the files that count as opened at this event, from the project's root."""
    cwd = os.path.realpath(event.cwd)
    paths = [os.path.join(cwd, _searchable(file)) for file in event.files]
    if event.command:
        paths += _named_in_command(_searchable(event.command), cwd)
    if event.prompt:
        paths += _named_in_prompt(_searchable(event.prompt), [cwd, place.here])
    return _within(place, paths)


def files_named_in(prompt: str, folder: str | os.PathLike[str]) -> list[str]:
    """Returns the files and folders that a prompt names, for an agent in the project's root `folder`."""
    here = os.path.realpath(folder)
    place = place_of(here) or Place(here, here, None)
    return _within(place, _named_in_prompt(_searchable(prompt), [here]))


def _searchable(text: str) -> str:
    """Returns the start of the text, without any half of a surrogate pair, which no path can hold."""
    return text[:_MOST_CHARACTERS].encode(errors="replace").decode()


def _within(place: Place, paths: Iterable[str]) -> list[str]:
    """Returns those of these full paths that lie in any checkout of the project, each from its root.

    A path through a symlink counts under both of its names. A folder keeps the slash at its end.
    """
    usable = [path for path in dict.fromkeys(paths) if len(path) < _LONGEST_PATH and "\0" not in path]
    roots: dict[str, str] = {}
    found = []
    for path in usable[:_MOST_FILES]:
        for spelling in dict.fromkeys([os.path.normpath(path), os.path.realpath(path)]):
            folder = os.path.dirname(spelling)
            if folder not in roots:
                roots[folder] = _root_for(folder, place).rstrip("/") + "/"
            if not spelling.startswith(roots[folder]):
                continue
            name = spelling.removeprefix(roots[folder])
            if path.endswith("/"):
                name += "/"
            found.append(name)
    return list(dict.fromkeys(found))


def _root_for(folder: str, place: Place) -> str:
    """Returns the project's root in the checkout that has this folder, which may be another worktree."""
    other = place_of(folder)
    if other and other.root == place.root:
        return other.here
    return place.here


def _named_in_command(command: str, cwd: str) -> list[str]:
    """Returns each existing file that a word of a shell command names, or that a glob in it matches."""
    # Quotes may hold one name, or a whole command as after `bash -c`. So they are read in both ways.
    quoted = _quoted_in(command)
    words = _words_of(command, _SHELL_SEPARATORS)
    paths = _named_by_words(words, quoted, cwd)
    if "\\" in command or quoted:
        whole_words = _shell_words(command)
        if whole_words != words:
            paths += _named_by_words(whole_words, quoted, cwd)
    return paths


def _shell_words(command: str) -> list[str]:
    """Returns the words as a shell joins them from quoted, escaped and bare pieces. `shlex` is too slow."""
    words = [""]
    for groups in re.findall(_SHELL_PIECE, command.replace("\0", " ")):
        piece = "".join(groups)
        if not piece:
            words.append("")
        elif len(words[-1]) < _LONGEST_PATH:
            words[-1] += piece
    return [word for word in words if 0 < len(word) < _LONGEST_PATH]


def _named_by_words(words: list[str], quoted: list[str], cwd: str) -> list[str]:
    """Returns the files that these words of a command name. A glob that is wholly quoted is not expanded."""
    folders = [cwd]
    for position, word in enumerate(words[:-1]):
        if word in ("cd", "pushd", "-C") and len(folders) <= _MOST_CHANGES_OF_FOLDER:
            folders.append(os.path.join(folders[-1], os.path.expanduser(words[position + 1])))
    names = list(quoted)
    for word in _possible_names(words, folders):
        word = word.removeprefix("$PWD/").removeprefix("${PWD}/")
        # Also for --file=a.py, a.py::test and HEAD:a.py.
        names += [*_without_braces(word), *word.replace("=", ":").split(":")]
    paths = []
    for name in dict.fromkeys(names):
        for folder in folders:
            path = os.path.join(folder, os.path.expanduser(name))
            if os.path.isfile(path):
                paths.append(path)
            elif _is_glob(name) and name not in quoted and len(paths) < _MOST_FILES:
                paths += _matches_of(os.path.expanduser(name), folder)
    return paths


def _words_of(text: str, separators: dict[int, str]) -> list[str]:
    """Returns the words of a text. A backslash keeps a space within its word."""
    text = text.replace("\0", " ").replace("\\ ", _ESCAPED_SPACE).replace("\\", "")
    words = text.translate(separators).split()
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


def _matches_of(pattern: str, folder: str) -> list[str]:
    """Returns the files that a shell would put for the pattern. `glob` would search without a limit."""
    paths = [folder]
    if pattern.startswith("/"):
        paths = ["/"]
    for name in filter(None, pattern.split("/")):
        if name == "**":
            paths = _folders_within(paths)
        elif _is_glob(name):
            paths = _entries_matching(name, paths)
        else:
            paths = [os.path.join(path, name) for path in paths]
    return list(filter(os.path.isfile, paths[:_MOST_FILES]))


def _entries_matching(pattern: str, folders: list[str]) -> list[str]:
    """Returns the paths in these folders whose names fit. As in a shell, `*` leaves out hidden ones."""
    found: list[str] = []
    for folder in folders[:_MOST_FOLDERS]:
        names = sorted(_names_within(folder))
        if not pattern.startswith("."):
            names = [name for name in names if not name.startswith(".")]
        found += [os.path.join(folder, name) for name in names if name_fits(pattern, name)]
    return found


def _folders_within(folders: list[str]) -> list[str]:
    """Returns these folders and those inside them, the nearest first."""
    found = list(folders)
    while folders and len(found) < _MOST_FOLDERS:
        folders = list(filter(os.path.isdir, _entries_matching("*", folders)))
        found += folders
    return found


def _named_in_prompt(prompt: str, folders: list[str]) -> list[str]:
    """Returns the full path of each file and folder that a prompt names, from any of these folders."""
    words = [*_words_of(prompt, _PROSE_SEPARATORS), *_quoted_in(prompt)]
    if not prompt.isascii():  # Chinese has no space around a path, and Korean joins a particle to it
        words += _words_of(prompt.encode("ascii", "replace").decode().replace("?", " "), _PROSE_SEPARATORS)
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

"""Matching paths against patterns as in .gitignore.

pathspec takes longer to import than the hook may run, and a regular expression can take exponential time.
A match here takes at most the pattern's length times the path's.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

_ANY_FOLDERS = "**"
_SPECIAL = frozenset("*?[\\")
_NAMED_CLASSES = {
    "[:alnum:]": "a-zA-Z0-9",
    "[:alpha:]": "a-zA-Z",
    "[:digit:]": "0-9",
    "[:lower:]": "a-z",
    "[:upper:]": "A-Z",
    "[:xdigit:]": "0-9a-fA-F",
}


class Glob:
    """One pattern. It matches a path if it matches the path itself, or a folder that holds it."""

    def __init__(self, pattern: str) -> None:
        pattern = pattern.strip()
        self.excludes = pattern.startswith("!")
        pattern = pattern.removeprefix("!")
        self._is_for_folders = pattern.endswith("/")
        is_anchored = "/" in pattern.rstrip("/")
        self._names = [name for name in pattern.split("/") if name not in ("", ".")]
        if self._names[-1:] == [_ANY_FOLDERS]:
            self._names[-1] = "*"  # whatever is inside, but not the folder itself
        if self._names and not is_anchored:
            self._names.insert(0, _ANY_FOLDERS)
        self.fixed_text = max(map(_fixed_text, self._names), key=len, default="")

    def matches(self, path: str) -> bool:
        """Says whether it matches this path from the project's root. A folder's path ends with a slash."""
        if self.fixed_text not in path or not self._names:
            return False
        names = path.split("/")
        if self._is_for_folders or path.endswith("/"):
            names.pop()
        return _fits([*self._names, _ANY_FOLDERS], names, _ANY_FOLDERS, name_fits)

    def names_the_file(self, path: str) -> bool:
        """Says whether the pattern spells out this file's name, as `**/conftest.py` does."""
        return self._names[-1:] == [path.rpartition("/")[2]]

    def names_the_folder(self, name: str) -> bool:
        """Says whether a part of the pattern, other than a bare `*`, stands for a folder of this name."""
        return any(name_fits(part, name) for part in self._names if part.strip("*"))

    @property
    def depth(self) -> float:
        """Returns how many names it fixes. One that it fixes in part, such as `*.py`, counts for half."""
        fixed = [name for name in self._names if _SPECIAL.isdisjoint(name)]
        in_part = [name for name in self._names if name.strip("*") and not _SPECIAL.isdisjoint(name)]
        return len(fixed) + len(in_part) / 2


def _fixed_text(name: str) -> str:
    """Returns a text that every match of this name holds. Looking for it rules out most paths at once."""
    if "[" in name or "\\" in name:
        return ""
    return max(name.replace("?", "*").split("*"), key=len)


def _fits(
    pattern: Sequence[str], items: Sequence[str], star: str, item_fits: Callable[[str, str], bool]
) -> bool:
    """Says whether the items fit the pattern, in which `star` stands for any number of items.

    After a mismatch only the latest star takes one more item. An earlier star could gain nothing by it.
    """
    in_pattern = in_items = 0
    after_star = None
    star_took_until = 0
    while in_items < len(items):
        has_more = in_pattern < len(pattern)
        if has_more and pattern[in_pattern] == star:
            in_pattern += 1
            after_star, star_took_until = in_pattern, in_items
        elif has_more and item_fits(pattern[in_pattern], items[in_items]):
            in_pattern += 1
            in_items += 1
        elif after_star is None:
            return False
        else:
            star_took_until += 1
            in_pattern, in_items = after_star, star_took_until
    return all(rest == star for rest in pattern[in_pattern:])


def name_fits(pattern: str, name: str) -> bool:
    """Says whether one file's or folder's name fits a pattern that has no slash."""
    if pattern == name:  # also for a name with brackets, such as app/[id]
        return True
    if _SPECIAL.isdisjoint(pattern):
        return False
    return _fixed_text(pattern) in name and _fits(_tokens(pattern), name, "*", _character_fits)


def _tokens(pattern: str) -> list[str]:
    """Splits a name's pattern into single characters, escaped characters and sets in brackets."""
    for named, members in _NAMED_CLASSES.items():
        pattern = pattern.replace(named, members)
    tokens = []
    start = 0
    while start < len(pattern):
        end = start + 1
        if pattern[start] == "\\":
            end += 1
        elif pattern[start] == "[":
            first_member = end + pattern.startswith(("!", "^"), end)
            # A bracket that is never closed stands for itself.
            end = max(end, pattern.find("]", first_member + 1) + 1)
        tokens.append(pattern[start:end])
        start = end
    return tokens


def _character_fits(token: str, character: str) -> bool:
    """Says whether one character fits one of the tokens of `_tokens`."""
    if token == "?":
        return True
    if len(token) <= 2:
        return token[-1] == character
    if token[1] in "!^":
        return not _is_member(character, token[2:-1])
    return _is_member(character, token[1:-1])


def _is_member(character: str, members: str) -> bool:
    """Says whether the character is in a set such as `a-z_`."""
    position = 0
    while position < len(members):
        first = last = members[position]
        if members[position + 1 : position + 2] == "-" and position + 2 < len(members):
            position += 2
            last = members[position]
        if first <= character <= last:
            return True
        position += 1
    return False

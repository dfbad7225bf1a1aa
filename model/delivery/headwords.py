"""The words under which a lesson is filed, so that an event needs to read only a few lessons in full.

An event that brings a lesson shares a headword with it. Sharing one is not enough: `choosing` decides.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable

    from proposals_tui.model.delivery.lesson import Lesson

# No stem and no file's name has a slash.
START = "/start"
GUARDED = "/guarded"
_ANY_TEXT = "/text"
_ANY_FILE = "/file"


def headwords_of(lesson: Lesson) -> str:
    """Returns a headword for each of the lesson's triggers, with spaces between them."""
    from proposals_tui.model.delivery.cues import rarest_stem

    if not lesson.is_tied:
        return START
    headwords = [rarest_stem(key) or _ANY_TEXT for key in lesson.cue_keys]
    headwords += map(_last_name, lesson.paths)
    headwords += map(headword_of_guard, lesson.guards)
    if lesson.guards:
        headwords.append(GUARDED)
    if lesson.globs and not lesson.only_excludes:
        headwords.append(_ANY_FILE)
    return " ".join(dict.fromkeys(headwords))


def headword_of_guard(guard: str) -> str:
    return "/".join(guard.split())


def headwords_in(text: str, files: Collection[str], renamed: Iterable[str]) -> set[str]:
    """Returns the headwords of a prompt or a command, and of the files that it opens.

    A lesson is filed under a path's old name, so each `renamed` path counts for any file.
    """
    headwords = set()
    if text:
        from proposals_tui.model.delivery.cues import words_of  # a start and a file are spared the import

        headwords.update([_ANY_TEXT, *words_of(text).stems])
    if files:
        headwords.update([_ANY_FILE, *map(_last_name, renamed)])
    for file in files:
        headwords.update(_names_in(file))
    return headwords


def _last_name(path: str) -> str:
    """Returns the headword of a path, which every file at or below it has among its names."""
    names = _names_in(path)
    if not names or path == ".":
        return _ANY_FILE
    return names[-1]


def _names_in(path: str) -> list[str]:
    """Returns the names in a path. One with a space counts as two, since a headword has none."""
    return path.replace("/", " ").split()

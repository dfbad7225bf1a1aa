"""Which lessons one moment brings, and which must wait.

Each function takes the lessons that the agent can get, best first. Cues and globs are imported late,
since most of the hook's events need only one of them.
"""

from __future__ import annotations

from functools import cached_property

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping, Sequence

    from proposals_tui.model.delivery.globs import Glob
    from proposals_tui.model.delivery.lesson import Lesson

    # Gives the name of the folder that git ignores, for each of some files that lies in one.
    FindIgnored = Callable[[Sequence[str]], Mapping[str, str]]

MOST_FOR_CUES = 3
MOST_FOR_FILES = 5
_ANY_NUMBER = 10**9
# In bytes. With the words around the lessons, a reply stays under the 9,900 that all agents take.
ROOM_AT_START = 5500
ROOM_LATER = 7500
# How narrowly a lesson is tied to a file. Below these two, it is the depth of its folder or its glob.
_BY_PATH = 2000.0
_BY_NAME = 1000.0


class Choice:
    """The lessons that are given now, in their order, and those that are due too but must wait."""

    def __init__(self, given: list[Lesson], waiting: list[Lesson]) -> None:
        self.given = given
        self.waiting = waiting


def at_start(lessons: Iterable[Lesson]) -> Choice:
    """Chooses among the lessons for any task. Those that wait here never reach an agent by themselves."""
    untied = [lesson for lesson in lessons if not lesson.is_tied]
    given = _fitting(untied, _ANY_NUMBER, ROOM_AT_START)
    return Choice(given, [lesson for lesson in untied if lesson not in given])


def for_files(lessons: Sequence[Lesson], files: Sequence[str]) -> Choice:
    """Chooses for one opening of these files."""
    return for_text(lessons, "", files)


def for_text(
    lessons: Sequence[Lesson], text: str, files: Sequence[str] = (), find_ignored: FindIgnored | None = None
) -> Choice:
    """Chooses for a prompt or a command: by its cues, and then for the files that it names or opens."""
    due = Due(lessons, text, files, find_ignored)
    return due.choice_among(due.lessons)


class Due:
    """All the lessons that a text and some files call for, except those that are too long ever to fit."""

    def __init__(
        self,
        lessons: Sequence[Lesson],
        text: str,
        files: Sequence[str],
        find_ignored: FindIgnored | None = None,
    ) -> None:
        self._by_cue = cued_by(lessons, text)
        self._by_file = about_files(lessons, files, find_ignored)
        called_for = dict.fromkeys(self._by_cue + self._by_file)
        self.lessons = [lesson for lesson in called_for if size_of(lesson) <= ROOM_LATER]

    def choice_among(self, wanted: Sequence[Lesson]) -> Choice:
        """Chooses among these of its `lessons`, which are those that a session has not had yet."""
        left = set(wanted)
        by_cue = _fitting(filter(left.__contains__, self._by_cue), MOST_FOR_CUES, ROOM_LATER)
        left.difference_update(by_cue)
        room = ROOM_LATER - sum(map(size_of, by_cue))
        by_file = _fitting(filter(left.__contains__, self._by_file), MOST_FOR_FILES, room)
        left.difference_update(by_file)
        return Choice(by_cue + by_file, [lesson for lesson in wanted if lesson in left])


def size_of(lesson: Lesson) -> int:
    """Returns the bytes of room that the lesson takes."""
    return len(lesson.without_doubt.encode(errors="replace")) + 1


def _fitting(due: Iterable[Lesson], most: int, room: int) -> list[Lesson]:
    """Returns the first that fit whole. A lesson is never cut."""
    given: list[Lesson] = []
    for lesson in in_turns(list(due), most, room):
        if len(given) == most:
            break
        if size_of(lesson) <= room:
            given.append(lesson)
            room -= size_of(lesson)
    return given


def in_turns(lessons: list[Lesson], most: int, room: int = _ANY_NUMBER) -> list[Lesson]:
    """Returns the lessons so that neither the user's own nor the project's crowd the others out.

    Each store's keep their order. Next is the store that has then used less of the places and of the room.
    """
    stores = [[lesson for lesson in lessons if lesson.is_own is is_own] for is_own in (False, True)]
    if not all(stores):
        return lessons
    shares = {}
    for store in stores:
        places = used = 0
        for lesson, size in zip(store, map(size_of, store), strict=True):
            if size <= room:
                places, used = places + 1, used + size
                shares[lesson] = max(places / most, used / room)
    return sorted(lessons, key=lambda lesson: shares.get(lesson, float("inf")))


def cued_by(lessons: Iterable[Lesson], text: str) -> list[Lesson]:
    """Returns the lessons with a cue in the text: the longest cue first, and then the most cues."""
    if not text:
        return []
    from proposals_tui.model.delivery.cues import length_of, words_of

    words = words_of(text)
    ranks = {}
    for lesson in lessons:
        found = words.matching(lesson.cue_keys)
        if found:
            ranks[lesson] = (-max(map(length_of, found)), -len(found))
    return sorted(ranks, key=ranks.__getitem__)


def about_files(
    lessons: Iterable[Lesson], files: Sequence[str], find_ignored: FindIgnored | None = None
) -> list[Lesson]:
    """Returns the lessons that are tied to any of the files: the narrowest tie first, then the fewest ties.

    Files are given from the project's root, and a folder ends with a slash.
    """
    if not files:
        return []
    opened = _Opened(files, find_ignored)
    ranks = {}
    for lesson in lessons:
        narrowness = opened.narrowness(lesson)
        if narrowness is not None:
            ranks[lesson] = (-narrowness, len(lesson.paths) + len(lesson.globs))
    return sorted(ranks, key=ranks.__getitem__)


class _Opened:
    """Some files, and which of them each path or glob covers. Many lessons share a path or a glob."""

    def __init__(self, files: Sequence[str], find_ignored: FindIgnored | None) -> None:
        self._files = files
        self._find_ignored = find_ignored
        self._by_glob: dict[str, tuple[Glob, list[str]]] = {}
        self._by_path = {".": list(files)}
        for file in files:
            path = file.rstrip("/")
            while path:
                self._by_path.setdefault(path, []).append(file)
                path = path.rpartition("/")[0]

    def narrowness(self, lesson: Lesson) -> float | None:
        """Returns how narrow the lesson's narrowest tie to these files is, or None if it has none."""
        if not lesson.globs and self._by_path.keys().isdisjoint(lesson.paths):
            return None  # as for most lessons, so this saves time
        ties: dict[str, float] = {}
        for path in lesson.paths:
            for file in self._by_path.get(path, ()):
                ties[file] = max(ties.get(file, 0.0), _narrowness_of_path(path, file))
        for pattern in lesson.globs:
            glob, files = self._matched_by(pattern)
            for file in files:
                if glob.excludes:
                    ties.pop(file, None)
                elif glob.names_the_file(file):
                    ties[file] = max(ties.get(file, 0.0), _BY_NAME + glob.depth)
                else:
                    ties[file] = max(ties.get(file, 0.0), glob.depth)
        if not ties:
            return None
        return max(ties.values())

    def _matched_by(self, pattern: str) -> tuple[Glob, list[str]]:
        """Returns the pattern as a glob, and those of the files that it matches."""
        if pattern not in self._by_glob:
            from proposals_tui.model.delivery.globs import Glob

            glob = Glob(pattern)
            matched = [file for file in self._files if glob.matches(file) and self._reaches(glob, file)]
            self._by_glob[pattern] = (glob, matched)
        return self._by_glob[pattern]

    def _reaches(self, glob: Glob, file: str) -> bool:
        """Says whether the file lies outside the folders that git ignores, or in one that the glob names."""
        return glob.excludes or file not in self._ignored or glob.names_the_folder(self._ignored[file])

    @cached_property
    def _ignored(self) -> Mapping[str, str]:
        return self._find_ignored(self._files) if self._find_ignored else {}


def _narrowness_of_path(path: str, file: str) -> float:
    """Returns how narrowly a lesson's path ties it to a file at or below that path."""
    if path == file:
        return _BY_PATH
    if path == ".":
        return 0.0
    return path.count("/") + 1

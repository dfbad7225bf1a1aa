"""How the host scores a learning for an agent. Sums keep the host's order, so that ties are the same ties."""

import re
from collections.abc import Iterable, Iterator

from proposals_tui.model.records.agent_line import HOST_SPACE
from proposals_tui.model.records.clock import DAY, parse_time
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line

HALF_LIFE_DAYS = 90
_LEAST_DECAY = 0.1
_NEWER_DATES = ("last_reinforced", "last_accessed", "updated_at")
_WORDED_FIELDS = ("text", "title", "subject", "insight", "evidence")
_LIST_DEPTH = 3

Segments = tuple[str, ...]


def score(paths: float, words: float, quality: float) -> float:
    """Returns the host's overall score for a learning, from its path score, word score and quality."""
    return 0.7 * (0.6 * paths + 0.4 * words) + 0.3 * min(quality, 1.0)


def milliseconds(instant: float) -> int:
    """Returns an instant in whole milliseconds, as JavaScript holds it."""
    return int(instant * 1000 + 0.0005)  # JavaScript drops finer digits; the addend makes up for rounding


def last_touched(line: Line) -> int | None:
    """Returns when the learning was last touched, or None if it has no date."""
    for name in _NEWER_DATES:
        if name in line.record and (instant := parse_time(line.record[name])) is not None:
            return milliseconds(instant)
    return None if line.created is None else milliseconds(line.created)


def quality(confidence: float, touched_ms: int | None, now_ms: int) -> float:
    """Returns the confidence, decayed by the time since the learning was last touched."""
    if touched_ms is None:
        return confidence
    age_days = max(0, now_ms - touched_ms) / (DAY * 1000)
    decay: float = 0.5 ** (age_days / HALF_LIFE_DAYS)
    return confidence * max(decay, _LEAST_DECAY)


def words_in(value: object, depth: int = 0) -> Iterator[str]:
    """Yields the words that the host reads in a string or nested lists: 3 or more ASCII letters or digits."""
    if isinstance(value, str):
        yield from re.findall("[a-z0-9]{3,}", value.lower())
    elif isinstance(value, list) and depth < _LIST_DEPTH:
        for item in value:
            yield from words_in(item, depth + 1)


def words_of(record: Record) -> frozenset[str]:
    """Returns the words of a record that the host compares with an agent's task."""
    return frozenset(word for name in _WORDED_FIELDS for word in words_in(record.get(name)))


def word_score(task: frozenset[str], words: frozenset[str]) -> float:
    """Returns the share of all their words that a task and a learning have in common, from 0 to 1."""
    shared = len(task & words)
    if not shared:
        return 0.0
    return shared / (len(task) + len(words) - shared)


class _Folder(dict[str, "_Folder"]):
    """A node in a tree of paths. `shortest` counts the segments of the shortest path through it."""

    __slots__ = ("shortest",)

    def __init__(self, shortest: int) -> None:
        self.shortest = shortest


class Paths:
    """An agent's files or a learning's paths. Held as a tree, so that comparing two long lists is linear."""

    def __init__(self, paths: Iterable[object]) -> None:
        names = (_plain(path) for path in paths if isinstance(path, str))
        self.segments = {name: tuple(filter(None, name.split("/"))) for name in names if name}
        self._top = _Folder(0)
        for segments in sorted(self.segments.values(), key=len):
            folder = self._top
            for segment in segments:
                folder = folder.setdefault(segment, _Folder(len(segments)))

    @classmethod
    def of(cls, record: Record) -> "Paths":
        """Returns the paths that the host reads in a record: `file_paths`, or else the older `files`."""
        paths = record.get("file_paths", record.get("files"))
        if not isinstance(paths, list):
            paths = []
        return cls(paths)

    def __bool__(self) -> bool:
        return bool(self.segments)

    def score(self, other: "Paths") -> float:
        """Returns how well the two sets of paths match, from 0 to 1, as the host computes it."""
        if not (self.segments and other.segments):
            return 0.0
        return (self._mean_match(other) + other._mean_match(self)) / 2

    def _mean_match(self, other: "Paths") -> float:
        """Returns how well each of these paths matches its nearest in `other`, on average."""
        total = 0.0
        for name, segments in self.segments.items():
            if name in other.segments:
                total += 1.0
            else:
                total += other._nearest(segments)
        return total / len(self.segments)

    def _nearest(self, segments: Segments) -> float:
        """Returns the score of the best match here for a path that is not itself among these."""
        best, folder, length = 0.0, self._top, len(segments)
        for shared, segment in enumerate(segments, 1):
            if segment not in folder:
                break
            folder = folder[segment]
            if shared in (length, folder.shortest):  # one is a folder of the other
                return 0.75
            best = max(best, 0.5 * (shared / max(length, folder.shortest)))
        return best


def _plain(path: str) -> str:
    """Returns the path as the host compares it: trimmed, without a leading `./` or a trailing slash."""
    path, start = path.strip(HOST_SPACE), 0
    while path.startswith("./", start):
        start += 2
    return path[start:].rstrip("/") or path[start : start + 1]

"""Which learnings the host gives an agent, and in what order."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from proposals_tui.model.delivery.host import relevance
from proposals_tui.model.delivery.host.relevance import Paths, Segments, milliseconds
from proposals_tui.model.delivery.host.rules import Rules
from proposals_tui.model.records.agent_line import CONFIDENCE_FLOOR, agent_line
from proposals_tui.model.records.cached import once, per_line
from proposals_tui.model.records.jsonline import BOM, Record
from proposals_tui.model.records.line import Line

POOL_SIZE = 200
FILES_PLACES = 8
GENERAL_PLACES = 4
LEAST_PATH_SCORE = 0.25
_INDEXED_SEGMENTS = 3


class Tier(StrEnum):
    FILES = "files"
    CUES = "cues"
    GUARDS = "guards"
    GENERAL = "general"


class Pick(NamedTuple):
    """A learning that the host gives an agent, with the text given and the tier that it won a place in."""

    line: Line
    text: str
    tier: Tier

    def to_json(self) -> Record:
        return {"id": self.line.id, "line": self.text, "tier": self.tier.value}


class Standing(NamedTuple):
    """A learning's rank for the host's pool.

    The best sorts first: by quality, then the newer, then the earlier in the file.
    """

    minus_quality: float
    minus_created: int
    position: int
    line: Line


class Rival:
    """A learning in the pool whose line the host is willing to give."""

    def __init__(self, standing: Standing, text: str) -> None:
        self.line, self.text, self.quality = standing.line, text, -standing.minus_quality
        self.paths = _paths_of(self.line)
        name = b""
        if self.line.has_own_id:
            # JavaScript compares strings by UTF-16 units.
            name = self.line.id.encode("utf-16-be", "surrogatepass")
        self._tie = (standing.minus_created, name, standing.minus_quality, standing.position)
        self.general = self.scored(0.0)

    @once
    def words(self) -> frozenset[str]:
        return relevance.words_of(self.line.record)

    def scored(self, paths: float, words: float = 0.0) -> "Scored":
        """Returns this rival's rank for an agent, given how well its paths and its words match."""
        return Scored(-relevance.score(paths, words, self.quality), self._tie, paths, self)


class Scored(NamedTuple):
    """A rival's rank for one agent. The best sorts first, and no two rivals have the same `tie`."""

    minus_score: float
    tie: tuple[int, bytes, float, int]
    path_score: float
    rival: Rival


class Swap(NamedTuple):
    """How the rivals change when one learning is stored. `stored` is None if it does not become one."""

    stored: Rival | None
    entering: list[Rival]
    leaving: set[Line]


class Selection:
    """The store as the host sees it at one moment. Pass all of the file's lines, the faulty ones too."""

    def __init__(
        self, learnings: Sequence[Line], rules: Rules, now: float, begun: "Selection | None" = None
    ) -> None:
        """`begun` is the selection of the first of these lines, at the same moment. Its ranks are kept."""
        self.learnings, self.rules, self.now = learnings, rules, now
        self._now_ms = milliseconds(now)
        # A line that holds only `null` makes the host give up on the whole file.
        self.is_hidden = any(
            line.raw.removeprefix(BOM).strip() == b"null" for line in learnings if line.fault
        )
        standings: list[Standing | None] = []
        if not self.is_hidden:
            unranked = range(len(begun.learnings) if begun else 0, len(learnings))
            standings += begun._best if begun else ()
            standings += [self._standing(learnings[position], position) for position in unranked]
        # One more than the pool holds: it moves up when an edit makes room.
        self._best: list[Standing] = sorted(filter(None, standings))[: POOL_SIZE + 1]
        known = begun.rivals if begun else {}
        rivals = (known.get(standing.line) or self._rival(standing) for standing in self._best[:POOL_SIZE])
        self.rivals: dict[Line, Rival] = {rival.line: rival for rival in rivals if rival}
        self.general = sorted(rival.general for rival in self.rivals.values())

    def select(self, files: Sequence[str], task: str = "", with_: Line | None = None) -> list[Pick]:
        """Returns the lines that the host gives an agent with these files and this task.

        `with_` is one more learning, counted as the store's last line.
        """
        rivals = list(self.rivals.values())
        if with_ is not None:
            swap = self.swap(with_)
            rivals = [rival for rival in rivals if rival.line not in swap.leaving] + swap.entering
        paths, words = Paths(files), frozenset(relevance.words_in(task))
        ranking = []
        for rival in rivals:
            word_score = 0.0
            if words:  # a rival's words are worked out only when needed
                word_score = relevance.word_score(words, rival.words)
            ranking.append(rival.scored(paths.score(rival.paths), word_score))
        ranking.sort()
        near = [scored.rival for scored in ranking if scored.path_score >= LEAST_PATH_SCORE]
        others = [scored.rival for scored in ranking if scored.path_score < LEAST_PATH_SCORE]
        return [
            *(Pick(rival.line, rival.text, Tier.FILES) for rival in near[:FILES_PLACES]),
            *(Pick(rival.line, rival.text, Tier.GENERAL) for rival in others[:GENERAL_PLACES]),
        ]

    def swap(self, learning: Line, without: Line | None = None) -> Swap:
        """Returns how the pool changes if `learning` is stored at the end, or in place of `without`."""
        position = self.position(without) if without else None
        leaving = set()
        if position is None:
            position = len(self.learnings)
        elif any(held.line is self.learnings[position] for held in self._best[:POOL_SIZE]):
            leaving.add(self.learnings[position])
        makes_room = bool(leaving)
        standing = self._standing(learning, position)
        # The learning that the newcomer must beat to enter the pool; None while the pool has room.
        last = next(iter(self._best[POOL_SIZE - 1 + makes_room :]), None)
        stored = entering = None
        if standing and not self.is_hidden and (last is None or standing[:3] < last[:3]):
            stored = entering = self._rival(standing)
            if last and not makes_room:
                leaving.add(last.line)
        elif last and makes_room:
            entering = self._rival(last)
        return Swap(stored, [entering] if entering else [], leaving)

    def position(self, line: Line) -> int | None:
        """Returns the index in the file of this very line, or else of one with the same bytes, or None."""
        if line in self._positions:
            return self._positions[line]
        return self._positions_by_bytes.get(line.raw)

    def for_files(self, files: Paths, rivals: Iterable[Rival] | None = None) -> list[Scored]:
        """Returns the rivals for the files places of an agent with these files and no task, best first."""
        if rivals is None:
            rivals = self.near(files)
        competing = []
        for rival in rivals:
            score = files.score(rival.paths)
            if score >= LEAST_PATH_SCORE:
                competing.append(rival.scored(score))
        return sorted(competing)

    def near(self, files: Paths) -> set[Rival]:
        """Returns the rivals that may score enough for these files, without scoring them.

        Each has a path that shares half of a file's segments, or is one of its folders.
        """
        below, exactly = self._by_path
        found: set[Rival] = set()
        for segments in files.segments.values():
            half = min((len(segments) + 1) // 2, _INDEXED_SEGMENTS)
            found.update(below.get(segments[:half], ()))
            for length in range(half):
                found.update(exactly.get(segments[:length], ()))
        return found

    @cached_property
    def _by_path(self) -> tuple[dict[Segments, set[Rival]], dict[Segments, set[Rival]]]:
        """Returns two indexes of the rivals: by each folder above their paths, and by their exact paths."""
        below, exactly = defaultdict(set), defaultdict(set)
        for rival in self.rivals.values():
            for segments in rival.paths.segments.values():
                exactly[segments].add(rival)
                for length in range(_INDEXED_SEGMENTS + 1):
                    below[segments[:length]].add(rival)
        return below, exactly

    @cached_property
    def _positions(self) -> dict[Line, int]:
        return {line: position for position, line in enumerate(self.learnings)}

    @cached_property
    def _positions_by_bytes(self) -> dict[bytes, int]:
        return {line.raw: position for line, position in reversed(self._positions.items())}

    def _standing(self, line: Line, position: int) -> Standing | None:
        """Returns the learning's rank for the pool, or None if it is expired or of too low confidence."""
        confidence, touched_ms, created_ms = _figures_of(line)
        if confidence <= CONFIDENCE_FLOOR or line.has_expired(self.now):
            return None
        quality = relevance.quality(confidence, touched_ms, self._now_ms)
        return Standing(-quality, -created_ms, position, line)

    def _rival(self, standing: Standing) -> Rival | None:
        """Returns the learning as a rival, or None if a rule replaces its line or the host drops it."""
        if self.rules.replacing(standing.line):
            return None
        text = _text_of(standing.line)
        if not text:
            return None
        return Rival(standing, text)


# Most lines outlast a selection, which is made again at each decision.


@per_line
def _figures_of(line: Line) -> tuple[float, int | None, int]:
    """Returns its confidence, and the milliseconds at which it was last touched and was created."""
    return host_confidence(line) or 0, relevance.last_touched(line), milliseconds(line.age_order)


@per_line
def _text_of(line: Line) -> str:
    return agent_line(line.record) or ""


@per_line
def _paths_of(line: Line) -> Paths:
    return Paths.of(line.record)


def host_confidence(line: Line) -> float | None:
    """Returns the confidence as the host's selection reads it, unrounded and of any size, or None."""
    value = line.record.get("confidence")
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    return min(value, sys.float_info.max)

"""For a record, the learnings, pending proposals and past discards that say most nearly the same."""

from collections import Counter
from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple

from proposals_tui.model.advice.matching import TextIndex
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import Role
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line

_SHOWN = 8
_PLACES_FOR_LEARNINGS = 3
_CANDIDATES = 300
_SCORED_PER_SOURCE = 16


class Source(StrEnum):
    LEARNINGS = "learnings"
    QUEUE = "queue"
    DISCARDED = "discarded"


class Related(NamedTuple):
    line: Line
    source: Source
    score: float

    def to_json(self) -> Record:
        return {"id": self.line.id, "source": self.source, "subject": self.line.subject, "score": self.score}


class RelatedIndex:
    """Follows the files from snapshot to snapshot, indexing only the text that is new."""

    def __init__(self) -> None:
        self.snapshot: Snapshot | None = None
        self._index = TextIndex()
        self._texts: dict[Line, str] = {}
        self._members: dict[str, list[tuple[Line, Source]]] = {}

    def catch_up(self, snapshot: Snapshot, now: float) -> Iterator[None]:
        """Yields after each small piece of work, so that a screen can answer keys in between."""
        if snapshot is self.snapshot:
            return
        self.snapshot = None
        sources = {
            Source.LEARNINGS: snapshot.learnings.records,
            Source.QUEUE: snapshot.pending,
            Source.DISCARDED: snapshot.tables[Role.REJECTED].records,
        }
        members: dict[str, list[tuple[Line, Source]]] = {}
        texts = {}
        for source, lines in sources.items():
            for line in lines:
                if source is not Source.LEARNINGS or not line.has_expired(now):
                    text = texts[line] = self._texts.get(line) or _compared_text(line)
                    members.setdefault(text, []).append((line, source))
                    if text not in self._index.numbers:
                        self._index.add(text)
                yield
        for text in self._index.numbers.keys() - members.keys():
            self._index.remove(text)
            yield
        self.snapshot, self._texts, self._members = snapshot, texts, members

    def score(self, one: Line, other: Line) -> float:
        return round(self._index.similarity(_compared_text(one), _compared_text(other)), 3)

    def scored(self, line: Line) -> Iterator[Related]:
        """The likeliest few of every source, in no order."""
        taken: Counter[Source] = Counter()
        for candidate in self._index.candidates(_compared_text(line), _CANDIDATES):
            for other, source in self._members[candidate][:_SCORED_PER_SOURCE]:
                if taken[source] < _SCORED_PER_SOURCE and other.id != line.id:
                    taken[source] += 1
                    yield Related(other, source, self.score(line, other))


def best_first(related: Iterable[Related]) -> list[Related]:
    return sorted(related, key=lambda one: -one.score)


def shortlist(ranked: list[Related]) -> list[Related]:
    """Only a learning can be merged into or superseded, so a long queue must not crowd them all out."""
    learnings = [one for one in ranked if one.source is Source.LEARNINGS][:_PLACES_FOR_LEARNINGS]
    return best_first(list(dict.fromkeys(learnings + ranked))[:_SHOWN])


def _compared_text(line: Line) -> str:
    return " ".join([line.subject, line.insight, *line.paths])

"""For a record, the learnings, pending proposals and past discards that say the same or the opposite."""

import re
from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import chain, islice
from math import inf
from typing import NamedTuple

from proposals_tui.model.advice.failures import contained
from proposals_tui.model.advice.wording.conflicts import conflict_between
from proposals_tui.model.advice.wording.disagreement import Conflict
from proposals_tui.model.advice.wording.matching import SIMILAR, TextIndex
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import Role
from proposals_tui.model.records.cached import per_line
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line

# Under this score two records share little more than their language.
NOISE = 0.15
_LIKENESS = (
    (0.85, "nearly the same"),
    (0.55, "very similar"),
    (SIMILAR, "similar"),
)
_SHOWN = 8
_PLACES_FOR_LEARNINGS = 3
_SCORED_PER_SOURCE = 6
_HOPELESS = 0.8  # candidates come roughly best first, so after one this far below, none is enough
_FOLDERS_OF_A_FILE = re.compile(r"(?<!\S)\S*/(?=[\w.-]+\.[A-Za-z])")


class Source(StrEnum):
    LEARNINGS = "learnings"
    QUEUE = "queue"
    DISCARDED = "discarded"
    EXPIRED = "expired"


class Related(NamedTuple):
    """In `conflict`, `one` is the record that was asked about and `other` is `line`."""

    line: Line
    source: Source
    score: float
    conflict: Conflict | None = None

    def to_json(self) -> Record:
        return {"id": self.line.id, "source": self.source, "subject": self.line.subject, "score": self.score}


class RelatedIndex:
    """The records of one snapshot, by their wording. Ask it once `build` has ended."""

    def __init__(self) -> None:
        self.valid_until = inf  # when the next learning expires
        self._index = TextIndex()
        self._members: dict[Source, dict[str, list[Line]]] = {source: {} for source in Source}

    def build(self, snapshot: Snapshot, now: float, earlier: "RelatedIndex | None" = None) -> Iterator[None]:
        """Yields after each record, so that a screen can answer keys in between.

        A decision only moves a text from one file to another, and then the `earlier` text index still serves.
        """
        texts: dict[str, None] = {}
        for source, line in _sourced(snapshot, now):
            texts[text := _compared_text(line)] = None
            self._members[source].setdefault(text, []).append(line)
            if source is Source.LEARNINGS:
                self.valid_until = min(self.valid_until, line.expires or inf)
            yield
        if earlier and earlier._index.sizes.keys() == texts.keys():
            self._index = earlier._index
            return
        for text in texts:
            self._index.add(text)
            yield

    def score(self, one: Line, other: Line | str) -> float:
        text = other if isinstance(other, str) else _compared_text(other)
        return round(self._index.similarity(_compared_text(one), text), 3)

    def relate(self, line: Line, other: Line, source: Source, score: float | None = None) -> Related:
        score = self.score(line, other) if score is None else score
        conflict = contained(line, lambda: conflict_between(line, other, score), None)
        return Related(other, source, score, conflict)

    def closest(self, line: Line) -> list[Line]:
        """Many more than `related` gives, and only roughly best first."""
        texts = self._index.candidates(_compared_text(line))
        return [one for text in texts for members in self._members.values() for one in members.get(text, ())]

    def related(self, line: Line, least: float = 0.0) -> list[Related]:
        """The closest few of every source, best first. With `least`, only those that score as much."""
        text = _compared_text(line)
        candidates = dict.fromkeys([text, *self._index.candidates(text)])
        found = []
        for source, members in self._members.items():
            copies = (members[other][:_SCORED_PER_SOURCE] for other in candidates if other in members)
            others = (other for other in chain.from_iterable(copies) if other.id != line.id)
            for other in islice(others, _SCORED_PER_SOURCE) if members else ():
                if (score := self.score(line, other)) < least * _HOPELESS:
                    break
                if score >= least:
                    found.append(self.relate(line, other, source, score))
        return best_first(found)


def _sourced(snapshot: Snapshot, now: float) -> Iterator[tuple[Source, Line]]:
    for line in snapshot.learnings.records:
        yield Source.EXPIRED if line.has_expired(now) else Source.LEARNINGS, line
    yield from ((Source.QUEUE, line) for line in snapshot.pending)
    yield from ((Source.DISCARDED, line) for line in snapshot.tables[Role.REJECTED].records)


def best_first(related: Iterable[Related]) -> list[Related]:
    return sorted(related, key=lambda one: -one.score)


def shortlist(ranked: list[Related]) -> list[Related]:
    """Only a learning can be merged into or superseded, so a long queue must not crowd them all out."""
    learnings = [one for one in ranked if one.source is Source.LEARNINGS][:_PLACES_FOR_LEARNINGS]
    conflicts = [one for one in ranked if one.conflict][:_PLACES_FOR_LEARNINGS]
    return best_first(list(dict.fromkeys(learnings + conflicts + ranked))[:_SHOWN])


def likeness_in_words(score: float) -> str:
    return next((words for least, words in _LIKENESS if score >= least), "close")


@per_line
def _compared_text(line: Line) -> str:
    """Its paths are left out, and so are the folders of a file that it names: they are not its wording."""
    return _FOLDERS_OF_A_FILE.sub("", f"{line.subject}\n{line.insight}")

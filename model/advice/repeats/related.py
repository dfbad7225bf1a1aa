"""For a record, the learnings, pending proposals and past discards that say the same or the opposite."""

import re
from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import chain, islice
from math import inf
from typing import NamedTuple

from proposals_tui.model.failures import contained
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import Role
from proposals_tui.model.records.cached import per_line
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.notes import are_neighbours, own_words
from proposals_tui.model.records.private_drafts import is_stand_in
from proposals_tui.model.wording.conflicts import conflict_between
from proposals_tui.model.wording.disagreement import Conflict
from proposals_tui.model.wording.matching import SIMILAR, TextIndex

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
    MINE = "mine"  # the user's own store, seen from a project


class Related(NamedTuple):
    """A record that resembles the one asked about, with where it is and how similar.

    In `conflict`, `one` is the record that was asked about and `other` is `line`.
    """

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
        """Indexes the snapshot's records, and yields after each so that a screen can answer keys in between.

        A decision only moves a text from one file to another, and then the `earlier` text index still serves.
        """
        texts: dict[str, None] = {}
        for source, line in _sourced(snapshot, now):
            text = _compared_text(line)
            texts[text] = None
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
        """Returns how similar a record's wording is to another record or a text, from 0 to 1."""
        text = other if isinstance(other, str) else _compared_text(other)
        return round(self._index.similarity(_compared_text(one), text), 3)

    def relate(self, line: Line, other: Line, source: Source, score: float | None = None) -> Related:
        """Returns how `other` relates to `line`: their score, unless it is given, and any conflict."""
        if score is None:
            score = self.score(line, other)
        conflict = contained(line, lambda: conflict_between(line, other, score), None)
        return Related(other, source, score, conflict)

    def closest(self, line: Line) -> list[Line]:
        """Returns the records with wording like this one's: many more than `related`, roughly best first."""
        found: list[Line] = []
        for text in self._index.candidates(_compared_text(line)):
            for members in self._members.values():
                found += members.get(text, ())
        return found

    def related(self, line: Line, least: float = 0.0) -> list[Related]:
        """Returns the closest few records of every source that score `least` or more, best first."""
        text = _compared_text(line)
        candidates = dict.fromkeys([text, *self._index.candidates(text)])
        found = []
        for source, members in self._members.items():
            if not members:
                continue
            copies = (members[other][:_SCORED_PER_SOURCE] for other in candidates if other in members)
            others = (other for other in chain.from_iterable(copies) if _is_compared(line, other))
            for other in islice(others, _SCORED_PER_SOURCE):
                score = self.score(line, other)
                if score < least * _HOPELESS:
                    break
                if score >= least:
                    found.append(self.relate(line, other, source, score))
        return best_first(found)


def _is_compared(line: Line, other: Line) -> bool:
    """Tells whether two records could repeat or reverse each other.

    Notes that stood side by side in one file share its words, and their author meant them both.
    """
    return other.id != line.id and not are_neighbours(line, other)


def _sourced(snapshot: Snapshot, now: float) -> Iterator[tuple[Source, Line]]:
    """Yields every learning, pending proposal and discard, each with its source."""
    for line in snapshot.learnings.records:
        if line.has_expired(now):
            yield Source.EXPIRED, line
        else:
            yield Source.LEARNINGS, line
    for line in snapshot.users_learnings.records:
        if not line.has_expired(now):
            yield Source.MINE, line
    for line in snapshot.pending:
        yield Source.QUEUE, line
    for line in snapshot.tables[Role.REJECTED].records:
        if not is_stand_in(line):
            yield Source.DISCARDED, line


def best_first(related: Iterable[Related]) -> list[Related]:
    return sorted(related, key=lambda one: -one.score)


def shortlist(ranked: list[Related]) -> list[Related]:
    """Returns the few related records to show, with places kept for learnings and for conflicts.

    Only a learning can be merged into or superseded, so a long queue must not crowd them all out.
    """
    learnings = [one for one in ranked if one.source is Source.LEARNINGS][:_PLACES_FOR_LEARNINGS]
    conflicts = [one for one in ranked if one.conflict][:_PLACES_FOR_LEARNINGS]
    return best_first(list(dict.fromkeys(learnings + conflicts + ranked))[:_SHOWN])


def likeness_in_words(score: float) -> str:
    """Returns the words for a similarity score, from "close" to "nearly the same"."""
    for least, words in _LIKENESS:
        if score >= least:
            return words
    return "close"


@per_line
def _compared_text(line: Line) -> str:
    """Returns the record's subject and insight without the folders of any file, which are not its wording."""
    return _FOLDERS_OF_A_FILE.sub("", own_words(line))

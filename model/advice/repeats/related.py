"""For a record, the learnings, pending proposals and past discards that say the same or the opposite."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import product
from math import inf
from typing import NamedTuple

from proposals_tui.model.advice.wording.conflicts import conflict_between, statements
from proposals_tui.model.advice.wording.disagreement import Conflict
from proposals_tui.model.advice.wording.matching import SIMILAR, TextIndex
from proposals_tui.model.advice.wording.outlines import OutlineIndex, forms_of
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import Role
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line

# Under this score two records share little more than their language.
NOISE = 0.12
_LIKENESS = (
    (0.85, "nearly the same"),
    (0.55, "very similar"),
    (SIMILAR, "similar"),
    (NOISE, "loosely related"),
)
_SHOWN = 8
_PLACES_FOR_LEARNINGS = 3
_CANDIDATES = 120
_ESTIMATED_PER_SOURCE = 16
_PARTNERS = 8
# Scores drift with every new text, so a search for pairs is made again once the index has changed this much.
_DRIFT = 0.2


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


class Pair(NamedTuple):
    """`one` stands after `other` in their file."""

    one: Line
    other: Line
    score: float
    conflict: Conflict | None


_Members = dict[str, list[Line]]


class _Searched(NamedTuple):
    index_size: int
    partners: list[str]


class RelatedIndex:
    """Follows the files from snapshot to snapshot, indexing only the text that is new.

    Its generators may be abandoned or interleaved. Answers come from the last snapshot taken in whole.
    """

    def __init__(self) -> None:
        self.snapshot: Snapshot | None = None
        self._next_expiry = inf
        self._index = TextIndex()
        self._outlines: OutlineIndex[str] = OutlineIndex()
        self._texts: dict[Line, str] = {}
        self._places: dict[Line, int] = {}
        self._members: dict[Source, _Members] = {source: {} for source in Source}
        self._searched: dict[str, _Searched] = {}
        self._conflicts: dict[tuple[str, str, bool], Conflict | None] = {}

    def is_current(self, snapshot: Snapshot, now: float) -> bool:
        return snapshot is self.snapshot and now < self._next_expiry

    def catch_up(self, snapshot: Snapshot, now: float) -> Iterator[None]:
        """Yields after each small piece of work, so that a screen can answer keys in between."""
        if self.is_current(snapshot, now):
            return
        self.snapshot = None
        members: dict[Source, _Members] = {source: {} for source in Source}
        texts, places, lines, next_expiry = {}, dict[Line, int](), {}, inf
        for source, line in _sourced(snapshot, now):
            text = texts[line] = self._texts.get(line) or _compared_text(line)
            lines[text], places[line] = line, len(places)
            members[source].setdefault(text, []).append(line)
            if source is Source.LEARNINGS:
                next_expiry = min(next_expiry, line.expires or inf)
            self._add(text, line)
            yield
        while missing := lines.keys() - self._index.numbers.keys():  # another catch-up removed them meanwhile
            for text in missing:
                self._add(text, lines[text])
                yield
        self.snapshot, self._texts, self._places, self._members = None, texts, places, members
        for text in self._index.numbers.keys() - lines.keys():
            self._index.remove(text)
            self._outlines.remove(text)
            yield
            if self._members is not members:
                return
        self.snapshot, self._next_expiry = snapshot, next_expiry

    def _add(self, text: str, line: Line) -> None:
        if text not in self._index.numbers:
            self._index.add(text)
            self._outlines.add(text, forms_of(statements(line)))

    def score(self, one: Line, other: Line) -> float:
        return round(self._index.similarity(_compared_text(one), _compared_text(other)), 3)

    def relate(self, line: Line, other: Line, source: Source) -> Related:
        score = self.score(line, other)
        return Related(other, source, score, conflict_between(line, other, score))

    def scored(self, line: Line) -> Iterator[Related]:
        """The likeliest few of every source, and those that it may reverse, in no order."""
        text, index = _compared_text(line), self._index
        candidates = [text, *index.candidates(text, _CANDIDATES)]
        forms = self._outlines.forms.get(text) or forms_of(statements(line))
        for source in Source:
            members = self._members[source]
            likely = [other for other in candidates if other in members][:_ESTIMATED_PER_SOURCE]
            if len(likely) > _SHOWN:
                likely = sorted(likely, key=lambda other: -index.estimate(text, other))[:_SHOWN]
            reworded = self._outlines.worded_otherwise(forms, members.__contains__)
            paired = (
                self._searched[text].partners if source is Source.LEARNINGS and text in self._searched else []
            )
            for other in dict.fromkeys(likely + reworded + paired):
                for member in members.get(other, [])[: _SHOWN + 1]:
                    if member.id != line.id:
                        score = self.score(line, member)
                        may_conflict = score >= SIMILAR or other in reworded
                        conflict = conflict_between(line, member, score) if may_conflict else None
                        yield Related(member, source, score, conflict)

    def close_to(self, line: Line) -> Iterator[Related]:
        """Only those that a warning could name, by a search that is quicker and misses a few more."""
        text, index = _compared_text(line), self._index
        forms = self._outlines.forms.get(text) or forms_of(statements(line))
        others = index.likely_similar(text, index.numbers, _PARTNERS)
        for source, members in self._members.items():
            reworded = self._outlines.worded_otherwise(forms, members.__contains__)
            for other in dict.fromkeys([text, *others, *reworded]):
                for member in members.get(other, [])[:_PARTNERS]:
                    if member.id != line.id:
                        yield self.relate(line, member, source)

    def close_pairs(self) -> Iterator[Pair | None]:
        """Each pair of learnings that is similar or in conflict, once. None follows other small steps.

        Call it after `catch_up`. It searches only for texts that it has not seen, and scores all pairs anew.
        """
        members, searched, places = self._members[Source.LEARNINGS], self._searched, self._places
        for text in searched.keys() - members.keys():
            del searched[text]
        seen, conflicts = set[frozenset[str]](), {}
        for text, copies in members.items():
            for at, copy in enumerate(copies):
                yield from (Pair(copy, first, 1.0, None) for first in copies[: min(at, _PARTNERS)])
            partners = self._partners(text, members)
            yield None
            for partner in partners:
                if partner in members and (key := frozenset((text, partner))) not in seen:
                    seen.add(key)
                    for lines in product(copies[:_PARTNERS], members[partner][:_PARTNERS]):
                        other, one = sorted(lines, key=places.__getitem__)
                        score = self.score(one, other)
                        case = _compared_text(one), _compared_text(other), score >= SIMILAR
                        known = case in self._conflicts
                        conflict = self._conflicts[case] if known else conflict_between(one, other, score)
                        conflicts[case] = conflict
                        yield Pair(one, other, score, conflict) if conflict or score >= SIMILAR else None
        self._conflicts = conflicts

    def _partners(self, text: str, members: _Members) -> list[str]:
        searched, size = self._searched, len(self._index.numbers)
        if text not in searched or abs(searched[text].index_size - size) > _DRIFT * size:
            similar = self._index.likely_similar(text, members, _PARTNERS)
            reworded = self._outlines.worded_otherwise(
                self._outlines.forms.get(text, ()), members.__contains__
            )
            searched[text] = _Searched(size, [other for other in similar + reworded if other != text])
        return searched[text].partners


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
    return next((words for least, words in _LIKENESS if score >= least), "unrelated")


def _compared_text(line: Line) -> str:
    return "\n".join([line.subject, line.insight, *line.paths])

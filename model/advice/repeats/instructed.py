"""Finding the passage of the instruction files that already says a lesson, and one that it may reverse."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import chain, islice, product, starmap
from math import sqrt
from typing import NamedTuple

from proposals_tui.model.advice.repeats.passages import Passage
from proposals_tui.model.records.line import Line
from proposals_tui.model.wording.clauses import Sentence, sentences_of
from proposals_tui.model.wording.conflicts import conflict_between
from proposals_tui.model.wording.disagreement import Conflict
from proposals_tui.model.wording.words import NUMBER, is_family

# Two sets of stems say the same if their cosine is at least this.
_SAME = 0.6
_LEAST_SHARED = 3
_ENTRIES_PER_SEARCH = 1_000
_COMPARED = 4
_MOST_SENTENCES = 40
_NO_TOPIC = frozenset((NUMBER,))

Stems = frozenset[str]


class PassageMatch(NamedTuple):
    """A passage that is like a record. In `conflict`, `one` is the record and `other` is the passage."""

    passage: Passage
    score: float
    conflict: Conflict | None


class Instructed(NamedTuple):
    """What the instruction files say about one record."""

    said: PassageMatch | None = None
    reversed: PassageMatch | None = None
    near: Sequence[Passage] = ()  # those that share the most terms with it, however few


def _parts(sentences: tuple[Sentence, ...]) -> list[Stems]:
    """Returns the stems of the whole text, and then those of each part that could hold its point.

    Such a part is a sentence, or one side of a colon or semicolon.
    """
    parts = []
    for sentence in sentences[:_MOST_SENTENCES]:
        parts += [sentence, *sentence.halves]
    stems_of_parts = [part.stems - _NO_TOPIC for part in parts[:_MOST_SENTENCES]]
    return list(dict.fromkeys([_stems(sentences), *stems_of_parts]))


def _stems(sentences: tuple[Sentence, ...]) -> Stems:
    return frozenset[str]().union(*(sentence.stems for sentence in sentences)) - _NO_TOPIC


def _conflict(line: Line, passage: Passage) -> Conflict | None:
    """Returns how the record reverses the passage. One that holds the passage whole does not reverse it."""
    if passage.text in line.insight:
        return None
    return conflict_between(line, passage.text)


def _likeness(one: Stems, other: Stems) -> float:
    """Returns the cosine of two sets of stems, or 0 if they share too few for it to mean anything."""
    shared = len(one & other)
    if shared >= _LEAST_SHARED:
        return shared / sqrt(len(one) * len(other))
    if one == other and (shared > 1 or any(map(is_family, one))):
        return 1.0
    return 0.0


class PassageIndex:
    """Compares stems sentence by sentence, since a lesson's story would drown a short passage."""

    def __init__(self) -> None:
        self._parts: dict[Passage, list[Stems]] = {}
        self._holders: dict[str, list[Passage]] = {}  # for each stem, the passages that have it

    def build(self, passages: Iterable[Passage]) -> Iterator[None]:
        """Adds the passages. Yields after each, so that a screen can answer keys in between."""
        for passage in passages:
            self._parts[passage] = _parts(sentences_of(passage.text))
            for stem in self._parts[passage][0]:
                self._holders.setdefault(stem, []).append(passage)
            yield

    def about(self, line: Line, leaving_out: str | None = None, made_from: Container[str] = ()) -> Instructed:
        """Returns what the passages say about a record. `leaving_out` is the path of its own rule.

        That the files which it was `made_from` say the same is no news, but that they say otherwise is.
        """
        if not self._parts:
            return Instructed()
        scores = self._scores(line, leaving_out)
        alike = [passage for passage, score in scores.items() if score >= _SAME]
        alike.sort(key=lambda passage: (-scores[passage], len(passage.text)))
        matches = [PassageMatch(one, round(scores[one], 3), _conflict(line, one)) for one in alike]
        agreeing = (match for match in matches if not match.conflict)
        return Instructed(
            said=next((match for match in agreeing if match.passage.path not in made_from), None),
            reversed=next((match for match in matches if match.conflict), None),
            near=list(scores),
        )

    def _scores(self, line: Line, leaving_out: str | None) -> dict[Passage, float]:
        """Returns the likeliest passages, each with the best likeness of its parts to the record's."""
        lesson_parts = _parts(sentences_of(line.insight or line.subject))
        subject = _stems(sentences_of(line.subject))
        scores = {}
        for passage in self._likeliest(lesson_parts[0] | subject, leaving_out):
            pairs = product([*lesson_parts, subject], self._parts[passage])
            scores[passage] = max(starmap(_likeness, pairs))
        return scores

    def _likeliest(self, stems: Stems, leaving_out: str | None) -> list[Passage]:
        """Returns the few passages that share most of these stems, for their length."""
        holders = [self._holders[stem] for stem in sorted(self._holders.keys() & stems)]
        holders.sort(key=len)  # the search is cut short, so it takes the rarest stems first
        hits = Counter(islice(chain.from_iterable(holders), _ENTRIES_PER_SEARCH))
        ranked = []
        for passage, shared in hits.items():
            length = len(self._parts[passage][0])
            if shared >= min(2, length) and passage.path != leaving_out:
                ranked.append((-shared * shared / length, passage))
        return [passage for _, passage in sorted(ranked)[:_COMPARED]]

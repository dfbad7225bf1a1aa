"""For a record, the passage of the instruction files that says it already, and one that it may reverse."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, product, starmap
from math import sqrt
from typing import NamedTuple

from proposals_tui.model.advice.repeats.passages import Passage
from proposals_tui.model.advice.wording.clauses import Sentence, sentences_of
from proposals_tui.model.advice.wording.conflicts import conflict_between
from proposals_tui.model.advice.wording.disagreement import Conflict
from proposals_tui.model.advice.wording.words import NUMBER, is_family
from proposals_tui.model.records.line import Line

# The cosine of two sets of stems, from which they say the same.
_SAME = 0.6
_LEAST_SHARED = 3
_ENTRIES_PER_SEARCH = 1_000
_COMPARED = 4
_MOST_SENTENCES = 40
_NO_TOPIC = frozenset((NUMBER,))

Stems = frozenset[str]


class PassageMatch(NamedTuple):
    """In `conflict`, `one` is the record and `other` is the passage."""

    passage: Passage
    score: float
    conflict: Conflict | None


class Instructed(NamedTuple):
    said: PassageMatch | None = None
    reversed: PassageMatch | None = None
    near: Sequence[Passage] = ()  # those that share the most terms with it, however few


def _parts(sentences: tuple[Sentence, ...]) -> list[Stems]:
    """The point of a text may be the whole of it, one sentence, or one side of a colon or semicolon."""
    parts = islice((part for sentence in sentences for part in (sentence, *sentence.halves)), _MOST_SENTENCES)
    return list(dict.fromkeys([_stems(sentences), *(part.stems - _NO_TOPIC for part in parts)]))


def _stems(sentences: tuple[Sentence, ...]) -> Stems:
    return frozenset[str]().union(*(sentence.stems for sentence in sentences)) - _NO_TOPIC


def _likeness(one: Stems, other: Stems) -> float:
    shared = len(one & other)
    is_enough = shared >= _LEAST_SHARED or (one == other and (shared > 1 or any(map(is_family, one))))
    return shared / sqrt(len(one) * len(other)) if is_enough else 0.0


class PassageIndex:
    """Compares stems sentence by sentence, since a lesson's story would drown a short passage."""

    def __init__(self) -> None:
        self._parts: dict[Passage, list[Stems]] = {}
        self._holders: dict[str, list[Passage]] = {}

    def build(self, passages: Iterable[Passage]) -> Iterator[None]:
        """Yields after each passage, so that a screen can answer keys in between."""
        for passage in passages:
            self._parts[passage] = _parts(sentences_of(passage.text))
            for stem in self._parts[passage][0]:
                self._holders.setdefault(stem, []).append(passage)
            yield

    def about(self, line: Line, leaving_out: str | None = None) -> Instructed:
        """`leaving_out` is the path of the record's own rule."""
        if not self._parts:
            return Instructed()
        near = self._scores(line, leaving_out)
        scores = {passage: score for passage, score in near.items() if score >= _SAME}
        matches = [
            PassageMatch(passage, round(score, 3), conflict_between(line, passage.text))
            for passage, score in sorted(scores.items(), key=lambda scored: (-scored[1], len(scored[0].text)))
        ]
        return Instructed(
            said=next((match for match in matches if not match.conflict), None),
            reversed=next((match for match in matches if match.conflict), None),
            near=list(near),
        )

    def _scores(self, line: Line, leaving_out: str | None) -> dict[Passage, float]:
        lesson = sentences_of(line.insight or line.subject)
        parts = [*_parts(lesson), _stems(sentences_of(line.subject))]
        stems = sorted(self._holders.keys() & (parts[0] | parts[-1]))
        rarest = sorted(map(self._holders.__getitem__, stems), key=len)
        hits = Counter(islice(chain.from_iterable(rarest), _ENTRIES_PER_SEARCH))
        likely = [
            (-n * n / len(self._parts[p][0]), p)
            for p, n in hits.items()
            if n >= min(2, len(self._parts[p][0])) and p.path != leaving_out
        ]
        return {
            passage: max(starmap(_likeness, product(parts, self._parts[passage])))
            for _, passage in sorted(likely)[:_COMPARED]
        }

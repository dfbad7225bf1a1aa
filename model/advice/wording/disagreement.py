"""How two clauses about the same thing disagree, and in which words."""

from enum import StrEnum
from typing import NamedTuple

from proposals_tui.model.advice.wording import lexicon
from proposals_tui.model.advice.wording.clauses import Clause, Sentence, Span
from proposals_tui.model.advice.wording.words import NUMBER

_PIVOTS = lexicon.CONTRASTS | {"before", "after", "vor", "nach", "bevor", "nachdem", "than", "not", "nicht"}
_PHRASE_WORDS = 4


class Difference(StrEnum):
    NEGATION = "negation"
    OPPOSITE = "opposite"
    VALUE = "value"


class Side(NamedTuple):
    """One text's part in a conflict: its sentence, and where in that the disputed words are."""

    sentence: str
    spans: tuple[Span, ...]

    @property
    def words(self) -> str:
        return " ".join(self.sentence[start:end] for start, end in self.spans)

    @property
    def phrase(self) -> str:
        """As written, from the first disputed word to the last, and on until it is four words long."""
        if not self.spans:
            return ""
        start, end = self.spans[0][0], self.spans[-1][1]
        while start and self.sentence[start - 1].isascii() and not self.sentence[start - 1].isspace():
            start -= 1
        length = max(_PHRASE_WORDS, len(self.sentence[start:end].split()))
        return " ".join(self.sentence[start:].split()[:length]).rstrip(".,;:")


class Conflict(NamedTuple):
    kind: Difference
    one: Side
    other: Side

    @property
    def quotes(self) -> tuple[str, str]:
        """The disputed words alone where they answer each other, as "never" does "always"."""
        words = self.one.words, self.other.words
        is_plain = self.kind is not Difference.NEGATION or not lexicon.ALWAYS.isdisjoint(
            map(str.lower, words)
        )
        if is_plain and len(self.one.spans) == len(self.other.spans) == 1:
            return words
        return self.one.phrase, self.other.phrase

    def turned(self) -> "Conflict":
        return Conflict(self.kind, self.other, self.one)


def conflict_at(
    kind: Difference, one: Sentence, mine: list[int], other: Sentence, theirs: list[int]
) -> Conflict:
    return Conflict(kind, Side(one.text, one.spans(mine)), Side(other.text, other.spans(theirs)))


def swapped(one: Sentence, other: Sentence) -> tuple[list[int], list[int]] | None:
    """The two terms that have changed sides around a word such as "before" or "instead"."""

    def halves(sentence: Sentence) -> tuple[dict[str, int], dict[str, int]]:
        pivots = (at for at, w in enumerate(sentence.words) if w.text in _PIVOTS)
        pivot = next(pivots, 0)
        if sentence.word(pivot - 1).text in lexicon.AUXILIARIES:
            return {}, {}
        terms = [(word.meaning, at) for at, word in enumerate(sentence.words) if word.stem]
        return {m: at for m, at in terms if at < pivot}, {m: at for m, at in terms if at > pivot}

    (my_left, my_right), (their_left, their_right) = halves(one), halves(other)
    went_right = (my_left.keys() - my_right.keys()) & (their_right.keys() - their_left.keys())
    went_left = (my_right.keys() - my_left.keys()) & (their_left.keys() - their_right.keys())
    if not (went_right and went_left):
        return None
    return (
        [my_left[term] for term in went_right] + [my_right[term] for term in went_left],
        [their_right[term] for term in went_right] + [their_left[term] for term in went_left],
    )


def disagreement(one: Clause, other: Clause) -> Conflict | None:
    """Exactly one thing must be turned round: "never disable" agrees with "enable"."""
    opposites = _opposites(one, other)
    values = _values(one, other)
    if one.denies != other.denies:
        return None if opposites or values else _denial(one, other)
    kind, pair = (Difference.OPPOSITE, opposites) if opposites else (Difference.VALUE, values)
    return pair and conflict_at(kind, one.sentence, pair[0], other.sentence, pair[1])


def _denial(one: Clause, other: Clause) -> Conflict:
    def marks(clause: Clause, rival: Clause) -> list[int]:
        words = clause.sentence.words
        own = [at for at in range(clause.start, clause.end) if words[at].text not in rival.texts]
        affirming = lexicon.AFFIRMATIONS if set(rival.texts) & {"without", "ohne", "off"} else lexicon.ALWAYS
        stance = [at for at in own if at in clause.negations or words[at].text in affirming]
        return stance or clause.negations or [at for at, w in clause.terms.items() if w.stem in rival.stems]

    return conflict_at(
        Difference.NEGATION, one.sentence, marks(one, other), other.sentence, marks(other, one)
    )


def _opposites(one: Clause, other: Clause) -> tuple[list[int], list[int]] | None:
    mine, theirs = ({(w.stem, w.reversed): at for at, w in c.terms.items()} for c in (one, other))
    turned = [(stem, way) for stem, way in mine if (stem, not way) in theirs and (stem, way) not in theirs]
    return (
        ([mine[key] for key in turned], [theirs[stem, not way] for stem, way in turned]) if turned else None
    )


def _values(one: Clause, other: Clause) -> tuple[list[int], list[int]] | None:
    """The values of one kind that stand in each other's place."""

    def own(clause: Clause, rival: Clause) -> dict[int, str]:
        reports = clause.is_story and not clause.commands
        values = {at: w for at, w in clause.terms.items() if w.value and not (reports and w.stem == NUMBER)}
        return {at: word.stem for at, word in values.items() if word.value not in rival.meanings}

    mine, theirs = own(one, other), own(other, one)
    kinds = set(mine.values()) & set(theirs.values())
    if not kinds:
        return None
    return [at for at in mine if mine[at] in kinds], [at for at in theirs if theirs[at] in kinds]

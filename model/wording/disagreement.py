"""How two clauses about the same thing disagree, and in which words."""

from enum import StrEnum
from typing import NamedTuple

from proposals_tui.model.wording import lexicon
from proposals_tui.model.wording.clauses import Clause, Sentence, Span
from proposals_tui.model.wording.words import NUMBER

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
        """Returns only the disputed words, joined by spaces."""
        return " ".join(self.sentence[start:end] for start, end in self.spans)

    @property
    def phrase(self) -> str:
        """Returns the text from the first disputed word to the last, extended to at least four words."""
        if not self.spans:
            return ""
        start, end = self.spans[0][0], self.spans[-1][1]
        while start and self.sentence[start - 1].isascii() and not self.sentence[start - 1].isspace():
            start -= 1
        length = max(_PHRASE_WORDS, len(self.sentence[start:end].split()))
        return " ".join(self.sentence[start:].split()[:length]).rstrip(".,;:")


class Conflict(NamedTuple):
    """A place where two texts disagree: in what way, and each text's words."""

    kind: Difference
    one: Side
    other: Side

    @property
    def quotes(self) -> tuple[str, str]:
        """Returns what to quote from each side.

        That is the disputed words alone where they answer each other, as "never" does "always". Otherwise it
        is a short phrase around them.
        """
        words = self.one.words, self.other.words
        says_always = any(word.lower() in lexicon.ALWAYS for word in words)
        is_plain = self.kind is not Difference.NEGATION or says_always
        if is_plain and len(self.one.spans) == len(self.other.spans) == 1:
            return words
        return self.one.phrase, self.other.phrase

    def turned(self) -> "Conflict":
        """Returns the same conflict with its two sides swapped."""
        return Conflict(self.kind, self.other, self.one)


def conflict_at(
    kind: Difference, one: Sentence, mine: list[int], other: Sentence, theirs: list[int]
) -> Conflict:
    """Returns a conflict over the words at the positions `mine` in `one`, and `theirs` in `other`."""
    return Conflict(kind, Side(one.text, one.spans(mine)), Side(other.text, other.spans(theirs)))


def _around_pivot(sentence: Sentence) -> tuple[dict[str, int], dict[str, int]]:
    """Returns the terms to the left and to the right of a word such as "before", with their positions."""
    pivots = (at for at, word in enumerate(sentence.words) if word.text in _PIVOTS)
    pivot = next(pivots, 0)
    if sentence.word(pivot - 1).text in lexicon.AUXILIARIES:
        return {}, {}
    terms = [(word.meaning, at) for at, word in enumerate(sentence.words) if word.stem]
    left = {meaning: at for meaning, at in terms if at < pivot}
    right = {meaning: at for meaning, at in terms if at > pivot}
    return left, right


def swapped(one: Sentence, other: Sentence) -> tuple[list[int], list[int]] | None:
    """Returns each sentence's positions of terms that changed sides around "before" or the like, or None."""
    my_left, my_right = _around_pivot(one)
    their_left, their_right = _around_pivot(other)
    went_right = (my_left.keys() - my_right.keys()) & (their_right.keys() - their_left.keys())
    went_left = (my_right.keys() - my_left.keys()) & (their_left.keys() - their_right.keys())
    if not (went_right and went_left):
        return None
    return (
        [my_left[term] for term in went_right] + [my_right[term] for term in went_left],
        [their_right[term] for term in went_right] + [their_left[term] for term in went_left],
    )


def disagreement(one: Clause, other: Clause) -> Conflict | None:
    """Returns the conflict between two clauses about the same thing, or None if they agree.

    Exactly one thing must be turned round: "never disable" agrees with "enable".
    """
    opposites = _opposites(one, other)
    values = _values(one, other)
    if one.denies != other.denies:
        if opposites or values:
            return None
        mine, theirs = _stance(one, other), _stance(other, one)
        return conflict_at(Difference.NEGATION, one.sentence, mine, other.sentence, theirs)
    if opposites:
        return conflict_at(Difference.OPPOSITE, one.sentence, opposites[0], other.sentence, opposites[1])
    if values:
        return conflict_at(Difference.VALUE, one.sentence, values[0], other.sentence, values[1])
    return None


def _stance(clause: Clause, rival: Clause) -> list[int]:
    """Returns the positions of the words by which a clause denies what its rival affirms, or the reverse."""
    words = clause.sentence.words
    affirming = lexicon.ALWAYS
    if set(rival.texts) & {"without", "ohne", "off"}:
        affirming = lexicon.AFFIRMATIONS
    own = [at for at in range(clause.start, clause.end) if words[at].text not in rival.texts]
    stance = [at for at in own if at in clause.negations or words[at].text in affirming]
    if stance:
        return stance
    if clause.negations:
        return clause.negations
    return [at for at, word in clause.terms.items() if word.stem in rival.stems]


def _opposites(one: Clause, other: Clause) -> tuple[list[int], list[int]] | None:
    """Returns each clause's positions of the words whose opposite the other has, or None."""
    mine = {(word.stem, word.reversed): at for at, word in one.terms.items()}
    theirs = {(word.stem, word.reversed): at for at, word in other.terms.items()}
    turned = [(stem, way) for stem, way in mine if (stem, not way) in theirs and (stem, way) not in theirs]
    if not turned:
        return None
    return [mine[key] for key in turned], [theirs[stem, not way] for stem, way in turned]


def _values(one: Clause, other: Clause) -> tuple[list[int], list[int]] | None:
    """Returns each clause's positions of differing values of one kind, such as npm and pnpm, or None."""

    def own(clause: Clause, rival: Clause) -> dict[int, str]:
        """Returns, by position, the stem of each value that the clause has and its rival lacks."""
        reports = clause.is_story and not clause.commands
        values = {at: w for at, w in clause.terms.items() if w.value and not (reports and w.stem == NUMBER)}
        return {at: word.stem for at, word in values.items() if word.value not in rival.meanings}

    mine, theirs = own(one, other), own(other, one)
    kinds = set(mine.values()) & set(theirs.values())
    if not kinds:
        return None
    return [at for at in mine if mine[at] in kinds], [at for at in theirs if theirs[at] in kinds]

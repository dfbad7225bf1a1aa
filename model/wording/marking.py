"""Which words to mark when two texts stand side by side."""

from itertools import pairwise
from typing import NamedTuple

from proposals_tui.model.wording.clauses import Span
from proposals_tui.model.wording.conflicts import conflict_between
from proposals_tui.model.wording.disagreement import Conflict, Side
from proposals_tui.model.wording.words import Part, Word, token_pattern, word_of


class Marks(NamedTuple):
    """The spans of characters to mark in one of two texts. Neighbouring words make one span."""

    own: list[Span]  # the words that the other text lacks
    opposed: list[Span]  # the words against which it says the opposite


def marked_words(one: str, other: str, conflict: Conflict | None = None) -> tuple[Marks, Marks]:
    """Returns what differs in each of two texts.

    Words are compared wherever they stand, since agents who say the same say it in another order. Pass the
    `conflict` of the records that these are fields of, as their score may have shown more.
    """
    if not (conflict and (conflict.one.sentence in one or conflict.other.sentence in other)):
        conflict = conflict_between(one, other)
    mine, theirs = _marks(one, other), _marks(other, one)
    if not conflict:
        return mine, theirs
    return (
        mine._replace(opposed=_joined(one, mine.opposed + _disputed(one, conflict.one))),
        theirs._replace(opposed=_joined(other, theirs.opposed + _disputed(other, conflict.other))),
    )


def _marks(text: str, other: str) -> Marks:
    mine, theirs = _words(text), [_sense(word) for word in _words(other).values()]
    said, said_in_turn = set(theirs), set(pairwise(theirs))
    own, opposed = [], []
    before = None
    for span, word in mine.items():
        sense, opposite = _sense(word), (word.meaning, not word.reversed)
        if sense not in said:
            own.append(span)
        # Where both texts have "true" and "false", the word before tells which is said of what.
        is_swapped = (before, opposite) in said_in_turn and (before, sense) not in said_in_turn
        if is_swapped or (sense not in said and opposite in said):
            opposed.append(span)
        before = sense
    return Marks(_joined(text, own), _joined(text, opposed))


def _sense(word: Word) -> tuple[str, bool]:
    """Returns what two words share if they say the same. All negations do, and opposites don't."""
    return word.meaning, word.reversed


def _words(text: str) -> dict[Span, Word]:
    """Returns the words that carry the text's meaning, by where each stands."""
    words = {token.span(): word_of(token[0]) for token in token_pattern().finditer(text)}
    return {span: word for span, word in words.items() if word.part in (Part.TERM, Part.NEGATION)}


def _disputed(text: str, side: Side) -> list[Span]:
    """Returns where this side's disputed words stand in the text, if its sentence is there."""
    at = text.find(side.sentence)
    if at < 0:
        return []
    return [(at + start, at + end) for start, end in side.spans]


def _joined(text: str, spans: list[Span]) -> list[Span]:
    """Returns the spans with neighbours merged, where at most a space, a hyphen or a dot parts them."""
    runs: list[Span] = []
    for start, end in sorted(spans):
        if runs and text[runs[-1][1] : start] in ("", " ", "-", "."):
            start, earlier_end = runs.pop()
            end = max(end, earlier_end)
        runs.append((start, end))
    return runs

"""Which words to mark when two texts stand side by side."""

from itertools import pairwise
from typing import NamedTuple

from proposals_tui.model.wording.clauses import Span
from proposals_tui.model.wording.conflicts import conflict_between
from proposals_tui.model.wording.disagreement import Conflict, Side
from proposals_tui.model.wording.words import Part, token_pattern, word_of


class Marks(NamedTuple):
    """The spans of characters to mark in one of two texts. Neighbouring words make one span."""

    own: list[Span]  # the words that the other text lacks, with the small words between them
    opposed: list[Span]  # the words against which it says the opposite


class _Sense(NamedTuple):
    """Opposites, such as true and false, have one meaning, and one of them is reversed."""

    meaning: str
    is_reversed: bool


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
    mine, theirs = _senses(text), list(_senses(other).values())
    said, said_in_turn = set(theirs), set(pairwise(theirs))
    own: list[Span] = []
    opposed = []
    before = _Sense("", False)
    for span, sense in mine.items():
        opposite = sense._replace(is_reversed=not sense.is_reversed)
        if sense not in said:
            is_in_a_run = own and before not in said
            own.append((own.pop()[0], span[1]) if is_in_a_run else span)
        # Where both texts have "true" and "false", the word before tells which is said of what.
        is_swapped = (before, opposite) in said_in_turn and (before, sense) not in said_in_turn
        if is_swapped or (sense not in said and opposite in said):
            opposed.append(span)
        before = sense
    return Marks(own, _joined(text, opposed))


def _senses(text: str) -> dict[Span, _Sense]:
    """Returns what each word says that carries meaning, by where it stands."""
    tokens = ((token.span(), word_of(token[0])) for token in token_pattern().finditer(text))
    words = [(span, word) for span, word in tokens if word.part in (Part.TERM, Part.NEGATION)]
    senses = {span: _Sense(word.meaning, word.reversed) for span, word in words}
    for (span, word), (_, denied) in pairwise(words):
        if word.part is Part.NEGATION:  # two texts share one only if they deny the same
            senses[span] = _Sense(f"not {denied.meaning}", denied.reversed)
    return senses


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

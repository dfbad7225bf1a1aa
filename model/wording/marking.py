"""Which words to mark when two texts stand side by side."""

from enum import StrEnum
from typing import NamedTuple

from proposals_tui.model.wording.clauses import Span
from proposals_tui.model.wording.conflicts import conflict_between
from proposals_tui.model.wording.disagreement import Conflict, Side
from proposals_tui.model.wording.words import Word, token_pattern, word_of

_MOSTLY_THE_SAME = 0.6


class Marks(StrEnum):
    DISAGREE = "disagree"
    DIFFER = "differ"
    SHARED = "shared"


class Marking(NamedTuple):
    """The spans of characters to mark in two texts, and what the marks mean.

    Neighbouring words make one span.
    """

    meaning: Marks
    one: list[Span]
    other: list[Span]


def marked_words(one: str, other: str, conflict: Conflict | None = None) -> Marking:
    """Returns which words to mark in two texts: those that disagree, those that differ, or those shared.

    Words are compared wherever they stand, since agents who say the same say it in another order. Pass the
    `conflict` of the records that these are fields of, as their score may have shown more.
    """
    if not (conflict and (conflict.one.sentence in one or conflict.other.sentence in other)):
        conflict = conflict_between(one, other)
    if conflict:
        return Marking(Marks.DISAGREE, _disputed(one, conflict.one), _disputed(other, conflict.other))
    mine, theirs = _words(one), _words(other)
    shared = {word.text for word in mine.values()} & {word.text for word in theirs.values()}
    differing = [[span for span, word in side.items() if word.text not in shared] for side in (mine, theirs)]
    if sum(map(len, differing)) <= (1 - _MOSTLY_THE_SAME) * (len(mine) + len(theirs)):
        return Marking(Marks.DIFFER, _joined(one, differing[0]), _joined(other, differing[1]))
    shared = {word.meaning for word in mine.values()} & {word.meaning for word in theirs.values()} - {""}
    common = [[span for span, word in side.items() if word.meaning in shared] for side in (mine, theirs)]
    return Marking(Marks.SHARED, _joined(one, common[0]), _joined(other, common[1]))


def _words(text: str) -> dict[Span, Word]:
    """Returns the text's words, without punctuation, by where each stands."""
    tokens = token_pattern().finditer(text)
    return {token.span(): word_of(token[0]) for token in tokens if token[0].strip(" ,;:=()—–-")}


def _disputed(text: str, side: Side) -> list[Span]:
    """Returns where this side's disputed words stand in the text, if its sentence is there."""
    at = text.find(side.sentence)
    if at < 0:
        return []
    return _joined(text, [(at + start, at + end) for start, end in side.spans])


def _joined(text: str, spans: list[Span]) -> list[Span]:
    """Returns the spans with neighbours merged, where at most a space, a hyphen or a dot parts them."""
    runs: list[Span] = []
    for start, end in spans:
        if runs and text[runs[-1][1] : start] in ("", " ", "-", "."):
            start = runs.pop()[0]
        runs.append((start, end))
    return runs

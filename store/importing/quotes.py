"""Checks that an agent's quotes are real, and that its lessons don't copy the person's words."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from proposals_tui.model.records.identity import canonical
from proposals_tui.store.importing.pieces import Piece

# A shorter quote would be found in almost any text. It is in bytes, so that four Chinese characters do.
SHORTEST_QUOTE = 10
COPIED_WORDS = 10
_NOT_A_LETTER = re.compile(r"[\W_]+")
# In a script without spaces, each character counts as a word.
_WORD = re.compile(r"[\u2e80-\u9fff]|[^\s\u2e80-\u9fff-]+")
# An agent reads the texts as JSON, and may copy an escape as it stands.
_JSON_ESCAPE = re.compile(r"\\[nrt]|\\u0040")

_OPENING_MARKS = '([{<`*"“'
_CLOSING_MARKS = re.compile(r'[^\w\s]{0,8}[)\]}>`*"”]')


class Quote(NamedTuple):
    """Marks the place in a piece that an agent has quoted."""

    piece: Piece
    start: int
    end: int

    @property
    def text(self) -> str:
        return " ".join(self.piece.text[self.start : self.end].split())

    def in_context(self, margin: int) -> str:
        """Returns the quote with up to `margin` characters on either side, and "…" where more follows."""
        whole = self.piece.text
        before, after = whole[: self.start], whole[self.end :]
        if len(before) > margin:
            before = "…" + before[-margin:]
        if len(after) > margin:
            after = after[:margin] + "…"
        return " ".join((before + whole[self.start : self.end] + after).split())


class Quotable:
    """Finds quotes in the pieces of one call. Case, spacing and punctuation make no difference."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        self._letters = [(piece, _letters_of(piece.text)) for piece in pieces]

    def find(self, quotes: Sequence[str]) -> list[Quote]:
        """Returns one place for each piece that really holds one of the quotes."""
        found: dict[Piece, Quote] = {}
        for quote in quotes:
            for spelling in dict.fromkeys([quote, _JSON_ESCAPE.sub(" ", quote)]):
                for place in self._places_of(_letters_of(spelling)):
                    found.setdefault(place.piece, place)
        return list(found.values())

    def _places_of(self, wanted: str) -> Iterator[Quote]:
        if not wanted:
            return
        is_short = len(wanted.encode()) < SHORTEST_QUOTE
        for piece, letters in self._letters:
            # A correction may be as short as "use pnpm". One word, such as "yes", says nothing.
            if is_short and (letters != wanted or len(piece.text.split()) < 2):
                continue
            first = letters.find(wanted)
            if first >= 0:
                yield _quote_at(piece, first, len(wanted))


def _letters_of(text: str) -> str:
    """Returns the text's letters and digits, without case."""
    return _NOT_A_LETTER.sub("", text.casefold())


def _quote_at(piece: Piece, first: int, count: int) -> Quote:
    """Returns the place in the piece that holds `count` of its letters, from letter number `first`."""
    positions: list[int] = []
    for position, character in enumerate(piece.text):
        positions += [position] * len(_letters_of(character))  # "ß" gives two
        if len(positions) >= first + count:
            break
    return _with_its_marks(Quote(piece, positions[first], positions[first + count - 1] + 1))


def _with_its_marks(quote: Quote) -> Quote:
    """Returns the quote with the brackets and backticks that touch its ends, so that none is left open."""
    text, start, end = quote.piece.text, quote.start, quote.end
    while start > 0 and text[start - 1] in _OPENING_MARKS:
        start -= 1
    closing = _CLOSING_MARKS.match(text, end)
    if closing:
        end = closing.end()
    return Quote(quote.piece, start, end)


class OwnWords:
    """Knows every run of ten words in the pieces, to tell whether a text copies one."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        self._runs = {run for piece in pieces for run in _runs_in(piece.text)}

    def are_copied_in(self, text: str) -> bool:
        return not self._runs.isdisjoint(_runs_in(text))


def _runs_in(text: str) -> list[tuple[str, ...]]:
    words = [_letters_of(word) for word in _WORD.findall(canonical(text))]
    words = [word for word in words if word]
    return [tuple(words[at : at + COPIED_WORDS]) for at in range(len(words) - COPIED_WORDS + 1)]

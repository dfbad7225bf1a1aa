"""Shares out among calls the texts that an agent is to read."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from proposals_tui.model.records.text import strip_hidden
from proposals_tui.model.safety.secrets import mask

_BYTES_AROUND_A_PIECE = 40  # its JSON keys, and its date or source


class Piece(NamedTuple):
    """Holds one note or one prompt, or a part of a long one."""

    key: str  # the same for all parts of one note or prompt
    text: str

    @property
    def size(self) -> int:
        """Returns the length of the text in bytes."""
        return _size_of(self.text)


def masked(piece: Piece) -> Piece:
    """Returns the piece with its secrets masked, and without hidden characters."""
    return Piece(piece.key, mask(strip_hidden(piece.text)))


def in_calls(pieces: Iterable[Piece], room: int) -> list[list[Piece]]:
    """Returns the pieces in order, in groups of about `room` bytes. No text is cut."""
    calls: list[list[Piece]] = []
    left = 0
    for piece in pieces:
        for text in _parts_of(piece.text, room):
            part = Piece(piece.key, text)
            if not calls or part.size > left:
                calls.append([])
                left = room
            calls[-1].append(part)
            left -= part.size + _BYTES_AROUND_A_PIECE
    return calls


def _parts_of(text: str, room: int) -> Iterator[str]:
    """Yields the text in parts of at most `room` bytes."""
    while _size_of(text[: room + 1]) > room:
        end = room
        while _size_of(text[:end]) > room:
            end = end * 9 // 10
        end = _best_break(text, end)
        yield text[:end]
        text = text[end:]
    yield text


def _best_break(text: str, end: int) -> int:
    """Returns where to divide the text, not far before `end`: at a heading, a paragraph, a line or a word."""
    for mark in ("\n#", "\n\n", "\n", " "):
        position = text.rfind(mark, end // 2, end)
        if position >= 0:
            return position + 1
    return end


def _size_of(text: str) -> int:
    return len(text.encode(errors="replace"))

"""Defines what a source of lessons offers. The two sources are in notes.py and past_prompts.py."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence, Set
from math import ceil
from typing import ClassVar

from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import counted
from proposals_tui.model.records.triggers import NO_TRIGGERS, Triggers
from proposals_tui.model.result import Result
from proposals_tui.store.importing.pieces import Piece, in_calls
from proposals_tui.store.importing.quotes import Quote

ALSO_SENT = (
    "The project's lessons, past discards and your instruction files go along, so that none is repeated. "
    "Secrets are masked. The agent may read the project's files by itself."
)


class Source(ABC):
    """Holds texts for an agent to read. Making one reads files, but sends nothing."""

    noun: ClassVar[str]  # for one piece
    task_file: ClassVar[str]  # beside this module. It tells the agent what to look for
    heading: ClassVar[str]  # of the section that holds the pieces
    room: ClassVar[int]  # in bytes, for the pieces of one call
    is_private: ClassVar[bool]  # whether its wording must stay out of the shared files

    pieces: list[Piece]
    said: Result  # what was left out, and why

    @property
    def amount(self) -> str:
        """Returns how much there is to send, as in "152 prompts (137 kB)"."""
        size = sum(piece.size for piece in self.pieces)
        return f"{counted(len(self.pieces), self.noun)} ({ceil(size / 1000):,} kB)"

    @property
    def likely_calls(self) -> int:
        """Returns how many calls it takes to send it all. Masking its secrets may change that a little."""
        return len(in_calls(self.pieces, self.room))

    @abstractmethod
    def row(self, piece: Piece) -> Record:
        """Returns a piece as the agent is sent it."""

    @abstractmethod
    def evidence(self, quotes: Sequence[Quote]) -> str:
        """Returns the evidence of a lesson that rests on these quotes."""

    def is_private_at(self, quote: Quote) -> bool:
        """Says whether the quoted text is one that the project does not share."""
        return self.is_private

    def scope_at(self, quote: Quote) -> Triggers:
        """Returns what the quoted text's author has tied it to."""
        return NO_TRIGGERS

    @abstractmethod
    def remember(self, read: Set[str], lessons: Mapping[Line, Sequence[Quote]]) -> None:
        """Keeps what later runs need, given the keys of the pieces that were read. May raise OSError."""

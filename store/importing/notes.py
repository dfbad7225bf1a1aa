"""Reads notes as a source of lessons, for `import --distil`."""

from collections.abc import Mapping, Sequence, Set
from pathlib import Path

from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import counted, shortened
from proposals_tui.model.records.triggers import Triggers
from proposals_tui.store.commit.workspace import Workspace
from proposals_tui.store.importing.already_read import key_of
from proposals_tui.store.importing.distilled import distilled_notes
from proposals_tui.store.importing.importing import Importing
from proposals_tui.store.importing.pieces import Piece
from proposals_tui.store.importing.quotes import Quote
from proposals_tui.store.importing.source import Source

_LONGEST_QUOTE = 300


class Notes(Source):
    noun = "note file"
    task_file = "notes.md"
    heading = "Notes"
    room = 40_000  # notes are dense, and a call gives only so many lessons
    is_private = False

    def __init__(self, files: Workspace, paths: Sequence[Path]) -> None:
        """Reads the same files as `import` does for these paths."""
        self._files = files
        notes, self.said = Importing(files).whole_notes(*paths)
        self._notes = {str(number): note for number, note in enumerate(notes)}
        self.pieces = [Piece(key, note.text) for key, note in self._notes.items()]
        if not notes:
            self.said.notes.append("There are no notes to distil.")

    def row(self, piece: Piece) -> Record:
        return {"source": self._notes[piece.key].source, "text": piece.text}

    def evidence(self, quotes: Sequence[Quote]) -> str:
        first, *others = dict.fromkeys(self._notes[quote.piece.key].origin for quote in quotes)
        evidence = f"From {first}. Distilled from “{shortened(quotes[0].text, _LONGEST_QUOTE)}”."
        if others:
            evidence += f" {counted(len(others), 'more note')} said so too."
        return evidence

    def is_private_at(self, quote: Quote) -> bool:
        return self._notes[quote.piece.key].is_private

    def scope_at(self, quote: Quote) -> Triggers:
        return self._notes[quote.piece.key].scope

    def remember(self, read: Set[str], lessons: Mapping[Line, Sequence[Quote]]) -> None:
        """Notes which files were distilled. A second run still reads them, and may find further lessons."""
        if read:
            keys = [key_of(self._notes[key].text) for key in read]
            distilled_notes(self._files).add(keys, [line.id for line in lessons])

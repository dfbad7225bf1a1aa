"""Queueing notes that agents have already written. Their files are only ever read."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from proposals_tui.model.advice.cited.citations import Cite, cited_places
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.notes.links import is_pointed_to
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.triggers import NO_TRIGGERS, Triggers
from proposals_tui.model.result import Result
from proposals_tui.store.commit.workspace import Workspace
from proposals_tui.store.errors import StoreError
from proposals_tui.store.importing.memory import memory_folders
from proposals_tui.store.importing.new_notes import NewNotes
from proposals_tui.store.importing.note_files import NoteFile, NoteFiles
from proposals_tui.store.importing.queueing import queue_drafts

if TYPE_CHECKING:
    from proposals_tui.store.git.repository import Repository


class WholeNote(NamedTuple):
    """Holds one file of notes, neither divided nor cut."""

    source: str  # such as "tasks/lessons.md"
    text: str
    scope: Triggers
    origin: str  # what follows "From " in a record's evidence, such as "Claude's note clock.md"
    is_private: bool


class Importing:
    """Reads files of notes, and queues those notes that are new to the project."""

    def __init__(self, files: Workspace) -> None:
        self._files = files

    def new_notes(self, snapshot: Snapshot, paths: Sequence[Path] = ()) -> tuple[list[Line], Result]:
        """Returns the notes that are neither queued nor decided, and a result that says what was left out.

        Without paths, they are those of Claude's memory.
        """
        said = Result()
        files = list(NoteFiles(self._files.root, paths, said))
        return self._new_among(files, snapshot, said), said

    def _new_among(self, files: list[NoteFile], snapshot: Snapshot, said: Result) -> list[Line]:
        if not files:
            return []
        entries = self._files.journal.readable()
        decided = [entry.id for entry in entries if entry.stands and entry.change.action.decides]
        new = NewNotes(snapshot, decided, said, time.time())
        for file in files:
            new.add(file)
        new.finish()
        return list(new.lines.values())

    def run(self, *paths: Path, repository: "Repository", dry_run: bool = False) -> Result:
        """Queues the new notes at these paths, or else those of Claude's memory, as one undo."""
        self._require_notes(paths)
        snapshot = self._files.begin(dry_run)
        said = Result(dry_run=dry_run)
        files = list(NoteFiles(self._files.root, paths, said))
        lines = self._new_among(files, snapshot, said)
        if not lines:
            said.notes.append("There are no new notes.")
            return said
        cites = repository.cites(lines, search=False)
        sources = {file.path for file in files}
        exported = {lesson.note.id for file in files for lesson in file.document.exported}
        tied = [line if line.id in exported else self._tied(line, cites[line], sources) for line in lines]
        result = queue_drafts(self._files, tied, dry_run=dry_run)
        result.notes += said.notes
        result.skipped += said.skipped
        return result

    def _tied(self, line: Line, cites: Sequence[Cite], sources: set[Path]) -> Line:
        """Returns the note tied to the files that it cites, unless they only hold more notes."""
        if line.triggers:  # its author has said where it applies
            return line
        text = f"{line.insight} {line.evidence}"
        about = [
            cite
            for cite in cites
            if cite.path and not (self._files.root / cite.path in sources or is_pointed_to(cite.path, text))
        ]
        places = NO_TRIGGERS.topped_up(cited_places(line, about, globs_work=True))
        return Line.of(line.record | places.as_fields())

    def whole_notes(self, *paths: Path) -> tuple[list[WholeNote], Result]:
        """Returns the files that `run` would read, and a result that says what was left out of them."""
        self._require_notes(paths)
        notes, said = [], Result()
        for file in NoteFiles(self._files.root, paths, said):
            if text := file.document.whole_text():
                notes.append(WholeNote(file.source, text, file.scope, file.origin, file.is_private))
        return notes, said

    def _require_notes(self, paths: Sequence[Path]) -> None:
        root = self._files.root
        if not paths and not memory_folders(root):
            raise StoreError(
                f"Claude Code has no memory of {root}. Name a folder of notes, or a Markdown file."
            )

"""Queueing notes that agents have already written. Their files are only ever read."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from proposals_tui.model.actions.intake import already_held, import_note, is_known
from proposals_tui.model.advice.cited.citations import cited_paths
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.records.editing import with_fields
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.notes import as_proposal, notes_in
from proposals_tui.model.records.triggers import without_braces
from proposals_tui.model.result import Result
from proposals_tui.store.agents.memory import memory_folders
from proposals_tui.store.agents.note_files import NoteFiles
from proposals_tui.store.errors import StoreError
from proposals_tui.store.facade.workspace import Workspace


class WholeNote(NamedTuple):
    """One file of notes, neither divided nor cut."""

    source: str  # such as "tasks/lessons.md"
    text: str
    globs: list[str]
    origin: str  # what follows "From " in a record's evidence, such as "Claude's note clock.md"


class Importing:
    def __init__(self, files: Workspace) -> None:
        self._files = files

    def new_notes(self, snapshot: Snapshot, paths: Sequence[Path] = ()) -> tuple[list[Line], Result]:
        """Those that are neither queued nor decided, and what there is to say. By default, Claude's."""
        now, said = time.time(), Result()
        found, loaded = dict[str, Line](), []
        decided = {
            one.id for one in self._files.journal.readable() if one.stands and one.change.action.decides
        }
        for file, source, folder, text, _ in NoteFiles(self._files.root, paths, said):
            notes, left_out = notes_in(text)
            said.notes += (
                [f"Left out of {source}: {left_out}." if notes else f"Left out {source}: {left_out}."]
                if left_out
                else []
            )
            known = len(found)
            for note in notes:
                record, cut = as_proposal(note, source, bool(folder), now)
                line = Line.of(record)
                if not (
                    line.id in decided
                    or line.id in found
                    or is_known(snapshot, line)
                    or already_held(snapshot, line, now)
                ):
                    found[line.id] = line
                    said.notes += [cut] if cut else []
            if folder and len(found) > known:
                loaded.append(str(file))
        said.notes += (
            [f"Discarding a note does not stop Claude from loading it: {', '.join(loaded)}"] if loaded else []
        )
        return list(found.values()), said

    def run(self, *paths: Path, dry_run: bool = False) -> Result:
        files = self._files
        self._require_notes(paths)
        lines, said = self.new_notes(files.begin(dry_run), paths)
        files.advisor.look_up(lines, search=False)
        tied = (
            Line.of(
                with_fields(
                    line.record, {"file_paths": cited_paths(line, files.advisor.known_cites(line) or ())}
                )
            )
            for line in lines
        )
        result = files.apply(import_note, tied, dry_run) if lines else Result(dry_run=dry_run)
        result.notes += said.notes if lines else [*said.notes, "There are no new notes."]
        result.skipped += said.skipped
        return result

    def whole_notes(self, *paths: Path) -> tuple[list[WholeNote], Result]:
        """Returns the files that `run` would read, and a result that says what was left out of them."""
        self._require_notes(paths)
        notes, said = [], Result()
        for file in NoteFiles(self._files.root, paths, said):
            if text := file.document.whole_text():
                notes.append(WholeNote(file.source, text, without_braces(file.document.globs), file.origin))
        return notes, said

    def _require_notes(self, paths: Sequence[Path]) -> None:
        root = self._files.root
        if not paths and not memory_folders(root):
            raise StoreError(
                f"Claude Code has no memory of {root}. Name a folder of notes, or a Markdown file."
            )

"""Queueing notes that agents have already written. Their files are only ever read."""

import time
from collections.abc import Sequence
from pathlib import Path

from proposals_tui.model.actions.intake import already_held, import_note, is_known
from proposals_tui.model.advice.cited.citations import cited_paths
from proposals_tui.model.codes import SkipCode
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.records.editing import with_fields
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.notes import as_proposal, notes_in
from proposals_tui.model.result import Result, Skipped
from proposals_tui.store.agents.memory import memory_folders, note_files
from proposals_tui.store.errors import StoreError, explain
from proposals_tui.store.facade.workspace import Workspace


class Importing:
    def __init__(self, files: Workspace) -> None:
        self._files = files

    def new_notes(self, snapshot: Snapshot, paths: Sequence[Path] = ()) -> tuple[list[Line], Result]:
        """Those that are neither queued nor decided, and what there is to say. By default, Claude's."""
        root, now, said = self._files.root, time.time(), Result()
        memory, found, loaded = memory_folders(root), dict[str, Line](), []
        if not (paths or memory):
            return [], said
        decided = {
            one.id for one in self._files.journal.readable() if one.stands and one.change.action.decides
        }
        for file in (file for path in paths or memory for file in note_files(path.resolve())):
            folder = next((one.resolve() for one in memory if file.is_relative_to(one.resolve())), None)
            # Never a path outside the project, which would name the user.
            source = str(file.relative_to(folder or (root if file.is_relative_to(root) else file.parent)))
            try:
                notes, left_out = notes_in(file.read_text("utf-8-sig"))
            except (OSError, UnicodeError) as error:
                why = (
                    explain(error)
                    if isinstance(error, OSError)
                    else "it is not UTF-8. Save it so, and try again"
                )
                said.skipped.append(Skipped("", SkipCode.UNREADABLE, f"Can't read {file}: {why}."))
                continue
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
        if not (paths or memory_folders(files.root)):
            raise StoreError(
                f"Claude Code has no memory of {files.root}. Name a folder of notes, or a Markdown list."
            )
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

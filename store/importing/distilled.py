"""Remembers which notes have been distilled, so that the screen stops offering them for import."""

from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.result import Result
from proposals_tui.store.commit.workspace import Workspace
from proposals_tui.store.importing.already_read import AlreadyRead, key_of
from proposals_tui.store.importing.importing import Importing
from proposals_tui.store.importing.note_files import NoteFiles


def distilled_notes(files: Workspace) -> AlreadyRead:
    """Returns the record of the note files that have been distilled, each by the hash of its whole text."""
    return AlreadyRead(files, "distilled_notes.json")


def count_new_notes(files: Workspace, snapshot: Snapshot) -> int:
    """Returns how many notes of Claude's memory have been neither imported nor distilled."""
    distilled = distilled_notes(files).keys()
    paths = []  # none stands for the whole of the memory
    if distilled:
        for file in NoteFiles(files.root, [], Result()):
            if key_of(file.document.whole_text()) not in distilled:
                paths.append(file.path)
        if not paths:
            return 0
    notes, _ = Importing(files).new_notes(snapshot, paths)
    return len(notes)

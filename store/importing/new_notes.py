"""Choosing the notes that are new to a project, and saying what else their files hold."""

from collections.abc import Iterable

from proposals_tui.model.actions.intake import already_held
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import SHARED
from proposals_tui.model.notes.division import divide
from proposals_tui.model.notes.earlier import EarlierImport
from proposals_tui.model.notes.note import Note, Proposed, as_proposal
from proposals_tui.model.records.limits import MOST_GLOBS
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.private_drafts import PRIVATE
from proposals_tui.model.records.text import counted, listed, shortened
from proposals_tui.model.records.triggers import trigger_faults, without_braces
from proposals_tui.model.result import Result
from proposals_tui.model.safety.secrets import MASK, mask
from proposals_tui.store.importing.note_files import NoteFile


class NewNotes:
    """Collects in `lines` the proposals for notes that are neither queued nor decided."""

    def __init__(self, snapshot: Snapshot, decided_ids: Iterable[str], said: Result, now: float) -> None:
        self._snapshot = snapshot
        self._said = said
        self._now = now
        known: list[Line] = []
        for role in SHARED:
            known += snapshot.tables[role].records
        self._known_ids = {*decided_ids, *(line.id for line in known)}
        self._imported = [line for line in known if line.evidence.startswith("From ")]
        self._subjects = {line.subject for line in self._imported}
        self._loaded_by_claude: list[str] = []
        self._with_secrets: list[str] = []
        self._cut: list[tuple[str, Proposed]] = []
        self.lines: dict[str, Line] = {}

    def add(self, file: NoteFile) -> None:
        """Takes the new notes of one file."""
        notes, left_out, fields = divide(file.document)
        for what, texts in left_out.items():
            self._said.notes.append(f"Left out of {file.source}: {what} ({listed(map(_quoted, texts))}).")
        notes = [note for note in notes if note.id not in self._known_ids]
        notes = self._not_imported_earlier(notes, file)
        if not notes:
            return
        globs = self._usable_globs(file)
        for note in notes:
            if note.id in self.lines:
                self._widen(note.id, globs)
            else:
                self._add_note(note, file, fields, globs)
        if file.is_claudes:
            self._loaded_by_claude.append(str(file.path))

    def _add_note(self, note: Note, file: NoteFile, fields: str, globs: list[str]) -> None:
        proposed = as_proposal(note, file.origin, fields, self._subjects, self._now)
        if globs:
            proposed.record["file_globs"] = globs
        if file.is_private:
            proposed.record[PRIVATE] = True
        line = Line.of(proposed.record)
        if already_held(self._snapshot, line, self._now):
            return
        self.lines[line.id] = line
        self._subjects.add(line.subject)
        if MASK in line.insight + line.evidence and MASK not in file.text:
            self._with_secrets.append(file.source)
        if proposed.overflow:
            self._cut.append((file.source, proposed))

    def _widen(self, id_: str, globs: list[str]) -> None:
        """Ties a note that two rule files hold to the files of both."""
        line = self.lines[id_]
        record = dict(line.record)
        if line.globs and globs:
            record["file_globs"] = list(dict.fromkeys(line.globs + globs))[:MOST_GLOBS]
        else:
            record.pop("file_globs", None)  # one of them is for any task
        self.lines[id_] = Line.of(record)

    def _not_imported_earlier(self, notes: list[Note], file: NoteFile) -> list[Note]:
        if not notes or not self._known_ids:
            return notes
        whole_texts = []
        for line in self._imported:
            if line.evidence.startswith(f"From {file.origin}."):
                whole_texts.append(f"{line.insight} {line.evidence.partition('It goes on: ')[2]}")
        earlier = EarlierImport(file.text, self._known_ids, whole_texts)
        new = [note for note in notes if not earlier.holds(note)]
        if len(new) < len(notes):
            held = counted(len(notes) - len(new), "note")
            self._said.notes.append(f"Left out of {file.source}: {held} that an earlier import offered.")
        return new

    def _usable_globs(self, file: NoteFile) -> list[str]:
        usable: list[str] = []
        unusable = []
        for glob in without_braces(file.document.globs):
            if len(usable) == MOST_GLOBS or trigger_faults({"file_globs": [glob]}):
                unusable.append(glob)
            else:
                usable.append(glob)
        if unusable:
            limit = f"A lesson holds up to {MOST_GLOBS}, and none with “..”"
            self._said.notes.append(f"Left out of {file.source}: the globs {listed(unusable)}. {limit}.")
        return usable

    def finish(self) -> None:
        """Says what holds for several files together."""
        if self._cut:
            self._said.notes += _too_long(self._cut)
        if self._with_secrets:
            sources = listed(self._with_secrets)
            self._said.notes.append(
                f"Masked what looks like a credential. The original still has it: {sources}"
            )
        if self._loaded_by_claude:
            files = listed(self._loaded_by_claude)
            self._said.notes.append(f"Discarding a note does not stop Claude from loading it: {files}")


def _quoted(text: str) -> str:
    """Returns the start of a text, for a message."""
    return f"“{shortened(mask(text))}”"


def _too_long(cut: list[tuple[str, Proposed]]) -> list[str]:
    """Returns the sentences on notes that overflow their insights. Each one that loses text is named."""
    sources = listed(source for source, _ in cut)
    overflow = sum(proposed.overflow - proposed.lost for _, proposed in cut)
    sentences = [
        f"{counted(len(cut), 'note')} did not fit in an insight ({sources}): "
        f"{overflow:,} characters are in the evidence, which agents don't get. "
        "`import --distil` has your agent turn long notes into short lessons."
    ]
    for source, proposed in cut:
        if proposed.lost:
            label = Line.of(proposed.record).label
            sentences.append(
                f"The last {proposed.lost:,} characters of {label} stay in the original: {source}"
            )
    return sentences

"""Choosing the notes that are new to a project, and saying what else their files hold."""

from collections.abc import Iterable

from proposals_tui.model.actions.intake import already_held
from proposals_tui.model.delivery.lesson import SHORTEST_ID
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import SHARED, USERS
from proposals_tui.model.notes.division import divide
from proposals_tui.model.notes.earlier import EarlierImport
from proposals_tui.model.notes.note import Note, Proposed, as_proposal
from proposals_tui.model.records.editing import with_fields
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.limits import LIMITS, LONGEST_PATH, MOST_CUES, MOST_GLOBS, are_paths
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.private_drafts import PRIVATE
from proposals_tui.model.records.text import counted, listed, shortened, utf16_length
from proposals_tui.model.records.triggers import NO_TRIGGERS, Triggers, trigger_faults
from proposals_tui.model.result import Result
from proposals_tui.model.safety.secrets import MASK, mask
from proposals_tui.store.importing.note_files import NoteFile

_LIMITS = f"A lesson holds up to {MOST_GLOBS} globs, none with “..”, and {MOST_CUES} short cues."


class NewNotes:
    """Collects in `lines` the proposals for notes that are neither queued nor decided."""

    def __init__(self, snapshot: Snapshot, decided_ids: Iterable[str], said: Result, now: float) -> None:
        self._snapshot = snapshot
        self._said = said
        self._now = now
        known: list[Line] = []
        for role in (*SHARED, *USERS):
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
        self._add_exported(file)
        notes, left_out, fields = divide(file.document)
        for what, texts in left_out.items():
            self._said.notes.append(f"Left out of {file.source}: {what} ({listed(map(_quoted, texts))}).")
        notes = [note for note in notes if note.id not in self._known_ids]
        notes = self._not_imported_earlier(notes, file)
        if not notes:
            return
        scope = self._usable(file.scope, file)
        for note in notes:
            if note.id in self.lines:
                self._widen(note.id, scope)
            else:
                self._add_note(note, file, fields, scope.as_fields())
        if file.is_claudes:
            self._loaded_by_claude.append(str(file.path))

    def _add_exported(self, file: NoteFile) -> None:
        """Takes the lessons that `export` wrote into the file, unless they came from this project."""
        if not file.document.exported:
            return
        own_ids = {id_[:SHORTEST_ID] for id_ in self._known_ids}
        others = [one for one in file.document.exported if one.short_id[:SHORTEST_ID] not in own_ids]
        if own := len(file.document.exported) - len(others):
            lessons = counted(own, "exported lesson")
            self._said.notes.append(f"Left out of {file.source}: {lessons} that this project knows.")
        for _, kind, note, triggers in others:
            if note.id in self._known_ids:
                continue
            given: Record = {"type": kind, **self._usable(triggers, file).as_fields()}
            if 0 < utf16_length(subject := mask(note.title)) <= LIMITS["subject"]:
                given["subject"] = subject
            self._add_note(note, file, "", given)

    def _add_note(self, note: Note, file: NoteFile, fields: str, given: Record) -> None:
        """Takes a note. `given` has the keys of its record that the file states outright."""
        proposed = as_proposal(note, file.origin, fields, self._subjects, self._now)
        proposed.record.update(given)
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

    def _widen(self, id_: str, scope: Triggers) -> None:
        """Ties a note that two rule files hold to the triggers of both, unless one is for any task."""
        line = self.lines[id_]
        both = line.triggers.topped_up(scope) if line.triggers and scope else NO_TRIGGERS
        self.lines[id_] = Line.of(with_fields(line.record, both.changes_from(line.triggers)))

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

    def _usable(self, triggers: Triggers, file: NoteFile) -> Triggers:
        """Returns those that a record may hold, and says which it may not."""
        valid = Triggers(
            [path for path in triggers.paths if _is_storable(path)],
            [glob for glob in triggers.globs if not trigger_faults({"file_globs": [glob]})],
            [cue for cue in triggers.cues if not trigger_faults({"cues": [cue]})],
            [guard for guard in triggers.guards if not trigger_faults({"guards": [guard]})],
        )
        usable = NO_TRIGGERS.topped_up(valid)
        for kind, given, kept in zip(Triggers._fields, triggers, usable, strict=True):
            if lost := [mask(one) for one in given if one not in kept]:
                self._said.notes.append(f"Left out of {file.source}: the {kind} {listed(lost)}. {_LIMITS}")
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


def _is_storable(path: str) -> bool:
    return are_paths([path]) and len(path) <= LONGEST_PATH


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

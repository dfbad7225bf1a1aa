"""The story of one record: who proposed it, how its text changed, and what was decided."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from proposals_tui.model.codes import Via
from proposals_tui.model.files.action import Action
from proposals_tui.model.files.edits import Recorded
from proposals_tui.model.files.replay import changed_keys
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import Role
from proposals_tui.model.records.clock import minute, parse_time, stamp
from proposals_tui.model.records.editing import EDITABLE
from proposals_tui.model.records.fields import as_text
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.private_drafts import is_stand_in
from proposals_tui.model.reports.decision_log import Decision, host_decision, where
from proposals_tui.model.safety.secrets import mask, masked

# A decision, as the learning that it involves sees it.
_MERGE_IN, _SUPERSEDED = "merge-in", "superseded"
_AS_OTHER = {Action.MERGE: _MERGE_IN, Action.MERGE_LEARNING: _MERGE_IN, Action.SUPERSEDE: _SUPERSEDED}
_ARCHIVING = {Action.MERGE, Action.MERGE_LEARNING, Action.RETIRE, _SUPERSEDED}
_DECISIONS = {action for action in Action if action.decides}


def _minute(instant: float | None) -> str:
    if not instant:
        return "undated"
    return minute(instant)


class Event(NamedTuple):
    """One thing that happened to a record. `other` is the id of a second record that it involved."""

    action: str
    at: float | None
    via: Via
    other: str = ""
    note: str = ""
    changes: tuple[tuple[str, object, object], ...] = ()  # field, before, after
    undone: bool = False

    def to_json(self) -> Record:
        return {
            "action": self.action,
            "at": self.at and stamp(self.at),
            "via": self.via,
            "other": self.other or None,
            "note": self.note or None,
            "changes": [{"field": name, "before": old, "after": new} for name, old, new in self.changes],
            "undone": self.undone,
        }

    def __str__(self) -> str:
        place = where(self.via)
        if self.via is not Via.HOST:
            place = f"via {place}"
        action = Action.KEEP_WARNING.noun if self.action == Action.KEEP_WARNING else self.action
        text = f"{_minute(self.at)}  {action} {place}"
        if self.other:
            text += f" · {self.other}"
        if self.note:
            text += f" · “{self.note}”"
        if self.undone:
            text += " (undone)"
        return text


class Provenance(NamedTuple):
    """A record as it was proposed, and all that has happened to it since."""

    original: Line
    events: list[Event]

    @property
    def agent(self) -> str:
        return as_text(self.original.record.get("proposed_by_agent"))

    def story(self) -> Iterator[str]:
        """Yields the lines that tell a person what happened, oldest first."""
        if wave := self.original.wave:
            opening = f"{_minute(self.original.created)}  proposed in {wave}"
            if self.agent:
                opening += f" by {self.agent}"
            yield opening
        for event in self.events:
            yield str(event)
            for field, before, after in event.changes:
                yield f"  {field} was: {as_text(before) or '(none)'}"
                yield f"  {field} became: {as_text(after) or '(none)'}"

    def to_json(self) -> Record:
        return {
            "wave_id": self.original.wave or None,
            "agent": self.agent or None,
            "original": self.original.record,
            "events": [event.to_json() for event in self.events],
        }


def by_record(journal: Iterable[Recorded]) -> defaultdict[str, list[Recorded]]:
    """Returns the journal's entries under the id of each record that they involve."""
    changes = defaultdict(list)
    for recorded in journal:
        for id_ in {recorded.id, recorded.change.other}:
            changes[id_].append(recorded)
    return changes


def in_full(line: Line, ours: Mapping[str, Decision]) -> Line:
    """Returns the line or, if it stands in for a private draft that was decided here, that draft."""
    decision = ours.get(line.id)
    if not decision or not is_stand_in(line):
        return line
    note = {"_rejected_note": decision.note} if decision.note else {}
    return Line.of(line.record | masked(decision.proposal).record | note)


def trace(line: Line, snapshot: Snapshot, journal: Iterable[Recorded]) -> Provenance:
    """Returns a record's story, oldest event first. Secrets are masked, since the journal keeps old text."""
    ours = []
    for entry in journal:
        change = entry.change
        if change.touches(line.id) and not change.undoes and change.action is not Action.TIDY:
            ours.append(entry)
    ours.reverse()
    original = _as_first_queued(line, ours)
    events = [_our_event(line.id, entry) for entry in ours]
    events += _host_events(line, snapshot, {event.action for event in events if not event.undone})
    return Provenance(masked(original), sorted(events, key=lambda event: event.at or 0))


def _as_first_queued(line: Line, entries: list[Recorded]) -> Line:
    """Returns the record's earliest form in the queue, or the record itself if the entries show none."""
    for entry in entries:
        for edit in entry.change.edits:
            if edit.role is Role.QUEUE and edit.line.id == line.id:
                return edit.line
    return line


def _our_event(id_: str, entry: Recorded) -> Event:
    change = entry.change
    changes: list[tuple[str, object, object]] = []
    pairs = [(edit.before, edit.after) for edit in change.edits]
    if change.action is Action.ACCEPT:  # it may have been fixed on its way
        pairs = [(change.edits[-1].line, change.edits[0].line)]
    for old, new in pairs:
        if not old or not new or new.id != id_:
            continue
        for key in changed_keys(old, new):
            # Accepting also adds the keys of a learning, which are no edit.
            if change.action is not Action.ACCEPT or key in EDITABLE:
                changes.append((key, masked(old).record.get(key), masked(new).record.get(key)))
    action: str
    if change.id == id_:
        action, other = change.action, change.other
    else:
        action, other = _AS_OTHER.get(change.action, change.action), change.id
    return Event(action, entry.at, entry.via, other, mask(change.note), tuple(changes), entry.undone)


def _host_events(line: Line, snapshot: Snapshot, ours: set[str]) -> Iterator[Event]:
    """Yields the events that only the shared files show. `ours` names the actions that our journal has."""
    for outcome in snapshot.outcomes(line):
        decision = host_decision(outcome)
        if decision and not ours & _DECISIONS:
            yield Event(decision.action, decision.at, Via.HOST, note=mask(decision.note))
        if outcome.role is Role.ARCHIVE and not ours & _ARCHIVING:
            record = outcome.line.record
            other = as_text(record.get("_superseded_by") or record.get("_merged_into"))
            yield Event(outcome.state, parse_time(record.get("_archived_at")), Via.HOST, other)
    if _MERGE_IN in ours:
        return
    for archived in snapshot.tables[Role.ARCHIVE].records:
        if archived.record.get("_merged_into") == line.id:
            yield Event(_MERGE_IN, parse_time(archived.record.get("_archived_at")), Via.HOST, archived.id)

"""The story of one record: who proposed it, how its text changed, and what was decided."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from proposals_tui.model.advice.safety.secrets import mask, masked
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
from proposals_tui.model.reports.decision_log import host_decision, where

# A decision, as the learning that it involves sees it.
_MERGE_IN, _SUPERSEDED = "merge-in", "superseded"
_AS_OTHER = {Action.MERGE: _MERGE_IN, Action.MERGE_LEARNING: _MERGE_IN, Action.SUPERSEDE: _SUPERSEDED}
_ARCHIVING = {Action.MERGE, Action.MERGE_LEARNING, Action.RETIRE, _SUPERSEDED}
_DECISIONS = {action for action in Action if action.decides}


def _minute(instant: float | None) -> str:
    return minute(instant) if instant else "undated"


class Event(NamedTuple):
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
        parts = [
            f"{_minute(self.at)}  {self.action} {'via ' * (self.via is not Via.HOST)}{where(self.via)}",
            self.other,
            self.note and f"“{self.note}”",
        ]
        return " · ".join(filter(None, parts)) + (" (undone)" if self.undone else "")


class Provenance(NamedTuple):
    original: Line
    events: list[Event]

    @property
    def agent(self) -> str:
        return as_text(self.original.record.get("proposed_by_agent"))

    def story(self) -> Iterator[str]:
        if wave := self.original.wave:
            yield f"{_minute(self.original.created)}  proposed in {wave}{self.agent and f' by {self.agent}'}"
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
    changes = defaultdict(list)
    for recorded in journal:
        for id_ in {recorded.id, recorded.change.other}:
            changes[id_].append(recorded)
    return changes


def trace(line: Line, snapshot: Snapshot, journal: Iterable[Recorded]) -> Provenance:
    """Oldest event first. Everything in it is masked, as it may come from the journal."""
    ours = [entry for entry in journal if entry.change.touches(line.id) and not entry.change.undoes][::-1]
    ours = [entry for entry in ours if entry.change.action is not Action.TIDY]
    queued = (e.line for entry in ours for e in entry.change.edits if e.role is Role.QUEUE)
    original = next((found for found in queued if found.id == line.id), line)
    events = [_our_event(line.id, entry) for entry in ours]
    events += _host_events(line, snapshot, {event.action for event in events if not event.undone})
    return Provenance(masked(original), sorted(events, key=lambda event: event.at or 0))


def _our_event(id_: str, entry: Recorded) -> Event:
    change = entry.change
    changes: list[tuple[str, object, object]] = []
    pairs = [(edit.before, edit.after) for edit in change.edits]
    if change.action is Action.ACCEPT:  # it may have been fixed on its way
        pairs = [(change.edits[-1].line, change.edits[0].line)]
    for old, new in pairs:
        if old and new and new.id == id_:
            keys = [
                key for key in changed_keys(old, new) if change.action is not Action.ACCEPT or key in EDITABLE
            ]
            changes += [(key, masked(old).record.get(key), masked(new).record.get(key)) for key in keys]
    action: str
    if change.id == id_:
        action, other = change.action, change.other
    else:
        action, other = _AS_OTHER.get(change.action, change.action), change.id
    return Event(action, entry.at, entry.via, other, mask(change.note), tuple(changes), entry.undone)


def _host_events(line: Line, snapshot: Snapshot, ours: set[str]) -> Iterator[Event]:
    for outcome in snapshot.outcomes(line):
        if not ours & _DECISIONS and (decision := host_decision(outcome)):
            yield Event(decision.action, decision.at, Via.HOST, note=mask(decision.note))
        if outcome.role is Role.ARCHIVE and not ours & _ARCHIVING:
            record = outcome.line.record
            other = as_text(record.get("_superseded_by") or record.get("_merged_into"))
            yield Event(outcome.state, parse_time(record.get("_archived_at")), Via.HOST, other)
    for archived in () if _MERGE_IN in ours else snapshot.tables[Role.ARCHIVE].records:
        if archived.record.get("_merged_into") == line.id:
            yield Event(_MERGE_IN, parse_time(archived.record.get("_archived_at")), Via.HOST, archived.id)

"""Every decision that stands: ours from the journal, the others from the marks that they leave."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from typing import NamedTuple

from proposals_tui.model.codes import State, Via
from proposals_tui.model.files.action import Action
from proposals_tui.model.files.edits import Recorded
from proposals_tui.model.files.snapshot import Outcome, Snapshot
from proposals_tui.model.files.table import OUTCOMES, USERS, Role
from proposals_tui.model.records.clock import parse_time, stamp
from proposals_tui.model.records.fields import as_text
from proposals_tui.model.records.filters import natural_key
from proposals_tui.model.records.host_forms import discard_note
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line
from proposals_tui.model.safety.secrets import mask, masked


class Decision(NamedTuple):
    """One row of the history: what was done to a record, and where that record stands now."""

    action: Action
    at: float | None
    via: Via
    proposal: Line
    written: Line
    state: State
    note: str = ""
    other: str = ""
    recorded: Recorded | None = None

    @property
    def id(self) -> str:
        return self.proposal.id

    def to_json(self) -> Record:
        return {
            "id": self.proposal.id,
            "action": self.action,
            "at": self.at and stamp(self.at),
            "via": self.via,
            "state": self.state,
            "note": mask(self.note) or None,
            "learning": self.other or None,
            "proposal": masked(self.proposal).record,
        }


def where(via: Via) -> str:
    """Returns the word that tells a person where a decision was made."""
    if via is Via.HOST:  # what our journal lacks may also be a teammate's doing that came through git
        return "elsewhere"
    return via


def our_entry(snapshot: Snapshot, recorded: Recorded) -> Decision | None:
    """Returns the row for a change in our journal, be it a decision or not. None if it edited no record."""
    change = recorded.change
    edits = [edit for edit in change.edits if change.id in (edit.line.id, edit.after and edit.after.id)]
    if not edits:
        return None
    written = edits[0].after or edits[0].line
    decided = change.action.decides
    if outcome := snapshot.outcome(written):
        state = outcome.state
    elif change.id in snapshot.pending_by_id:
        state = State.PENDING
    elif edits[0].role in USERS:  # it has left the user's own store, which has its own history
        state = State.GONE
    elif decided is State.ACCEPTED:
        state = State.LOST
    else:
        state = decided or State.GONE
    shown = written
    if decided:
        shown = edits[-1].line  # the proposal, as it left the queue
    return Decision(
        change.action, recorded.at, recorded.via, shown, written, state, change.note, change.other, recorded
    )


def latest_decisions(snapshot: Snapshot, journal: Iterable[Recorded]) -> Iterator[Decision]:
    """Yields the latest decision that stands on each proposal. The journal must come newest first."""
    seen = set()
    for recorded in journal:
        if not recorded.change.action.decides or not recorded.stands or recorded.id in seen:
            continue
        if decision := our_entry(snapshot, recorded):
            seen.add(recorded.id)
            yield decision


def our_decisions(snapshot: Snapshot, journal: Iterable[Recorded]) -> dict[str, Decision]:
    """Returns the latest decision that stands on each proposal, by the proposal's id."""
    return {decision.id: decision for decision in latest_decisions(snapshot, journal)}


def host_decision(outcome: Outcome) -> Decision | None:
    """Returns the decision that a stored record's marks show. None if it was never a proposal."""
    line = outcome.line
    if outcome.role is Role.REJECTED:
        at = parse_time(line.record.get("_rejected_at"))
        return Decision(Action.DISCARD, at, Via.HOST, line, line, outcome.state, discard_note(line))
    if not as_text(line.record.get("_provenance")).startswith("agent-proposed"):
        return None
    # The host does not record when it accepted; the proposal's own date is the nearest there is.
    return Decision(Action.ACCEPT, line.created, Via.HOST, line, line, outcome.state)


def decided_elsewhere(snapshot: Snapshot, ours: Container[str]) -> list[Decision]:
    """Returns the decisions that the shared files show, on records whose ids are not among `ours`."""
    found: dict[str, Decision] = {}
    for role in OUTCOMES:
        for line in reversed(snapshot.tables[role].records):
            if line.id in ours or line.id in found:
                continue
            if decision := host_decision(Outcome(role, line)):
                found[line.id] = decision
    return list(found.values())


def decisions(snapshot: Snapshot, journal: Iterable[Recorded]) -> list[Decision]:
    """Returns every decision that stands, made here or elsewhere, newest first."""
    ours = our_decisions(snapshot, journal)
    return sorted([*ours.values(), *decided_elsewhere(snapshot, ours)], key=lambda one: -(one.at or 0))


def other_changes(snapshot: Snapshot, journal: Iterable[Recorded]) -> list[Decision]:
    """Returns our standing changes to single records that neither decide a proposal nor only queue one."""
    unlisted = (Action.REPAIR, Action.RECOVER, Action.IMPORT, Action.TAKE_BACK)
    changes = []
    for recorded in journal:
        action = recorded.change.action
        if not recorded.stands or action.decides or action in unlisted:
            continue
        if entry := our_entry(snapshot, recorded):
            changes.append(entry)
    return changes


class Tally(NamedTuple):
    name: str
    accepted: int
    merged: int
    discarded: int

    @property
    def total(self) -> int:
        return self.accepted + self.merged + self.discarded

    @property
    def kept_share(self) -> float:
        """Returns the share that was accepted or merged, from 0 to 1."""
        if not self.total:
            return 0.0
        return (self.accepted + self.merged) / self.total


def confidence_band(line: Line) -> str:
    """Returns the tenth that the record's confidence lies in, such as “0.70-0.79”."""
    tenth = min(9, max(0, round(line.confidence * 100) // 10))
    if tenth == 9:
        return "0.90-1.00"
    return f"0.{tenth}0-0.{tenth}9"


def _tally(name: str, decided: Iterable[Decision]) -> Tally:
    counts = Counter(decision.action.decides for decision in decided)
    return Tally(name, counts[State.ACCEPTED], counts[State.MERGED], counts[State.DISCARDED])


_GROUPINGS: dict[str, Callable[[Line], str]] = {
    "confidence": confidence_band,
    "type": lambda line: line.type,
    "wave": lambda line: line.wave,
}


def stats(decided: Sequence[Decision]) -> tuple[Tally, dict[str, list[Tally]]]:
    """Returns the tally of all the decisions, and their tallies by confidence band, type and wave."""
    tables = {}
    for grouping, name_of in _GROUPINGS.items():
        groups = defaultdict(list)
        for decision in decided:
            groups[name_of(decision.proposal)].append(decision)
        tables[grouping] = [_tally(name, groups[name]) for name in sorted(groups, key=natural_key)]
    return _tally("all", decided), tables

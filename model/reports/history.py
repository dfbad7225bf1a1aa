"""Every decision that stands: ours from the journal, the host's from the marks it leaves."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from proposals_tui.model.advice.secrets import mask, masked
from proposals_tui.model.codes import State, Via
from proposals_tui.model.files.action import Action
from proposals_tui.model.files.edits import Recorded
from proposals_tui.model.files.snapshot import Outcome, Snapshot
from proposals_tui.model.files.table import OUTCOMES, Role
from proposals_tui.model.records.clock import parse_time, stamp
from proposals_tui.model.records.fields import as_text
from proposals_tui.model.records.filters import natural_key
from proposals_tui.model.records.host_forms import discard_note
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line


class Decision(NamedTuple):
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


def our_decisions(snapshot: Snapshot, journal: Iterable[Recorded]) -> dict[str, Decision]:
    """The latest decision on each proposal. The journal comes newest first."""
    found: dict[str, Decision] = {}
    for recorded in journal:
        change = recorded.change
        if not (decided := change.action.decides) or not recorded.stands or change.id in found:
            continue
        lines = [edit.line for edit in change.edits if edit.line.id == change.id]
        if not lines:
            continue
        written, proposal = lines[0], lines[-1]
        if outcome := snapshot.outcome(written):
            state = outcome.state
        elif change.id in snapshot.pending_by_id:
            state = State.PENDING
        else:
            state = State.LOST if decided is State.ACCEPTED else decided
        found[change.id] = Decision(
            change.action,
            recorded.at,
            recorded.via,
            proposal,
            written,
            state,
            change.note,
            change.other,
            recorded,
        )
    return found


def host_decision(outcome: Outcome) -> Decision | None:
    line = outcome.line
    if outcome.role is Role.REJECTED:
        at = parse_time(line.record.get("_rejected_at"))
        return Decision(Action.DISCARD, at, Via.HOST, line, line, outcome.state, discard_note(line))
    if not as_text(line.record.get("_provenance")).startswith("agent-proposed"):
        return None
    # The host does not record when it accepted; the proposal's own date is the nearest there is.
    return Decision(Action.ACCEPT, line.created, Via.HOST, line, line, outcome.state)


def decisions(snapshot: Snapshot, journal: Iterable[Recorded]) -> list[Decision]:
    """Newest first."""
    found = our_decisions(snapshot, journal)
    for role in OUTCOMES:
        for line in reversed(snapshot.tables[role].records):
            if line.id not in found and (decision := host_decision(Outcome(role, line))):
                found[line.id] = decision
    return sorted(found.values(), key=lambda decision: -(decision.at or 0))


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
        return (self.accepted + self.merged) / self.total if self.total else 0.0


def confidence_band(line: Line) -> str:
    tenth = min(9, max(0, round(line.confidence * 100) // 10))
    return f"0.{tenth}0-{'1.00' if tenth == 9 else f'0.{tenth}9'}"


def tally(name: str, counts: Counter[State | None]) -> Tally:
    return Tally(name, counts[State.ACCEPTED], counts[State.MERGED], counts[State.DISCARDED])


_GROUPINGS: dict[str, Callable[[Line], str]] = {
    "confidence": confidence_band,
    "type": lambda line: line.type,
    "wave": lambda line: line.wave,
}


def stats(decided: Sequence[Decision]) -> tuple[Tally, dict[str, list[Tally]]]:
    """The total, and the tallies by confidence band, type and wave."""
    tables = {}
    for grouping, name_of in _GROUPINGS.items():
        groups: dict[str, Counter[State | None]] = {}
        for decision in decided:
            groups.setdefault(name_of(decision.proposal), Counter())[decision.action.decides] += 1
        tables[grouping] = [tally(name, groups[name]) for name in sorted(groups, key=natural_key)]
    return tally("all", Counter(decision.action.decides for decision in decided)), tables

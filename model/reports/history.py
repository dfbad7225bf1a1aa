"""Every decision that stands: ours from the journal, the host's from the marks it leaves."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from proposals_tui.model.actions.decisions import DECIDED_STATES
from proposals_tui.model.actions.undo import Recorded
from proposals_tui.model.advice.secrets import mask, masked
from proposals_tui.model.advice.warnings import discard_note
from proposals_tui.model.files.snapshot import Outcome, Snapshot
from proposals_tui.model.files.table import OUTCOMES, Role
from proposals_tui.model.records.clock import parse_time, stamp
from proposals_tui.model.records.fields import as_text
from proposals_tui.model.records.filters import natural_key
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line

LOST = "lost"


class Decision(NamedTuple):
    action: str
    at: float | None
    via: str  # tui, cli, api or host
    proposal: Line
    written: Line
    state: str
    note: str = ""
    other: str = ""
    recorded: Recorded | None = None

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
        if change.action not in DECIDED_STATES or not recorded.stands or change.id in found:
            continue
        lines = [edit.line for edit in change.edits if edit.line.id == change.id]
        if not lines:
            continue
        written, proposal = lines[0], lines[-1]
        if outcome := snapshot.outcome(written):
            state = outcome.state
        elif change.id in snapshot.pending_by_id:
            state = "pending"
        else:
            state = LOST if DECIDED_STATES[change.action] == "accepted" else DECIDED_STATES[change.action]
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
        return Decision("discard", at, "host", line, line, outcome.state, discard_note(line))
    if not as_text(line.record.get("_provenance")).startswith("agent-proposed"):
        return None
    # The host does not record when it accepted; the proposal's own date is the nearest there is.
    return Decision("accept", line.created, "host", line, line, outcome.state)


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


def tally(name: str, counts: Counter[str]) -> Tally:
    return Tally(name, counts["accepted"], counts["merged"], counts["discarded"])


_GROUPINGS: dict[str, Callable[[Line], str]] = {
    "confidence": confidence_band,
    "type": lambda line: line.type,
    "wave": lambda line: line.wave,
}


def stats(decided: Sequence[Decision]) -> tuple[Tally, dict[str, list[Tally]]]:
    """The total, and the tallies by confidence band, type and wave."""
    tables = {}
    for grouping, name_of in _GROUPINGS.items():
        groups: dict[str, Counter[str]] = {}
        for decision in decided:
            groups.setdefault(name_of(decision.proposal), Counter())[DECIDED_STATES[decision.action]] += 1
        tables[grouping] = [tally(name, groups[name]) for name in sorted(groups, key=natural_key)]
    return tally("all", Counter(DECIDED_STATES[decision.action] for decision in decided)), tables

"""The warnings that hold an accept back. They need nothing but the record and the shared files."""

from collections.abc import Iterator

from proposals_tui.model.advice.case import Caution
from proposals_tui.model.advice.failures import contained, failure_on
from proposals_tui.model.advice.safety.scanning import hidden_in
from proposals_tui.model.advice.safety.secrets import masked, secret_kinds
from proposals_tui.model.codes import WarningCode
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import counted, escape


def unsafe_text(line: Line) -> Iterator[Caution]:
    if kinds := secret_kinds(line):
        yield Caution(
            WarningCode.SECRET, f"Holds what looks like a credential ({', '.join(kinds)}). Redact it."
        )
    if hidden := hidden_in(line):
        some = " ".join(map(escape, list(dict.fromkeys(hidden))[:4]))
        count = counted(len(hidden), "hidden character")
        yield Caution(WarningCode.HIDDEN_TEXT, f"Holds {count} ({some}). Redact it.")


def duplicate_proposal(snapshot: Snapshot, proposal: Line, now: float) -> Iterator[Caution]:
    if learning := snapshot.learnings.by_content.get(proposal.content_hash):
        advice = (
            ", which has expired. Merging revives it"
            if learning.has_expired(now)
            else ". Merge or discard it"
        )
        yield Caution(
            WarningCode.DUPLICATE, f"Duplicate of the learning {masked(learning).label}{advice}.", learning
        )
    elif (first := snapshot.pending_by_content.get(proposal.content_hash, proposal)).id != proposal.id:
        yield Caution(WarningCode.DUPLICATE, f"Duplicate of an earlier proposal in {first.wave}.", first)


def unchecked(line: Line) -> Caution:
    why = f"A check failed on it ({failure_on(line)}), so warnings may be missing. Read it with care."
    return Caution(WarningCode.UNCHECKED, why)


def holding_warnings(
    snapshot: Snapshot, proposal: Line, now: float, replacing: Line | None = None
) -> Iterator[Caution]:
    """Why it must not be accepted unasked. It may repeat the record that it is `replacing`."""
    unsafe = contained(proposal, lambda: list(unsafe_text(proposal)), None)
    yield from [unchecked(proposal)] if unsafe is None else unsafe
    if not (replacing and replacing.content_hash == proposal.content_hash):
        yield from duplicate_proposal(snapshot, proposal, now)

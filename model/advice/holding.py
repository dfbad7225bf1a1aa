"""The warnings that hold an accept back. They need nothing but the record and the shared files."""

from collections.abc import Iterator

from proposals_tui.model.advice.case import Caution
from proposals_tui.model.codes import WarningCode
from proposals_tui.model.failures import contained, failure_on
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import counted, escape
from proposals_tui.model.safety.scanning import hidden_in
from proposals_tui.model.safety.secrets import masked, secret_kinds

_HIDDEN_SHOWN = 4


def unsafe_text(line: Line) -> Iterator[Caution]:
    """Yields a warning if the record holds a secret, and one if it holds hidden characters."""
    if kinds := secret_kinds(line):
        message = f"Holds what looks like a credential ({', '.join(kinds)}). Redact it."
        yield Caution(WarningCode.SECRET, message)
    if hidden := hidden_in(line):
        distinct = list(dict.fromkeys(hidden))
        examples = " ".join(map(escape, distinct[:_HIDDEN_SHOWN]))
        count = counted(len(hidden), "hidden character")
        yield Caution(WarningCode.HIDDEN_TEXT, f"Holds {count} ({examples}). Redact it.")


def duplicate_proposal(snapshot: Snapshot, proposal: Line, now: float) -> Iterator[Caution]:
    """Yields a warning if a learning or an earlier proposal has the same type, subject and insight."""
    disputed = snapshot.disputed_by(proposal)
    if disputed and disputed.content_hash == proposal.content_hash:
        return  # it corrects only the triggers or the evidence
    if own := snapshot.users_learnings.by_content.get(proposal.content_hash):
        message = f"Duplicate of your own learning {masked(own).label}. Merge or discard it."
        yield Caution(WarningCode.DUPLICATE, message, own)
        return
    if learning := snapshot.learnings.by_content.get(proposal.content_hash):
        name = masked(learning).label
        if learning.has_expired(now):
            message = f"Duplicate of the learning {name}, which has expired. Merging revives it."
        else:
            message = f"Duplicate of the learning {name}. Merge or discard it."
        yield Caution(WarningCode.DUPLICATE, message, learning)
        return
    first = snapshot.pending_by_content.get(proposal.content_hash, proposal)
    says_more = disputed is not None and first.replaces != proposal.replaces
    if first.id != proposal.id and not says_more:
        yield Caution(WarningCode.DUPLICATE, f"Duplicate of an earlier proposal in {first.wave}.", first)


def unchecked(line: Line) -> Caution:
    """Returns the warning for a record on which a check has failed."""
    why = f"A check failed on it ({failure_on(line)}), so warnings may be missing. Read it with care."
    return Caution(WarningCode.UNCHECKED, why)


def holding_warnings(
    snapshot: Snapshot, proposal: Line, now: float, replacing: Line | None = None
) -> Iterator[Caution]:
    """Yields each reason not to accept the proposal unasked. It may repeat the record it is `replacing`."""
    unsafe = contained(proposal, lambda: list(unsafe_text(proposal)), None)
    if unsafe is None:
        yield unchecked(proposal)
    else:
        yield from unsafe
    if replacing is None or replacing.content_hash != proposal.content_hash:
        yield from duplicate_proposal(snapshot, proposal, now)

"""Warnings about a valid proposal. A new one is a function here, listed in `_CHECKS`."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from proposals_tui.model.advice.related import Related
from proposals_tui.model.advice.secrets import secret_kinds
from proposals_tui.model.codes import WarningCode
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import Role, Table
from proposals_tui.model.records import host_forms
from proposals_tui.model.records.agent_line import CONFIDENCE_FLOOR, agent_line
from proposals_tui.model.records.clock import day, parse_time
from proposals_tui.model.records.fields import as_text, confidence_of
from proposals_tui.model.records.jsonline import strings
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import counted, escape, hidden_characters

SIMILAR = 0.30
HOLDING = (WarningCode.SECRET, WarningCode.HIDDEN_TEXT, WarningCode.DUPLICATE)


class Caution(NamedTuple):
    """One warning. (`Warning` is a builtin.) `id` names the other record, if there is one."""

    code: WarningCode
    message: str
    id: str | None = None


class Case(NamedTuple):
    proposal: Line
    snapshot: Snapshot
    now: float
    file_exists: Callable[[str], bool]
    related: Sequence[Related] = ()

    def closest(self, source: str) -> Related | None:
        return next((r for r in self.related if r.source == source and r.score >= SIMILAR), None)


def holding_warnings(snapshot: Snapshot, proposal: Line, replacing: Line | None = None) -> Iterator[Caution]:
    """The warnings that hold an accept back. Repeating the record that one is `replacing` is none."""
    if kinds := secret_kinds(proposal):
        yield Caution(
            WarningCode.SECRET, f"Holds what looks like a credential ({', '.join(kinds)}). Redact it."
        )
    if hidden := hidden_characters(" ".join(strings(proposal.record))):
        some = " ".join(map(escape, list(dict.fromkeys(hidden))[:4]))
        yield Caution(
            WarningCode.HIDDEN_TEXT, f"Holds {counted(len(hidden), 'hidden character')} ({some}). Redact it."
        )
    if replacing and replacing.content_hash == proposal.content_hash:
        return
    if learning := snapshot.learnings.by_content.get(proposal.content_hash):
        yield Caution(
            WarningCode.DUPLICATE,
            f"Duplicate of the learning {learning.label}. Merge or discard it.",
            learning.id,
        )
    elif (first := snapshot.pending_by_content.get(proposal.content_hash, proposal)).id != proposal.id:
        yield Caution(WarningCode.DUPLICATE, f"Duplicate of an earlier proposal in {first.wave}.", first.id)


@lru_cache(maxsize=1)
def _prune_winners(learnings: Table) -> dict[tuple[str, str], Line]:
    ranked = sorted(learnings.records, key=lambda line: -line.confidence)  # the earlier line wins a tie
    return {(line.type, line.subject.strip()): line for line in reversed(ranked)}


def _same_subject(case: Case) -> Iterator[Caution]:
    proposal = case.proposal
    rival = _prune_winners(case.snapshot.learnings).get((proposal.type, proposal.subject.strip()))
    if rival and proposal.subject.strip():
        if rival.has_expired(case.now):
            kept = "this proposal, as the learning has expired"
        elif proposal.record["confidence"] > (confidence_of(rival.record) or 0):
            kept = f"this proposal ({proposal.confidence:.2f} against {rival.confidence:.2f})"
        else:
            kept = f"the existing learning ({rival.confidence:.2f} against {proposal.confidence:.2f})"
        message = f"Same type and subject as a learning. The host's prune will keep only {kept}."
        yield Caution(WarningCode.SAME_SUBJECT, message, rival.id)


def _similar(case: Case) -> Iterator[Caution]:
    for source, noun in (("learnings", "learning"), ("queue", "pending proposal")):
        match = case.closest(source)
        if match and match.line.content_hash != case.proposal.content_hash:
            yield Caution(
                WarningCode.SIMILAR, f"Similar {noun}, {match.score:.2f}: {match.line.label}.", match.line.id
            )


def _discarded_before(case: Case) -> Iterator[Caution]:
    same = case.snapshot.tables[Role.REJECTED].by_content.get(case.proposal.content_hash)
    close = case.closest("discarded")
    if earlier := same or (close and close.line):
        what = "The same proposal" if same else f"A similar proposal, {earlier.label},"
        note = discard_note(earlier)
        when = day(parse_time(earlier.record.get("_rejected_at")))
        message = f"{what} was discarded on {when}{f': “{note}”' if note else ''}."
        yield Caution(WarningCode.DISCARDED_BEFORE, message, earlier.id)


def discard_note(rejected: Line) -> str:
    reason = as_text(rejected.record.get("_rejected_reason"))
    return as_text(rejected.record.get("_rejected_note")) or ("" if reason == "user-declined" else reason)


def _missing_file(case: Case) -> Iterator[Caution]:
    if missing := [path for path in case.proposal.paths if not case.file_exists(path)]:
        yield Caution(WarningCode.MISSING_FILE, f"Not in the project: {', '.join(missing)}.")


def _expired(case: Case) -> Iterator[Caution]:
    if (expiry := host_forms.natural_expiry(case.proposal, case.now)) <= case.now:
        yield Caution(
            WarningCode.EXPIRED, f"Its lifetime ran out on {day(expiry)}. Accepting starts it again from now."
        )


def _unseen(case: Case) -> Iterator[Caution]:
    if agent_line(case.proposal.record) is None:
        yield Caution(
            WarningCode.UNSEEN, "Agents would never get it: the host drops text that holds its delimiters."
        )
    elif case.proposal.record["confidence"] <= CONFIDENCE_FLOOR:
        yield Caution(
            WarningCode.UNSEEN, f"Agents would never get it: confidence must be above {CONFIDENCE_FLOOR}."
        )


_CHECKS = (_same_subject, _similar, _discarded_before, _missing_file, _expired, _unseen)


def warnings_for(case: Case) -> list[Caution]:
    """Most serious first."""
    informing = (warning for check in _CHECKS for warning in check(case))
    return [*holding_warnings(case.snapshot, case.proposal), *informing]

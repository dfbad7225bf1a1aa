"""Warnings that memory holds a lesson already, or its opposite."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from proposals_tui.model.advice.case import Case, Caution
from proposals_tui.model.advice.holding import duplicate_proposal
from proposals_tui.model.advice.repeats.related import Related, Source, likeness_in_words
from proposals_tui.model.advice.safety.secrets import mask, masked, secret_kinds
from proposals_tui.model.advice.wording.disagreement import Conflict, Difference
from proposals_tui.model.advice.wording.matching import SIMILAR
from proposals_tui.model.codes import WarningCode
from proposals_tui.model.files.table import Role, Table
from proposals_tui.model.records.clock import day, parse_time
from proposals_tui.model.records.fields import confidence_of
from proposals_tui.model.records.host_forms import discard_note
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import shortened

_NOUNS = {Source.LEARNINGS: "learning", Source.QUEUE: "pending proposal"}
_LONGEST_QUOTE = 200


def duplicate(case: Case) -> Iterator[Caution]:
    if case.is_pending:
        yield from duplicate_proposal(case.snapshot, case.line, case.now)
        return
    for one in case.related:
        if one.source is Source.LEARNINGS and one.line.content_hash == case.line.content_hash:
            yield Caution(WarningCode.DUPLICATE, f"Duplicate of the learning {_named(one.line)}.", one.line)


@lru_cache(maxsize=1)
def by_subject(learnings: Table) -> dict[tuple[str, str], list[Line]]:
    groups = defaultdict(list)
    for line in learnings.records:
        groups[line.prune_key].append(line)
    return groups


def same_subject(case: Case) -> Iterator[Caution]:
    line = case.line
    group = by_subject(case.snapshot.learnings).get(line.prune_key, []) if line.subject.strip() else []
    rivals = [other for other in group if other is not line]
    if not case.is_pending:
        rivals = [o for o in rivals if not o.has_expired(case.now) and o.content_hash != line.content_hash]
    if not rivals or not (case.is_pending or line in group):
        return

    def merit(one: Line) -> tuple[bool, float]:
        """As in the host's prune, where the earlier line wins a tie."""
        is_live = not one.has_expired(case.now) or (one is line and case.is_pending)
        return is_live, confidence_of(one.record) or 0

    rival = max(rivals, key=merit)
    in_order = [rival, line] if case.is_pending else [one for one in group if one in (rival, line)]
    this, that = ("this proposal", "the existing learning") if case.is_pending else ("this one", "the other")
    if rival.has_expired(case.now):
        kept = f"{this}, as the learning has expired"
    elif max(in_order, key=merit) is line:
        kept = f"{this} ({line.confidence:.2f} against {rival.confidence:.2f})"
    else:
        kept = f"{that} ({rival.confidence:.2f} against {line.confidence:.2f})"
    message = f"Same type and subject as a learning, so session-orchestrator would keep only {kept}."
    yield Caution(WarningCode.SAME_SUBJECT, message, rival)


def similar_or_opposite(case: Case) -> Iterator[Caution]:
    """A proposal is told of the closest of each source. A learning is told of all, to clean them out."""
    line = case.line
    others = [one for one in case.related if one.line.content_hash != line.content_hash]
    most = 1 if case.is_pending else None
    for source in _NOUNS if case.is_pending else [Source.LEARNINGS]:
        for one in [one for one in others if one.source is source and one.conflict][:most]:
            assert one.conflict
            start = "May give another value than" if one.conflict.kind is Difference.VALUE else "May reverse"
            words = "" if secret_kinds(line) or secret_kinds(one.line) else _disputed(one.conflict)
            message = f"{start} the {_NOUNS[source]} {_named(one.line)}{words}."
            yield Caution(WarningCode.CONFLICT, message, one.line)
        for one in _alike(others, source)[:most]:
            if case.is_pending or one.line.prune_key != line.prune_key:
                how = likeness_in_words(one.score).capitalize()
                yield Caution(WarningCode.SIMILAR, f"{how} {_NOUNS[source]}: {_named(one.line)}.", one.line)
    if case.is_pending and not _alike(others, Source.LEARNINGS):
        for one in _alike(others, Source.EXPIRED)[:1]:
            message = f"Similar to the expired learning {_named(one.line)}. Merging revives it."
            yield Caution(WarningCode.SIMILAR, message, one.line)


def _alike(related: list[Related], source: Source) -> list[Related]:
    return [one for one in related if one.source is source and one.score >= SIMILAR and not one.conflict]


def _named(line: Line) -> str:
    return masked(line).label


def _disputed(conflict: Conflict) -> str:
    here, there = (shortened(quote, 36) for quote in conflict.quotes)
    if here and there:
        return f": “{here}” against “{there}”"
    return f": only {'this' if here else 'that'} one says “{here or there}”"


def in_instructions(case: Case) -> Iterator[Caution]:
    said, opposite, _ = case.instructed
    if opposite and opposite.conflict:
        words = "" if secret_kinds(case.line) else _disputed(opposite.conflict)
        yield Caution(
            WarningCode.CONFLICT, f"May contradict {opposite.passage.place}{words}.", passage=opposite
        )
    if said:
        quote = shortened(mask(said.passage.text), _LONGEST_QUOTE)
        message = f"{said.passage.place} is about the same thing: “{quote}”"
        yield Caution(WarningCode.IN_INSTRUCTIONS, message, passage=said)


def discarded_before(case: Case) -> Iterator[Caution]:
    if not case.is_pending:
        return
    same = case.snapshot.tables[Role.REJECTED].by_content.get(case.line.content_hash)
    if earlier := same or next((one.line for one in _alike(list(case.related), Source.DISCARDED)), None):
        what = "The same proposal" if same else f"A similar proposal, {_named(earlier)},"
        note = discard_note(earlier)
        when = day(parse_time(earlier.record.get("_rejected_at")))
        message = f"{what} was discarded on {when}{f': “{note}”' if note else ''}."
        yield Caution(WarningCode.DISCARDED_BEFORE, message, earlier)

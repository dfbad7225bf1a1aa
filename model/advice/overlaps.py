"""Warnings that memory holds a lesson already, or its opposite."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache, partial

from proposals_tui.model.advice.case import Case, Caution
from proposals_tui.model.advice.holding import duplicate_proposal
from proposals_tui.model.advice.repeats.related import Related, Source, likeness_in_words
from proposals_tui.model.codes import WarningCode
from proposals_tui.model.files.table import Role, Table
from proposals_tui.model.records.clock import day, parse_time
from proposals_tui.model.records.fields import confidence_of
from proposals_tui.model.records.host_forms import discard_note
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import shortened
from proposals_tui.model.safety.secrets import mask, masked, secret_kinds
from proposals_tui.model.wording.disagreement import Conflict, Difference
from proposals_tui.model.wording.matching import SIMILAR

_NOUNS = {Source.LEARNINGS: "learning", Source.MINE: "learning of your own", Source.QUEUE: "pending proposal"}
_LONGEST_QUOTE = 200


def duplicate(case: Case) -> Iterator[Caution]:
    """Yields a warning for each other record with the same type, subject and insight."""
    if case.is_pending:
        yield from duplicate_proposal(case.snapshot, case.line, case.now)
        return
    for one in case.related:
        if one.source is Source.LEARNINGS and one.line.content_hash == case.line.content_hash:
            yield Caution(WarningCode.DUPLICATE, f"Duplicate of the learning {_named(one.line)}.", one.line)


@lru_cache(maxsize=1)
def by_subject(learnings: Table) -> dict[tuple[str, str], list[Line]]:
    """Returns the learnings, grouped by their type and subject."""
    groups = defaultdict(list)
    for line in learnings.records:
        groups[line.prune_key].append(line)
    return groups


def same_subject(case: Case) -> Iterator[Caution]:
    """Yields a warning if a learning has the same type and subject, and says which one a prune would keep."""
    line = case.line
    if not line.subject.strip():
        return
    group = by_subject(case.snapshot.learnings).get(line.prune_key, [])
    rivals = [other for other in group if other is not line]
    if not case.is_pending:
        rivals = [o for o in rivals if not o.has_expired(case.now) and o.content_hash != line.content_hash]
    if not rivals or not (case.is_pending or line in group):
        return
    rival = max(rivals, key=partial(_merit, case))
    message = "Same type and subject as a learning."
    if any(reader.tends_the_store for reader in case.readers):
        kept = _survivor(case, rival, group)
        message = f"Same type and subject as a learning, so session-orchestrator would keep only {kept}."
    yield Caution(WarningCode.SAME_SUBJECT, message, rival)


def _merit(case: Case, line: Line) -> tuple[bool, float]:
    """Returns the key by which the host's prune chooses among learnings that share a subject."""
    is_live = not line.has_expired(case.now) or (line is case.line and case.is_pending)
    return is_live, confidence_of(line.record) or 0


def _survivor(case: Case, rival: Line, group: list[Line]) -> str:
    """Returns words for the one of the two that the host's prune keeps. The earlier line wins a tie."""
    line = case.line
    if case.is_pending:
        in_order = [rival, line]
        this, that = "this proposal", "the existing learning"
    else:
        in_order = [one for one in group if one in (rival, line)]
        this, that = "this one", "the other"
    if rival.has_expired(case.now):
        return f"{this}, as the learning has expired"
    if max(in_order, key=partial(_merit, case)) is line:
        return f"{this} ({line.confidence:.2f} against {rival.confidence:.2f})"
    return f"{that} ({rival.confidence:.2f} against {line.confidence:.2f})"


def similar_or_opposite(case: Case) -> Iterator[Caution]:
    """Yields the records that are alike or opposed: for a learning all, and for a proposal the closest."""
    line = case.line
    others = [one for one in case.related if one.line.content_hash != line.content_hash]
    sources, most = [Source.LEARNINGS], None
    if case.is_pending:
        sources, most = list(_NOUNS), 1
    for source in sources:
        opposed = [one for one in others if one.source is source and one.conflict]
        for one in opposed[:most]:
            yield _conflict(line, one)
        for one in _alike(others, source)[:most]:
            if case.is_pending or one.line.prune_key != line.prune_key:
                how = likeness_in_words(one.score).capitalize()
                yield Caution(WarningCode.SIMILAR, f"{how} {_NOUNS[source]}: {_named(one.line)}.", one.line)
    if case.is_pending and not _alike(others, Source.LEARNINGS):
        for one in _alike(others, Source.EXPIRED)[:1]:
            message = f"Similar to the expired learning {_named(one.line)}. Merging revives it."
            yield Caution(WarningCode.SIMILAR, message, one.line)


def _conflict(line: Line, other: Related) -> Caution:
    assert other.conflict
    start = "May give another value than" if other.conflict.kind is Difference.VALUE else "May reverse"
    message = f"{start} the {_NOUNS[other.source]} {_named(other.line)}"
    if not (secret_kinds(line) or secret_kinds(other.line)):
        message += _differing_words(other.conflict)
    return Caution(WarningCode.CONFLICT, f"{message}.", other.line)


def _alike(related: list[Related], source: Source) -> list[Related]:
    return [one for one in related if one.source is source and one.score >= SIMILAR and not one.conflict]


def _named(line: Line) -> str:
    return masked(line).label


def _differing_words(conflict: Conflict) -> str:
    """Returns the end of a sentence, which quotes the words in which two texts differ."""
    here, there = (shortened(quote, 36) for quote in conflict.quotes)
    if here and there:
        return f": “{here}” against “{there}”"
    if here:
        return f": only this one says “{here}”"
    return f": only that one says “{there}”"


def in_instructions(case: Case) -> Iterator[Caution]:
    """Yields a warning if an instruction file may contradict the record, and one if it has the same topic."""
    said, opposite, _ = case.instructed
    if opposite and opposite.conflict:
        message = f"May contradict {opposite.passage.place}"
        if not secret_kinds(case.line):
            message += _differing_words(opposite.conflict)
        yield Caution(WarningCode.CONFLICT, f"{message}.", passage=opposite)
    if said:
        quote = shortened(mask(said.passage.text), _LONGEST_QUOTE)
        message = f"{said.passage.place} is about the same thing: “{quote}”"
        yield Caution(WarningCode.IN_INSTRUCTIONS, message, passage=said)


def discarded_before(case: Case) -> Iterator[Caution]:
    """Yields a warning if the same proposal, or a similar one, was once discarded."""
    if not case.is_pending:
        return
    if earlier := case.snapshot.tables[Role.REJECTED].by_content.get(case.line.content_hash):
        what = "The same proposal"
    elif similar := _alike(list(case.related), Source.DISCARDED):
        earlier = similar[0].line
        what = f"A similar proposal, {_named(earlier)},"
    else:
        return
    message = f"{what} was discarded on {day(parse_time(earlier.record.get('_rejected_at')))}"
    if note := discard_note(earlier):
        message += f": “{note}”"
    yield Caution(WarningCode.DISCARDED_BEFORE, f"{message}.", earlier)

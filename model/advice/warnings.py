"""Warnings about a proposal or a learning. A new one is a function listed in `_CHECKS`."""

from collections.abc import Iterator
from functools import partial

from proposals_tui.model.advice import overlaps
from proposals_tui.model.advice.case import Case, Caution
from proposals_tui.model.advice.doubts import missing_file, stale_citation
from proposals_tui.model.advice.holding import unchecked, unsafe_text
from proposals_tui.model.codes import WarningCode
from proposals_tui.model.delivery.host.rules import Rule, differs
from proposals_tui.model.failures import contained, failure_on
from proposals_tui.model.records import host_forms
from proposals_tui.model.records.clock import day
from proposals_tui.model.records.status import Status
from proposals_tui.model.records.text import listed
from proposals_tui.model.safety.personal import personal_kinds
from proposals_tui.model.safety.secrets import masked
from proposals_tui.model.safety.steering import steering_kinds

_OF_LIKENESS = (WarningCode.CONFLICT, WarningCode.SAME_SUBJECT, WarningCode.SIMILAR)


def _unfit_text(case: Case) -> Iterator[Caution]:
    yield from unsafe_text(case.line)
    if kinds := steering_kinds(case.line):
        yield Caution(WarningCode.STEERING, f"May tell agents to {' and to '.join(kinds)}.")
    if kinds := personal_kinds(case.line):
        is_own = case.snapshot.is_mine or case.snapshot.goes_to_user(case.line)
        risk = "agents read it in every project" if is_own else "the store is often committed"
        message = f"Names {' and '.join(kinds)}, and {risk}. Redact it."
        yield Caution(WarningCode.PERSONAL, message)


def _disputed(case: Case) -> Iterator[Caution]:
    if not case.is_pending:
        for correction in case.snapshot.disputes.get(case.line.id, ()):
            message = f"Disputed: the proposal {masked(correction).label} would replace it."
            yield Caution(WarningCode.DISPUTED, message, correction)
    elif learning := case.snapshot.disputed_by(case.line):
        message = f"It disputes the learning {masked(learning).label}. Accepting replaces that."
        yield Caution(WarningCode.REPLACES, message, learning)


def _rule_differs(case: Case) -> Iterator[Caution]:
    if not case.rule:
        return
    loading = [reader for reader in case.readers if reader.loads_rules]
    if loading and (why := _how_rule_differs(case, case.rule)):
        message = case.readers.said_of(loading, f"The rule {case.rule.path} {why}.")
        yield Caution(WarningCode.RULE_DIFFERS, message)


def _how_rule_differs(case: Case, rule: Rule) -> str | None:
    """Returns the end of a sentence that begins "The rule …", or None if the rule does no harm."""
    line = case.line
    is_stored = case.snapshot.learnings.named(line.id) and not line.has_expired(case.now)
    is_live = case.is_pending or is_stored
    is_held_back = case.is_replaced and any(reader.tends_the_store for reader in case.readers)
    if rule.has_expired(case.now):
        if is_live and is_held_back:
            return f"has expired, and keeps it from agents until you {rule.ending}"
        return None
    if not is_live:
        return "outlives it: agents go on reading that"
    if is_held_back and case.is_pending:
        return "has this type and subject, so agents would go on reading it, and never get this line"
    if not differs(rule, line):
        return None
    if is_held_back:
        return "has other text, and agents read that instead"
    return "has it in other words, and agents read both"


def _files(case: Case) -> Iterator[Caution]:
    if stale := stale_citation(case.cites, case.moved_places):
        yield stale
    if missing := missing_file(case.cites, case.moved_places, case.missing_paths):
        yield missing
    found = [cite.path for cite in case.cites if cite.path and not (cite.is_stale or cite.is_by_name)]
    as_stored = host_forms.inheriting_triggers(case.line, case.snapshot.disputed_by(case.line))
    is_tied = as_stored.globs or all(reader.is_tied(as_stored) for reader in case.readers)
    if found and not is_tied:
        yield Caution(WarningCode.UNSCOPED, f"It cites {listed(found)}, and is tied to no file.")


def _overridden(case: Case) -> Iterator[Caution]:
    if case.is_overridden and not case.is_pending:
        # It has no count, so that a dismissal outlasts the next stop.
        guards = listed(f"“{guard}”" for guard in case.line.guards)
        message = f"Agents nearly always go ahead once stopped. Narrow or remove {guards}."
        yield Caution(WarningCode.OVERRIDDEN, message)


def _expired(case: Case) -> Iterator[Caution]:
    if not case.is_pending or case.readers.lifetime_days:
        return
    expiry = host_forms.natural_expiry(case.line, case.now)
    if expiry <= case.now:
        message = f"Its lifetime ran out on {day(expiry)}. Accepting starts it again from now."
        yield Caution(WarningCode.EXPIRED, message)


def _expiring(case: Case) -> Iterator[Caution]:
    if case.is_delivered and Status.of(case.line, case.now) is Status.EXPIRING:
        yield Caution(
            WarningCode.EXPIRING, f"It is still being delivered, and expires on {day(case.line.expires)}."
        )


def _unseen(case: Case) -> Iterator[Caution]:
    if case.rule:
        return
    objections = {reader: reader.objection(case.line) for reader in case.readers}
    objecting = [reader for reader in objections if objections[reader]]
    if not objecting:
        return
    why = objections[objecting[-1]]
    if len(objecting) < len(objections):
        message = case.readers.said_of(objecting, f"never gives it, since {why}.")
    elif case.is_pending:
        message = f"Agents would never get it: {why}."
    else:
        message = f"Agents never get it: {why}."
    yield Caution(WarningCode.UNSEEN, message)


def _no_insight(case: Case) -> Iterator[Caution]:
    lacking = [reader for reader in case.readers if not reader.gives_insight(case.line)]
    if lacking and not case.rule:
        sentence = "It has no insight, so agents get no more than its subject."
        yield Caution(WarningCode.NO_INSIGHT, case.readers.said_of(lacking, sentence))


def _doubted(case: Case) -> Iterator[Caution]:
    if case.view and case.view.opinion and case.view.opinion.doubts:
        yield case.view


_CHECKS = (
    _unfit_text,
    _doubted,
    _disputed,
    _rule_differs,
    overlaps.duplicate,
    overlaps.same_subject,
    overlaps.similar_or_opposite,
    overlaps.in_instructions,
    overlaps.discarded_before,
    _files,
    _overridden,
    _expired,
    _expiring,
    _unseen,
    _no_insight,
)
# A lesson for the user leaves the project, so its files and its host have no bearing on it.
_OF_THIS_PROJECT = (_rule_differs, _files, _expired, _unseen)


def warnings_for(case: Case) -> list[Caution]:
    """Returns the record's warnings, most serious first."""
    found: list[Caution] = []
    is_for_user = case.snapshot.goes_to_user(case.line) and case.is_pending
    for check in _CHECKS:
        if is_for_user and check in _OF_THIS_PROJECT:
            continue
        contained(case.line, partial(found.extend, check(case)), None)
    if failure_on(case.line):
        found.append(unchecked(case.line))
    return sorted(_without_the_obvious(found), key=lambda one: one.code.rank)


def _without_the_obvious(warnings: list[Caution]) -> list[Caution]:
    """Returns the warnings without those that say that a correction is like the learning that it corrects."""
    corrected = [one.other for one in warnings if one.code is WarningCode.REPLACES]
    return [one for one in warnings if one.code not in _OF_LIKENESS or one.other not in corrected]

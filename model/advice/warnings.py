"""Warnings about a proposal or a learning. A new one is a function listed in `_CHECKS`."""

from collections.abc import Iterator
from functools import partial

from proposals_tui.model.advice import overlaps
from proposals_tui.model.advice.case import Case, Caution
from proposals_tui.model.advice.cited.citations import Cite, CiteState
from proposals_tui.model.advice.delivery.rules import differs
from proposals_tui.model.advice.delivery.selection import host_confidence
from proposals_tui.model.advice.failures import contained, failure_on
from proposals_tui.model.advice.holding import unchecked, unsafe_text
from proposals_tui.model.advice.safety.personal import personal_kinds
from proposals_tui.model.advice.safety.steering import steering_kinds
from proposals_tui.model.codes import WarningCode
from proposals_tui.model.records import host_forms
from proposals_tui.model.records.agent_line import CONFIDENCE_FLOOR, has_delimiter
from proposals_tui.model.records.clock import day
from proposals_tui.model.records.status import Status
from proposals_tui.model.records.text import counted, listed


def _unfit_text(case: Case) -> Iterator[Caution]:
    yield from unsafe_text(case.line)
    if kinds := steering_kinds(case.line):
        yield Caution(WarningCode.STEERING, f"May tell agents to {' and to '.join(kinds)}.")
    if kinds := personal_kinds(case.line):
        message = f"Names {' and '.join(kinds)}, and the store is often committed. Redact it."
        yield Caution(WarningCode.PERSONAL, message)


def _rule_differs(case: Case) -> Iterator[Caution]:
    if not (rule := case.rule):
        return
    line = case.line
    is_live = case.is_pending or (not line.has_expired(case.now) and case.snapshot.learnings.named(line.id))
    if rule.has_expired(case.now):
        why = (
            is_live and case.is_replaced and f"has expired, and keeps it from agents until you {rule.ending}"
        )
    elif not is_live:
        why = "outlives it: agents go on reading that"
    elif not case.is_replaced:
        why = differs(rule, line) and "has it in other words, and agents read both"
    elif case.is_pending:
        why = "has this type and subject, so agents would go on reading it, and never get this line"
    else:
        why = differs(rule, line) and "has other text, and agents read that instead"
    if why:
        yield Caution(WarningCode.RULE_DIFFERS, f"The rule {rule.path} {why}.")


def _what_became_of(cite: Cite) -> str:
    if cite.state is CiteState.MOVED:
        return f"{cite.was} has moved to {cite.path}"
    if cite.state is CiteState.GONE:
        return f"{cite.path} is gone" + (f", since {cite.commit[:7]}" if cite.commit else "")
    if cite.lacks:
        return f"{cite.path} no longer has {cite.lacks}"
    return f"{cite.path} has no line {cite.line}, only {counted(cite.length or 0, 'line')}"


def _files(case: Case) -> Iterator[Caution]:
    if stale := [_what_became_of(cite) for cite in case.cites if cite.is_stale]:
        yield Caution(WarningCode.STALE_CITATION, f"{listed(stale, '; ')}.")
    explained = {path for cite in case.cites if cite.is_stale for path in cite.listed_as}
    if missing := [path for path in case.missing_paths if path not in explained]:
        yield Caution(WarningCode.MISSING_FILE, f"Not in the project: {', '.join(missing)}.")
    found = [cite.path for cite in case.cites if cite.path and not (cite.is_stale or cite.is_by_name)]
    if found and not case.line.paths:
        yield Caution(WarningCode.UNSCOPED, f"It cites {listed(found)}, and is tied to no file.")


def _expired(case: Case) -> Iterator[Caution]:
    if case.is_pending and (expiry := host_forms.natural_expiry(case.line, case.now)) <= case.now:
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
    start = "Agents would never get it" if case.is_pending else "Agents never get it"
    if has_delimiter(case.line.record):
        yield Caution(WarningCode.UNSEEN, f"{start}: its text has a tag that session-orchestrator refuses.")
    elif (host_confidence(case.line) or 0) <= CONFIDENCE_FLOOR:
        yield Caution(WarningCode.UNSEEN, f"{start}: confidence must be above {CONFIDENCE_FLOOR}.")


def _no_insight(case: Case) -> Iterator[Caution]:
    if not case.rule and not case.line.has_insight:
        yield Caution(WarningCode.NO_INSIGHT, "It has no insight, so agents get no more than its subject.")


def _doubted(case: Case) -> Iterator[Caution]:
    if case.view and case.view.opinion and case.view.opinion.doubts:
        yield case.view


_CHECKS = (
    _unfit_text,
    _doubted,
    _rule_differs,
    overlaps.duplicate,
    overlaps.same_subject,
    overlaps.similar_or_opposite,
    overlaps.in_instructions,
    overlaps.discarded_before,
    _files,
    _expired,
    _expiring,
    _unseen,
    _no_insight,
)


def warnings_for(case: Case) -> list[Caution]:
    """Most serious first."""
    found: list[Caution] = []
    for check in _CHECKS:
        contained(case.line, partial(found.extend, check(case)), None)
    if failure_on(case.line):
        found.append(unchecked(case.line))
    return sorted(found, key=lambda one: one.code.rank)

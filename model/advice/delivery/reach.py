"""Which agents get a learning, as far as that can be known without their tasks."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from proposals_tui.model.advice.delivery.rules import differs
from proposals_tui.model.advice.delivery.selection import (
    FILES_PLACES,
    GENERAL_PLACES,
    POOL_SIZE,
    Rival,
    Scored,
    Selection,
    Swap,
    host_confidence,
)
from proposals_tui.model.records.agent_line import CONFIDENCE_FLOOR, agent_line, has_delimiter
from proposals_tui.model.records.clock import day
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import listed


class ReachStatus(StrEnum):
    RULE = "rule"
    NEVER = "never"
    FILES = "files"
    GENERAL = "general"
    BY_TASK = "by-task"


class Reach(NamedTuple):
    status: ReachStatus
    message: str
    displaces: list[Line]
    rule: str | None = None
    is_rare: bool = False  # whatever its status, few agents will get it

    def to_json(self) -> Record:
        displaced = [line.id for line in self.displaces]
        return {
            "status": self.status.value,
            "message": self.message,
            "displaces": displaced,
            "rule": self.rule,
        }


def despite_missing(reach: Reach, paths: Sequence[str], missing: Sequence[str]) -> Reach:
    """No agent works on a file that does not exist."""
    if reach.status is not ReachStatus.FILES or not set(paths) <= set(missing):
        return reach
    return reach._replace(
        message="Agents will rarely get it: the project has none of its files.", is_rare=True
    )


class Pool(Selection):
    """The host's selection, and what follows from it for each learning."""

    def reach(self, learning: Line) -> Reach:
        if by_rule := self.by_rule(learning):
            return by_rule
        position = self.position(learning)
        if position is None:
            return _never("it is not in the store")
        rival = self.rivals.get(self.learnings[position])
        if rival is None:
            return _never(self._why_left_out(learning))
        return self._placed(rival, Swap(rival, [], set()))

    def reach_if_stored(self, learning: Line, without: Line | None = None) -> Reach:
        """For a proposal in the form of a learning, or for a new version of the stored learning `without`."""
        if by_rule := self.by_rule(learning):
            return by_rule
        swap = self.swap(learning, without)
        if swap.stored is None:
            return _never(self._why_left_out(learning))
        position = self.position(without) if without else None
        return self._placed(swap.stored, swap, None if position is None else self.learnings[position])

    def by_rule(self, learning: Line) -> Reach | None:
        rule, is_replaced = self.rules.holding(learning), self.rules.replacing(learning)
        if rule is None or (not is_replaced and (rule.has_expired(self.now) or differs(rule, learning))):
            return None
        if rule.has_expired(self.now):
            why = f"its rule {rule.path} expired on {day(rule.expires)}, and still stands in for it"
            return Reach(
                ReachStatus.NEVER, f"No agent gets it from session-orchestrator: {why}.", [], rule.path
            )
        start = (
            "Agents get other text instead, from" if differs(rule, learning) else "Agents get it whole, as"
        )
        return Reach(ReachStatus.RULE, f"{start} the rule {rule.path}.", [], rule.path)

    def _why_left_out(self, learning: Line) -> str:
        confidence = host_confidence(learning)
        if learning.has_expired(self.now):
            return f"it expired on {day(learning.expires)}"
        if confidence is None:
            return "it has no number as its confidence"
        if confidence <= CONFIDENCE_FLOOR:
            return f"its confidence is not above {CONFIDENCE_FLOOR}"
        if self.is_hidden:
            return "a null line hides the whole store"
        if agent_line(learning.record):
            return f"only the {POOL_SIZE} most confident and recent learnings are given out"
        if has_delimiter(learning.record):
            return "its text has a tag that session-orchestrator refuses"
        return "it has no type, subject or insight"

    def _placed(self, rival: Rival, swap: Swap, replaced: Line | None = None) -> Reach:
        # A swap removes at most two, so three extra show who holds a place and whether any is left over.
        before = self.general[: GENERAL_PLACES + 3]
        general = _swapped(before, swap, [entering.general for entering in swap.entering])
        is_general = holds(rival, general[:GENERAL_PLACES])
        displaced = (
            _pushed_out(before[:GENERAL_PLACES], general[:GENERAL_PLACES], replaced) if is_general else []
        )
        if rival.paths:
            before = self.for_files(rival.paths)
            after = _swapped(before, swap, self.for_files(rival.paths, swap.entering))
            if holds(rival, after[:FILES_PLACES]):
                displaced = _pushed_out(before[:FILES_PLACES], after[:FILES_PLACES], replaced) + displaced
                return _reach(
                    ReachStatus.FILES,
                    f"Agents working on {listed(rival.line.paths)} get it",
                    list(dict.fromkeys(displaced)),
                )
        if is_general:
            who = "Every agent gets" if len(general) <= GENERAL_PLACES else "Most agents get"
            return _reach(ReachStatus.GENERAL, f"{who} it", displaced)
        why = f"{FILES_PLACES} others on its files come first" if rival.paths else "it names no files"
        return Reach(ReachStatus.BY_TASK, f"Agents will rarely get it: {why}.", [], is_rare=True)


def holds(rival: Rival, places: Sequence[Scored]) -> bool:
    return any(scored.rival is rival for scored in places)


def _swapped(ranking: list[Scored], swap: Swap, entering: list[Scored]) -> list[Scored]:
    return sorted([scored for scored in ranking if scored.rival.line not in swap.leaving] + entering)


def _pushed_out(before: Sequence[Scored], after: Sequence[Scored], replaced: Line | None) -> list[Line]:
    staying = {scored.rival.line for scored in after} | {replaced}
    return [scored.rival.line for scored in before if scored.rival.line not in staying]


def _reach(status: ReachStatus, start: str, displaces: list[Line]) -> Reach:
    if not displaces:
        return Reach(status, f"{start}.", displaces)
    pushed_out = " and ".join(line.label for line in displaces)
    link = ", in place of" if status is ReachStatus.GENERAL else ". It would push out"
    return Reach(status, f"{start}{link} {pushed_out}.", displaces)


def _never(reason: str) -> Reach:
    return Reach(ReachStatus.NEVER, f"No agent gets it: {reason}.", [])

"""A learning's reach, and the reach that the host gives it, as far as that is known without the tasks."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from proposals_tui.model.delivery.host.rules import Rules, differs
from proposals_tui.model.delivery.host.selection import (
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
    """Best first."""

    RULE = "rule"
    FILES = "files"
    GENERAL = "general"
    BY_TASK = "by-task"
    NEVER = "never"


class Reach(NamedTuple):
    status: ReachStatus
    message: str
    displaces: list[Line]
    rule: str | None = None
    is_rare: bool = False  # whatever its status, few agents will get it
    in_short: str = ""  # the message in a few words, to stand beside those of other readers
    readers: tuple[tuple[str, "Reach"], ...] = ()  # each reader's name and its own answer

    @property
    def is_lost(self) -> bool:
        """Tells whether agents get it rarely or never."""
        return self.is_rare or self.status is ReachStatus.NEVER

    @property
    def rank(self) -> tuple[bool, int]:
        """Returns a key that sorts the widest reach first."""
        return self.is_lost, list(ReachStatus).index(self.status)

    @property
    def crowding(self) -> str:
        """Returns a sentence on the learnings whose place it may take, if there are any."""
        if not self.displaces:
            return ""
        others = listed(line.label for line in self.displaces)
        return f"Room is limited, so for some tasks it comes in place of {others}. Nothing is deleted."

    @property
    def in_full(self) -> str:
        return f"{self.message} {self.crowding}".rstrip()

    def to_json(self) -> Record:
        readers = [{"name": name} | own._own_json() for name, own in self.readers]
        return self._own_json() | {"readers": readers}

    def _own_json(self) -> Record:
        return {
            "status": self.status.value,
            "message": self.in_full,
            "displaces": [line.id for line in self.displaces],
            "rule": self.rule,
        }


NOT_STORED = Reach(ReachStatus.NEVER, "No agent gets it: it is not in the store.", [])


def by_rule(rules: Rules, learning: Line, now: float) -> Reach | None:
    """Returns the reach of a learning for which a rule file stands in, or None if none does."""
    rule = rules.holding(learning)
    if rule is None:
        return None
    is_outdated = rule.has_expired(now) or differs(rule, learning)
    if is_outdated and not rules.replacing(learning):
        return None
    if rule.has_expired(now):
        why = f"its rule {rule.path} expired on {day(rule.expires)}, and still stands in for it"
        return Reach(ReachStatus.NEVER, f"No agent gets it from session-orchestrator: {why}.", [], rule.path)
    if differs(rule, learning):
        message = f"Agents get other text instead, from the rule {rule.path}."
    else:
        message = f"Agents get it whole, as the rule {rule.path}."
    return Reach(ReachStatus.RULE, message, [], rule.path)


class Pool(Selection):
    """The host's selection, and what follows from it for each learning."""

    def reach(self, learning: Line) -> Reach:
        """Returns the reach of a stored learning."""
        if ruled := by_rule(self.rules, learning, self.now):
            return ruled
        position = self.position(learning)
        if position is None:
            return NOT_STORED
        rival = self.rivals.get(self.learnings[position])
        if rival is None:
            return _never(self._why_left_out(learning))
        return self._placed(rival, Swap(rival, [], set()))

    def reach_if_stored(self, learning: Line, without: Line | None = None) -> Reach:
        """Returns the reach that a learning would have at the end of the store, or in place of `without`."""
        if ruled := by_rule(self.rules, learning, self.now):
            return ruled
        swap = self.swap(learning, without)
        if swap.stored is None:
            return _never(self._why_left_out(learning))
        replaced = None
        if without and (position := self.position(without)) is not None:
            replaced = self.learnings[position]
        return self._placed(swap.stored, swap, replaced)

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
        """Returns the reach of a learning in the pool, by the place that it holds after the swap."""
        # A swap removes at most two, so three extra show who holds a place and whether any is left over.
        before = self.general[: GENERAL_PLACES + 3]
        general = _swapped(before, swap, [entering.general for entering in swap.entering])
        is_general = holds(rival, general[:GENERAL_PLACES])
        displaced = []
        if is_general:
            displaced = _pushed_out(before[:GENERAL_PLACES], general[:GENERAL_PLACES], replaced)
        if rival.paths:
            before = self.for_files(rival.paths)
            after = _swapped(before, swap, self.for_files(rival.paths, swap.entering))
            if holds(rival, after[:FILES_PLACES]):
                displaced = _pushed_out(before[:FILES_PLACES], after[:FILES_PLACES], replaced) + displaced
                return Reach(
                    ReachStatus.FILES,
                    f"Agents working on {listed(rival.line.paths)} get it.",
                    list(dict.fromkeys(displaced)),
                )
        if is_general:
            who = "Every agent gets" if len(general) <= GENERAL_PLACES else "Most agents get"
            return Reach(ReachStatus.GENERAL, f"{who} it.", displaced)
        why = f"{FILES_PLACES} others on its files come first" if rival.paths else "it names no files"
        return Reach(ReachStatus.BY_TASK, f"Agents will rarely get it: {why}.", [], is_rare=True)


def holds(rival: Rival, places: Sequence[Scored]) -> bool:
    """Tells whether the rival has one of these places."""
    return any(scored.rival is rival for scored in places)


def _swapped(ranking: list[Scored], swap: Swap, entering: list[Scored]) -> list[Scored]:
    return sorted([scored for scored in ranking if scored.rival.line not in swap.leaving] + entering)


def _pushed_out(before: Sequence[Scored], after: Sequence[Scored], replaced: Line | None) -> list[Line]:
    staying = {scored.rival.line for scored in after} | {replaced}
    return [scored.rival.line for scored in before if scored.rival.line not in staying]


def _never(reason: str) -> Reach:
    return Reach(ReachStatus.NEVER, f"No agent gets it: {reason}.", [])

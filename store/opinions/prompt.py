"""What an agent is sent for an opinion: prompt.md, and then the records with all that bears on them."""

from collections.abc import Iterable
from itertools import zip_longest
from string import Template

from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import Role
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line
from proposals_tui.store.advice.advisor import Advisor
from proposals_tui.store.opinions.calls import Call
from proposals_tui.store.opinions.cited_lines import cited_lines
from proposals_tui.store.opinions.material import (
    file_names,
    how_to_tie,
    in_short,
    known_sections,
    live_learnings,
    section,
    text_of,
)

_DISCARDS_FOR_EACH = 3
_LEAD = "one short sentence that can stand first"
_LEAD_WITHIN_ROOM = "one sentence of at most its `room` characters, since some agents read no further"


def prompt_for(advisor: Advisor, snapshot: Snapshot, call: Call) -> str:
    """Returns the prompt of one call. The advisor must be prepared for its records."""
    records = [_in_full(advisor, line) for line in call.lines]
    advice = [advisor.advise(snapshot, line) for line in call.lines]
    cites = [cite for one in advice for cite in one.cites]
    texts = advisor.repository.shown_lines({cite.path for cite in cites if cite.path})
    names = [{"name": name} for one in advice for name in one.nowhere]
    passages = dict.fromkeys(match.passage for one in advice for match in one.passages)
    others = _Others(advisor, call)
    close_discards = [line for line in snapshot.tables[Role.REJECTED].records if others.is_close(line)]
    discards = others.closest_first(close_discards)
    return (
        _instructions(is_cut=any("room" in record for record in records))
        + section("Records to judge", records)
        + section("Cited lines", cited_lines([one.cites for one in advice], texts))
        + section("Names that no tracked file has", names)
        + known_sections(
            advisor,
            learnings=others.closest_first(live_learnings(snapshot)),
            pending=others.closest_first(snapshot.pending),
            passages=list(passages),
            discards=discards[: _DISCARDS_FOR_EACH * len(call.lines)],
        )
        + file_names(advisor)
    )


def room_for_lead(advisor: Advisor, line: Line) -> int | None:
    """Returns how much of the insight every reader gives, in UTF-16 units. None if no reader cuts it."""
    return advisor.delivery.readers.room(line.record)


def _instructions(*, is_cut: bool) -> str:
    lead = _LEAD_WITHIN_ROOM if is_cut else _LEAD
    return Template(text_of("prompt.md")).substitute(lead=lead, how_to_tie=how_to_tie())


def _in_full(advisor: Advisor, line: Line) -> Record:
    """Returns a record to judge as the agent is sent it."""
    record = in_short(line) | {"evidence": line.evidence, "paths": line.triggers.places}
    if line.cues:
        record["cues"] = line.cues
    if line.guards:
        record["guards"] = line.guards
    room = room_for_lead(advisor, line)
    if room is not None:
        record["room"] = room
    return record


class _Others:
    """Chooses and orders the records that a call's own are compared with."""

    def __init__(self, advisor: Advisor, call: Call) -> None:
        # The closest of each record come first, then the second closest of each, and so on.
        self._rank: dict[Line, int] = {}
        neighbours = [self._neighbours(advisor, line) for line in call.lines]
        for equally_close in zip_longest(*neighbours):
            for other in filter(None, equally_close):
                self._rank.setdefault(other, len(self._rank))
        # The very closest is sent in any case, so that both sides of a likely conflict get the verdict.
        very_closest = {others[0] for others in neighbours if others}
        self._left_out = set(call.lines) | (set(call.judged_later) - very_closest)

    @staticmethod
    def _neighbours(advisor: Advisor, line: Line) -> list[Line]:
        return [other for other in advisor.closest(line) if other is not line]

    def is_close(self, other: Line) -> bool:
        return other in self._rank

    def closest_first(self, others: Iterable[Line]) -> list[Line]:
        """Returns those of these records that the call needs, the closest first."""
        needed = [other for other in others if other not in self._left_out]
        return sorted(needed, key=lambda other: self._rank.get(other, len(self._rank)))

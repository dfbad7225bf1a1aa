"""The History page: every decision and every other change to a record, and where each record came from."""

import time
from collections.abc import Iterator

from rich.text import Text

from proposals_tui.model.codes import State
from proposals_tui.model.records.clock import relative
from proposals_tui.model.records.line import Line
from proposals_tui.model.reports.decision_log import Decision, decisions, other_changes, stats
from proposals_tui.model.reports.provenance import by_record, trace
from proposals_tui.model.safety.secrets import masked
from proposals_tui.tui.dialogs.dialog import Handler
from proposals_tui.tui.dialogs.stats import Stats
from proposals_tui.tui.input.commands import Command, Place
from proposals_tui.tui.pages.page import Page
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.listing import ALL, Listing, Row
from proposals_tui.tui.state.replies import Request
from proposals_tui.tui.widgets import lesson
from proposals_tui.tui.widgets.doubts import Remark
from proposals_tui.tui.widgets.drawing import BARS, Prose, clickable, first_that_fits, joined
from proposals_tui.tui.widgets.record_row import record_row

_LOST, _EDITED, _UPKEEP = "Lost", "Edited", "Upkeep"
_TABS = (ALL, "Accepted", "Merged", "Discarded", _LOST, _EDITED, _UPKEEP)


def _row(one: Decision) -> Row[Decision]:
    if one.action.decides:
        tabs = [ALL, one.action.decides.title()]
        if one.state is State.LOST:
            tabs.append(_LOST)
        shown = one.written if one.action.decides is State.ACCEPTED else one.proposal
        return Row(one.id, shown, tuple(tabs), one)
    # A record can be changed many times, so its id would not tell the rows apart.
    key: object = one.id
    if one.recorded:
        key = one.recorded.key
    tab = _EDITED if one.action.edits_text else _UPKEEP
    return Row(key, one.proposal, (ALL, tab), one)


class HistoryPage(Page[Decision]):
    place = Place.HISTORY
    first_order = "newest"
    footer = (Command.TAKE_BACK, Command.STATS, Command.SEARCH, Command.UNDO)

    def __init__(self, context: Context) -> None:
        super().__init__(context, Listing(_TABS))

    def rows(self) -> list[Row[Decision]]:
        snapshot, journal = self.opened.snapshot, self.project.changes.all()
        decided = decisions(snapshot, journal)
        self._stats, self._changes = stats(decided), by_record(journal)
        listed = [*decided, *other_changes(snapshot, journal)]
        newest_first = sorted(listed, key=lambda one: one.at or 0, reverse=True)
        return [_row(one) for one in newest_first]

    def notices(self, width: int) -> Iterator[Text]:
        overall, _ = self._stats
        if overall.total:
            yield first_that_fits(width, self._chart(with_numbers=True), self._chart(with_numbers=False))

    def _chart(self, *, with_numbers: bool) -> Text:
        """Returns a bar for each band of confidence, as tall as the share that was not discarded."""
        _, groups = self._stats
        parts = [Text("Accepted by confidence" if with_numbers else "Accepted", "muted")]
        for band in groups["confidence"]:
            part = Text.assemble((f"{band.name[:3]} ", "muted"), (BARS[round(band.kept_share * 7)], "muted"))
            if with_numbers:
                part.append(f" {band.total - band.discarded}/{band.total}")
            parts.append(part)
        return clickable(joined(parts, "  "), Command.STATS)

    def remark(self, row: Row[Decision]) -> Remark:
        decision = row.item
        if not decision.action.decides:
            return Remark(decision.action.noun)
        if decision.state is State.ACCEPTED and self.opened.snapshot.is_users(decision.proposal):
            return Remark("accepted for you")
        return Remark(decision.state, "warn" if decision.state is State.LOST else "muted")

    def row_text(self, row: Row[Decision], width: int) -> Text:
        return record_row(masked(row.line), self.remark(row), True, width)

    def describe(self, row: Row[Decision], prose: Prose) -> Text:
        decision, line = row.item, masked(row.line)
        if decision.state is State.LOST:
            put_back = f"{self.context.key(Command.RESTORE)} puts it back."
            prose.add(f"Accepted, but now in neither the store nor its archive. {put_back}", "warn")
            prose.gap()
        lesson.text(prose, line)
        changes = self._changes[decision.id]
        prose.section("History", trace(decision.proposal, self.opened.snapshot, changes).story())
        return lesson.title(line, Text(*self.remark(row)), Text(relative(decision.at, time.time()), "muted"))

    def raw_line(self, row: Row[Decision]) -> Line:
        return masked(row.line)

    def describe_nothing(self, prose: Prose) -> None:
        prose.add("No decisions yet.", "title")
        key = self.context.key(Command.REVIEW)
        prose.add(f"What is decided, in Review ({key}) or elsewhere, appears here.")

    def handlers(self) -> dict[Command, Handler]:
        return {
            **super().handlers(),
            Command.STATS: lambda: Stats(self.context, *self._stats),
            Command.TAKE_BACK: self.on_chosen(self._take_back),
            Command.RESTORE: self.on_chosen(self._restore),
        }

    def _take_back(self, rows: list[Row[Decision]]) -> Request:
        chosen = [row.item for row in rows]
        noun = "change"
        if all(decision.action.decides for decision in chosen):
            noun = "proposal"
        return Request(
            "Take back",
            "Took back {}.",
            self.project.changes.take_back,
            chosen,
            noun,
            then=lambda _result: self.listing.unmark(rows),
            label=lambda decision: f"{decision.action.noun} of {masked(decision.proposal).label}",
        )

    def _restore(self, rows: list[Row[Decision]]) -> Request:
        lines = [row.item.written for row in rows]
        return Request("Restore", "Restored {}.", self.project.store.restore, lines, "learning")

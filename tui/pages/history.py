"""The History page: every decision, and where each record came from."""

import time
from collections.abc import Iterator

from rich.text import Text

from proposals_tui.model.advice.secrets import masked
from proposals_tui.model.codes import State
from proposals_tui.model.records.clock import relative
from proposals_tui.model.reports.history import Decision, decisions, stats
from proposals_tui.tui.dialogs.dialog import Handler
from proposals_tui.tui.dialogs.stats import Stats
from proposals_tui.tui.input.commands import Command, Place
from proposals_tui.tui.pages.page import Page
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.listing import ALL, Listing, Row
from proposals_tui.tui.state.replies import Request
from proposals_tui.tui.widgets import lesson, signs
from proposals_tui.tui.widgets.drawing import BARS, BLANK, Glyph, Prose, clickable, first_that_fits, joined
from proposals_tui.tui.widgets.record_row import record_row


class HistoryPage(Page[Decision]):
    place = Place.HISTORY
    first_order = "newest"

    def __init__(self, context: Context) -> None:
        super().__init__(context, Listing([ALL, "Accepted", "Merged", "Discarded", "Lost"]))

    def rows(self) -> list[Row[Decision]]:
        self._inspector = self.project.inspector(self.opened.snapshot)
        found = decisions(self.opened.snapshot, self._inspector.journal)
        self._stats = stats(found)
        return [
            Row(
                d.proposal.id,
                d.proposal,
                (ALL, str(d.action.decides).title(), *["Lost"] * (d.state is State.LOST)),
                d,
            )
            for d in found
        ]

    def notices(self, width: int) -> Iterator[Text]:
        def chart(numbers: bool) -> Text:
            bands = (
                Text.assemble(
                    (f"{band.name[:3]} ", "muted"),
                    (BARS[round(band.kept_share * 7)], "good"),
                    f" {band.total - band.discarded}/{band.total}" * numbers,
                )
                for band in self._stats[1]["confidence"]
            )
            return clickable(
                joined([Text("Kept by confidence" if numbers else "Kept", "muted"), *bands], "  "),
                Command.STATS,
            )

        if self.listing.rows:
            yield first_that_fits(width, chart(True), chart(False))

    def glyphs(self, row: Row[Decision]) -> tuple[Glyph, Glyph]:
        return signs.of_state(row.item.state), BLANK

    def row_text(self, row: Row[Decision], width: int) -> Text:
        return record_row(masked(row.line), *self.glyphs(row), True, self.type_column(width), width)

    def describe(self, row: Row[Decision], prose: Prose) -> Text:
        decision, line = row.item, masked(row.line)
        if decision.state is State.LOST:
            put_back = f"{self.context.key(Command.RESTORE)} puts it back."
            prose.add(f"? Accepted, but now in neither the store nor its archive. {put_back}", "warn")
            prose.gap()
        lesson.text(prose, line)
        prose.section("History", self._inspector.provenance(row.line).story())
        prose.gap()
        prose.field("Id", line.id, "muted")
        state = Text(decision.state, signs.of_state(decision.state)[1])
        return lesson.title(line, state, Text(relative(decision.at, time.time()), "muted"))

    def describe_nothing(self, prose: Prose) -> None:
        prose.add("No decisions yet.", "title")
        key = self.context.key(Command.REVIEW)
        prose.add(f"What you decide in Review ({key}) and in the host's picker appears here.")

    def handlers(self) -> dict[Command, Handler]:
        return {
            **super().handlers(),
            Command.STATS: lambda: Stats(self.context, *self._stats),
            Command.TAKE_BACK: self.on_chosen(self._take_back),
            Command.RESTORE: self.on_chosen(self._restore),
        }

    def _take_back(self, rows: list[Row[Decision]]) -> Request:
        return Request(
            "Take back",
            "Took back {}.",
            self.project.take_back,
            [row.item for row in rows],
            then=lambda _result: self.listing.unmark(rows),
            label=lambda decision: f"{decision.action} of {masked(decision.proposal).label}",
        )

    def _restore(self, rows: list[Row[Decision]]) -> Request:
        lines = [row.item.written for row in rows]
        return Request("Restore", "Restored {}.", self.project.restore, lines, "learning")

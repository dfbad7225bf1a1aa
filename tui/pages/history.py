"""The History page: every decision, and where each record came from."""

import time
from collections.abc import Iterator
from functools import partial

from rich.text import Text

from proposals_tui.model.actions import upkeep
from proposals_tui.model.actions.decisions import DECIDED_STATES
from proposals_tui.model.actions.undo import plan_undo, take_back
from proposals_tui.model.advice.secrets import masked
from proposals_tui.model.files.edits import Plan, plan_each
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.records.clock import relative
from proposals_tui.model.reports.history import LOST, Decision, decisions, stats
from proposals_tui.store.project import in_parts
from proposals_tui.store.questions.record_details import Dossiers
from proposals_tui.tui.dialogs.help import Stats
from proposals_tui.tui.input.bindings import HISTORY
from proposals_tui.tui.pages.page import Page, record_row
from proposals_tui.tui.state.context import Desk
from proposals_tui.tui.state.listing import ALL, Listing, Row
from proposals_tui.tui.widgets import record_details
from proposals_tui.tui.widgets.drawing import BARS, BLANK, Glyph, Prose, clickable, first_that_fits, joined


class HistoryPage(Page[Decision]):
    place = HISTORY
    first_order = "newest"

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, Listing([ALL, "Accepted", "Merged", "Discarded", "Lost"]))

    def rows(self) -> list[Row[Decision]]:
        self._dossiers = Dossiers(self.sitting.project, self.sitting.snapshot)
        found = decisions(self.sitting.snapshot, self._dossiers.journal)
        self._stats = stats(found)
        return [
            Row(
                d.proposal.id,
                d.proposal,
                (ALL, DECIDED_STATES[d.action].title(), *["Lost"] * (d.state == LOST)),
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
                joined([Text("Kept by confidence" if numbers else "Kept", "muted"), *bands], "  "), "stats"
            )

        if self.listing.rows:
            yield first_that_fits(width, chart(True), chart(False))

    def glyphs(self, row: Row[Decision]) -> tuple[Glyph, Glyph]:
        return record_details.STATE_GLYPHS[row.item.state], BLANK

    def row_text(self, row: Row[Decision], width: int) -> Text:
        return record_row(masked(row.line), *self.glyphs(row), True, width)

    def describe(self, row: Row[Decision], prose: Prose) -> Text:
        decision, line = row.item, masked(row.line)
        if decision.state == LOST:
            put_back = f"{self.desk.key('restore')} puts it back."
            prose.add(f"? Accepted, but now in neither the store nor its archive. {put_back}", "warn")
            prose.gap()
        record_details.lesson(prose, line)
        prose.section("History", self._dossiers.provenance(row.line).story())
        prose.gap()
        prose.field("Id", line.id, "muted")
        state = Text(decision.state, record_details.STATE_GLYPHS[decision.state][1])
        return record_details.title(line, state, Text(relative(decision.at, time.time()), "muted"))

    def describe_nothing(self, prose: Prose) -> None:
        prose.add("No decisions yet.", "title")
        prose.add(
            f"What you decide in Review ({self.desk.key('review')}) and in the host's picker appears here."
        )

    def do_stats(self) -> None:
        self.desk.dialog = Stats(self.desk, *self._stats)

    def do_take_back(self) -> None:
        def planner(rows: list[Row[Decision]], snapshot: Snapshot) -> Plan:
            ours = plan_undo(filter(None, (row.item.recorded for row in rows)), snapshot)
            hosts = plan_each(take_back, (row.line for row in rows if not row.item.recorded), snapshot)
            return Plan([*ours.changes, *hosts.changes], [*ours.skipped, *hosts.skipped])

        if rows := self.chosen():
            # Two decisions can touch one learning, so such a one gets a commit to itself.
            parts = [[row] for row in rows if row.item.other]
            parts += in_parts((row for row in rows if not row.item.other), lambda row: row.line)
            planners = [partial(planner, part) for part in parts if part]
            if self.sitting.write(partial(self.sitting.project.commit_all, planners), "Took back {}.").done:
                self.listing.unmark(rows)

    def do_restore(self) -> None:
        if rows := self.chosen():
            restore, lines = partial(upkeep.restore, now=time.time()), [row.item.written for row in rows]
            self.sitting.write(lambda: self.sitting.project.apply(restore, lines), "Restored {}.", "learning")

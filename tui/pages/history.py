"""The History page: every decision and every other change to a record, and where each record came from."""

import time
from collections.abc import Iterator
from itertools import islice

from rich.text import Text

from proposals_tui.model.advice.safety.secrets import masked
from proposals_tui.model.codes import State
from proposals_tui.model.records.clock import relative
from proposals_tui.model.reports.history import Decision
from proposals_tui.model.reports.provenance import trace
from proposals_tui.store.questions.ledger import ChangeSummary
from proposals_tui.tui.dialogs.dialog import Handler
from proposals_tui.tui.dialogs.stats import Stats
from proposals_tui.tui.input.commands import Command, Place
from proposals_tui.tui.pages.page import Page
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.history_rows import TABS, HistoryRow, HistoryRows
from proposals_tui.tui.state.listing import Listing
from proposals_tui.tui.state.replies import Message, Request, refusal
from proposals_tui.tui.widgets import lesson, signs
from proposals_tui.tui.widgets.drawing import BARS, BLANK, Glyph, Prose, clickable, first_that_fits, joined
from proposals_tui.tui.widgets.record_row import record_row

_FIRST_CHANGES = 200
_PROGRESS_EVERY = 2000
_NOT_IN_JOURNAL = "The journal no longer has this change."


class HistoryPage(Page[ChangeSummary | Decision]):
    place = Place.HISTORY
    first_order = "newest"

    def __init__(self, context: Context) -> None:
        super().__init__(context, Listing(TABS))
        self._start()

    def _start(self) -> None:
        self._history = HistoryRows(self.project.ledger(), self.opened.snapshot)
        steps = self._history.read_older()
        for _ in islice(steps, _FIRST_CHANGES):
            pass
        self._history.take_in_older()
        self.steps = None if self._history.is_whole else self._read_the_rest(steps)

    def _read_the_rest(self, steps: Iterator[None]) -> Iterator[bool]:
        """The list is made anew whenever it has doubled, which in all costs twice the last time."""
        due = 2 * _FIRST_CHANGES
        for count, _ in enumerate(steps, _FIRST_CHANGES):
            if is_due := count == due:
                due *= 2
                self._show_older()
            yield is_due or not count % _PROGRESS_EVERY
        self._show_older()
        self.steps = None
        yield True

    def _show_older(self) -> None:
        self._history.take_in_older()
        self.reload(ours=False)

    def reload(self, *, ours: bool = True) -> None:
        self._loaded_from = self.opened.snapshot
        if not self._history.ledger.is_current():
            self._start()
        if (gone := self._history.follow(self.opened.snapshot)) is None:
            self.listing.replace_rows(self.rows(), ours=ours)
        else:
            self.listing.drop_rows(gone, ours=ours)
        self._counts, self._stats = self._history.counts, self._history.tallies.tables()

    def rows(self) -> list[HistoryRow]:
        return self._history.all()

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

        if not self._history.is_whole:
            yield Text(f"Reading older changes… {self._history.share_read:.0%}", "muted")
        elif self.listing.query and not self._history.ledger.searches_everything:
            yield Text("Of the oldest changes, only the subjects are searched.", "muted")
        elif self._stats[0].total:
            yield first_that_fits(width, chart(True), chart(False))

    def glyphs(self, row: HistoryRow) -> tuple[Glyph, Glyph]:
        decision = self._history.whole(row)
        if decision and not decision.action.decides:
            return signs.CHANGED.glyph, BLANK
        return signs.of_state(decision.state if decision else State.GONE), BLANK

    def row_text(self, row: HistoryRow, width: int) -> Text:
        decision, action = self._history.whole(row), row.item.action
        line = masked(decision.proposal) if decision else row.line
        what = Text("" if action.decides else f" {action.noun}", "accent")
        return (
            record_row(line, *self.glyphs(row), True, self.type_column(width), width - what.cell_len) + what
        )

    def describe(self, row: HistoryRow, prose: Prose) -> Text:
        if not (decision := self._history.whole(row)):
            prose.add(_NOT_IN_JOURNAL, "warn")
            return Text()
        line = masked(decision.proposal)
        if decision.state is State.LOST:
            put_back = f"{self.context.key(Command.RESTORE)} puts it back."
            prose.add(f"? Accepted, but now in neither the store nor its archive. {put_back}", "warn")
            prose.gap()
        lesson.text(prose, line)
        changes = self._history.ledger.changes_to(decision.id)
        prose.section("History", trace(decision.proposal, self.opened.snapshot, changes).story())
        prose.gap()
        prose.field("Id", line.id, "muted")
        state = Text(decision.state, signs.of_state(decision.state)[1])
        what = state if decision.action.decides else Text(decision.action.noun, "accent")
        return lesson.title(line, what, Text(relative(decision.at, time.time()), "muted"))

    def describe_nothing(self, prose: Prose) -> None:
        prose.add("No decisions yet.", "title")
        key = self.context.key(Command.REVIEW)
        prose.add(f"What is decided, in Review ({key}) or elsewhere, appears here.")

    def handlers(self) -> dict[Command, Handler]:
        return {
            **super().handlers(),
            Command.STATS: self._chart,
            Command.TAKE_BACK: self.on_chosen(self._take_back),
            Command.RESTORE: self.on_chosen(self._restore),
        }

    def _chart(self) -> Stats | Message:
        if not self._history.is_whole:
            return Message("The chart is ready once the older changes have been read.")
        return Stats(self.context, *self._stats)

    def _take_back(self, rows: list[HistoryRow]) -> Request | Message:
        if not (chosen := list(filter(None, map(self._history.whole, rows)))):
            return refusal(_NOT_IN_JOURNAL)
        return Request(
            "Take back",
            "Took back {}.",
            self.project.take_back,
            chosen,
            "proposal" if all(decision.action.decides for decision in chosen) else "change",
            then=lambda _result: self.listing.unmark(rows),
            label=lambda decision: f"{decision.action.noun} of {masked(decision.proposal).label}",
        )

    def _restore(self, rows: list[HistoryRow]) -> Request:
        lines = [decision.written for decision in filter(None, map(self._history.whole, rows))]
        return Request("Restore", "Restored {}.", self.project.restore, lines, "learning")

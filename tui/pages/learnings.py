"""The Learnings page: what memory holds, and what in it needs attention."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

from rich.text import Text

from proposals_tui.model.codes import State
from proposals_tui.model.files.table import FILE_NAMES, Role
from proposals_tui.model.records.clock import day, how_often, relative
from proposals_tui.model.records.filters import ORDERS
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.status import Status, does_not_expire
from proposals_tui.model.result import Result
from proposals_tui.tui.dialogs.dialog import Handler, Reply
from proposals_tui.tui.input.commands import Command, Place
from proposals_tui.tui.pages.card import Card
from proposals_tui.tui.pages.columns import Column, Columns
from proposals_tui.tui.pages.editing import Editing
from proposals_tui.tui.pages.judging import Judging
from proposals_tui.tui.pages.notices import store_notices
from proposals_tui.tui.pages.page import MARGIN, Page
from proposals_tui.tui.pages.upkeep import LearningRequests
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.listing import Listing, Row
from proposals_tui.tui.state.replies import Message, Request
from proposals_tui.tui.widgets import lesson
from proposals_tui.tui.widgets.doubts import Remark, gravest
from proposals_tui.tui.widgets.drawing import Prose, cell, clickable, padded

Standing = Status | State  # its status while it is in the store, and then State.ARCHIVED

ACTIVE, ATTENTION, _ARCHIVE = "Active", "Attention", "Archive"
_OF_EXPIRY = ("Expiring", "Expired")
_TABS = {one: tuple(wanted.title() for wanted in Status if one.counts_as(wanted)) for one in Status}
_GAP = 2
_LEAST_FOR_THE_LESSON = 46  # columns, with its confidence and its doubt


class LearningsPage(Page[Standing]):
    place = Place.LEARNINGS
    first_order = "newest"
    footer = (Command.RETIRE, Command.EDIT, Command.OPEN, Command.KEEP, Command.UNDO)
    has_heading = True
    list_share = 0.58

    def __init__(self, context: Context) -> None:
        super().__init__(context, Listing([ACTIVE]))
        self._judging, self._card = Judging(context), Card(context)
        self._upkeep = LearningRequests(context)
        self._warned = self.opened.attention.warnings
        self._columns: list[Column] = []
        self.listing.tab_orders[ATTENTION] = self._rank_of_worst_warning

    def _rank_of_worst_warning(self, row: Row[Standing]) -> tuple[bool, int]:
        """Puts a lesson that may be unsafe or false before one that may only be needless."""
        warnings = self._warned.get(row.line)
        if not warnings:
            return False, 0
        return not gravest(warnings).is_grave, warnings[0].code.rank

    def reload(self, *, ours: bool = True) -> None:
        listing = self.listing
        self._columns = list(Columns(self.opened).that_apply())
        listing.orders = ORDERS | {column.name: column.rank for column in self._columns}
        if listing.order not in listing.orders:
            listing.order = "oldest"
        super().reload(ours=ours)
        of_expiry = [tab for tab in _OF_EXPIRY if self._counts[tab] or tab == listing.tab]
        listing.tabs = [ACTIVE, ATTENTION, *of_expiry, _ARCHIVE]

    def follow(self, *, ours: bool) -> None:
        if (
            self._loaded_from is not self.opened.snapshot
            or self._warned is not self.opened.attention.warnings
        ):
            self.reload(ours=ours)

    def rows(self) -> list[Row[Standing]]:
        tables, now = self.opened.snapshot.tables, time.time()
        self._warned = self.opened.attention.warnings
        rows: list[Row[Standing]] = []
        seen: Counter[tuple[str, Role]] = Counter()
        for role in (Role.LEARNINGS, Role.ARCHIVE):
            for line in tables[role].records:
                seen[line.id, role] += 1
                key = line.id, role, seen[line.id, role]
                if role is Role.ARCHIVE:
                    rows.append(Row(key, line, (_ARCHIVE,), State.ARCHIVED))
                else:
                    status = Status.of(line, now)
                    tabs = _TABS[status]
                    if line in self._warned:
                        tabs += (ATTENTION,)
                    rows.append(Row(key, line, tabs, status))
        return sorted(rows, key=lambda row: -(row.line.created or 0))

    def tab_label(self, tab: str, *, short: bool = False) -> Text:
        if tab == ATTENTION and not self.opened.attention.is_known and not short:
            return Text(f"{tab} …")
        return super().tab_label(tab, short=short)

    def notices(self, width: int) -> Iterator[Text]:
        return store_notices(self.context, width, partial(self._judging.tying_offer, self.listing))

    def remark(self, row: Row[Standing]) -> Remark:
        return self._card.remark(row.line, self._warned.get(row.line, ()))

    def _fitting(self, width: int) -> list[Column]:
        """Returns the columns that leave the lesson enough of a row. That of the order is never left out."""
        room = width - _LEAST_FOR_THE_LESSON
        fitting = []
        for column in sorted(self._columns, key=lambda one: one.name != self.listing.order):
            room -= column.width + _GAP
            if room >= 0 or column.name == self.listing.order:
                fitting.append(column)
        return [column for column in self._columns if column in fitting]

    def row_text(self, row: Row[Standing], width: int) -> Text:
        cells = [
            cell(" " * _GAP + one.words(row.line), _GAP + one.width, "muted") for one in self._fitting(width)
        ]
        aside = Text.assemble(*cells)
        return super().row_text(row, width - aside.cell_len) + aside

    def heading(self, width: int) -> Text:
        """Returns the columns' names. A click on one orders the list by it."""
        orders = list(self.listing.orders)

        def name(words: str, order: str, room: int) -> Text:
            text = Text(f"{words}▾", "accent") if order == self.listing.order else Text(words, "muted")
            return clickable(padded(text, room), Command.ORDER, orders.index(order))

        columns = self._fitting(width - MARGIN)
        aside = Text.assemble(*(Text(" " * _GAP) + name(one.name, one.name, one.width) for one in columns))
        start = Text.assemble(" " * MARGIN, name("conf", "confidence", len("0.00  ")), ("lesson", "muted"))
        return padded(start, width - aside.cell_len) + aside

    def describe(self, row: Row[Standing], prose: Prose) -> Text:
        line, now = row.line, time.time()
        if row.item is State.ARCHIVED:
            put_back = f"{self.context.key(Command.RESTORE)} puts it back."
            prose.add(Text.assemble(("In the archive. ", "title"), (put_back, "muted")))
            prose.gap()
        advice, warnings = self.opened.advice.get(line), self._upkeep.warnings(line)
        self._card.write(
            prose,
            line,
            advice,
            warnings,
            with_subject=self.needs_subject(row, prose),
            facts=list(self._facts(line, now)),
        )
        age = relative(line.created, now) if line.created else ""
        return lesson.title(line, Text(row.item, "muted"), Text(age, "muted"))

    def _facts(self, line: Line, now: float) -> Iterator[tuple[str, str]]:
        delivery = self.project.advice.delivery
        count, last = delivery.count(line)
        if count or any(reader.counts_deliveries for reader in delivery.readers.found):
            yield "Given", how_often(count, last, now)
        if line.guards:
            yield "Stops", delivery.stops(line).in_words()
        if line.expires and not does_not_expire(line.expires, now, delivery.readers.lifetime_days):
            yield "Expiry", f"{day(line.expires)} ({relative(line.expires, now)})"

    def describe_empty_tab(self, prose: Prose) -> None:
        if self.listing.tab != ATTENTION:
            super().describe_empty_tab(prose)
        elif self.opened.attention.has_seen_all(self.opened.snapshot):
            prose.add("No learning needs attention.", "title")
        else:
            prose.add("Auditing the store…", "muted")

    def describe_nothing(self, prose: Prose) -> None:
        fault = self.opened.snapshot.learnings.fault
        if fault:
            prose.add(f"Can't use the store: {fault.message}.", "title")
        else:
            prose.add("No learnings yet.", "title")
        prose.add(f"Accept a proposal in Review ({self.context.key(Command.REVIEW)}), and it appears here.")
        prose.section("Looked in", [self.project.files.folder.watched(FILE_NAMES[Role.LEARNINGS])])

    def handlers(self) -> dict[Command, Handler]:
        project = self.project
        changes: dict[Command, tuple[str, str, Callable[..., Result]]] = {
            Command.CONFIRM: ("Confirm", "Confirmed {}.", project.store.confirm),
            Command.CONTRADICT: ("Contradict", "Contradicted {}.", project.store.contradict),
            Command.EXTEND: ("Renew", "Renewed {}.", project.store.extend),
            Command.RETIRE: ("Retire", "Retired {}.", project.store.retire),
            Command.RESTORE: ("Restore", "Restored {}.", project.store.restore),
        }
        on_stored = {Command.COMPARE: self._judging.compare, **Editing(self.context).ways()}
        return {
            **super().handlers(),
            **self._judging.handlers(self),
            **{command: self.on_chosen(partial(self._change, *how)) for command, how in changes.items()},
            **{command: self._on_stored(act) for command, act in on_stored.items()},
            Command.FIX: partial(self._judging.fix_or_tie, self.listing, self._on_stored(self._judging.fix)),
            Command.KEEP: self.on_chosen(self._keep),
            Command.MINE: self.on_chosen(self._move),
            Command.KEEP_ALL: self._upkeep.keep_all,
        }

    def _on_stored(self, act: Callable[[Line], Reply]) -> Handler:
        """Returns a handler for the learning under the cursor, unless that is in the archive."""

        def on_row(row: Row[Standing]) -> Reply:
            if row.item is not State.ARCHIVED:
                return act(row.line)
            return Message(f"It is in the archive. {self.context.key(Command.RESTORE)} puts it back first.")

        return self.on_current(on_row)

    def _move(self, rows: list[Row[Standing]]) -> Request:
        request = self._change("Move", "Moved {} to your own.", self.project.store.move_to_user, rows)
        why = "The project loses what you move. You get it in all your projects."
        return request._replace(ask=True, which=" to your own", why=why)

    def _keep(self, rows: list[Row[Standing]]) -> Reply:
        self.listing.unmark(rows)
        return self._upkeep.keep([row.line for row in rows])

    def _change(
        self, verb: str, said: str, action: Callable[..., Result], rows: list[Row[Standing]]
    ) -> Request:
        lines = [row.line for row in rows]
        return Request(verb, said, action, lines, "learning", then=lambda _result: self.listing.unmark(rows))

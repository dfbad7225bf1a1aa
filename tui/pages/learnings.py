"""The Learnings page: what memory holds, and what in it needs attention."""

import math
import time
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from rich.text import Text

from proposals_tui.model.codes import State
from proposals_tui.model.files.table import FILE_NAMES, Role
from proposals_tui.model.records.clock import how_often, relative
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.status import Status, does_not_expire, expiry_row
from proposals_tui.model.result import Result
from proposals_tui.tui.dialogs.dialog import Handler, Reply
from proposals_tui.tui.input.commands import Command, Place
from proposals_tui.tui.pages.editing import Editing
from proposals_tui.tui.pages.judging import Judging
from proposals_tui.tui.pages.notices import store_notices
from proposals_tui.tui.pages.page import Page
from proposals_tui.tui.pages.upkeep import LearningRequests
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.listing import ALL, Listing, Row
from proposals_tui.tui.state.replies import Message, Request
from proposals_tui.tui.widgets import lesson, signs
from proposals_tui.tui.widgets.drawing import BLANK, Glyph, Prose

if TYPE_CHECKING:
    from proposals_tui.model.delivery.reach import Reach

Standing = Status | State  # its status while it is in the store, and then State.ARCHIVED

ATTENTION, _ARCHIVE = "Attention", "Archive"
_TABS = {one: (ALL, *(wanted.title() for wanted in Status if one.counts_as(wanted))) for one in Status}
_REACH = {"rule": "as rule", "files": "by file", "general": "general", "by-task": "by cue", "never": "nobody"}
_ROOM_FOR_REACH, _ROOM_FOR_DATES = 56, 72


class LearningsPage(Page[Standing]):
    place = Place.LEARNINGS
    first_order = "as stored"

    def __init__(self, context: Context) -> None:
        super().__init__(context, Listing([ALL, ATTENTION, *map(str.title, Status), _ARCHIVE]))
        self._judging, self._upkeep = Judging(context), LearningRequests(context)
        self._warned = self.opened.attention.warnings
        self.listing.tab_orders[ATTENTION] = self._rank_of_worst_warning
        self.listing.orders |= {
            "age": lambda line: line.age_order,
            "expiry": lambda line: line.expires or math.inf,
            "reach": lambda line: self._reach(line).rank,
        }

    def _rank_of_worst_warning(self, line: Line) -> int:
        if line not in self._warned:
            return 0
        return self._warned[line][0].code.rank

    def _reach(self, line: Line) -> "Reach":
        return self.project.advice.delivery.reach_at_a_glance(self.opened.snapshot, line)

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
        return rows

    def tab_label(self, tab: str, *, short: bool = False) -> Text:
        if tab == ATTENTION and not self.opened.attention.is_known and not short:
            return Text(f"{tab} …")
        return super().tab_label(tab, short=short)

    def notices(self, width: int) -> Iterator[Text]:
        return store_notices(self.context, width, partial(self._judging.tying_offer, self.listing))

    def glyphs(self, row: Row[Standing]) -> tuple[Glyph, Glyph]:
        return signs.of_state(row.item), self._judging.flag(row.line, self._warned.get(row.line, ())) or BLANK

    def row_text(self, row: Row[Standing], width: int) -> Text:
        aside = Text()
        if width >= _ROOM_FOR_REACH:
            aside += self._reach_column(row.line)
        if width >= _ROOM_FOR_DATES:
            aside += self._date_columns(row.line)
        return super().row_text(row, width - aside.cell_len) + aside

    def _reach_column(self, line: Line) -> Text:
        from proposals_tui.tui.widgets.advice import reach_sign

        reach = self._reach(line)
        word, style = _REACH[reach.status], reach_sign(reach).glyph[1]
        if not (reach.readers or reach.rule):
            word, style = _REACH["never"], "muted"
        elif reach.is_rare:
            word = "rarely"
        return Text.assemble((f" {word:<7}", style))

    def _date_columns(self, line: Line) -> Text:
        now = time.time()
        age = left = ""
        if line.created:
            age = relative(line.created, now).replace("ago", "old")
        if line.has_expired(now):
            left = "expired"
        elif line.expires and not does_not_expire(
            line.expires, now, self.project.advice.delivery.readers.lifetime_days
        ):
            left = f"{relative(line.expires, now).removeprefix('in ')} left"
        return Text.assemble((f"{age[:10]:>11}{left[:10]:>11}", "muted"))

    def hints(self) -> Iterator[Command]:
        row = self.listing.current
        if row and row.item is State.ARCHIVED:
            yield Command.RESTORE
        elif row:
            warnings = self._upkeep.warnings(row.line)
            yield from self._judging.hints(row.line, self.opened.advice.get(row.line), warnings)
            yield from (Command.RETIRE, Command.KEEP if row.line in self._warned else Command.CONFIRM)
        yield from (Command.UNDO, Command.PREVIOUS_TAB, Command.NEXT_TAB, Command.SEARCH)

    def describe(self, row: Row[Standing], prose: Prose) -> Text:
        line, now = row.line, time.time()
        self._judging.describe(prose, line, self.opened.advice.get(line), self._upkeep.warnings(line))
        prose.gap()
        delivery = self.project.advice.delivery
        count, last = delivery.count(line)
        facts = [expiry_row(line.expires, now, delivery.readers.lifetime_days)]
        if count or any(reader.counts_deliveries for reader in delivery.readers.found):
            facts.insert(0, ("delivered", how_often(count, last, now)))
        prose.table(facts)
        shown = ["id"]
        if line.expires:
            shown.append("expires_at")
        self._judging.raw_fields(prose, [("id", line.id), *lesson.other_keys(line.record, shown)], 0)
        standing = Text(row.item, signs.of_state(row.item)[1] or "good")
        if not line.created:
            return lesson.title(line, standing)
        return lesson.title(line, standing, Text(relative(line.created, now), "muted"))

    def describe_empty_tab(self, prose: Prose) -> None:
        if self.listing.tab != ATTENTION:
            super().describe_empty_tab(prose)
        elif self.opened.attention.has_seen_all(self.opened.snapshot):
            prose.add("✓ No learning needs attention.", "good")
        else:
            prose.add("Auditing the store…", "muted")

    def describe_nothing(self, prose: Prose) -> None:
        fault = self.opened.snapshot.learnings.fault
        if fault:
            prose.add(f"Can't use the store: {fault.message}.", "title")
        else:
            prose.add("No learnings yet.", "title")
        prose.add(f"Accept a proposal in Review ({self.context.key(Command.REVIEW)}), and it appears here.")
        prose.section("Looked in", [str(self.project.root / FILE_NAMES[Role.LEARNINGS])])

    def handlers(self) -> dict[Command, Handler]:
        project = self.project
        changes: dict[Command, tuple[str, str, Callable[..., Result]]] = {
            Command.CONFIRM: ("Confirm", "Confirmed {}.", project.store.confirm),
            Command.CONTRADICT: ("Contradict", "Contradicted {}.", project.store.contradict),
            Command.EXTEND: ("Extend", "Extended {}.", project.store.extend),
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
            Command.KEEP_ALL: self._upkeep.keep_all,
        }

    def _on_stored(self, act: Callable[[Line], Reply]) -> Handler:
        """Returns a handler for the learning under the cursor, unless that is in the archive."""

        def on_row(row: Row[Standing]) -> Reply:
            if row.item is not State.ARCHIVED:
                return act(row.line)
            return Message(f"It is in the archive. {self.context.key(Command.RESTORE)} puts it back first.")

        return self.on_current(on_row)

    def _keep(self, rows: list[Row[Standing]]) -> Reply:
        self.listing.unmark(rows)
        return self._upkeep.keep([row.line for row in rows])

    def _change(
        self, verb: str, said: str, action: Callable[..., Result], rows: list[Row[Standing]]
    ) -> Request:
        lines = [row.line for row in rows]
        return Request(verb, said, action, lines, "learning", then=lambda _result: self.listing.unmark(rows))

"""The Learnings page: what memory holds."""

import time
from collections import Counter
from functools import partial

from rich.text import Text

from proposals_tui.model.actions import upkeep
from proposals_tui.model.files.edits import Action
from proposals_tui.model.files.table import FILE_NAMES, Role
from proposals_tui.model.records.agent_line import CONFIDENCE_FLOOR
from proposals_tui.model.records.line import Line
from proposals_tui.tui.input.bindings import LEARNINGS
from proposals_tui.tui.pages.editing import EditingPage
from proposals_tui.tui.state.context import Desk
from proposals_tui.tui.state.listing import ALL, Listing, Row
from proposals_tui.tui.widgets import record_details
from proposals_tui.tui.widgets.drawing import BLANK, Glyph, Prose

_ARCHIVED = "archived"
_GLYPHS = {
    "active": (" ", ""),
    "expiring": ("◷", "warn"),
    "expired": ("✗", "muted"),
    _ARCHIVED: ("↓", "muted"),
}
_TABS = {
    status: (ALL, *(wanted.title() for wanted in upkeep.STATUSES if upkeep.has_status(status, wanted)))
    for status in upkeep.STATUSES
} | {_ARCHIVED: ("Archive",)}


class LearningsPage(EditingPage[str]):
    """A row's item is its status."""

    place = LEARNINGS
    first_order = "as stored"

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, Listing([ALL, *map(str.title, upkeep.STATUSES), "Archive"]))

    def rows(self) -> list[Row[str]]:
        tables, now = self.sitting.snapshot.tables, time.time()
        statuses = [(line, upkeep.status_of(line, now)) for line in tables[Role.LEARNINGS].records]
        statuses += [(line, _ARCHIVED) for line in tables[Role.ARCHIVE].records]
        seen: Counter[tuple[str, bool]] = Counter()
        rows = []
        for line, status in statuses:
            name = line.id, status == _ARCHIVED
            seen[name] += 1
            rows.append(Row((name, seen[name]), line, _TABS[status], status))
        return rows

    def glyphs(self, row: Row[str]) -> tuple[Glyph, Glyph]:
        return _GLYPHS[row.item], BLANK

    def describe(self, row: Row[str], prose: Prose) -> Text:
        line = row.line
        record_details.lesson(prose, line)
        if row.item in ("expired", _ARCHIVED) or line.confidence <= CONFIDENCE_FLOOR:
            why = f"it is {row.item}" if line.confidence > CONFIDENCE_FLOOR else "its confidence is too low"
            prose.gap()
            prose.add(f"Agents don't get this: {why}.", "warn")
        record_details.what_agents_read(prose, line.record)
        if advice := self.sitting.advice.get(line):
            related = [one for one in advice.related if one.source == "learnings"]
            record_details.related_lines(prose, related, self.desk.key("compare"))
        record_details.expiry(prose, line.expires, time.time())
        prose.field("Id", line.id, "muted")
        record_details.other_keys(prose, line.record, ["id"] + ["expires_at"] * bool(line.expires))
        return record_details.title(line, Text(row.item, _GLYPHS[row.item][1] or "good"))

    def describe_nothing(self, prose: Prose) -> None:
        fault = self.sitting.snapshot.learnings.fault
        prose.add(f"Can't use the store: {fault.message}." if fault else "No learnings yet.", "title")
        prose.add(f"Accept a proposal in Review ({self.desk.key('review')}), and it appears here.")
        prose.section("Looked in", [str(self.sitting.project.root / FILE_NAMES[Role.LEARNINGS])])

    def is_learning(self, line: Line) -> bool:
        return True

    def editable(self) -> Line | None:
        row = self.current()
        if row and row.item == _ARCHIVED:
            self.sitting.say(f"It is in the archive. {self.desk.key('restore')} puts it back first.")
            return None
        return row.line if row else None

    def _change(self, action: Action, many: str) -> None:
        if rows := self.chosen():
            lines = [row.line for row in rows]
            if self.sitting.write(lambda: self.sitting.project.apply(action, lines), many, "learning").done:
                self.listing.unmark(rows)

    def do_confirm(self) -> None:
        self._change(partial(upkeep.confirm, now=time.time()), "Confirmed {}.")

    def do_contradict(self) -> None:
        self._change(upkeep.contradict, "Contradicted {}.")

    def do_extend(self) -> None:
        self._change(partial(upkeep.extend, now=time.time()), "Extended {}.")

    def do_retire(self) -> None:
        self._change(partial(upkeep.retire, now=time.time()), "Retired {}.")

    def do_restore(self) -> None:
        self._change(partial(upkeep.restore, now=time.time()), "Restored {}.")

    def do_compare(self) -> None:
        if row := self.current():
            self.compare(row.line, {})

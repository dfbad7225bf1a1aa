"""The Learnings page: what memory holds."""

import time
from collections import Counter
from collections.abc import Callable
from functools import partial

from rich.text import Text

from proposals_tui.model.advice.related import Source
from proposals_tui.model.codes import State
from proposals_tui.model.files.table import FILE_NAMES, Role
from proposals_tui.model.records.agent_line import CONFIDENCE_FLOOR
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.status import Status
from proposals_tui.model.result import Result
from proposals_tui.tui.dialogs.compare import Compare
from proposals_tui.tui.dialogs.dialog import Handler, Reply
from proposals_tui.tui.input.commands import Command, Place
from proposals_tui.tui.pages.editing import Editing
from proposals_tui.tui.pages.page import Page
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.listing import ALL, Listing, Row
from proposals_tui.tui.state.replies import Message, Request
from proposals_tui.tui.widgets import lesson
from proposals_tui.tui.widgets.drawing import BLANK, Glyph, Prose

_ARCHIVED = State.ARCHIVED
_GLYPHS: dict[str, Glyph] = {
    "active": (" ", ""),
    "expiring": ("◷", "warn"),
    "expired": ("✗", "muted"),
    _ARCHIVED: ("↓", "muted"),
}
_TABS: dict[str, tuple[str, ...]] = {
    status: (ALL, *(wanted.title() for wanted in Status if status.counts_as(wanted))) for status in Status
}
_TABS[_ARCHIVED] = ("Archive",)


class LearningsPage(Page[str]):
    """A row's item is its status."""

    place = Place.LEARNINGS
    first_order = "as stored"

    def __init__(self, context: Context) -> None:
        super().__init__(context, Listing([ALL, *map(str.title, Status), "Archive"]))

    def rows(self) -> list[Row[str]]:
        tables, now = self.opened.snapshot.tables, time.time()
        statuses: list[tuple[Line, str]] = [
            (line, Status.of(line, now)) for line in tables[Role.LEARNINGS].records
        ]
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
        lesson.text(prose, line)
        if row.item in ("expired", _ARCHIVED) or line.confidence <= CONFIDENCE_FLOOR:
            why = f"it is {row.item}" if line.confidence > CONFIDENCE_FLOOR else "its confidence is too low"
            prose.gap()
            prose.add(f"Agents don't get this: {why}.", "warn")
        lesson.what_agents_read(prose, line.record)
        if advice := self.opened.advice.get(line):
            related = [one for one in advice.related if one.source is Source.LEARNINGS]
            lesson.related_lines(prose, related, self.context.key(Command.COMPARE))
        lesson.expiry(prose, line.expires, time.time())
        prose.field("Id", line.id, "muted")
        lesson.other_keys(prose, line.record, ["id"] + ["expires_at"] * bool(line.expires))
        return lesson.title(line, Text(row.item, _GLYPHS[row.item][1] or "good"))

    def describe_nothing(self, prose: Prose) -> None:
        fault = self.opened.snapshot.learnings.fault
        prose.add(f"Can't use the store: {fault.message}." if fault else "No learnings yet.", "title")
        prose.add(f"Accept a proposal in Review ({self.context.key(Command.REVIEW)}), and it appears here.")
        prose.section("Looked in", [str(self.opened.project.root / FILE_NAMES[Role.LEARNINGS])])

    def handlers(self) -> dict[Command, Handler]:
        project = self.project
        changes: dict[Command, tuple[str, str, Callable[..., Result]]] = {
            Command.CONFIRM: ("Confirm", "Confirmed {}.", project.confirm),
            Command.CONTRADICT: ("Contradict", "Contradicted {}.", project.contradict),
            Command.EXTEND: ("Extend", "Extended {}.", project.extend),
            Command.RETIRE: ("Retire", "Retired {}.", project.retire),
            Command.RESTORE: ("Restore", "Restored {}.", project.restore),
        }
        return {
            **super().handlers(),
            **{command: self.on_chosen(partial(self._change, *how)) for command, how in changes.items()},
            **{command: self._on_stored(edit) for command, edit in Editing(self.context).ways().items()},
            Command.COMPARE: self.on_current(lambda row: Compare(self.context, row.line, {})),
        }

    def _on_stored(self, act: Callable[[Line], Reply]) -> Handler:
        in_archive = Message(f"It is in the archive. {self.context.key(Command.RESTORE)} puts it back first.")
        return self.on_current(lambda row: in_archive if row.item == _ARCHIVED else act(row.line))

    def _change(self, verb: str, said: str, action: Callable[..., Result], rows: list[Row[str]]) -> Request:
        lines = [row.line for row in rows]
        return Request(verb, said, action, lines, "learning", then=lambda _result: self.listing.unmark(rows))

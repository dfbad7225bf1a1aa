"""Every field of a line, as it stands in its file."""

import time

from rich.cells import cell_len

from proposals_tui.model.records import host_forms
from proposals_tui.model.records.clock import parse_time
from proposals_tui.model.records.fields import as_text
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.status import expiry_row
from proposals_tui.model.records.text import shortened
from proposals_tui.tui.dialogs.inspector.tab import Tab
from proposals_tui.tui.input.commands import Command
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.widgets.drawing import Prose, Sheet, cell, safe

_SHOWN_OF_A_LINE = 8000


class RawTab(Tab):
    name = "Fields"
    command = Command.ZOOM

    def __init__(self, context: Context, line: Line) -> None:
        super().__init__(context, line)
        self._line = line

    def sheet(self, width: int) -> Sheet:
        prose = Prose(width)
        rows = [(name, as_text(value) or "null") for name, value in self._line.record.items()]
        if not rows:
            raw = self._line.raw[: 4 * _SHOWN_OF_A_LINE].decode(errors="backslashreplace")
            prose.add(shortened(raw, _SHOWN_OF_A_LINE))
        elif "id" not in self._line.record:
            rows.append(("known as", self._line.id))
        if self.context.opened.snapshot.is_pending(self._line):
            rows.append(self._expiry())
        column = min(max((cell_len(name) for name, _ in rows), default=0), width // 3) + 2
        for name, value in rows:
            if cell_len(name) + 2 <= column and name.isprintable():
                prose.add(value, prefix=cell(name, column, "muted"))
            else:
                prose.add(safe(name, "muted") + safe(f"  {value}"))
        return Sheet.of(prose.lines)

    def _expiry(self) -> tuple[str, str]:
        """Returns the row that says how long the proposal would last as a learning."""
        opened, now = self.context.opened, time.time()
        days = opened.project.advice.delivery.readers.lifetime_days
        learning = host_forms.as_learning(self._line, opened.run.session, now, days)
        return expiry_row(parse_time(learning["expires_at"]), now, days)

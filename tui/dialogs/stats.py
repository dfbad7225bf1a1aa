"""A chart of what was kept, by confidence, type and wave."""

from rich.text import Text

from proposals_tui.model.reports.decision_log import Tally
from proposals_tui.tui.dialogs.dialog import TextDialog
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.widgets.drawing import EMPTY, Sheet, cell


class Stats(TextDialog):
    def __init__(self, context: Context, total: Tally, tables: dict[str, list[Tally]]) -> None:
        super().__init__(context, "Accepted or merged, of those decided")
        self._tables = {"": [total], **tables}

    def sheet(self, width: int) -> Sheet:
        name_width = min(24, width // 3)
        bar_width = max(4, width - name_width - 14)
        lines = []
        for grouping, tallies in self._tables.items():
            if grouping:
                lines += [EMPTY, Text(f"By {grouping}", "title")]
            for tally in tallies:
                kept = round(tally.kept_share * bar_width)
                bar = Text.assemble(("━" * kept, "good"), ("┄" * (bar_width - kept), "frame"))
                counts = f" {tally.total - tally.discarded}/{tally.total}"
                share = f" {tally.kept_share:4.0%}"
                lines.append(Text.assemble(cell(tally.name, name_width), " ", bar, share, (counts, "muted")))
        return Sheet.of(lines)

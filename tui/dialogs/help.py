"""Dialogs that only show something: help and the statistics."""

from collections.abc import Iterable

from rich.text import Text

from proposals_tui.model.reports.history import Tally
from proposals_tui.tui.dialogs.dialog import Dialog
from proposals_tui.tui.input.bindings import COMPARE, EVERYWHERE, REVIEW, Binding, key_label
from proposals_tui.tui.state.context import Desk
from proposals_tui.tui.widgets.drawing import EMPTY, Prose, Sheet, cell

_LEGEND = {
    "✓ + ✗": "Accepted, merged, discarded or expired",
    "↓ ? ●": "Archived, gone or lost, marked",
    "! =": "Secret or hidden text, duplicate",
    "≈ ↺ △": "Similar, discarded before, other warning",
    "◷": "From an earlier run, or expiring",
    "W2 !": "Agents' proposals were refused in that wave",
    "▁▃┃▅█": "How many have each confidence, from 0 to 1; ┃ is the threshold",
}


class Reading(Dialog):
    def hints(self) -> Iterable[tuple[str, str]]:
        return [(f"{self.desk.key('down')}/{self.desk.key('up')}", "scroll"), ("Esc", "close")]


class Help(Reading):
    def __init__(self, desk: Desk, place: str) -> None:
        super().__init__(desk, f"Keys: {place.title()}")
        self._place = place

    def sheet(self, width: int) -> Sheet:
        prose, keymap = Prose(width), self.desk.keymap

        def keys(bindings: Iterable[Binding]) -> dict[str, str]:
            return {" ".join(map(key_label, b.keys)) or f"({b.id})": b.help for b in bindings}

        sections = {"": keys(keymap.at(self._place)) | {"Esc": "Clear the search, marks or type"}}
        if self._place == REVIEW:
            sections["While comparing"] = keys(b for b in keymap.at(COMPARE) if b.places != EVERYWHERE)
        for title, entries in (sections | {"Signs": _LEGEND}).items():
            prose.lines += [EMPTY, Text(title, "title")] if title else []
            for key, meaning in entries.items():
                prose.add(meaning, prefix=cell(key, max(9, len(key) + 1), "key"))
        return Sheet.of(prose.lines)

    def answer(self, key: str) -> bool:
        if closes := key in self.desk.keymap.by_id["help"].keys:
            self.close()
        return closes


class Stats(Reading):
    def __init__(self, desk: Desk, total: Tally, tables: dict[str, list[Tally]]) -> None:
        super().__init__(desk, "Kept, of those decided")
        self._tables = {"": [total], **tables}

    def sheet(self, width: int) -> Sheet:
        name_width = min(24, width // 3)
        bar_width = max(4, width - name_width - 14)
        lines = []
        for grouping, tallies in self._tables.items():
            lines += [EMPTY, Text(f"By {grouping}", "title")] if grouping else []
            for tally in tallies:
                kept = round(tally.kept_share * bar_width)
                bar = Text.assemble(("━" * kept, "good"), ("┄" * (bar_width - kept), "frame"))
                counts = f" {tally.total - tally.discarded}/{tally.total}"
                share = f" {tally.kept_share:4.0%}"
                lines.append(Text.assemble(cell(tally.name, name_width), " ", bar, share, (counts, "muted")))
        return Sheet.of(lines)

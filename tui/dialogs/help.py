"""The keys of a page, and what the signs mean."""

from collections.abc import Iterable, Mapping

from rich.text import Text

from proposals_tui.tui.dialogs.dialog import Handler, Reading
from proposals_tui.tui.input.bindings import COMPARE, EVERYWHERE, REVIEW, Binding, key_label
from proposals_tui.tui.input.commands import Command, Place
from proposals_tui.tui.state.context import Context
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


class Help(Reading):
    def __init__(self, context: Context, place: Place) -> None:
        super().__init__(context, f"Keys: {place.title()}")
        self._place = place

    def sheet(self, width: int) -> Sheet:
        prose, keymap = Prose(width), self.context.keymap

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

    def keys(self) -> Mapping[str, Handler]:
        return dict.fromkeys(self.context.keymap.by_id[Command.HELP].keys, self.close)

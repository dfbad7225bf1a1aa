"""The keys of a page, in groups, and what the signs mean."""

from collections.abc import Iterable, Mapping

from rich.text import Text

from proposals_tui.tui.dialogs.dialog import Handler, TextDialog
from proposals_tui.tui.input.bindings import THE_LOOP, Binding, key_label
from proposals_tui.tui.input.commands import Command as C
from proposals_tui.tui.input.commands import Place
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.widgets.drawing import Prose, Sheet, cell
from proposals_tui.tui.widgets.signs import ALL_SIGNS, CUT, Sign

_KEY_COLUMN = 9
# Whatever no group names comes under the last.
_GROUPS = {
    "Most of the time": THE_LOOP,
    "Look closer": (C.PREVIEW, C.ZOOM, C.SCROLL_DOWN, C.SCROLL_UP, C.STATS),
    "Change it": (
        C.EDIT,
        C.EDIT_OUTSIDE,
        C.REDACT,
        C.RETIRE_DISPUTED,
        C.DISCARD_WITH_NOTE,
        C.CONFIRM,
        C.CONTRADICT,
        C.EXTEND,
        C.RESTORE,
    ),
    "Many at once": (
        C.MARK,
        C.MARK_ALL,
        C.ACCEPT_SHOWN,
        C.DISCARD_SHOWN,
        C.DISCARD_BELOW,
        C.RECOVER,
        C.KEEP_ALL,
        C.EXPORT,
    ),
    "Filter": (C.RAISE_THRESHOLD, C.LOWER_THRESHOLD, C.RESET_THRESHOLD, C.SEARCH, C.TYPE, C.ORDER),
    "Get around": (),
}
_OTHER_SIGNS = {
    "W2 !": "Agents' proposals were refused in that wave",
    "▁▃┃▅█": "How many have each confidence, from 0 to 1; ┃ is the threshold",
}


class Help(TextDialog):
    def __init__(self, context: Context, place: Place) -> None:
        super().__init__(context, f"Keys and signs: {place.title()}")
        self._page = place

    def _grouped(self) -> Iterable[tuple[str, list[Binding]]]:
        """Yields the title of each group, with the page's keys in it."""
        rest = {binding.id: binding for binding in self.context.keymap.at(self._page)}
        for title, commands in _GROUPS.items():
            members = commands or list(rest)
            yield title, [rest.pop(command) for command in members if command in rest]

    def _signs(self) -> list[Sign]:
        """Returns the signs that can appear in this project."""
        if self.context.opened.project.advice.delivery.readers.room({}) is None:
            return [sign for sign in ALL_SIGNS if sign is not CUT]
        return ALL_SIGNS

    def sheet(self, width: int) -> Sheet:
        prose = Prose(width)

        def entry(key: str, meaning: str, style: str = "key") -> None:
            prose.add(meaning, prefix=cell(key, max(_KEY_COLUMN, len(key) + 1), style))

        for title, bindings in self._grouped():
            if bindings:
                prose.gap()
                prose.lines.append(Text(title, "title"))
            for binding in bindings:
                labels = " ".join(map(key_label, binding.keys))
                entry(labels or f"({binding.id})", binding.help)
        entry("Esc", "Close, or clear the search, marks or type")
        prose.gap()
        prose.lines.append(Text("Signs", "title"))
        for (glyph, style), meaning in self._signs():
            entry(glyph, meaning, style)
        for sign, meaning in _OTHER_SIGNS.items():
            entry(sign, meaning)
        return Sheet.of(prose.lines)

    def keys(self) -> Mapping[str, Handler]:
        return dict.fromkeys(self.context.keymap.by_id[C.HELP].keys, self.close)

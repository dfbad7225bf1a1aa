"""Exactly what an agent with these files and this task would be told."""

from collections.abc import Iterable, Mapping, Sequence

from rich.text import Text
from textual.containers import Horizontal
from textual.widget import Widget
from textual.widgets import Input, Label

from proposals_tui.model.advice.delivery.selection import FILES_PLACES, GENERAL_PLACES, Tier
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import visible
from proposals_tui.model.records.triggers import split_list
from proposals_tui.tui.dialogs.dialog import Dialog, Handler
from proposals_tui.tui.dialogs.path_completion import PathCompletion
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.widgets import signs
from proposals_tui.tui.widgets.canvas import Bar
from proposals_tui.tui.widgets.drawing import Prose, Sheet
from proposals_tui.tui.widgets.fields import line_input

_TIERS = {Tier.FILES: ("For its files", FILES_PLACES), Tier.GENERAL: ("For any task", GENERAL_PLACES)}


class Preview(Dialog):
    def __init__(self, context: Context, line: Line | None, paths: Sequence[str]) -> None:
        super().__init__(context, "What an agent would be told", classes="large")
        self._line = line
        self._pending = line if line and context.opened.snapshot.is_pending(line) else None
        self._files = line_input("Its files, with commas between", visible(", ".join(paths)))
        self._task_text = line_input("Its task, if you like")
        self._completion = PathCompletion(self, self._files)

    @property
    def field(self) -> Input:
        return self._task_text if self.focused is self._task_text else self._files

    def parts(self) -> Iterable[Widget]:
        fields = (("Files", self._files), ("Task", self._task_text))
        rows = (Horizontal(Label(name), field, classes="labelled") for name, field in fields)
        return [*rows, Bar(lambda width: [self._completion.line(width)], id="offers"), self.pane]

    def on_mount(self) -> None:
        self._files.cursor_position = len(self._files.value)
        self.run_worker(self._completion.prepare())

    def hints(self) -> Iterable[tuple[str, str]]:
        return [("Tab", "complete, or next field"), ("↑↓", "scroll"), ("Esc", "close")]

    def keys(self) -> Mapping[str, Handler]:
        scrolling = {"down": 1, "up": -1, "pagedown": 10, "pageup": -10}
        keys: dict[str, Handler] = {
            key: lambda by=by: self.pane.scroll_by(by) for key, by in scrolling.items()
        }
        return keys | {"tab": self._tab, "shift+tab": self._switch, "enter": self._switch}

    def _tab(self) -> None:
        if self.field is not self._files or not self._completion.complete():
            self._switch()

    def _switch(self) -> None:
        self.set_focus(self._task_text if self.field is self._files else self._files)

    def sheet(self, width: int) -> Sheet:
        opened, prose = self.context.opened, Prose(width)
        files, task = split_list([self._files.value]), self._task_text.value
        advisor = opened.project.advice
        agent = None if advisor.is_cut else advisor.connected[-1]
        picks, added = advisor.preview(opened.snapshot, files, task, self._pending, agent)
        if agent and files:
            picks += advisor.preview(opened.snapshot, [], task, self._pending, agent).picks
        if advisor.is_unread:
            prose.add("Nobody reads these yet. Under session-orchestrator:", "warn")
        if marked := added or self._line:
            this = "this proposal once accepted" if added else "this learning"
            if any(pick.line.id == marked.id for pick in picks):
                prose.add(f"It gets {this}, marked ▸.", prefix=Text.assemble(signs.HAS_PLACE.glyph, " "))
            else:
                rule = opened.project.advice.rules.replacing(marked)
                why = f"The rule {rule.path} stands in for it." if rule else ""
                missing = f"It does not get {this}. {why}".strip()
                prose.add(missing, "warn", prefix=Text.assemble(signs.NEVER.glyph, " "))
        for tier, (name, places) in _TIERS.items():
            given = [pick for pick in picks if pick.tier is tier]
            prose.add(f"{name}: {len(given)}" + ("" if agent else f" of at most {places}"), "key")
            for pick in given:
                is_it = marked and pick.line.id == marked.id
                pointer = Text("▸ " if is_it else "- ", "key" if is_it else "muted")
                prose.add(pick.text.removeprefix("- "), "key" if is_it else "", prefix=pointer)
        return Sheet.of(prose.lines)

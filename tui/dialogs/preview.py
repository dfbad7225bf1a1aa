"""Exactly what an agent with this prompt and these files would be told."""

from collections.abc import Iterable, Mapping, Sequence

from rich.text import Text
from textual.containers import Horizontal
from textual.widget import Widget
from textual.widgets import Input, Label

from proposals_tui.model.delivery.host.selection import Pick, Tier
from proposals_tui.model.delivery.readers.reader import Reader
from proposals_tui.model.delivery.readers.readers import titles
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import counted, visible
from proposals_tui.model.records.triggers import split_list
from proposals_tui.model.safety.secrets import masked
from proposals_tui.tui.dialogs.dialog import Dialog, Handler
from proposals_tui.tui.dialogs.path_completion import PathCompletion
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.widgets import signs
from proposals_tui.tui.widgets.canvas import Bar
from proposals_tui.tui.widgets.drawing import Prose, Sheet
from proposals_tui.tui.widgets.fields import line_input

_OCCASIONS = {Tier.CUES: "the prompt", Tier.FILES: "the files", Tier.GENERAL: "any task"}


class Preview(Dialog):
    def __init__(self, context: Context, line: Line | None, paths: Sequence[str]) -> None:
        super().__init__(context, "What an agent would be told", classes="large")
        self._line = line
        self._delivery = context.opened.project.advice.delivery
        self._files = line_input("Files that it opens, with commas between", visible(", ".join(paths)))
        self._prompt = line_input("What you ask it")
        if line and line.cues:
            self._prompt.value = visible(line.cues[0])
        self._completion = PathCompletion(self, self._files)
        # The host goes mostly by files. Our hook goes by the prompt, and by the files that it names.
        self._fields = {"Prompt": self._prompt, "Files": self._files}
        if any(Tier.CUES not in reader.places for reader in self._delivery.readers):
            self._fields = {"Files": self._files, "Prompt": self._prompt}

    @property
    def field(self) -> Input:
        if isinstance(self.focused, Input):
            return self.focused
        return next(iter(self._fields.values()))

    def parts(self) -> Iterable[Widget]:
        rows = (Horizontal(Label(name), field, classes="labelled") for name, field in self._fields.items())
        return [*rows, Bar(lambda width: [self._completion.line(width)], id="offers"), self.pane]

    def on_mount(self) -> None:
        self._files.cursor_position = len(self._files.value)
        self._prompt.select_all()  # so that typing replaces the cue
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
        self.set_focus(self._prompt if self.field is self._files else self._files)

    def sheet(self, width: int) -> Sheet:
        prose, readers = Prose(width), self._delivery.readers
        if not readers.found:
            prose.add("Nobody reads these yet. Once it is connected:", "warn")
        # Most agents get the same, so each different answer is shown once, under all their names.
        answers: list[tuple[list[Reader], list[Text]]] = []
        for reader in readers:
            lines = self._answer(reader, width)
            if answers and answers[-1][1] == lines:
                answers[-1][0].append(reader)
            else:
                answers.append(([reader], lines))
        for alike, lines in answers:
            if len(answers) > 1:
                prose.gap()
                prose.add(titles(alike), "title")
            prose.lines += lines
        return Sheet.of(prose.lines)

    def _answer(self, reader: Reader, width: int) -> list[Text]:
        """Returns the lines that show all that this reader gives, the lessons for any task included."""
        prose, snapshot = Prose(width), self.context.opened.snapshot
        pending = self._line if self._line and snapshot.is_pending(self._line) else None
        files, prompt = split_list([self._files.value]), self._prompt.value.strip()
        (picks, waiting), _ = self._delivery.preview(snapshot, reader, files, prompt, pending)
        if reader.briefs_at_start and (files or prompt):
            picks += self._delivery.preview(snapshot, reader, [], "", pending).given.picks
        elif reader.briefs_at_start:
            waiting = 0  # those that find no room at the start do not come later
        if self._line:
            self._say_whether_given(prose, self._line, picks, reader)
        for tier, places in reader.places.items():
            given = [pick for pick in picks if pick.tier is tier]
            heading = Text(f"For {_OCCASIONS[tier]}: {len(given)}", "key")
            if places:
                heading.append(f" (room for {places})", "muted")
            prose.add(heading)
            for pick in given:
                self._add_pick(prose, pick)
            if waiting and tier is Tier.FILES:
                prose.add(f"{waiting:,} more would come the next time.", "muted")
        if loaded := reader.loaded_otherwise:
            prose.add(f"It loads {counted(len(loaded), 'more learning')} from a file as it starts.", "muted")
        return prose.lines

    def _say_whether_given(self, prose: Prose, line: Line, picks: Sequence[Pick], reader: Reader) -> None:
        """Writes whether the record under the cursor is among the picks, and for what."""
        name = masked(line).label
        if self.context.opened.snapshot.is_pending(line):
            name = f"Once accepted, {name}"
        comes = Text.assemble(signs.HAS_PLACE.glyph, " ")
        for pick in picks:
            if pick.line.id == line.id:
                prose.add(f"{name} comes for {_OCCASIONS[pick.tier]}. It is marked ▸.", prefix=comes)
                return
        if line.id in reader.loaded_otherwise:
            prose.add(f"{name} comes at the start, from a file that the agent loads.", prefix=comes)
            return
        sentence = f"{name} does not come."
        if rule := self._delivery.rules.replacing(line):
            sentence += f" The rule {rule.path} stands in for it."
        prose.add(sentence, "warn", prefix=Text.assemble(signs.NEVER.glyph, " "))

    def _add_pick(self, prose: Prose, pick: Pick) -> None:
        text = pick.text.removeprefix("- ")
        if self._line and pick.line.id == self._line.id:
            prose.add(text, "key", prefix=Text("▸ ", "key"))
        else:
            prose.add(text, prefix=Text("- ", "muted"))

"""Every mend that applies to a record, already chosen, with the line that agents would then get."""

import asyncio
from collections.abc import Callable, Iterable, Mapping
from functools import partial

from rich.text import Text
from textual.widget import Widget
from textual.widgets import Input

from proposals_tui.model.advice.fixes import Mends
from proposals_tui.model.advice.safety.redaction import Fix
from proposals_tui.model.advice.safety.secrets import masked
from proposals_tui.model.records.agent_line import room_for_insight
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import utf16_length, visible
from proposals_tui.tui.dialogs.dialog import Dialog, Handler, Reply
from proposals_tui.tui.input.commands import Command
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.replies import Request
from proposals_tui.tui.widgets.advice import line_and_reach
from proposals_tui.tui.widgets.drawing import Prose, Sheet
from proposals_tui.tui.widgets.fields import line_input

_MOST_NUMBERED = 9


class FixSheet(Dialog):
    """It opens at once, and fills in when git has said what the record cites."""

    AUTO_FOCUS = ""

    def __init__(self, context: Context, line: Line, accept: Callable[[Fix], Reply] | None) -> None:
        super().__init__(context, f"Fix {masked(line).label}")
        self._line, self._accept, self._opened = line, accept, context.opened
        self._mends = Mends(line, [], [])
        self._is_loaded, self._typed_before = False, ""
        self._input = line_input("The advice, as one sentence")
        self._input.display = False

    @property
    def is_ready(self) -> bool:
        return self._is_loaded

    @property
    def field(self) -> Input | None:
        return self._input if self._input.display else None

    def parts(self) -> Iterable[Widget]:
        return [self.pane, self._input]

    def on_mount(self) -> None:
        self.run_worker(self._load())

    async def _load(self) -> None:
        advisor = self._opened.project.advice
        await asyncio.to_thread(advisor.cites, self._line)
        self._mends, self._is_loaded = advisor.mends(self._opened.snapshot, self._line), True
        self._changed()

    def _changed(self) -> None:
        self.pane.refresh(layout=True)

    def sheet(self, width: int) -> Sheet:
        prose, mends = Prose(width), self._mends
        if not self._is_loaded:
            return Sheet.of([Text("Looking…", "muted")])
        after = mends.fix.applied_to(self._line)
        advisor = self._opened.project.advice
        line_and_reach(
            prose, after, advisor.reach(self._opened.snapshot, self._line, after), is_cut=advisor.is_cut
        )
        prose.gap()
        for sentence in mends.certain:
            prose.add(sentence, prefix=Text("✓ ", "good"))
        if self.field and advisor.is_cut:
            left = room_for_insight(after.record) - utf16_length(self._input.value)
            prose.add(
                f"Room for {left} more" if left >= 0 else f"{-left} too many",
                "muted" if left >= 0 else "warn",
            )
        elif mends.typed or len(mends.sentences) > 1:
            which = "the second opinion's line" if mends.typed == mends.suggested else "your own line"
            which = which if mends.typed else f"sentence {mends.lead} of {len(mends.sentences)}"
            prose.add(Text.assemble(("Lead with  ", "muted"), ("‹ ", "key"), which, (" ›", "key")))
        for number, (path, is_chosen) in enumerate(mends.paths.items(), 1):
            key = f"{number} " if number <= _MOST_NUMBERED else "  "
            box = Text.assemble((key, "key"), ("[x] ", "good") if is_chosen else ("[ ] ", "muted"))
            prose.add(path, "" if is_chosen else "muted", prefix=box)
        return Sheet.of(prose.lines)

    def hints(self) -> Iterable[tuple[str, str]]:
        key = self.context.key
        if self.field:
            yield from (("Enter", "done"), ("Esc", "back"))
            return
        if self._accept:
            yield key(Command.ACCEPT), "accept it so"
        yield "Enter", "save"
        if self._mends.typed or len(self._mends.sentences) > 1:
            yield f"{key(Command.DOWN)} {key(Command.UP)}", "other sentence"
        yield from ((key(Command.EDIT), "type"), ("Esc", "cancel"))

    def keys(self) -> Mapping[str, Handler]:
        if self.field:
            return {
                "enter": partial(self._stop_typing, keep=True),
                "escape": partial(self._stop_typing, keep=False),
            }
        paths = list(self._mends.paths)[:_MOST_NUMBERED]
        return {"enter": self._save} | {
            str(n): partial(self._toggle, path) for n, path in enumerate(paths, 1)
        }

    def handlers(self) -> Mapping[Command, Handler]:
        steps = {Command.DOWN: 1, Command.NEXT_TAB: 1, Command.UP: -1, Command.PREVIOUS_TAB: -1}
        return {
            **super().handlers(),
            **{command: partial(self._step, step) for command, step in steps.items()},
            Command.ACCEPT: lambda: (
                self.close(self._accept(self._mends.fix)) if self._accept else self._save()
            ),
            Command.EDIT: self._type,
        }

    def _save(self) -> Reply:
        save = partial(self._opened.project.fix, fix=self._mends.fix, is_stored=not self._accept)
        return self.close(Request("Edit", "", save, [self._line]))

    def _toggle(self, path: str) -> None:
        self._mends.paths[path] = not self._mends.paths[path]
        self._changed()

    def _step(self, step: int) -> None:
        mends = self._mends
        if not mends.typed:
            mends.lead = (mends.lead - 1 + step) % max(1, len(mends.sentences)) + 1
        mends.typed = ""
        self._changed()

    def _type(self) -> None:
        """It starts from the present lead, selected, so that typing replaces that and an arrow keeps it."""
        self._typed_before = self._mends.typed
        self._input.value, self._input.display = visible(self._mends.first_sentence), True
        self._input.select_all()
        self.set_focus(self._input)
        self._changed()

    def typed(self) -> None:
        self._mends.typed = self._input.value.strip()
        self._changed()

    def _stop_typing(self, *, keep: bool) -> None:
        if not keep:
            self._mends.typed = self._typed_before
        self._input.display = False
        self.set_focus(None)
        self._changed()

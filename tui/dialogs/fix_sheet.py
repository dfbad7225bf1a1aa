"""Every mend that applies to a record, already chosen, with the line that agents would then get."""

import asyncio
from collections.abc import Callable, Iterable, Mapping
from copy import copy
from functools import partial

from rich.text import Text
from textual.widget import Widget
from textual.widgets import Input

from proposals_tui.model.advice.fixes import Mends
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import counted, utf16_length, visible
from proposals_tui.model.records.triggers import split_list, trigger_faults
from proposals_tui.model.safety.redaction import Fix
from proposals_tui.model.safety.secrets import masked
from proposals_tui.tui.dialogs.dialog import Dialog, Handler, Reply
from proposals_tui.tui.input.commands import Command
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.replies import Request
from proposals_tui.tui.widgets.advice import lines_as_given, reach_line
from proposals_tui.tui.widgets.drawing import Prose, Sheet
from proposals_tui.tui.widgets.fields import line_input

_MOST_NUMBERED = 9
_MOST_LINES_OF_TEXT = 7  # so that the choices under it stay in view
# What can be typed, in the order in which Tab goes through it.
_LEAD, _PLACES, _CUES = _TYPED = ("Start", "Files", "Cues")
_PLACEHOLDERS = {
    _LEAD: "The advice, as one sentence",
    _PLACES: "Paths or globs, with commas between",
    _CUES: "Phrases that bring it up, with commas between",
}


class FixSheet(Dialog):
    """It opens at once, and fills in when git has said what the record cites."""

    AUTO_FOCUS = ""

    def __init__(self, context: Context, line: Line, accept: Callable[[Fix], Reply] | None) -> None:
        super().__init__(context, f"Fix {masked(line).label}")
        self._line, self._accept, self._opened = line, accept, context.opened
        self._mends = Mends(line)
        self._is_loaded = False
        self._typing = ""  # which of _TYPED the input holds, while it is shown
        self._before_typing = self._mends
        self._input = line_input("")
        self._input.display = False

    @property
    def is_ready(self) -> bool:
        return self._is_loaded

    @property
    def field(self) -> Input | None:
        return self._input if self._typing else None

    def parts(self) -> Iterable[Widget]:
        return [self.pane, self._input]

    def on_mount(self) -> None:
        self.run_worker(self._load())

    async def _load(self) -> None:
        advisor = self._opened.project.advice
        await asyncio.to_thread(advisor.look_up, [self._line], search=True)
        self._mends = advisor.mends(self._opened.snapshot, self._line)
        self._is_loaded = True
        self._changed()

    def _changed(self) -> None:
        self.pane.refresh(layout=True)

    def sheet(self, width: int) -> Sheet:
        if not self._is_loaded:
            return Sheet.of([Text("Looking…", "muted")])
        prose, given = Prose(width), Prose(width)
        after = self._mends.fix.applied_to(self._line)
        delivery = self._opened.project.advice.delivery
        reach_line(prose, delivery.reach(self._opened.snapshot, self._line, after))
        lines_as_given(given, after, delivery.readers)
        if len(given.lines) > _MOST_LINES_OF_TEXT:
            left_out = len(given.lines) - _MOST_LINES_OF_TEXT + 1
            given.lines[-left_out:] = [Text(f"  … and {left_out} more lines", "muted")]
        prose.lines += given.lines
        prose.gap()
        for sentence in self._mends.certain:
            prose.add(sentence, prefix=Text("✓ ", "good"))
        self._describe_lead(prose, delivery.readers.room(after.record))
        self._describe_triggers(prose)
        return Sheet.of(prose.lines)

    def _describe_lead(self, prose: Prose, room: int | None) -> None:
        """Writes which sentence comes first. `room` is how much of it every reader would give."""
        mends = self._mends
        if mends.excess:
            prose.add(
                f"With that start the insight is {counted(mends.excess, 'character')} too long.", "warn"
            )
        elif self._typing == _LEAD and room is not None:
            left = room - utf16_length(self._input.value)
            if left >= 0:
                prose.add(f"Room for {left} more", "muted")
            else:
                prose.add(f"{-left} too many", "warn")
        elif mends.typed or len(mends.sentences) > 1:
            if not mends.typed:
                which = f"sentence {mends.lead} of {len(mends.sentences)}"
            elif mends.typed == mends.suggested:
                which = "the second opinion's line"
            else:
                which = "your own line"
            prose.add(Text.assemble(("Start with  ", "muted"), ("‹ ", "key"), which, (" ›", "key")))

    def _describe_triggers(self, prose: Prose) -> None:
        """Writes a numbered box for each place, and then the cues."""
        for number, (place, is_chosen) in enumerate(self._mends.places.items(), 1):
            key = Text.assemble((f"{number} " if number <= _MOST_NUMBERED else "  ", "key"))
            if is_chosen:
                prose.add(place, prefix=Text.assemble(key, ("[x] ", "good")))
            else:
                prose.add(place, "muted", prefix=Text.assemble(key, ("[ ] ", "muted")))
        if self._mends.cues:
            prose.add(", ".join(self._mends.cues), prefix=Text.assemble(("Cues  ", "muted")))
        for fault in trigger_faults(self._mends.fix.fields).values():
            prose.add(fault, "warn", prefix=Text("✗ ", "bad"))

    def hints(self) -> Iterable[tuple[str, str]]:
        key = self.context.key
        if self._typing:
            yield from (("Enter", "done"), ("Tab", self._next_typed().lower()), ("Esc", "back"))
            return
        if self._accept:
            yield key(Command.ACCEPT), "fix and accept"
        yield "Enter", "save"
        if self._mends.typed or len(self._mends.sentences) > 1:
            yield f"{key(Command.DOWN)} {key(Command.UP)}", "other sentence"
        yield from ((key(Command.EDIT), "type the start"), ("Tab", "files and cues"), ("Esc", "cancel"))

    def keys(self) -> Mapping[str, Handler]:
        keys: dict[str, Handler] = {"tab": lambda: self._type(self._next_typed())}
        if self._typing:
            return keys | {"enter": self._stop_typing, "escape": self._drop_typing}
        for number, place in enumerate(list(self._mends.places)[:_MOST_NUMBERED], 1):
            keys[str(number)] = partial(self._toggle, place)
        return keys | {"enter": self._save}

    def handlers(self) -> Mapping[Command, Handler]:
        steps = {Command.DOWN: 1, Command.NEXT_TAB: 1, Command.UP: -1, Command.PREVIOUS_TAB: -1}
        return {
            **super().handlers(),
            **{command: partial(self._step, step) for command, step in steps.items()},
            Command.ACCEPT: self._accept_fixed,
            Command.EDIT: partial(self._type, _LEAD),
        }

    def _accept_fixed(self) -> Reply:
        if not self._accept:
            return self._save()
        return self.close(self._accept(self._mends.fix))

    def _save(self) -> Reply:
        save = partial(self._opened.project.fix, fix=self._mends.fix, is_stored=not self._accept)
        return self.close(Request("Edit", "", save, [self._line]))

    def _toggle(self, place: str) -> None:
        self._mends.places[place] = not self._mends.places[place]
        self._changed()

    def _step(self, step: int) -> None:
        mends = self._mends
        if not mends.typed:
            mends.lead = (mends.lead - 1 + step) % max(1, len(mends.sentences)) + 1
        mends.typed = ""
        self._changed()

    def _next_typed(self) -> str:
        return _TYPED[(_TYPED.index(self._typing or _LEAD) + 1) % len(_TYPED)]

    def _type(self, what: str) -> None:
        """Shows the input, holding the lead, the places or the cues as they are now."""
        mends = self._mends
        if not self._typing:
            self._before_typing = copy(mends)
        texts = {
            _LEAD: mends.first_sentence,
            _PLACES: ", ".join(mends.triggers.places),
            _CUES: ", ".join(mends.cues),
        }
        self._typing = what
        self._input.value = visible(texts[what])
        self._input.placeholder = _PLACEHOLDERS[what]
        self._input.display = True
        self._input.cursor_position = len(self._input.value)
        if what == _LEAD:
            self._input.select_all()  # so that typing replaces it, and an arrow keeps it
        self.set_focus(self._input)
        self._changed()

    def typed(self) -> None:
        text = self._input.value
        if self._typing == _LEAD:
            self._mends.typed = text.strip()
        elif self._typing == _PLACES:
            self._mends.places = dict(self._before_typing.places)  # else each half-typed path would stay
            self._mends.set_places(split_list([text]))
        else:
            self._mends.cues = split_list([text])
        self._changed()

    def _drop_typing(self) -> None:
        self._mends = self._before_typing
        self._stop_typing()

    def _stop_typing(self) -> None:
        self._typing = ""
        self._input.display = False
        self.set_focus(None)
        self._changed()

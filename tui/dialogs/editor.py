"""The one editor of a lesson. It starts from the mends, and checks the lesson on every key."""

import asyncio
from collections.abc import Callable, Iterable, Mapping
from copy import copy
from functools import partial
from itertools import dropwhile, takewhile

from rich.text import Text
from textual.containers import Horizontal, VerticalScroll
from textual.timer import Timer
from textual.widget import Widget
from textual.widgets import TextArea

from proposals_tui.model.advice.fixes import Mends
from proposals_tui.model.delivery.readers.stopping import guarded_agents
from proposals_tui.model.records.guards import Guard, usable
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.learning_types import PROPOSABLE_TYPES
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import counted
from proposals_tui.model.safety.redaction import NO_FIX, Fix
from proposals_tui.tui.dialogs.dialog import Dialog, Handler, Reply
from proposals_tui.tui.dialogs.path_completion import PathCompletion
from proposals_tui.tui.input.commands import Command
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.drafts import FormDraft
from proposals_tui.tui.state.form import BOXES, GUARD_BOXES, Form
from proposals_tui.tui.state.replies import Message, refusal
from proposals_tui.tui.widgets.canvas import Bar
from proposals_tui.tui.widgets.drawing import Prose, Sheet, cell, clickable

_SHORT = 200  # a longer text opens at its start, where one reads, and not at its end, where one types
_LABEL_WIDTH, _SHARE_OF_A_BOX = 11, 0.4  # as in app.tcss
_TYPING_PAUSE_SECONDS = 0.15
_WORDS_BEFORE_THE_CUT = 5


class Editor(Dialog):
    """Edits a lesson and its triggers, starting from its mends.

    With `is_typing` it opens in the first box. Otherwise keys are commands, until one starts typing.
    """

    AUTO_FOCUS = ""

    def __init__(
        self,
        context: Context,
        line: Line,
        mends: Mends | None,
        *,
        check: Callable[[Record], dict[str, str]],
        save: Callable[[Fix], Message],
        accept: Callable[[Fix], Reply] | None,
        is_typing: bool,
    ) -> None:
        super().__init__(context, "Edit", classes="large")
        self._line, self._mends = line, copy(mends)
        self._check, self._save, self._accept = check, save, accept
        self._form = Form(line, mends.fix if mends else NO_FIX, check)
        self._as_written = Form(line, NO_FIX, check).shown
        draft = context.form_drafts.get(line.id) if is_typing else None
        self._owns_draft = is_typing  # else an earlier one is left alone, unless something new is typed
        self._is_draft = bool(draft and draft.texts)
        self._began_from = draft.began_from if draft and self._is_draft else self._as_written
        self._texts = self._form.shown | (draft.texts if draft else {})
        self._faults = self._form.faults(self._texts)
        self._failure = ""
        self._box = self._first_at_fault if is_typing else ""  # the one that is typed in
        # One text area moves from box to box, since one for each would take long to open.
        self._area = TextArea(compact=True, highlight_cursor_line=False)
        self._area.cursor_blink = False
        self._row = Horizontal(Bar(lambda _width: [self._label(self._box)], id="label"), self._area)
        self._row.display = is_typing
        self._completion = PathCompletion(self, self._area)
        self._files_with_text: dict[str, int | None] = {}  # for each guard that has been counted
        self._pause: Timer | None = None

    @property
    def field(self) -> TextArea | None:
        return self._area if self._box else None

    @property
    def _first_at_fault(self) -> str:
        """Returns the first box that is at fault, or else the very first."""
        return min(BOXES, key=lambda name: name not in self._faults)

    @property
    def _boxes(self) -> list[str]:
        """Returns the boxes to show. Of those for guards, only the first that is empty."""
        empty = [name for name in GUARD_BOXES if not self._texts[name]]
        return [name for name in BOXES if name not in empty[1:] or name == self._box]

    def on_mount(self) -> None:
        self._start_counting()
        if self._box:
            self._type_in(self._box)

    # Drawing.

    def parts(self) -> Iterable[Widget]:
        above, below = Bar(self._above_typing, id="above"), Bar(self._below_typing, id="below")
        boxes = VerticalScroll(above, self._row, below, id="fields", can_focus=False)
        return [boxes, Bar(lambda width: [Text("─" * width, "frame")], id="rule"), self.pane]

    def _above_typing(self, width: int) -> list[Text]:
        return self._lines_of(takewhile(lambda name: name != self._box, self._boxes), width)

    def _below_typing(self, width: int) -> list[Text]:
        return self._lines_of(list(dropwhile(lambda name: name != self._box, self._boxes))[1:], width)

    def _lines_of(self, boxes: Iterable[str], width: int) -> list[Text]:
        """Returns the lines of boxes that are not being typed in. A click on one starts the typing there."""
        lines, most = [], round(self.app.size.height * _SHARE_OF_A_BOX)
        for name in boxes:
            prose, text = Prose(width), self._texts[name]
            prose.add(text or BOXES[name].placeholder, "" if text else "frame", prefix=self._label(name))
            if len(prose.lines) > most:
                prose.lines[most - 1 :] = [Text("…".rjust(_LABEL_WIDTH + 1), "muted")]
            lines += [clickable(line, Command.SELECT_ROW, list(BOXES).index(name)) for line in prose.lines]
        return lines

    def _label(self, name: str) -> Text:
        style = "key" if name == self._box else "muted"
        label = BOXES[name].label if name else ""
        return Text.assemble(cell(label, _LABEL_WIDTH, "bad" if name in self._faults else style))

    def sheet(self, width: int) -> Sheet:
        prose = Prose(width)
        if self._box == "file_paths" and (offers := self._completion.line(width)):
            prose.lines.append(offers)
        for fault in filter(None, [self._failure, *self._faults.values()]):
            prose.add(fault, "warn", prefix=Text("✗ ", "bad"))
        for name, text in self._as_written.items():
            if self._began_from[name] != text:
                prose.add(f"Since your draft, the stored {name} has changed to: {text}", "warn")
        if self._is_draft:
            prose.add("This is your draft, which is not saved. Ctrl+R drops it.", "accent")
        for label, words in self._outcome():
            prose.add(words, prefix=cell(label, _LABEL_WIDTH, "muted"))
        return Sheet.of(prose.lines)

    def _outcome(self) -> Iterable[tuple[str, str]]:
        """Yields what saving would come to, each thing with its label."""
        opened, after = self.context.opened, self._form.fix(self._texts).applied_to(self._line)
        delivery = opened.project.advice.delivery
        for guard in after.guards:
            if (count := self._files_with_text.get(guard)) is not None:
                verb = "has" if count == 1 else "have"
                yield "Already", f"{counted(count, 'matching file')} {verb} `{Guard(guard).rest}`"
        if self._mends and self._mends.named:
            yield "Mended", "; ".join(self._mends.named)
        if usable(after.guards) and not guarded_agents(delivery.readers.found):  # else "When" names them
            yield "Guard", delivery.guards_in_words(after)
        if delivery.readers.found:
            yield "When", delivery.reach(opened.snapshot, self._line, after).message
        if (cut := delivery.readers.cut(after.record)) is not None:
            last_words = " ".join(after.insight[:cut].split()[-_WORDS_BEFORE_THE_CUT:])
            yield "Cut", f"Agents may get nothing after “…{last_words}”"

    def hints(self) -> Iterable[tuple[str, str]]:
        key = self.context.key
        if self._accept and not self._box:
            yield key(Command.ACCEPT), "accept"
        yield "Enter", "save"
        if self._box:
            yield "Tab", "next"
        else:
            yield key(Command.EDIT), "type"
        if self._box == "type":
            yield "↑↓", "choose"
        if not self._box and self._has_other_openings:
            yield self.up_and_down_keys, "reorder"
        if self._mends and self._mends.fix:
            yield "Ctrl+R", "as written"
        yield "Esc", "close"

    # Keys.

    def typed(self) -> None:
        if self._box:
            self._texts[self._box] = self._area.text
        self._faults, self._failure = self._form.faults(self._texts), ""
        self._start_counting()
        self.pane.refresh(layout=True)

    def _start_counting(self) -> None:
        """Has the files counted that have each guard's text. That reads them all, so it waits for a pause."""
        if self._pause:
            self._pause.stop()
        self._pause = self.set_timer(_TYPING_PAUSE_SECONDS, self._count_in_a_worker)

    def _count_in_a_worker(self) -> None:
        self.run_worker(self._count())

    async def _count(self) -> None:
        count = self.context.opened.project.advice.delivery.files_with_text_of
        for guard in self._form.fix(self._texts).applied_to(self._line).guards:
            if guard not in self._files_with_text:
                self._files_with_text[guard] = await asyncio.to_thread(count, guard)
                self.pane.refresh(layout=True)
                self.redraw()

    def keys(self) -> Mapping[str, Handler]:
        keys: dict[str, Handler] = {"enter": self._submit, "ctrl+s": self._submit}
        keys |= {"escape": self._leave, "ctrl+r": self._go_back_to_written}
        keys |= {"tab": partial(self._step_box, 1), "shift+tab": partial(self._step_box, -1)}
        if self._box == "type":
            keys |= {"down": partial(self._step_type, 1), "up": partial(self._step_type, -1)}
        return keys

    def handlers(self) -> Mapping[Command, Handler]:
        clicking: dict[Command, Handler] = {Command.SELECT_ROW: lambda at: self._type_in(list(BOXES)[at])}
        if self._box:
            return clicking
        return {
            **clicking,
            **super().handlers(),
            Command.DOWN: partial(self._step_opening, 1),
            Command.UP: partial(self._step_opening, -1),
            Command.ACCEPT: self._accept_as_shown,
            Command.EDIT: partial(self._type_in, "insight"),
        }

    def _type_in(self, box: str) -> None:
        self._box, area = box, self._area
        area.placeholder = BOXES[box].placeholder
        area.load_text(self._texts[box])
        if len(area.text) <= _SHORT:
            area.move_cursor(area.document.end)
        self._row.display = True
        self.set_focus(area)
        self.call_after_refresh(self._row.scroll_visible, animate=False)
        if box == "file_paths":
            self.run_worker(self._completion.prepare())

    def _step_box(self, step: int) -> None:
        if step > 0 and self._box == "file_paths" and self._completion.complete():
            return
        boxes = self._boxes
        at = boxes.index(self._box) + step if self._box else min(0, step)
        self._type_in(boxes[at % len(boxes)])

    def _step_type(self, step: int) -> None:
        type_ = self._texts["type"]
        at = PROPOSABLE_TYPES.index(type_) + step if type_ in PROPOSABLE_TYPES else 0
        self._texts["type"] = PROPOSABLE_TYPES[at % len(PROPOSABLE_TYPES)]
        self._type_in("type")
        self.typed()

    @property
    def _has_other_openings(self) -> bool:
        return bool(self._mends and (self._mends.typed or len(self._mends.sentences) > 1))

    def _step_opening(self, step: int) -> None:
        if self._mends:
            self._mends.lead_with_another(step)
            self._start_from(self._mends.fix)

    def _go_back_to_written(self) -> None:
        """Drops the mends and all that was typed."""
        self._mends, self._is_draft, self._began_from = None, False, self._as_written
        self._start_from(NO_FIX)

    def _start_from(self, fix: Fix) -> None:
        self._form = Form(self._line, fix, self._check)
        self._texts = dict(self._form.shown)
        if self._box:
            self._type_in(self._box)
        self.typed()

    # Leaving.

    def _keep_draft(self) -> None:
        edited = self._form.edited(self._texts)
        if edited or self._owns_draft:
            self.context.form_drafts[self._line.id] = FormDraft(edited, self._began_from)

    def _leave(self) -> Reply:
        self._keep_draft()
        if not self._form.edited(self._texts):
            return self.close()
        key = self.context.key(Command.EDIT)
        return self.close(Message(f"Not saved. Your draft is kept: {key} reopens it.", "warn"))

    def _accept_as_shown(self) -> Reply:
        if self._faults or not self._accept:
            return self._submit()
        return self.close(self._accept(self._form.fix(self._texts)))

    def _fail(self, why: str) -> None:
        self._failure = why
        self.pane.refresh(layout=True)  # it is only as high as what it said before

    def _submit(self) -> Reply:
        if self._began_from != self._as_written:
            self._began_from = self._as_written
            self._fail("The lesson has changed since your draft. Enter again saves the draft over it.")
            return refusal(self._failure)
        if self._faults:
            self._type_in(self._first_at_fault)
            return refusal("Nothing was saved.")  # so that keys typed ahead don't land in the box
        message = self._save(self._form.fix(self._texts))
        if message.is_refusal:
            self._keep_draft()
            self._fail(f"{message.text} Your draft is kept.")
            return message
        if self._owns_draft:
            self.context.form_drafts.pop(self._line.id, None)
        return self.close(message)

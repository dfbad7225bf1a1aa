"""The one editor of a lesson. It starts from the mends, and checks the lesson on every key."""

import asyncio
from collections.abc import Callable, Iterable, Mapping
from copy import copy
from functools import partial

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
from proposals_tui.tui.widgets.drawing import Prose, Sheet, cell

_SHORT = 200  # a longer text opens at its start, where one reads, and not at its end, where one types
_LABEL_WIDTH = 11  # as in app.tcss
_TYPING_PAUSE_SECONDS = 0.15
_WORDS_BEFORE_THE_CUT = 5


class Editor(Dialog):
    """With `is_typing` it opens in the first box. Otherwise keys are commands, until one starts typing."""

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
        self._is_typing = is_typing
        self._form = Form(line, mends.fix if mends else NO_FIX, check)
        self._as_written = Form(line, NO_FIX, check).shown
        draft = context.form_drafts.get(line.id) if is_typing else None
        self._is_draft = bool(draft and draft.texts)
        self._began_from = draft.began_from if draft and self._is_draft else self._as_written
        texts = self._form.shown | (draft.texts if draft else {})
        self._areas = {name: _area(texts[name], box.placeholder) for name, box in BOXES.items()}
        self._rows = {
            name: Horizontal(Bar(partial(self._label, name), id=name), self._areas[name]) for name in BOXES
        }
        self._files_with_text: dict[str, int | None] = {}  # for each guard that has been counted
        self._pause: Timer | None = None
        self._failure = ""
        self._faults = self._form.faults(self._texts)
        self._completion = PathCompletion(self, self._areas["file_paths"])

    @property
    def field(self) -> TextArea | None:
        if not self._is_typing:
            return None
        if isinstance(self.focused, TextArea):
            return self.focused
        return self._first_at_fault

    @property
    def _first_at_fault(self) -> TextArea:
        """Returns the first box that is at fault, or else the very first."""
        return self._areas[min(BOXES, key=lambda name: name not in self._faults)]

    @property
    def _texts(self) -> dict[str, str]:
        return {name: area.text for name, area in self._areas.items()}

    def on_mount(self) -> None:
        self.run_worker(self._completion.prepare())
        self._start_counting()
        for area in self._areas.values():
            if len(area.text) <= _SHORT:
                area.move_cursor(area.document.end)

    def on_descendant_focus(self) -> None:
        self._is_typing = self._is_typing or bool(self.focused)  # a click in a box starts the typing too
        self.redraw()

    # Drawing.

    def parts(self) -> Iterable[Widget]:
        self._show_guard_boxes()
        boxes = VerticalScroll(*self._rows.values(), id="fields", can_focus=False)
        return [boxes, Bar(lambda width: [Text("─" * width, "frame")], id="rule"), self.pane]

    def _show_guard_boxes(self) -> None:
        """Shows the guards' boxes as far as the first that is free after them all."""
        used = max((at for at, name in enumerate(GUARD_BOXES, 1) if self._areas[name].text), default=0)
        for at, name in enumerate(GUARD_BOXES):
            self._rows[name].display = at <= used or self._areas[name] is self.field

    def _label(self, name: str, _width: int) -> list[Text]:
        style = "key" if self._areas[name] is self.field else "muted"
        return [Text(BOXES[name].label, "bad" if name in self._faults else style)]

    def sheet(self, width: int) -> Sheet:
        prose = Prose(width)
        if offers := self._completion.line(width):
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
            yield "Cut", f"The host stops after “…{last_words}”"

    def hints(self) -> Iterable[tuple[str, str]]:
        key = self.context.key
        if self._accept and not self._is_typing:
            yield key(Command.ACCEPT), "accept"
        yield "Enter", "save"
        if self._is_typing:
            yield "Tab", "next"
        else:
            yield key(Command.EDIT), "type"
        if self.field is self._areas["type"]:
            yield "↑↓", "choose"
        if not self._is_typing and self._has_other_openings:
            yield self.up_and_down_keys, "reorder"
        if self._mends and self._mends.fix:
            yield "Ctrl+R", "as written"
        yield "Esc", "close"

    # Keys.

    def typed(self) -> None:
        self._faults, self._failure = self._form.faults(self._texts), ""
        self._show_guard_boxes()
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
        if self.field is self._areas["type"]:
            keys |= {"down": partial(self._step_type, 1), "up": partial(self._step_type, -1)}
        return keys

    def handlers(self) -> Mapping[Command, Handler]:
        if self._is_typing:
            return {}
        return {
            **super().handlers(),
            Command.DOWN: partial(self._step_opening, 1),
            Command.UP: partial(self._step_opening, -1),
            Command.ACCEPT: self._accept_as_shown,
            Command.EDIT: partial(self._type_in, self._areas["insight"]),
        }

    def _type_in(self, area: TextArea) -> None:
        self._is_typing = True
        self.set_focus(area)

    def _step_box(self, step: int) -> None:
        if step > 0 and self.field is self._areas["file_paths"] and self._completion.complete():
            return
        areas = [area for name, area in self._areas.items() if self._rows[name].display]
        at = areas.index(self.field) + step if self.field else min(0, step)
        self._type_in(areas[at % len(areas)])

    def _step_type(self, step: int) -> None:
        area = self._areas["type"]
        at = PROPOSABLE_TYPES.index(area.text) + step if area.text in PROPOSABLE_TYPES else 0
        area.replace(PROPOSABLE_TYPES[at % len(PROPOSABLE_TYPES)], (0, 0), area.document.end)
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
        for name, area in self._areas.items():
            if area.text != self._form.shown[name]:
                area.replace(
                    self._form.shown[name], (0, 0), area.document.end, maintain_selection_offset=False
                )
            if len(area.text) > _SHORT:
                area.move_cursor((0, 0))
        self.typed()

    # Leaving.

    def _keep_draft(self) -> None:
        if self._is_typing:
            self.context.form_drafts[self._line.id] = FormDraft(
                self._form.edited(self._texts), self._began_from
            )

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

    def _submit(self) -> Reply:
        if self._began_from != self._as_written:
            self._began_from = self._as_written
            self._failure = "The lesson has changed since your draft. Enter again saves the draft over it."
            return refusal(self._failure)
        if self._faults:
            self._type_in(self._first_at_fault)
            return refusal("Nothing was saved.")  # so that keys typed ahead don't land in the box
        message = self._save(self._form.fix(self._texts))
        if message.is_refusal:
            self._keep_draft()
            self._failure = f"{message.text} Your draft is kept."
            return message
        self.context.form_drafts.pop(self._line.id, None)
        return self.close(message)


def _area(text: str, placeholder: str) -> TextArea:
    area = TextArea(text, compact=True, highlight_cursor_line=False, placeholder=placeholder)
    area.cursor_blink = False
    return area

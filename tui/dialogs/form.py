"""Editing a record in a form that checks it on every key."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial

from rich.text import Text
from textual.containers import VerticalScroll
from textual.widget import Widget
from textual.widgets import TextArea

from proposals_tui.model.records.editing import number_or_text, with_fields
from proposals_tui.model.records.fields import as_text
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.learning_types import PROPOSABLE_TYPES
from proposals_tui.model.records.limits import LIMITS
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import restore_escapes, utf16_length, visible
from proposals_tui.model.records.triggers import Triggers, split_list
from proposals_tui.tui.dialogs.dialog import Dialog, Handler, Reply
from proposals_tui.tui.dialogs.path_completion import PathCompletion
from proposals_tui.tui.input.commands import Command
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.drafts import FormDraft
from proposals_tui.tui.state.replies import Message, refusal
from proposals_tui.tui.widgets.advice import lines_as_given, reach_line
from proposals_tui.tui.widgets.canvas import Bar
from proposals_tui.tui.widgets.drawing import Prose, Sheet, spread

_ORDER = ("subject", "insight", "evidence", "type", "confidence", "file_paths", "cues")
_SHORT = 200  # a longer text opens at its start, where one reads, and not at its end, where one types
_LABELS = {
    "type": "Type (↑↓ to choose)",
    "file_paths": "Paths or globs (comma-separated; Tab completes)",
    "cues": "Cues (comma-separated phrases that bring it up)",
}


class Form(Dialog):
    def __init__(
        self,
        context: Context,
        line: Line,
        check: Callable[[Record], dict[str, str]],
        save: Callable[[Record], Message],
    ) -> None:
        super().__init__(context, "Edit", classes="large")
        self._line, self._check, self._save = line, check, save
        self._original = {
            "type": line.type,
            "subject": line.subject,
            "insight": line.insight,
            "evidence": line.evidence,
            "confidence": as_text(line.record.get("confidence")),
            "file_paths": ", ".join(line.triggers.places),
            "cues": ", ".join(line.cues),
        }
        self._shown = {name: visible(text) for name, text in self._original.items()}
        # What is invalid as stored is saved as it is shown, even if no key touched it.
        self._mending = set(check({}))
        draft = context.form_drafts.get(line.id, FormDraft({}, self._shown))
        start = self._shown | draft.texts
        self._areas = {name: _area(start[name]) for name in _ORDER}
        self._is_draft = start != self._shown
        self._began_from = self._shown
        if self._is_draft:
            self._began_from = draft.began_from
        self._failure = ""
        self._faults = self._find_faults()
        self._completion = PathCompletion(self, self._areas["file_paths"])

    @property
    def field(self) -> TextArea:
        if isinstance(self.focused, TextArea):
            return self.focused
        return self._areas[_ORDER[0]]

    def parts(self) -> Iterable[Widget]:
        rows = (
            part for name in _ORDER for part in (Bar(partial(self._label, name), id=name), self._areas[name])
        )
        return [VerticalScroll(*rows, id="fields", can_focus=False), self.pane]

    def on_mount(self) -> None:
        self.run_worker(self._completion.prepare())
        for area in self._areas.values():
            if len(area.text) <= _SHORT:
                area.move_cursor(area.document.end)
        self.set_focus(self._areas[next((name for name in _ORDER if name in self._faults), _ORDER[0])])

    def on_descendant_focus(self) -> None:
        self.redraw()
        label = next(name for name, area in self._areas.items() if area is self.field)
        self.call_after_refresh(self.query_one(f"#{label}").scroll_visible, animate=False)

    def hints(self) -> Iterable[tuple[str, str]]:
        return [("Enter", "save"), ("Tab", "next field"), ("Esc", "close")]

    def _edited(self) -> dict[str, str]:
        return {name: area.text for name, area in self._areas.items() if area.text != self._shown[name]}

    def _fields(self) -> Record:
        """Returns the fields that saving would set."""
        texts = {name: self._shown[name] for name in self._mending} | {
            name: restore_escapes(text, self._original[name].replace("\n", "").replace("\r", ""))
            for name, text in self._edited().items()
        }
        fields: Record = dict(texts)
        if "confidence" in texts:
            fields["confidence"] = number_or_text(texts["confidence"])
        if "file_paths" in texts:
            fields |= self._places(texts["file_paths"])
        if "cues" in texts:
            fields["cues"] = split_list([texts["cues"]])
        return fields

    def _places(self, text: str) -> Record:
        """Returns the paths and the globs in this text. A stored glob stays one, even without a `*`."""
        typed = Triggers.retyped(split_list([text]), self._line.globs)
        return {"file_paths": typed.paths, "file_globs": typed.globs}

    def _find_faults(self) -> dict[str, str]:
        """Returns a sentence for each field of the form that is at fault."""
        faults = self._check(self._fields())
        if "file_globs" in faults:
            faults["file_paths"] = faults.pop("file_globs")
        return faults

    def _label(self, name: str, width: int) -> list[Text]:
        sign, label_style, counter_style = " ", "muted", "muted"
        if name in self._faults:
            sign, label_style, counter_style = "✗", "bad", "bad"
        elif self._areas[name] is self.field:
            sign, label_style = "▸", "key"
        label = Text(f"{sign} {_LABELS.get(name, name.title())}", label_style)
        counter = Text(style=counter_style)
        if name in LIMITS:
            length = utf16_length(self._fields().get(name, self._original[name]))
            counter.append(f"{length}/{LIMITS[name]} ")
        return [spread(label, counter, width)]

    def sheet(self, width: int) -> Sheet:
        prose = Prose(width)
        if self._is_draft:
            prose.add("This is your draft, which is not saved. Ctrl+R drops it.", "accent")
        for name in (name for name in _ORDER if self._began_from[name] != self._shown[name]):
            prose.add(f"Since your draft, the stored {name} has changed to: {self._shown[name]}", "warn")
        for fault in filter(None, [self._failure, *self._faults.values()]):
            prose.add(fault, "warn", prefix=Text("✗ ", "bad"))
        if offers := self._completion.line(width):
            prose.lines.append(offers)
        opened, edited = self.context.opened, Line.of(with_fields(self._line.record, self._fields()))
        delivery = opened.project.advice.delivery
        reach_line(prose, delivery.reach(opened.snapshot, self._line, edited))
        lines_as_given(prose, edited, delivery.readers)
        return Sheet.of(prose.lines)

    def typed(self) -> None:
        self._faults, self._failure = self._find_faults(), ""
        self.pane.refresh(layout=True)

    def keys(self) -> Mapping[str, Handler]:
        keys: dict[str, Handler] = {"enter": self._submit, "ctrl+s": self._submit}
        keys |= {"escape": self._leave, "ctrl+r": self._drop_draft}
        keys |= {"tab": partial(self._step_field, 1), "shift+tab": partial(self._step_field, -1)}
        if self.field is self._areas["type"]:
            keys |= {"down": partial(self._step_type, 1), "up": partial(self._step_type, -1)}
        return keys

    def _step_field(self, step: int) -> None:
        if step > 0 and self.field is self._areas["file_paths"] and self._completion.complete():
            return
        areas = list(self._areas.values())
        self.set_focus(areas[(areas.index(self.field) + step) % len(areas)])

    def _step_type(self, step: int) -> None:
        area = self._areas["type"]
        at = 0
        if area.text in PROPOSABLE_TYPES:
            at = PROPOSABLE_TYPES.index(area.text) + step
        area.replace(PROPOSABLE_TYPES[at % len(PROPOSABLE_TYPES)], (0, 0), area.document.end)
        self.typed()

    def _keep_draft(self) -> None:
        self.context.form_drafts[self._line.id] = FormDraft(self._edited(), self._began_from)

    def _drop_draft(self) -> None:
        for name, area in self._areas.items():
            area.replace(self._shown[name], (0, 0), area.document.end, maintain_selection_offset=False)
        self._is_draft, self._began_from = False, self._shown
        self.typed()

    def _leave(self) -> Reply:
        self._keep_draft()
        if not self._edited():
            return self.close()
        key = self.context.key(Command.EDIT)
        return self.close(Message(f"Not saved. Your draft is kept: {key} reopens it.", "warn"))

    def _submit(self) -> Reply:
        if self._began_from != self._shown:
            self._began_from = self._shown
            self._failure = "The record has changed since your draft. Enter again saves the draft over it."
            return refusal(self._failure)
        if self._faults:
            self.set_focus(self._areas[next(name for name in _ORDER if name in self._faults)])
            return None
        message = self._save(self._fields())
        if message.is_refusal:
            self._keep_draft()
            self._failure = f"{message.text} Your draft is kept."
            return message
        self.context.form_drafts.pop(self._line.id, None)
        return self.close(message)


def _area(text: str) -> TextArea:
    area = TextArea(text, compact=True, highlight_cursor_line=False)
    area.cursor_blink = False
    return area

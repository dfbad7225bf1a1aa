"""Typing into Textual's text fields, in order.

Left to itself, a field takes its keys from its own message queue and its Backspace from the app's, so
that in a burst they overtake each other, and the Enter that follows them.
"""

from typing import TYPE_CHECKING, TypeAlias

from textual.widgets import Input

from proposals_tui.model.records.text import visible

if TYPE_CHECKING:
    from textual.widgets import TextArea

Field: TypeAlias = "Input | TextArea"


def line_input(placeholder: str, value: str = "") -> Input:
    """Returns a field for one line of text."""
    field = Input(value, placeholder, compact=True, select_on_focus=False)
    field.cursor_blink = False  # blinking would wake an idle program
    return field


def insert(field: Field, text: str) -> None:
    """Puts the text, on one line and safe to show, in place of the field's selection."""
    text = visible(" ".join(text.splitlines()))
    if isinstance(field, Input):
        field.replace(text, *field.selection)
    else:
        field.replace(text, *field.selection, maintain_selection_offset=False)


async def type_into(field: Field, key: str) -> None:
    """Does at once what the key does in the field: types it, or runs the field's action for it."""
    if key == "space":
        insert(field, " ")
    elif len(key) == 1:
        insert(field, key)
    else:
        active = field.screen.active_bindings.get(key)
        if active and active.node is field:
            await field.run_action(active.binding.action)


def text_in(field: Field) -> str:
    if isinstance(field, Input):
        return field.value
    return field.text


def replace_last_path(field: Field, path: str) -> None:
    """Replaces the last path in a field that holds paths with commas between them."""
    earlier, comma, _ = text_in(field).rpartition(",")
    field.clear()
    if comma:
        earlier += ", "
    insert(field, earlier + path)

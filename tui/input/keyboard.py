"""From Textual's key events to our key names, and dropping the keys typed ahead of a refusal."""

import time

from textual.events import Key

# Keys this close together are one burst, or one key held down.
_BURST_SECONDS = 0.06


def key_names(event: Key, *, typing: bool, in_dialog: bool) -> list[str]:
    if event.key.startswith("alt+") and event.character:
        # A terminal sends Esc and a quick next key exactly as it sends Alt with that key.
        # In a text field, Alt+D is a habit from the shell, and must not discard anything.
        could_be_escape = (typing and event.character != "d") or (in_dialog and not typing)
        return ["escape", event.character] if could_be_escape else []
    return [event.character if event.is_printable and event.character and event.key != "space" else event.key]


class TypeAhead:
    def __init__(self) -> None:
        self._until = 0.0

    def drop(self, margin: float = _BURST_SECONDS) -> None:
        self._until = time.monotonic() + margin

    def drops(self, pressed_at: float) -> bool:
        if pressed_at >= self._until:
            return False
        self._until = max(self._until, pressed_at + _BURST_SECONDS)
        return True

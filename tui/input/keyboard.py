"""The names of keys, and dropping the keys typed ahead of a refusal."""

import math
import re
import time
from collections import deque
from collections.abc import Iterable

from textual._ansi_sequences import ANSI_SEQUENCES_KEYS
from textual.events import Event, Key
from textual.message import Message

from proposals_tui.tui.input.bindings import PAGES, Keymap
from proposals_tui.tui.input.bursts import MOVES
from proposals_tui.tui.input.commands import Command

# Keys this close together are one burst, or one key held down.
_BURST_SECONDS = 0.06

_HARMLESS = {
    *MOVES,
    *map(Command, PAGES),
    Command.SEARCH,
    Command.PALETTE,
    Command.HELP,
    Command.RESET_THRESHOLD,
}
_CHARACTERS = {"space": " ", "enter": "\n", "ctrl+j": "\n", "tab": " "}

# The kitty keyboard protocol: code, shifted code, modifiers, and press or repeat. Attached text is not used.
_KITTY = re.compile(r"\x1b\[(\d{1,5})(?::(\d{0,5})(?::\d*)?)?(?:;(\d{0,3})(?::[12])?(?:;[\d:]*)?)?u")
_SHIFT, _CTRL, _LOCKS = 1, 4, 64 | 128


class Piece(Event):
    """The keys that arrived together."""

    def __init__(self, keys: Iterable[str]) -> None:
        super().__init__()
        self.keys = deque(keys)
        self.is_judged = False  # to be keys, and not text

    @classmethod
    def of(cls, event: Key) -> "Piece":
        """Returns the piece for one of Textual's key events, which is how keys come without a terminal."""
        if event.is_printable and event.key != "space" and event.character:
            return cls([event.character])
        return cls([event.key])


class Arrived(Event):
    """The keys, pastes and clicks of one read, in their order."""

    def __init__(self, events: list[Message], longest_silence: float = math.inf) -> None:
        super().__init__()
        self.events = events
        self.longest_silence = longest_silence  # of the terminal so far, in seconds


def keys_of_text(text: str) -> list[str]:
    """Returns the keys that type this text. A space and a control character have names, such as “enter”."""
    keys = []
    for character in text:
        if character <= " " or "\x7f" <= character <= "\x9f":
            keys += _named(character)
        else:
            keys.append(character)
    return keys


def text_of_keys(keys: Iterable[str]) -> str:
    """Returns the text that these keys would type."""
    characters = []
    for key in keys:
        if len(key) == 1:
            characters.append(key)
        else:
            characters.append(_CHARACTERS.get(key, ""))
    return "".join(characters)


def keys_of_sequence(sequence: str) -> list[str]:
    """Returns the keys that an escape sequence stands for, and none for a sequence that we don't know."""
    if kitty := _KITTY.fullmatch(sequence):
        modifiers = int(kitty[3] or 1) - 1
        return _kitty_key(int(kitty[1]), int(kitty[2] or 0), modifiers & ~_LOCKS)
    known = ANSI_SEQUENCES_KEYS.get(sequence)
    if len(sequence) == 2 and not isinstance(known, tuple):
        return [f"alt+{sequence[1]}"]
    if isinstance(known, str):
        return [known]
    return _named(sequence)


def _named(sequence: str) -> list[str]:
    """Returns the names that Textual has for a sequence or a control character."""
    known = ANSI_SEQUENCES_KEYS.get(sequence)
    if isinstance(known, tuple):
        return [key.value for key in known]
    return []


def _kitty_key(code: int, shifted: int, modifiers: int) -> list[str]:
    character = chr(code)
    if not (character.isprintable() or character in "\t\r\x1b\x7f"):  # locks and modifiers are private use
        return []
    if modifiers == _CTRL and "a" <= character <= "z":
        return [f"ctrl+{character}"]
    if modifiers == _SHIFT and character == "\t":
        return ["shift+tab"]
    if modifiers == _SHIFT and shifted:
        return keys_of_text(chr(shifted))
    if modifiers == _SHIFT and character.isalpha():
        return keys_of_text(character.upper()[0])
    if modifiers:
        return []
    return keys_of_text(character)


def without_alt(key: str, keymap: Keymap, *, typing: bool, in_dialog: bool) -> list[str]:
    """Returns the key itself, unless it is Alt with a key, which becomes Esc and that key, or nothing.

    A terminal sends Esc and a quick next key exactly as it sends Alt with that key. On a page it counts as
    the two keys only if the second can change nothing.
    """
    if not key.startswith("alt+"):
        return [key]
    if typing or in_dialog:
        is_escape = not (typing and key == "alt+d")  # a habit from the shell, which must not discard
    else:
        is_escape = all(one.id in _HARMLESS for one in keymap.bindings if key[-1] in one.keys)
    if not is_escape:
        return []
    return ["escape", *keys_of_text(key[-1])]


class TypeAhead:
    """Drops the keys that were pressed before the person could have seen a refusal."""

    def __init__(self) -> None:
        self._until = 0.0
        self._pause = _BURST_SECONDS

    def drop(self, margin: float = _BURST_SECONDS) -> None:
        """Drops all keys so far, and further ones until there has been a pause as long as the margin."""
        now = time.monotonic()
        if now + margin > self._until:
            self._until = now + margin
            self._pause = max(margin, _BURST_SECONDS)

    def drops(self, pressed_at: float) -> bool:
        """Returns whether a key pressed at this time is dropped. If it is, the pause must begin anew."""
        if pressed_at >= self._until:
            return False
        self._until = max(self._until, pressed_at + self._pause)
        return True

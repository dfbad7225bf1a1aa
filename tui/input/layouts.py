"""What a key of another keyboard layout is on a US keyboard."""

import unicodedata

from proposals_tui.tui.input.bindings import Keymap

_ROWS = (
    ("йцукенгшщзхъфывапролджэячсмитьбюё", "qwertyuiop[]asdfghjkl;'zxcvbnm,.`"),  # Russian
    ("ЙЦУКЕНГШЩЗХЪФЫВАПРОЛДЖЭЯЧСМИТЬБЮЁ", 'QWERTYUIOP{}ASDFGHJKL:"ZXCVBNM<>~'),
    ("іїєўІЇЄЎ", "s]'oS}\"O"),  # where Ukrainian and Belarusian differ from it
    ("ςερτυθιοπασδφγηξκλζχψωβνμ", "wertyuiopasdfghjklzxcvbnm"),  # Greek
    ("ΕΡΤΥΘΙΟΠΑΣΔΦΓΗΞΚΛΖΧΨΩΒΝΜ", "ERTYUIOPASDFGHJKLZXCVBNM"),
    ("קראטוןםפשדגכעיחלךףזסבהנמצתץ", "ertyuiopasdfghjkl;zxcvbnm,."),  # Hebrew
)
_FULL_WIDTH = 0xFEE0  # from an ASCII character to the form that a CJK input method gives
_PLACES = {
    **{theirs: ours for row in _ROWS for theirs, ours in zip(*row, strict=True)},
    **{chr(code + _FULL_WIDTH): chr(code) for code in range(ord("!"), ord("~") + 1)},
    "\u3000": "space",
}


def by_place(key: str, keymap: Keymap) -> str:
    """Returns the key that lies in this place on a US keyboard. A key that the keymap names stays itself."""
    if key not in _PLACES or any(key in binding.keys for binding in keymap.bindings):
        return key
    return _PLACES[key]


def is_of_unknown_script(key: str, keymap: Keymap) -> bool:
    """Returns whether the key is an unbound letter of a non-Latin script whose layout we don't know."""
    if len(key) > 1 or key.isascii() or key in _PLACES or unicodedata.category(key)[0] not in "LM":
        return False
    is_latin = unicodedata.name(key, "").startswith(("LATIN", "COMBINING"))
    return not is_latin and not any(key in binding.keys for binding in keymap.bindings)

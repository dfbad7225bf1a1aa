"""Telling quick keys from text that was pasted without brackets.

Three or more keys that arrive in one piece are text, unless they are one key held down, or only move,
search for one word, accept, discard and undo.
"""

from collections.abc import Iterable, Sequence

from proposals_tui.tui.input.bindings import Keymap
from proposals_tui.tui.input.commands import Command as C
from proposals_tui.tui.input.layouts import by_place

# No digit is among their keys, or a commit's hash could pass for them.
MOVES = {
    *(C.DOWN, C.UP, C.FIRST, C.LAST, C.PAGE_DOWN, C.PAGE_UP, C.SCROLL_DOWN, C.SCROLL_UP),
    *(C.PREVIOUS_TAB, C.NEXT_TAB, C.RAISE_THRESHOLD, C.LOWER_THRESHOLD),
}
_QUICK = {C.ACCEPT, C.DISCARD, C.UNDO}
_IN_TEXT = ("space", "enter", "tab", "ctrl+j")
_FIELD_ENDS = ("enter", "escape", "ctrl+s")


def is_text(keys: Sequence[str], keymap: Keymap, *, typing: bool, on_page: bool) -> bool:
    """Returns whether keys that arrived together are pasted text, and so must not act.

    With `typing`, the keys up to Enter or Esc go into the open field, and only the rest is judged.
    """
    if len(set(keys)) == 1:
        return False
    if "ctrl+j" in keys:  # a line feed, where the Enter key sends a carriage return
        return True
    if len(keys) == 2 and keys[1] not in _IN_TEXT:
        return False

    def keys_of(commands: Iterable[C]) -> set[str]:
        return {key for command in commands for key in keymap.by_id[command].keys}

    allowed = keys_of(MOVES | _QUICK)
    searching = set()
    if on_page:
        searching = keys_of([C.SEARCH])
    is_search = False
    for at, name in enumerate(keys, 1):
        key = by_place(name, keymap)
        if typing and not (is_search and key == "space"):
            typing = key not in _FIELD_ENDS
        elif key in searching:
            typing = is_search = True
        elif key not in allowed and (len(key) == 1 or key in _IN_TEXT):
            is_final_quit = at == len(keys) and key in keys_of([C.QUIT])
            return not is_final_quit
    return False

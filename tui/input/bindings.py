"""The one table of key bindings. It feeds the keyboard, footer, help, palette and settings."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

REVIEW, LEARNINGS, HISTORY, PROBLEMS, COMPARE = "review", "learnings", "history", "problems", "compare"
RECORD_PAGES = (REVIEW, LEARNINGS, HISTORY)
PAGES = (*RECORD_PAGES, PROBLEMS)
EVERYWHERE = (*PAGES, COMPARE)


class Binding(NamedTuple):
    """Pressing a key calls `do_<id>` on the page, or else on the main screen, or else on the app."""

    id: str
    keys: tuple[str, ...]
    help: str
    places: tuple[str, ...]
    footer: str = ""  # its word in the footer, if it has a place there
    decides: bool = False  # writes at once, so the palette asks first


BINDINGS = (
    Binding("accept", ("a",), "Accept it, or the marked ones", (REVIEW,), "accept", decides=True),
    Binding("keep_both", ("b",), "Keep both: accept it", (COMPARE,), "keep both"),
    Binding("discard", ("d",), "Discard it, or the marked ones", (REVIEW, COMPARE), "discard", decides=True),
    Binding("merge", ("m",), "Merge it into the learning", (COMPARE,), "merge"),
    Binding("supersede", ("s",), "Accept it in the learning's place", (COMPARE,), "supersede"),
    Binding("repair", ("r",), "Repair all that can be", (PROBLEMS,), "repair"),
    Binding("confirm", ("C",), "Confirm: +0.15, and a new lifetime", (LEARNINGS,), "confirm", decides=True),
    Binding("contradict", ("X",), "Contradict: -0.2", (LEARNINGS,), "contradict", decides=True),
    Binding("extend", (">",), "Extend by a lifetime", (LEARNINGS,), "extend", decides=True),
    Binding("retire", ("r",), "Retire to the archive", (LEARNINGS,), "retire", decides=True),
    Binding("take_back", ("b",), "Take it back into the queue", (HISTORY,), "take back", decides=True),
    Binding("restore", ("P",), "Put it back in the store", (LEARNINGS, HISTORY), "put back", decides=True),
    Binding("stats", ("s",), "Chart by confidence, type and wave", (HISTORY,), "stats"),
    Binding("undo", ("u",), "Undo the latest change", PAGES, "undo", decides=True),
    Binding("edit", ("e",), "Edit in a form", (REVIEW, LEARNINGS, PROBLEMS), "edit"),
    Binding("edit_outside", ("E",), "Edit in $VISUAL or $EDITOR", (REVIEW, LEARNINGS, PROBLEMS)),
    Binding("discard_with_note", ("x",), "Discard with a note", (REVIEW, PROBLEMS), "note"),
    Binding("compare", ("c",), "Compare with related records", (REVIEW, LEARNINGS), "compare"),
    Binding("redact", ("R",), "Mask secrets, strip hidden text", (REVIEW,), decides=True),
    Binding("mark", ("space",), "Mark it and move on", RECORD_PAGES),
    Binding("accept_shown", ("A",), "Accept all shown", (REVIEW,)),
    Binding("discard_shown", ("D",), "Discard all shown", (REVIEW,)),
    Binding("discard_below", ("L",), "Discard all below the threshold", (REVIEW,)),
    Binding("recover", ("r",), "Recover stranded proposals", (REVIEW,)),
    Binding("raise_threshold", ("+", "="), "Raise the confidence threshold", RECORD_PAGES, "confidence"),
    Binding("lower_threshold", ("-",), "Lower the confidence threshold", RECORD_PAGES, "confidence"),
    Binding("reset_threshold", ("0",), "Reset the confidence threshold", RECORD_PAGES),
    Binding("previous_tab", ("[", "left"), "Previous wave or group", PAGES, "wave"),
    Binding("next_tab", ("]", "right"), "Next wave or group", PAGES, "wave"),
    Binding("search", ("/",), "Search", PAGES, "search"),
    Binding("type", ("t",), "Filter by type", RECORD_PAGES),
    Binding("order", ("o",), "Order by age, confidence or type", RECORD_PAGES),
    Binding("down", ("j", "down"), "Move down", EVERYWHERE),
    Binding("up", ("k", "up"), "Move up", EVERYWHERE),
    Binding("first", ("g", "home"), "Go to the first", PAGES),
    Binding("last", ("G", "end"), "Go to the last", PAGES),
    Binding("page_down", ("pagedown",), "Move down a page", PAGES),
    Binding("page_up", ("pageup",), "Move up a page", PAGES),
    Binding("scroll_down", ("J",), "Scroll the text down", EVERYWHERE),
    Binding("scroll_up", ("K",), "Scroll the text up", EVERYWHERE),
    Binding("review", ("1",), "Review", PAGES),
    Binding("learnings", ("2",), "Learnings", PAGES),
    Binding("history", ("3",), "History", PAGES),
    Binding("problems", ("!",), "Problems", PAGES),
    Binding("projects", ("p",), "Switch project", PAGES),
    Binding("theme", ("T",), "Choose a theme", PAGES),
    Binding("palette", (":", "ctrl+p"), "Command palette", PAGES),
    Binding("help", ("?",), "Help", PAGES, "help"),
    Binding("quit", ("q",), "Quit", PAGES, "quit"),
)

# Enter and Esc never decide, and Ctrl+C always quits. The other three arrive as Backspace, Tab and Enter.
_RESERVED = ("enter", "escape", "ctrl+c", "ctrl+h", "ctrl+i", "ctrl+j", "ctrl+m")
_NAMED_KEY = re.compile(
    r"space|tab|shift\+tab|backspace|ctrl\+[a-z]|f[1-9]|f1[0-2]"
    r"|(ctrl\+|shift\+)?(up|down|left|right|home|end|pageup|pagedown|insert|delete)"
)
_SYMBOLS = {"up": "↑", "down": "↓", "left": "←", "right": "→", "pageup": "PgUp", "pagedown": "PgDn"}


class BadKeymap(ValueError):
    def __init__(self, faults: list[str]) -> None:
        super().__init__("; ".join(faults))
        self.faults = faults


def key_label(key: str) -> str:
    return _SYMBOLS.get(key) or (key if len(key) == 1 else key.title())


class Keymap:
    def __init__(self, overrides: Mapping[str, str | Sequence[str]] = {}) -> None:
        chosen = {id_: (keys,) if isinstance(keys, str) else tuple(keys) for id_, keys in overrides.items()}
        self.bindings = [binding._replace(keys=chosen.get(binding.id, binding.keys)) for binding in BINDINGS]
        self.by_id = {binding.id: binding for binding in self.bindings}
        self._by_key: dict[tuple[str, str], Binding] = {}
        faults = [fault for id_, keys in chosen.items() for fault in self._faults(id_, keys)]
        for binding in self.bindings:
            for place, key in ((place, key) for place in binding.places for key in binding.keys):
                if (rival := self._by_key.setdefault((place, key), binding)) is not binding:
                    faults.append(f'keymap.{binding.id} and keymap.{rival.id} are both on "{key}". Move one')
        if faults:
            raise BadKeymap(list(dict.fromkeys(faults)))

    def _faults(self, id_: str, keys: tuple[str, ...]) -> list[str]:
        if id_ not in self.by_id:
            return [f"keymap.{id_} is not an action. The actions are {', '.join(self.by_id)}"]
        return [
            f'keymap.{id_} can\'t be "{key}". Use one character, or a name such as "space", "ctrl+a" or "f2"'
            for key in keys
            if key in _RESERVED or not (_NAMED_KEY.fullmatch(key) or (len(key) == 1 and key.strip()))
        ]

    def find(self, place: str, key: str) -> Binding | None:
        return self._by_key.get((place, key))

    def at(self, place: str) -> list[Binding]:
        return [binding for binding in self.bindings if place in binding.places]

    def label(self, id_: str) -> str:
        keys = self.by_id[id_].keys
        return key_label(keys[0]) if keys else f"({id_})"

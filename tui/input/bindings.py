"""The one table of key bindings. It feeds the keyboard, the footer, the menu and the settings."""

import re
from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple

from proposals_tui.tui.input.commands import Command, Place

REVIEW, LEARNINGS, HISTORY, PROBLEMS, COMPARE = Place
RECORD_PAGES = (REVIEW, LEARNINGS, HISTORY)
PAGES = (*RECORD_PAGES, PROBLEMS)
_LESSONS = (REVIEW, LEARNINGS)
EVERYWHERE = (*PAGES, COMPARE)


class Binding(NamedTuple):
    id: Command
    keys: tuple[str, ...]
    help: str
    places: tuple[Place, ...]
    gives_way: bool = False  # newer than 1.0, so a user's keymap may already use its key for something else


BINDINGS = (
    Binding(Command.ACCEPT, ("a",), "Accept it, or the marked ones", (REVIEW,)),
    Binding(Command.ACCEPT_AS_WRITTEN, (), "Accept it as written, unmended", (REVIEW,)),
    Binding(Command.KEEP_BOTH, ("b",), "Accept it beside the other, or dismiss", (COMPARE,)),
    Binding(Command.DISCARD, ("d",), "Discard it, or the marked ones", (REVIEW, COMPARE)),
    Binding(Command.MERGE, ("m",), "Merge the two into one learning", (COMPARE,)),
    Binding(Command.SUPERSEDE, ("s",), "Put it in the other's place", (COMPARE,)),
    Binding(Command.REPAIR, ("r",), "Repair all that can be", (PROBLEMS,)),
    Binding(Command.CONFIRM, ("C",), "Confirm: +0.15, and a new lifetime", (LEARNINGS,)),
    Binding(Command.CONTRADICT, ("X",), "Contradict: -0.2", (LEARNINGS,)),
    Binding(Command.EXTEND, (">",), "Renew it for another lifetime", (LEARNINGS,)),
    Binding(Command.RETIRE, ("r",), "Retire to the archive", (LEARNINGS,)),
    Binding(Command.TAKE_BACK, ("b",), "Take this decision or change back", (HISTORY,)),
    Binding(Command.RESTORE, ("P",), "Put it back in the store", (LEARNINGS, HISTORY)),
    Binding(Command.STATS, ("s",), "Chart by confidence, type and wave", (HISTORY,)),
    Binding(Command.UNDO, ("u",), "Undo the latest change", PAGES),
    Binding(Command.EDIT, ("e",), "Edit it", (REVIEW, LEARNINGS, PROBLEMS)),
    Binding(Command.EDIT_OUTSIDE, ("E",), "Edit in $VISUAL or $EDITOR", (REVIEW, LEARNINGS, PROBLEMS)),
    Binding(Command.DISCARD_WITH_NOTE, ("x",), "Discard with a note", (REVIEW, PROBLEMS)),
    Binding(Command.COMPARE, ("c",), "Compare it with similar lessons", (REVIEW, LEARNINGS)),
    Binding(Command.REDACT, ("R",), "Mask secrets and personal data", (REVIEW,)),
    Binding(Command.FIX, ("f",), "Mend it, or tie the marked ones", _LESSONS, gives_way=True),
    Binding(Command.MINE, ("m",), "For you in all projects, or for this one", _LESSONS, gives_way=True),
    Binding(Command.ADD, ("n",), "Add a lesson, in one sentence", (REVIEW,), gives_way=True),
    Binding(Command.OPEN, ("enter",), "Inspect the code that it cites", _LESSONS),
    Binding(Command.OPINION, ("i",), "Ask your agent's opinion, or stop", _LESSONS, gives_way=True),
    Binding(Command.PREVIEW, ("w",), "See what an agent is told", _LESSONS, gives_way=True),
    Binding(Command.ZOOM, ("z",), "See its raw fields", PAGES, gives_way=True),
    Binding(
        Command.KEEP,
        ("v",),
        "Dismiss its warnings, or choose one of two",
        (LEARNINGS, PROBLEMS),
        gives_way=True,
    ),
    Binding(
        Command.RETIRE_DISPUTED,
        ("X",),
        "Discard it, and retire what it disputes",
        (REVIEW, COMPARE),
        gives_way=True,
    ),
    Binding(Command.KEEP_ALL, ("V",), "Renew every learning for good", _LESSONS, gives_way=True),
    Binding(Command.MARK_ALL, ("*",), "Mark all shown, or none", RECORD_PAGES, gives_way=True),
    Binding(Command.MARK, ("space",), "Mark it and move on", RECORD_PAGES),
    Binding(Command.ACCEPT_SHOWN, ("A",), "Accept all shown", (REVIEW,)),
    Binding(Command.DISCARD_SHOWN, ("D",), "Discard all shown", (REVIEW,)),
    Binding(Command.DISCARD_BELOW, ("L",), "Discard all below the threshold", (REVIEW,)),
    Binding(Command.RECOVER, ("r",), "Recover the stranded proposals", (REVIEW,)),
    Binding(Command.RAISE_THRESHOLD, ("+", "="), "Raise the confidence threshold", RECORD_PAGES),
    Binding(Command.LOWER_THRESHOLD, ("-",), "Lower the confidence threshold", RECORD_PAGES),
    Binding(Command.RESET_THRESHOLD, ("0",), "Reset the confidence threshold", RECORD_PAGES),
    Binding(Command.PREVIOUS_TAB, ("[", "left"), "Previous wave or group", PAGES),
    Binding(Command.NEXT_TAB, ("]", "right"), "Next wave or group", PAGES),
    Binding(Command.SEARCH, ("/",), "Search", PAGES),
    Binding(Command.TYPE, ("t",), "Filter by type", RECORD_PAGES),
    Binding(Command.ORDER, ("o",), "Change the order", RECORD_PAGES),
    Binding(Command.DOWN, ("j", "down"), "Move down", EVERYWHERE),
    Binding(Command.UP, ("k", "up"), "Move up", EVERYWHERE),
    Binding(Command.FIRST, ("g", "home"), "Go to the first", PAGES),
    Binding(Command.LAST, ("G", "end"), "Go to the last", PAGES),
    Binding(Command.PAGE_DOWN, ("pagedown",), "Move down a page", PAGES),
    Binding(Command.PAGE_UP, ("pageup",), "Move up a page", PAGES),
    Binding(Command.SCROLL_DOWN, ("J",), "Scroll the text down", EVERYWHERE),
    Binding(Command.SCROLL_UP, ("K",), "Scroll the text up", EVERYWHERE),
    Binding(Command.REVIEW, ("1",), "Review", PAGES),
    Binding(Command.LEARNINGS, ("2",), "Learnings", PAGES),
    Binding(Command.HISTORY, ("3",), "History", PAGES),
    Binding(Command.PROBLEMS, ("!",), "Problems", PAGES),
    Binding(Command.PROJECTS, ("p",), "Switch project", PAGES),
    Binding(Command.SET_UP, ("S",), "Connect an agent, or find lessons", PAGES, gives_way=True),
    Binding(Command.EXPORT, (), "Export to AGENTS.md or the like", PAGES),
    Binding(Command.THEME, ("T",), "Choose a theme", PAGES),
    Binding(Command.PALETTE, (":", "ctrl+p"), "This menu", PAGES),
    Binding(Command.HELP, ("?",), "This menu", PAGES),
    Binding(Command.QUIT, ("q",), "Quit", PAGES),
)

# Enter, Esc and Ctrl+C are fixed. Ctrl+H, I, J and M arrive as Backspace, Tab and Enter.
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
    """Returns the key's name as the screen shows it, such as "a", "Space" or "↑"."""
    if len(key) == 1:
        return key
    return _SYMBOLS.get(key, key.title())


def _default_keys(binding: Binding, taken: set[tuple[Place, str]]) -> tuple[str, ...]:
    """Returns the binding's own keys. A newer binding leaves out those that the person has `taken`."""
    if not binding.gives_way:
        return binding.keys
    return tuple(key for key in binding.keys if not any((place, key) in taken for place in binding.places))


def _is_bindable(key: str) -> bool:
    """Tells whether a keymap may name this key."""
    if key in _RESERVED:
        return False
    is_one_character = len(key) == 1 and not key.isspace()
    return is_one_character or bool(_NAMED_KEY.fullmatch(key))


class Keymap:
    """The bindings in force: the defaults, with the person's own keys in their place."""

    def __init__(self, overrides: Mapping[str, str | Sequence[str]] = {}) -> None:
        """Applies the person's keys. Raises BadKeymap if one is unusable, or has two meanings on a page."""
        chosen: dict[str, tuple[str, ...]] = {}
        for id_, keys in overrides.items():
            chosen[id_] = (keys,) if isinstance(keys, str) else tuple(keys)
        taken = {(place, key) for one in BINDINGS for key in chosen.get(one.id, ()) for place in one.places}
        self.bindings = [one._replace(keys=chosen.get(one.id, _default_keys(one, taken))) for one in BINDINGS]
        self.by_id: dict[str, Binding] = {binding.id: binding for binding in self.bindings}
        self._by_key: dict[tuple[Place, str], Binding] = {}
        faults = [fault for id_, keys in chosen.items() for fault in self._faults(id_, keys)]
        for binding in self.bindings:
            for place, key in product(binding.places, binding.keys):
                rival = self._by_key.setdefault((place, key), binding)
                if rival is not binding:
                    faults.append(f'keymap.{binding.id} and keymap.{rival.id} are both on "{key}". Move one')
        if faults:
            raise BadKeymap(list(dict.fromkeys(faults)))

    def _faults(self, id_: str, keys: tuple[str, ...]) -> list[str]:
        """Returns a sentence for each thing that is wrong with one entry of the person's keymap."""
        if id_ not in self.by_id:
            return [f"keymap.{id_} is not an action. The actions are {', '.join(self.by_id)}"]
        return [
            f'keymap.{id_} can\'t be "{key}". Use one character, or a name such as "space", "ctrl+a" or "f2"'
            for key in keys
            if not _is_bindable(key) and (id_, key) != (Command.OPEN, "enter")
        ]

    def find(self, place: Place, key: str) -> Binding | None:
        """Returns the binding that this key has on this page, if it has one."""
        return self._by_key.get((place, key))

    def at(self, place: Place) -> list[Binding]:
        """Returns all the bindings of this page."""
        return [binding for binding in self.bindings if place in binding.places]

    def label(self, id_: Command) -> str:
        """Returns the name of the command's first key or, if it has none, its own name in brackets."""
        keys = self.by_id[id_].keys
        if not keys:
            return f"({id_})"
        return key_label(keys[0])

"""Telling a burst of keys from text that was pasted without brackets.

Keys that arrive in one piece are text if the part of them that would reach a page has a character that
is no key there, or has the shape of words. Whatever would go into a field is left alone, unless the key
that opens the field is itself the start of a word, a path or a command line.
"""

import re
from collections.abc import Sequence

from proposals_tui.tui.input.bindings import BINDINGS, Keymap
from proposals_tui.tui.input.commands import Command, Place
from proposals_tui.tui.input.layouts import by_place

_PICKERS = {Command.TYPE, Command.THEME, Command.PROJECTS}
_OPEN_A_FIELD = {Command.SEARCH, Command.PALETTE, Command.EDIT, Command.DISCARD_WITH_NOTE, Command.PREVIEW}
_OPEN_A_FIELD |= _PICKERS
_ASK = {Command.ACCEPT_SHOWN, Command.DISCARD_SHOWN, Command.DISCARD_BELOW}
_LEAVE_THE_PAGE = {Command.REVIEW, Command.LEARNINGS, Command.HISTORY, Command.PROBLEMS, Command.HELP}
_MOVES = {Command.DOWN, Command.UP, Command.SCROLL_DOWN, Command.SCROLL_UP}
_GOING = {Command.FIRST, Command.LAST, *_MOVES}
_HARMLESS = {Command.QUIT, *_GOING, *_LEAVE_THE_PAGE}
_ANSWERS = ("y", "Y", "n", "N")

# A piece is read as one string, in which this stands for a key that no text has, such as an arrow.
_OTHER = "\0"
_CHARACTERS = {"space": " ", "enter": "\r", "ctrl+j": "\n", "tab": "\t", "escape": "\x1b", "ctrl+s": "\x13"}
_NAMES = {character: name for name, character in _CHARACTERS.items()}
_END_OF_FIELD = re.compile(r"[\r\x1b\x13]|\Z")
_COMMAND_LINE = re.compile(
    r" --?[a-zA-Z]| [|<>&]| [~.]*/|\$[({A-Z]|\w=\S|^\S*[/-]\S* \S*[./]|^\S*/\S* \S|^//"
)
# Text that would pass for keys: a commit's hash, and the few commands that begin as a note does, with an x.
_LOOKS_LIKE_KEYS = re.compile(
    r"(?=(?:[a-f]*\d){2})[\da-f]{7,64}\r?\Z"
    r"|x(?:args|attr|clip|code\w+|mllint|randr|sel|term|xd|z(?:cat)?)[ \r]|x [=:]"
)
_WORDS = re.compile(r"[a-z]+")
_LONGEST_TYPED = 60  # characters of a search or a note, in the same piece as the key that opened it
_MOST_DIFFERENT_LETTERS = 4


def keys_for_fields(
    keys: Sequence[str], keymap: Keymap, place: Place | None, *, typing: bool
) -> list[bool] | None:
    """For each key of a burst, whether it should land in a field. None if the keys are text.

    `place` is None while a dialog is open. `typing` says that a field is.
    """
    if len(keys) == 1:
        return [typing]
    scan = _BurstScan(keys, keymap, place)
    return None if scan.is_text(typing=typing) else scan.in_field


class _BurstScan:
    """Follows the keys from page to field and back, as far as the keymap tells."""

    def __init__(self, keys: Sequence[str], keymap: Keymap, place: Place | None) -> None:
        self._keymap, self._place = keymap, place
        self._keys = keys
        characters = {
            name: _CHARACTERS.get(key := by_place(name, keymap), key if len(key) == 1 else _OTHER)
            for name in set(keys)
        }
        self._text = "".join(map(characters.__getitem__, keys))
        self._characters = set(characters.values())
        self._bound: dict[tuple[str, Place | None], set[Command]] = {}
        self.in_field = [False] * len(keys)

    def is_text(self, *, typing: bool) -> bool:
        if "\n" in self._text:  # the Enter key sends a carriage return
            return True
        if not typing and _LOOKS_LIKE_KEYS.match(self._text):
            return True
        at = self._pass_field(0) if typing else 0
        start = at
        while at < len(self._text):
            commands = self._commands(at)
            if self._is_stray(at, commands):
                return True
            if commands & _ASK and self._text[at + 2 : at + 3] in ("y", "Y"):
                at += 3  # the key between them only closes the question
            elif commands & _OPEN_A_FIELD:
                if self._is_words(start, at + 1) or self._runs_on(start, at, commands):
                    return True
                start = at = self._pass_field(at + 1)
            else:
                if commands & _LEAVE_THE_PAGE or Command.COMPARE in commands or self._text[at] in "\r\x1b":
                    self._place = None
                at += 1
        return self._is_words(start, at)

    def _commands(self, at: int) -> set[Command]:
        character = self._text[at]
        key = self._keys[at] if character == _OTHER else _NAMES.get(character, character)
        if (key, self._place) not in self._bound:
            found = (self._keymap.find(place, key) for place in ([self._place] if self._place else Place))
            self._bound[key, self._place] = {binding.id for binding in found if binding}
        return self._bound[key, self._place]

    def _end_of_field(self, start: int) -> int:
        found = _END_OF_FIELD.search(self._text, start)
        return found.start() if found else len(self._text)

    def _pass_field(self, start: int) -> int:
        end = min(self._end_of_field(start) + 1, len(self._text))
        self.in_field[start:end] = [True] * (end - start)
        return end

    def _is_stray(self, at: int, commands: set[Command]) -> bool:
        """Is it no key here, or a key that nobody follows with what comes next?"""
        character, after = self._text[at], self._text[at + 1 : at + 3]
        runs_on = len(after) == 2 and after.isalnum()
        if not commands:
            return self._is_loose_answer(at) if character in _ANSWERS else self._is_no_key(character)
        if Command.QUIT in commands and self._place:
            return bool(after.strip(character))
        if Command.COMPARE in commands and after[:1].isalpha():
            closes = self._commands(at + 1) & {Command.COMPARE, Command.QUIT}
            return not (closes or self._keymap.find(Place.COMPARE, after[0]))
        if commands & _ASK and runs_on:
            return not (after[0] in _ANSWERS or after[1] in "yY" or self._commands(at + 1) & _MOVES)
        return Command.EDIT_OUTSIDE in commands and runs_on

    def _is_loose_answer(self, at: int) -> bool:
        """A y or an n that answers no question, as in "your", "node" and "undo"."""
        letters = _WORDS.match(self._text, at + 1, at + 3)
        if at == 0 and self._place and letters:
            return len(letters[0]) == 2 and Command.QUIT not in self._commands(2)
        return self._text[at] == "n" and self._text[at - 1 : at].islower() and bool(letters)

    def _is_no_key(self, character: str) -> bool:
        """Is this character a sign of pasted text?

        Not a default key that the keymap has moved, nor another page's key if none of the burst acts here.
        """
        if not character.isprintable():
            return False
        moved = {key for one in BINDINGS for key in one.keys if key not in self._keymap.by_id[one.id].keys}
        if character in moved:
            return False
        if not any(character in binding.keys for binding in self._keymap.bindings):
            return True
        acting = (one for one in self._keymap.at(self._place or Place.REVIEW) if one.id not in _HARMLESS)
        return any(key in self._characters for binding in acting for key in binding.keys)

    def _is_words(self, start: int, end: int) -> bool:
        """Moves don't count as letters, nor does one key pressed over and over make a word."""
        moves = {
            character
            for character, at in {self._text[at]: at for at in range(start, end)}.items()
            if character == _OTHER or self._commands(at) & _MOVES
        }
        run = self._text[start:end].translate(dict.fromkeys(map(ord, moves)))
        words = [word for word in _WORDS.finditer(run) if len(set(word[0])) > 1]
        for word in words:
            before, after = run[max(0, word.start() - 2) : word.start()], run[word.end() : word.end() + 3]
            has_neighbour = re.fullmatch(r"\S ", before) or re.match(r" \S", after)
            if has_neighbour and (len(word[0]) > 2 or len(words) > 1 or re.match(r" [^\w\s]", after)):
                return True
            if len(set(word[0])) > _MOST_DIFFERENT_LETTERS or "\r" in after:
                return True
        return False

    def _runs_on(self, start: int, at: int, commands: set[Command]) -> bool:
        """Is the key that opens a field only a character of some text?"""
        end = self._end_of_field(at + 1)
        typed, closer = self._text[at + 1 : end], self._text[end : end + 1]
        if _OTHER in typed or closer in ("\x1b", "\x13") or typed.startswith("\t"):
            return False  # no text has such keys
        if len(typed) > _LONGEST_TYPED or _COMMAND_LINE.search(typed):
            return True
        if not self._text[at].isalpha():
            return False
        letters = {
            self._text[one]
            for one in range(start, at)
            if self._text[one].isalpha() and not self._commands(one) & _GOING
        }
        if Command.DISCARD_WITH_NOTE in commands:  # a note follows its key at once, and few words have an x
            return bool(letters and typed and not closer)
        starts_a_word = typed[:1].isalnum() and not typed[0].isupper()
        if commands & _PICKERS:  # one word picks
            return bool(letters and (typed or len(letters) > 1)) or " " in typed
        small = sum(map(str.islower, letters))
        if (letters and typed[:1].isalnum()) or small > 2 or (small > 1 and (typed or closer)):
            return True
        if " " in typed.strip():
            return typed[0] != " " and not typed[0].isupper()
        return starts_a_word and len(typed) > 1 and bool(closer)

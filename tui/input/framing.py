"""Cutting the terminal's bytes into text, whole escape sequences and pastes."""

import re
import time
from codecs import getincrementaldecoder
from collections.abc import Callable, Iterator
from enum import StrEnum, auto
from typing import NamedTuple

from textual._ansi_sequences import ANSI_SEQUENCES_KEYS

ESC = "\x1b"
_PASTE_START, _PASTE_END = "\x1b[200~", "\x1b[201~"
# How long the rest may take to come.
_SEQUENCE_SECONDS, _PASTE_SECONDS = 0.1, 2.0
# For this long after we gave up on a sequence, its end is still known for what it is.
_LATE_SECONDS = 1.0
# Pastes, the mouse, and the terminal's answers. Like the keys' own sequences, no hand types these.
_REPORT_STARTS = (_PASTE_START, _PASTE_END, ESC + "[<", ESC + "]")

# The forms of ECMA-48, after the exceptions to them.
_WHOLE = r"""
    \x1b\[M[^\x1b]{3}                                   # the oldest mouse report
  | \x1b\[\[[A-Z]                                       # the Linux console's function keys
  | \x1b\[[0-9]++\$                                     # rxvt's shifted keys
  | \x1b\[(?![M\[])[ -?]*+[@-~]                         # CSI
  | [\x9b\udc9b][0-?]++[ -/]*+[@-~]                     # CSI in eight bits
  | \x1b[NO][0-9;]*+[ -~]                               # SS2 and SS3
  | \x1b(?:\][0-9]++;|P[0-9+$>!]|_G)[^\x03\x07\x1b\x9c\udc9c]*+(?:[\x07\x9c\udc9c]|\x1b\\)  # OSC, DCS and APC
  | \x1b[()][ -~]                                       # a choice of character set
"""
_BEGUN = r"\x1b(?:\[M[^\x1b]{0,2}|\[\[?[ -?]*+|[NO][0-9;]*+|(?:\][0-9]++;|P[0-9+$>!]|_G)[^\x03\x1b]*+)"
_FRAME = re.compile(
    rf"""
    (?P<whole>{_WHOLE})
  | (?P<unfinished>(?:{_BEGUN}\x1b?|\x1b(?:\][0-9]*+|[P_()])?)\Z)
  | (?P<broken>{_BEGUN})
  | (?P<alt>\x1b[^\x00-\x08\x0a-\x1f\udc80-\udcff]?)
  | (?P<text>[^\x1b][^\x1b\x9b\udc9b]*+)
    """,
    re.VERBOSE,
)
_NOT_UTF8 = re.compile("[\udc80-\udcff]")


class FrameKind(StrEnum):
    TEXT = auto()
    SEQUENCE = auto()
    PASTE = auto()


class Frame(NamedTuple):
    kind: FrameKind
    text: str


def _without_bad_bytes(kind: FrameKind, text: str) -> Frame:
    return Frame(kind, _NOT_UTF8.sub("", text))


class Framer:
    """Cuts bytes into the same frames however they are split among reads, though text may come in parts."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._decode = getincrementaldecoder("utf-8")("surrogateescape").decode
        self._held = ""
        self._given_up = ""  # the start of a sequence whose end may still come
        self._given_up_at = 0.0
        self._began_alone = False  # with an Esc on its own, as from the key
        self._pasted: list[str] | None = None

    @property
    def patience(self) -> float | None:
        """Returns the seconds of silence after which to call `give_up`, or None if nothing is unfinished."""
        if self._pasted is not None:
            return _PASTE_SECONDS
        if self._held:
            return _SEQUENCE_SECONDS
        return None

    def feed(self, data: bytes) -> Iterator[Frame]:
        """Yields the frames that these bytes complete, and holds back what is unfinished."""
        text = self._held + self._decode(data)
        self._held = ""
        if text and self._given_up:
            text = self._with_its_late_start(text)
        at = 0
        while at < len(text):
            if self._pasted is not None:
                end = text.find(_PASTE_END, at)
                if end < 0:
                    cut = max(at, len(text) - len(_PASTE_END))  # the closing bracket may have begun
                    self._pasted.append(text[at:cut])
                    self._held = text[cut:]
                    return
                yield self._end_paste(text[at:end])
                at = end + len(_PASTE_END)
            elif found := _FRAME.match(text, at):
                at = found.end()
                yield from self._take(found.lastgroup, found[0])

    def _with_its_late_start(self, text: str) -> str:
        """Returns the text, after the start that was given up if the two make a sequence that we know.

        Any other text is keys, so nothing that is typed after an Esc is held back.
        """
        begun, self._given_up = self._given_up, ""
        found = _FRAME.match(begun + text)
        if not found or text.startswith(ESC) or self._clock() - self._given_up_at > _LATE_SECONDS:
            return text
        if found.lastgroup == "unfinished":
            self._given_up = found[0]
        # After Esc and then [, each pressed by hand, a small letter is the next key.
        is_next_key = self._began_alone and text[0].islower()
        is_known = found[0] in ANSI_SEQUENCES_KEYS or found[0].startswith(_REPORT_STARTS)
        if found.lastgroup == "whole" and is_known and not is_next_key:
            return begun + text
        return text

    def give_up(self) -> Iterator[Frame]:
        """Stops waiting for what is unfinished, and yields it: a paste, or Esc with at most one more key.

        A longer sequence is dropped.
        """
        held = self._held
        self._held = ""
        if self._pasted is not None:
            yield self._end_paste(held)
        elif held:
            self._given_up, self._given_up_at = held, self._clock()
            self._began_alone = held == ESC
            if len(held) <= 2:
                yield Frame(FrameKind.SEQUENCE, held)

    def _take(self, form: str | None, text: str) -> Iterator[Frame]:
        """Yields the frame for a match, if it makes one. `form` is the name of its group in `_FRAME`."""
        if text == _PASTE_START:
            self._pasted = []
        elif form == "unfinished":
            self._held = text
        elif form == "text":
            yield _without_bad_bytes(FrameKind.TEXT, text)
        elif form != "broken":
            yield Frame(FrameKind.SEQUENCE, text)

    def _end_paste(self, last: str) -> Frame:
        parts = self._pasted or []
        self._pasted = None
        return _without_bad_bytes(FrameKind.PASTE, "".join([*parts, last]))


def ends_a_paste(frame: Frame) -> bool:
    """Returns whether the frame is a paste's closing bracket on its own.

    One comes when the pasted text itself held such a bracket, or when the paste stalled for too long.
    """
    return frame == (FrameKind.SEQUENCE, _PASTE_END)

"""Cutting bytes into frames."""

from itertools import groupby

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from proposals_tui.tui.input.framing import FrameKind, Framer
from proposals_tui.tui.input.keyboard import keys_of_sequence, keys_of_text

PARTS = [b"\x1b", b"[", b"O", b"]", b"P", b"\\", b"\x07", b"1;5", b"~", b"a", b"M", b"\xe9", "ф".encode()]


def frames(reads):
    framer = Framer()
    found = [frame for data in reads for frame in framer.feed(data)] + list(framer.give_up())
    return [
        (kind, text)
        for kind, run in groupby(found, lambda frame: frame.kind)
        if (text := "".join(frame.text for frame in run))
    ]


@given(st.lists(st.sampled_from([*PARTS, b"\x1b[200~", b"\x1b[201~"]), max_size=12))
def test_it_does_not_matter_how_the_bytes_are_split(parts):
    data = b"".join(parts)
    assert frames(bytes([byte]) for byte in data) == frames([data])


@given(st.lists(st.sampled_from(PARTS), max_size=12))
def test_nothing_between_the_brackets_is_a_key(parts):
    assert {kind for kind, _ in frames([b"\x1b[200~a", *parts, b"\x1b[201~"])} == {FrameKind.PASTE}


def test_a_paste_that_never_ends_gives_the_keyboard_back():
    framer = Framer()
    assert list(framer.feed(b"\x1b[200~add a database")) == []
    assert [*framer.give_up(), *framer.feed(b"a")] == [
        (FrameKind.PASTE, "add a database"),
        (FrameKind.TEXT, "a"),
    ]


def test_kitty_keys():
    keys = {"97u": ["a"], "97;2;65u": ["A"], "97;65;65u": ["a"], "99;5u": ["ctrl+c"], "27u": ["escape"]}
    keys |= {"97;1:3u": [], "97;9u": [], "57441;2u": [], "57358;65;65u": [], "97;0u": []}
    assert {code: keys_of_sequence(f"\x1b[{code}") for code in keys} == keys


@pytest.mark.parametrize(
    ("reads", "keys"),
    [
        (["\x1b[", "C"], ["alt+[", "right"]),
        (["\x1b", "[D"], ["escape", "left"]),
        (["\x1b", "[", "D", "D"], ["escape", "[", "left", "D"]),
        (["\x1b", "O", "A"], ["escape", "O", "up"]),
        (["\x1b[1;", "5", "C"], ["5", "ctrl+right"]),
        (["\x1b", "[", "+", "+", "0", "j"], ["escape", *"[++0j"]),
        (["\x1b", "[++0j"], ["escape", *"[++0j"]),
        (["\x1b", "[", "[", "2", "j"], ["escape", *"[[2j"]),
        (["\x1b", "O", "1", "j"], ["escape", *"O1j"]),
        (["\x1b[", "0", "j"], ["alt+[", "0", "j"]),
        (["\x1b[", "a"], ["alt+[", "shift+up"]),
        (["\x1b", "[", "a"], ["escape", "[", "a"]),
        (["\x1b[", "j", "a"], ["alt+[", "j", "a"]),
        (["\x1b", "a", "[", "D"], ["escape", "a", "[", "D"]),
        (["\x1b", "\x1b", "\x1b[B"], ["escape", "escape", "down"]),
        (["\x1b]", "a"], ["alt+]", "a"]),
        (["\x1b]ja"], ["alt+]", "j", "a"]),
        (["\x1b]", "11;rgb:dada/dada\a"], ["alt+]"]),
    ],
)
def test_with_pauses_between_the_reads(reads, keys):
    assert keys_of(reads, pause=0.2) == keys


@example("[D")
@given(st.text("[]O0123;<~+-ADGMja", max_size=6))
def test_no_key_is_lost_seconds_after_an_esc(typed):
    assert keys_of(["\x1b", *typed], pause=1.5) == ["escape", *typed]
    assert keys_of(["\x1b", typed], pause=1.5) == ["escape", *typed]


def keys_of(reads, pause):
    now, found = 0, []
    framer = Framer(lambda: now)
    for read in reads:
        found += [*framer.feed(read.encode()), *framer.give_up()]
        now += pause
    named = [(keys_of_text if kind is FrameKind.TEXT else keys_of_sequence)(text) for kind, text in found]
    return [key for some in named for key in some]

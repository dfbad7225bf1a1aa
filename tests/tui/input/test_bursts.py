"""Which pieces are keys, and which are text."""

import pytest

from proposals_tui.tui.input.bindings import Keymap
from proposals_tui.tui.input.bursts import keys_for_fields
from proposals_tui.tui.input.commands import Place
from proposals_tui.tui.input.keyboard import keys_of_text

BURSTS = [
    *["aadu", "jjjjjjjjjja", "ajad", "aduja", "Gakd", "++Ay", "++-Dy", "ogjaa", "Ayu", "Djjy", "Dxy", "Dwy"],
    *["cm", "cma", "cjs", "rya", "nR", "y", "]a[d", "2ad3ad!ad"],
    *["?adqa", "a" * 60, "j" * 500, "офф", "ФН", " j a", "  d", "ad  a", "jj jj d", "a a d", "2[  P", "a\r"],
    *["jjj\r", "An\rA\rn", "/banana\ra", "/banana dad\r", "/src/pay.ts\ra", "/of-cx\x7f\raa", "/банан\rф"],
    *["xadd a bad\ra", "xtoo vague\r", "axnot a real lesson\rd", "x\r", ":discard it\rya", "  :discard it\r"],
    *["2CjXje!\rjr", "e more\r", "e and some more\ra", "ae more\r", "e\x15New subject\r", "e\t\tmore\r"],
    *["tfrag\r", "jtfrag\ra", "Tlight\r", "pblog\ra"],
]
TEXTS = [
    *[
        "add a database index",
        "Deploy only after review",
        "add a dad",
        "bad data",
        "mark as bad",
        "Add",
        "and",
    ],
    *[
        "database",
        "added",
        "data",
        "undo",
        "card",
        "sad",
        "yes",
        "query the data",
        "Error: bad data",
        "a dad",
    ],
    *[
        "Das darf nicht passieren",
        "добавь индекс в базу",
        "привет",
        "添加数据库索引",
        "add 索引",
        "café au lait",
    ],
    *["git add -A", "cd ..", "cd\r", "cd a\r", "rm -r a", "add\r", "dad\n", "sudo apt update\r", "ls -la\r"],
    *["docker ps", "cat a", "date\r", "dd if=a of=b", "uv add a", "do not add", "use a map", "a dead end"],
    *["/usr/bin/add data\r", "/tmp/a\radd a dad", "// add data\r", ":) add a dad\radd a dad", "./add"],
    *["every test needs a database\r", "echo add\r", "exit\r", "export A=b\r", "e.g. add data\r"],
    *["xargs rm -rf\r", "xdg-open a.pdf\r", "the data is bad\r", "The data is bad", "please add data\r"],
    *["https://example.org/add", "ada@example.org", "a94a8fe5ccb19ba6", "ae45f90", "deadbeef", "e3b0c442\r"],
    *['{"add": "data"}', '["a", "d"]', "2026-01-02 ERROR add failed\rat a.js:1\r", "- add a dad", "1. add"],
    *["  at add (a.js:1)", "\tadd a dad", "+ added data", "> add data", "!add data"],
    *["xargs rm\r", "xz data.tar\r", "xxd file\r", "xclip\r", "x = 1\r", "a1b2c3d", "a3f2c1d\r", "2a31d0d"],
    *["cd /path/to/a", "- docs/a.md", "at least\r", "drop", "Linux", "Done", "your", "node", "are not met\r"],
]


def judged(text, keymap=None, *, typing=False):
    return keys_for_fields(keys_of_text(text), keymap or Keymap(), Place.REVIEW, typing=typing)


@pytest.mark.parametrize("last", ["", "q"])
def test_what_people_type_is_keys(last):
    assert [burst for burst in BURSTS if judged(burst + last) is None] == []


def test_what_people_paste_is_text():
    assert [text for text in TEXTS if judged(text) is not None] == []


def test_in_an_open_field_only_what_follows_enter_counts():
    assert judged("add a database index\ra", typing=True) == [True] * 21 + [False]
    assert judged("first line\radd a second", typing=True) is None
    assert judged("first\nadd", typing=True) is None


def test_the_keymap_says_what_is_a_key():
    assert judged("iid") is None
    assert judged("iid", Keymap({"accept": "i"}))
    assert judged("aii", Keymap({"accept": "i"})), "the old key, by habit"


def test_another_page_s_keys_are_text_only_beside_a_key_that_acts_here():
    assert judged("Cjq")
    assert judged("Cd") is None

"""Which pieces are keys, and which are text."""

from proposals_tui.tui.input.bindings import Keymap
from proposals_tui.tui.input.bursts import is_text
from proposals_tui.tui.input.keyboard import keys_of_text

BURSTS = [
    *["aadu", "jjjjjjjjjjka", "ajad", "Gakd", "Ay", "cm", "fa", "y", "]a[d", "b" * 60, "офф"],
    *["/banana\ra", "/src/pay.ts\ra", "/of-cx\x7f\raa", "/банан\rф", "aq", "++a", "j" * 500],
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


def is_pasted(text, keymap=None, *, typing=False, on_page=True):
    return is_text(keys_of_text(text), keymap or Keymap(), typing=typing, on_page=on_page)


def test_what_people_type_is_keys():
    assert list(filter(is_pasted, BURSTS)) == []


def test_what_people_paste_is_text():
    assert [text for text in [*TEXTS, "xev\r", "dd\r", "xmodmap a\r"] if not is_pasted(text)] == []


def test_in_an_open_field_only_what_follows_enter_counts():
    assert not is_pasted("add a database index\ra", typing=True)
    assert is_pasted("first line\radd a second", typing=True)
    assert is_pasted("first\nadd", typing=True)
    assert is_pasted("/dad", on_page=False)


def test_the_keymap_says_what_is_a_key():
    assert is_pasted("yyd")
    assert not is_pasted("yyd", Keymap({"accept": "y"}))

import os

from proposals_tui.tui.window.notification import notification


def test_the_text_can_neither_end_the_sequence_nor_add_a_field():
    sent = notification("a\a\x1b]52;c;x\x9c\n", {"TERM": "foot"})
    assert sent.startswith("\x1b]777;notify;proposals-tui;a") and sent.count(";") == 3
    assert sent[1:-1].isprintable() and sent.endswith("\a")


def test_gnome_terminal_gets_a_bell_and_notify_send(tmp_path, monkeypatch):
    os.mkfifo(said := tmp_path / "said")
    (tmp_path / "notify-send").write_text(f'#!/bin/sh\necho "$2" > {said}\n')
    (tmp_path / "notify-send").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert notification("W1 has ended", {"VTE_VERSION": "7600"}) == "\a"
    assert said.read_text() == "proposals-tui: W1 has ended\n"

from proposals_tui.tui.window.notification import notification


def test_the_text_can_neither_end_the_sequence_nor_add_a_field():
    sent = notification("a\a\x1b]52;c;x\x9c\n", {"TERM": "foot"})
    assert sent.startswith("\x1b]777;notify;proposals-tui;a") and sent.count(";") == 3
    assert sent[1:-1].isprintable() and sent.endswith("\a")

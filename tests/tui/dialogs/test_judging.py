"""Warnings, comparing and editing on the screen."""

import shlex
import sys

import pytest

from tests.support.records import TOKEN, learning, proposal
from tests.support.terminal import CTRL_U, ENTER, ESC, TAB

OLD = learning("old", subject="Seed per worker", insight="Give each test worker its own seeded database")


def test_a_bulk_accept_leaves_a_secret_and_a_single_one_takes_it_out(repo, screen):
    repo.queue.write(proposal("leak", evidence=TOKEN), proposal("fine"))
    terminal = (
        screen()
        .see("secret taken out", "credential")
        .press("A")
        .see("Left as they are", "about-leak (secret)")
    )
    terminal.press("y").see("Accepted", "stays pending")
    assert repo.pending() == ["leak"]
    terminal.press("a").see("rotate").quit()
    assert [record["evidence"] for record in repo.learnings.records] == ["evidence-of-fine", "<redacted>"]


@pytest.mark.parametrize(
    ("key", "state", "stored"),
    [
        ("b", "accepted", ["old", "p"]),
        ("d", "discarded", ["old"]),
        ("m", "merged", ["old"]),
        ("s", "accepted", ["p"]),
    ],
)
@pytest.mark.by_default("s-accepted-stored3")
def test_comparing(repo, screen, key, state, stored):
    repo.learnings.write(OLD)
    repo.queue.write(
        proposal("p", subject="Seed a database per worker", insight="Each test worker needs one")
    )
    terminal = screen(colours=True).see("imilar learning").press("c").see("This proposal", OLD["insight"])
    y, row = next((y, row) for y, row in enumerate(terminal.rows) if "Each test worker needs" in row)
    shared, differing = (terminal.screen.buffer[y][row.index(word)].fg for word in ("worker", "needs"))
    assert shared != differing
    terminal.press(key).quit()
    assert (repo.run("show", "p", "--json").json["state"], repo.learnings.ids) == (state, stored)


def test_the_form_checks_as_one_types_and_a_failed_save_keeps_the_draft(repo, screen):
    repo.queue.write(proposal("a"))
    terminal = screen().press(f"e{CTRL_U}{ENTER}").see("subject is empty")
    terminal.press("Add a dad").lose("subject is empty")
    repo.queue.path.chmod(0o444)
    terminal.press(f"{TAB * 4}{CTRL_U}0.65{ENTER}").see("draft is kept").press(ESC).lose("Tab next")
    repo.queue.path.chmod(0o644)
    terminal.press(f"e{ENTER}").quit()
    assert repo.queue.records == [proposal("a", subject="Add a dad", confidence=0.65)]


@pytest.mark.exhaustive
def test_a_missing_editor(repo, screen, tmp_path):
    repo.queue.write(proposal("a"))
    terminal = screen(env={"VISUAL": "no-such-editor", "TMPDIR": str(tmp_path)})
    terminal.press("E").see("Can't run the editor").press("a").quit()
    assert (repo.learnings.ids, list(tmp_path.glob("*.json"))) == (["a"], [])


@pytest.mark.exhaustive
def test_the_editor_is_read_by_the_shell_and_gets_its_draft_back_after_a_fault(repo, screen, tmp_path, home):
    (home / "my editor.py").write_text(
        "import pathlib, sys\n"
        "draft = pathlib.Path(sys.argv[1])\n"
        "text = draft.read_text()\n"
        "first = text.replace('about-a', 'Reworded').replace('0.8', '7')\n"
        "draft.write_text(text.replace(': 7,', ': 0.7,') if 'Reworded' in text else first)\n"
    )
    repo.queue.write(proposal("a"))
    editor = f"{shlex.quote(sys.executable)} -S ~/'my editor.py'"
    terminal = screen(env={"VISUAL": editor, "TMPDIR": str(tmp_path)})
    terminal.press("E").see("confidence must be", "reopens").press("E").see("Edited “Reworded”").quit()
    assert repo.queue.records == [proposal("a", subject="Reworded", confidence=0.7)]
    assert list(tmp_path.glob("*.json")) == []


@pytest.mark.exhaustive
def test_comparing_while_the_index_follows_a_large_change(repo, screen):
    others = [learning(f"l{number}") for number in range(600)]
    repo.learnings.write(OLD, *others)
    repo.queue.write(proposal("p", insight=OLD["insight"]))
    terminal = screen().see("may repeat one")
    repo.learnings.write(OLD, *others[200:])
    repo.queue.append(proposal("signal"))
    terminal.until(lambda: terminal.screen.title.startswith("2 pending"), settle=False).press("cm").quit()
    assert repo.archive.ids == ["p"]


def test_in_a_side_pane_compare_still_says_what_each_key_does(repo, screen):
    repo.learnings.write(
        learning("old", subject="a-very-long-subject-" * 3, insight="Always retry a payment")
    )
    repo.queue.write(proposal("new", insight="Never retry a payment"))
    screen(size=(50, 20)).press("c").see("Always retry", "s replace the learning", "m merge into")

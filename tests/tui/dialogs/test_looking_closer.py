"""The cut, reach and citations on the screen, with the viewer, the fixes and the preview."""

import pytest
from rich.text import Text

from proposals_tui.tui.widgets.drawing import Prose
from tests.support.records import days_from_now, learning, proposal
from tests.support.terminal import CTRL_U, ENTER, ESC, TAB

STORY = "The gateway was slow for most of the second wave, and several charges timed out unseen. " * 2
POINT = "Retry with the same key."


@pytest.fixture
def commit(repo):
    repo.write("src/pay/retry.ts", "".join(f"const line{n} = {n}\n" for n in range(1, 100)))
    repo.write(".env", "SHOULD_NOT_SHOW=1\n")
    repo.write(".gitignore", ".env\n")
    commit = repo.commit("Add the retry \x1b[2J loop")
    repo.learnings.write(*(learning(f"s{n}", confidence=1, created_at=days_from_now(0)) for n in range(4)))
    repo.queue.write(
        proposal("p", insight=STORY + POINT, evidence=f"See pay/retry.ts:42, .env:1 and {commit}.")
    )
    return commit


def test_the_detail_and_the_viewer(repo, screen, commit, tmp_path):
    opened = tmp_path / "opened"
    (editor := tmp_path / "vim").write_text(f'#!/bin/sh\necho "$@" > {opened}\n')
    editor.chmod(0o755)
    terminal = screen(size=(80, 24), env={"EDITOR": str(editor)})
    terminal.see("┊", "only if the words", "f adds", "▸ 42  const line42", "Enter code")
    terminal.press(ENTER).see("src/pay/retry.ts:42", "line50", "1 of 2", "since the lesson")
    terminal.press("e").until(opened.exists).press(TAB).see(
        "2 of 2", r"Add the retry \x1b[2J loop", "+const line1 "
    )
    assert opened.read_text() == f"+42 {repo.root}/src/pay/retry.ts\n"
    assert b"SHOULD_NOT_SHOW" not in terminal.output and b"retry \x1b[2J" not in terminal.output


def test_each_fix_shows_its_result_first_and_is_one_undo(repo, screen, commit):
    before, terminal = repo.queue.bytes, screen()
    terminal.press("f").see("Add src/pay/retry.ts to its paths", "whose files are its paths")
    terminal.press("jj").see(f"about-p: {POINT}")
    assert repo.queue.bytes == before
    terminal.press(f"{ENTER}f1").see("whose files are its paths").lose("Esc cancel")
    (fixed,) = repo.queue.records
    assert (fixed["insight"].startswith(POINT), fixed["file_paths"]) == (True, ["src/pay/retry.ts"])
    terminal.press("uu").quit()
    assert repo.queue.bytes == before


def test_a_file_that_moves_is_noticed_and_followed(repo, screen, commit):
    terminal = screen().see("const line42")
    repo.git("mv", "src/pay/retry.ts", "src/again.ts")
    terminal.see("has moved to src/again.ts").press("f1").lose("has moved").quit()
    assert repo.queue.records[0]["evidence"].startswith("See src/again.ts:42,")


def test_the_preview_and_the_form_complete_paths(repo, screen, commit):
    terminal = screen().see("const line42").press("w").see("does not get this", "General: 4 of 4")
    terminal.press(f"{TAB}the gateway was slow and several charges timed out").see("▸ convention/about-p")
    terminal.press(ESC).lose("General").press(f"e{TAB * 5}{CTRL_U}src/p").see("Tab src/pay/")
    terminal.press(TAB * 2).see("whose files are its paths").press(ENTER).quit()
    assert repo.queue.records[0]["file_paths"] == ["src/pay/retry.ts"]


def test_a_real_lesson_shows_whole_in_a_wave_of_two(repo, screen):
    texts = {
        "insight": "insight of real length " * 15 + "ENDS",
        "evidence": "evidence as real " * 20 + "LAST",
    }
    repo.queue.write(
        proposal("a", subject="commit-message-vs-diff-divergence-is-a-bug", **texts), proposal("b")
    )
    terminal = screen(size=(80, 24)).see("ENDS", "LAST", "Every agent", "about-b")
    terminal.press("z").lose("about-b").see("expires").press("z").see("about-b")


def test_the_list_of_several_waves_gives_way_to_a_long_lesson(repo, screen):
    long = proposal("a", insight="insight of real length " * 15, evidence="evidence as real " * 15 + "LAST")
    repo.queue.write(long, *map(proposal, "bcdefghi"))
    assert "about-d" not in screen(size=(80, 24)).see("LAST", "about-c").text


def test_a_hint_is_not_split_across_lines():
    prose = Prose(20)
    for text in ("short", "nearly fills it"):
        prose.add_with_hint(Text(text), Text("c compares"), prefix=Text("! "))
    assert [line.plain for line in prose.lines] == ["! short c compares", "! nearly fills it", "  c compares"]


def test_a_bulk_accept_leaves_and_names_what_wants_a_look(repo, screen):
    repo.rejected.write(proposal("refused", subject="again", insight="Same"))
    repo.queue.write(
        proposal("back", subject="again", insight="Same"),
        proposal("fine"),
        proposal("home", evidence="/Users/" + "mkeller/x"),
    )
    terminal = screen().press("A").see("Accept 1 proposal?", "again (left as it is: discarded-before)")
    terminal.press("y").see("“about-home” (personal)").press("*a").see("2 left as they were").quit()
    assert repo.learnings.ids == ["fine"]


def test_retiring_a_rule_offers_its_file(repo, screen):
    path = repo.rule(learning("old"))
    repo.learnings.write(learning("old"))
    terminal = screen().press("2").see(path).press("r").see("Open the rule file?")
    terminal.press("y").see("learning-key", "A rule file")


def test_a_keymap_that_has_the_new_keys_wins(repo, screen, configure):
    configure('[keymap]\naccept = "f"\ndiscard = "z"')
    repo.queue.write(proposal("a"), proposal("b"))
    screen().press("fz").quit()
    assert (repo.learnings.ids, repo.rejected.ids) == (["a"], ["b"])

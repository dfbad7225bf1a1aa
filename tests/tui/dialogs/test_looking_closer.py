"""The cut, reach and citations on the screen, with the inspector and the editor."""

import pytest
from rich.text import Text

from proposals_tui.tui.widgets.drawing import Prose
from tests.support.records import TOKEN, days_from_now, learning, proposal
from tests.support.terminal import CTRL_U, ENTER, TAB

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


@pytest.mark.exhaustive
def test_the_detail_and_the_viewer(repo, screen, commit, tmp_path):
    opened = tmp_path / "opened"
    (editor := tmp_path / "vim").write_text(f'#!/bin/sh\necho "$@" > {opened}\n')
    editor.chmod(0o755)
    terminal = screen(size=(80, 24), env={"EDITOR": str(editor)})
    terminal.see("advice put first", "▸ 42  const line42")
    terminal.press(ENTER).see("src/pay/retry.ts:42", "line45", "1 of 2", "since the lesson")
    terminal.press("E").until(opened.exists)
    terminal.press(ENTER).see("2 of 2", r"Add the retry \x1b[2J loop").press("G").see("+const line99 ")
    assert opened.read_text() == f"+42 {repo.root}/src/pay/retry.ts\n"
    assert b"SHOULD_NOT_SHOW" not in terminal.output and b"retry \x1b[2J" not in terminal.output


def test_the_editor_starts_from_the_mends_and_a_stores_them_as_one_undo(repo, screen, commit):
    before, terminal = repo.shared_bytes(), screen()
    terminal.press("f").see(f"Insight    {POINT}", "Files      src/pay/retry.ts", "Agents working on")
    assert repo.shared_bytes() == before
    terminal.press("a").see("Accepted")
    fixed = repo.learnings.records[-1]
    assert (fixed["insight"].startswith(POINT), fixed["file_paths"]) == (True, ["src/pay/retry.ts"])
    (event,) = repo.run("show", "p", "--json").json["provenance"]["events"]
    assert [change["field"] for change in event["changes"]] == ["insight", "file_paths"]
    terminal.press("u").see("Undid")
    assert repo.shared_bytes() == before
    terminal.press(f"e!{ENTER}").see("Edited").quit()
    (saved,) = repo.queue.records
    assert (saved["subject"], saved["insight"]) == ("about-p!", f"{POINT} {STORY.strip()}")


def test_a_mend_that_is_taken_back_in_the_editor_stays_away(repo, screen, commit):
    (original,) = repo.queue.records
    terminal = screen().press("fj").see("Insight    The gateway").press(f"{TAB * 6}{CTRL_U}{ENTER}")
    terminal.see("already reads that way").press("a").see("Accepted").quit()
    stored = repo.learnings.records[-1]
    assert (stored["insight"], stored.get("file_paths")) == (original["insight"], None)


@pytest.mark.exhaustive
def test_f_on_a_stored_learning_redacts_and_leads_at_once(repo, screen, commit):
    (original,) = repo.queue.records
    repo.learnings.write(stored := learning("l", insight=original["insight"], evidence=f"With {TOKEN}"))
    terminal = screen().press("2f").see("secret taken out").press("a").see("rotate the credential")
    (fixed,) = repo.learnings.records
    assert fixed["insight"].startswith(POINT) and fixed["evidence"] == "With <redacted>"
    terminal.press("u").quit()
    assert repo.learnings.records == [stored]


@pytest.mark.exhaustive
def test_the_viewer_searches_marks_a_cut_line_and_decides(repo, screen):
    repo.write("a.py", "x" * 2500 + "\n" + "pass\n" * 200 + "NEEDLE = 1\n")
    repo.queue.write(*(proposal(name, evidence="see a.py") for name in "ab"))
    terminal = screen(size=(120, 45)).press(ENTER).see("cut: 500 more").press(f"/needle{ENTER}").see("▸ 202")
    terminal.press("d").see("Discarded").press(ENTER).see("cut: 500 more").press("a").see("Accepted").quit()
    assert (repo.rejected.ids, repo.learnings.ids) == (["a"], ["b"])


def test_a_side_pane_keeps_the_doubt_and_the_other_waves(repo, screen):
    text = "insight of real length " * 13
    repo.learnings.write(learning("old", insight=text))
    repo.queue.write(
        proposal("a"), proposal("b", wave_id="W2", insight=text + "again", created_at=days_from_now(0))
    )
    terminal = screen(size=(50, 20)).see("may repeat one", "W1 1 left", "+ - confidence")
    assert "▸" in terminal.rows[terminal.screen.cursor.y]


@pytest.mark.exhaustive
def test_a_file_that_moves_is_noticed_and_followed(repo, screen, commit):
    terminal = screen().see("const line42")
    repo.git("mv", "src/pay/retry.ts", "src/again.ts")
    terminal.see("has moved to src/again.ts").press(f"f{ENTER}").lose("has moved").quit()
    assert repo.queue.records[0]["evidence"].startswith("See src/again.ts:42,")


@pytest.mark.exhaustive
def test_the_preview_and_the_form_complete_paths(repo, screen, commit):
    terminal = screen().see("const line42").press("w").see("works on these files", "any task: 4 (room for 4)")
    terminal.press(f"/{CTRL_U}").see("is not given").press(f"src/pay/r{TAB}").see("▸ convention/about-p")
    terminal.press(f"{ENTER}q").lose("any task").press(f"e{TAB * 5}{CTRL_U}src/p").see("Tab src/pay/")
    terminal.press(TAB * 2).see("Agents working on src/pay/retry.ts").press(ENTER).quit()
    assert repo.queue.records[0]["file_paths"] == ["src/pay/retry.ts"]


def test_a_real_lesson_shows_whole_in_a_wave_of_two(repo, screen):
    texts = {
        "insight": "insight of real length " * 15 + "ENDS",
        "evidence": "evidence as real " * 20 + "LAST",
    }
    repo.queue.write(
        proposal("a", subject="commit-message-vs-diff-divergence-is-a-bug", **texts), proposal("b")
    )
    screen(size=(80, 24)).see("ENDS", "LAST", "Every agent", "about-b")


def test_a_hint_is_not_split_across_lines():
    prose = Prose(20)
    for text in ("short", "nearly fills it"):
        prose.add_with_hint(Text(text), Text("c compares"), prefix=Text("! "))
    assert [line.plain for line in prose.lines] == ["! short c compares", "! nearly fills it", "  c compares"]


@pytest.mark.exhaustive
def test_a_bulk_accept_leaves_and_names_what_wants_a_look(repo, screen):
    repo.rejected.write(proposal("refused", subject="again", insight="Same"))
    repo.learnings.write(stored := learning("old"))
    repo.queue.write(
        proposal("back", subject="again", insight="Same"),
        proposal("fine"),
        proposal("repeat", insight=stored["insight"]),
        proposal("home", evidence="/Users/" + "mkeller/x"),
    )
    terminal = screen().see("may repeat one").press("A")
    terminal.see("Accept 2 proposals?", "again (discarded-before)", "about-repeat · may repeat one")
    terminal.press("y").see("“about-home” (personal)").press("*").lose("left as they were")
    terminal.press("a").see("2 left as they were").quit()
    assert repo.learnings.ids == ["old", "fine", "repeat"]


@pytest.mark.exhaustive
def test_retiring_a_rule_offers_its_file(repo, screen):
    path = repo.rule(learning("old"))
    repo.learnings.write(learning("old"))
    terminal = screen().press("2").see(path).press("r").see("Open the rule file?")
    terminal.press("y").see("learning-key", "A rule file")

"""The card shows a proposal as it will be stored, and the screen around it keeps the wave in view."""

import asyncio
import os
import shutil

import pytest

from proposals_tui.model.records.filters import Filter
from proposals_tui.store import Project
from proposals_tui.store.user.settings import Settings
from proposals_tui.tui.app import ReviewApp
from proposals_tui.tui.background import Background
from proposals_tui.tui.input.bindings import Keymap
from tests.support.records import days_from_now, learning, proposal
from tests.support.terminal import ENTER

STORY = "The gateway was slow for most of the second wave, and several charges timed out unseen. " * 2
POINT = "Retry with the same key."
USUAL = (80, 24)


@pytest.fixture
def story(repo):
    repo.write("src/pay.py", "def charge(): ...\n")
    repo.commit()
    repo.queue.write(written := proposal("p", insight=STORY + POINT, evidence="See src/pay.py:1."))
    return written


def test_the_first_frame_is_drawn_without_the_advisor(repo, monkeypatch, story):
    monkeypatch.setattr(Background, "run", lambda _: asyncio.sleep(0))
    repo.queue.write(story | {"guards": ["run pytest"]})
    project = Project(repo.root)

    async def first_frame():
        app = ReviewApp(project, Settings(), Keymap(), Filter())
        async with app.run_test():
            return app.export_screenshot()

    assert "pytest" in asyncio.run(first_frame())
    assert "advice" not in vars(project)


def test_a_stores_what_the_card_shows_as_one_undo(repo, screen, story):
    before = repo.shared_bytes()
    terminal = screen(size=USUAL).see(f"│ {POINT}", "advice put first; tied to the file that it cites")
    terminal.press("a").see("Accepted. ", f"│ {POINT}", "Agents working on src/pay.py")
    (stored,) = repo.learnings.records
    assert (stored["insight"], stored["file_paths"]) == (f"{POINT} {STORY}".strip(), ["src/pay.py"])
    terminal.press("3").see("Upkeep", f"│ {POINT}").press("u").quit()
    assert repo.shared_bytes() == before


def test_a_key_that_comes_before_git_stores_nothing_unseen(repo, screen, tmp_path, story):
    repo.queue.write(story | {"insight": POINT})
    gate, slow = tmp_path / "gate", tmp_path / "bin/git"
    slow.parent.mkdir()
    slow.write_text(
        f'#!/bin/sh\nwhile [ ! -e {gate} ]; do sleep 0.05; done\nexec {shutil.which("git")} "$@"\n'
    )
    slow.chmod(0o755)
    terminal = screen(env={"PATH": f"{slow.parent}:{os.environ['PATH']}"}).press("aa").see(POINT)
    assert "Mended" not in terminal.see("checking…").text
    gate.touch()
    terminal.see("Not accepted yet", "tied to the file").lose("checking…")
    assert repo.pending() == ["p"]
    terminal.insist("a", "Accepted")
    assert repo.learnings.records[0]["file_paths"] == ["src/pay.py"]


def test_accepting_as_written_and_in_bulk_say_what_the_host_will_cut(repo, screen, configure, story):
    configure('[keymap]\naccept_as_written = "y"')
    repo.queue.append(story | {"id": "q", "insight": f"Builds were slow. {STORY}Never wait."}, proposal("r"))
    assert "will cut 2 of the 3 before their advice" in repo.run("accept", "--all", "--dry-run").err
    terminal = screen().see("Mended").press("y").see("The host will cut it before its advice")
    terminal.press("A").see("Accept 2 proposals?", "will cut 1 of the 2 before its advice").press("y").quit()
    assert repo.learnings.records[0].items() >= story.items()
    assert repo.learnings.records[1]["insight"].startswith("Builds were slow.")


def test_without_the_host_nothing_is_said_of_a_cut(repo, story):
    (repo.metrics / "sessions.jsonl").unlink()
    assert "cut" not in repo.run("accept", "p").err


def test_a_wave_of_five_is_in_view_with_its_doubts_and_one_footer(repo, screen, story):
    repo.queue.write(
        story | {"confidence": 0.5},
        proposal("made-up", insight="Always call `verifyTheHmac()` first."),
        *map(proposal, "abc"),
    )
    terminal = screen(size=USUAL).see("not in the code", *(f"0.80  about-{name}" for name in "abc"))
    footer = terminal.rows[-1]
    assert footer.strip() == "a accept  d discard  e edit  Enter inspect  u undo  + - confidence  ? menu"
    terminal.press("+").see("confidence ≥ 0.80 · 1 hidden · L discards", "code never mentions")
    terminal.press("Ly").see("W1 ✗1 4 left", "✗ 0.50", "of 5")
    assert terminal.rows[-1] == footer


def test_a_wave_is_finished_before_the_next_and_counts_earlier_decisions(repo, screen):
    old = proposal("of-another-run", wave_id="W2", created_at=days_from_now(-2))
    repo.queue.write(old, proposal("w1"), *(proposal(name, wave_id="W2") for name in "abcdefg"))
    repo.run("accept", "of-another-run", "a")
    repo.run("discard", "b")
    terminal = screen(size=(50, 20)).see("W2 ✓1 ✗1 5 left", *(f"0.80  about-{name}" for name in "cdefg"))
    terminal.press("Gd").see("W2 ✓1 ✗2 4 left", "evidence-of-c")
    terminal.press("dddd").see("W2 is done; on to W1.", "evidence-of-w1")


def test_the_code_runs_on_below_the_cited_line_and_a_place_comes_once(repo, screen):
    repo.write("pay.py", "".join(f"line{n} = 1\n" for n in range(1, 60)))
    repo.queue.write(proposal("p", evidence="pay.py:20-21 and pay.py:21", file_paths=["pay.py"]))
    terminal = screen().see("line27")
    assert terminal.text.count("line21") == 1
    assert "1 of 2" not in terminal.press(ENTER).see("─ pay.py:20-21").text


def test_all_is_grouped_by_wave_and_a_click_finds_its_row(repo, screen):
    repo.queue.write(proposal("a"), proposal("b", wave_id="W2"), proposal("c"))
    terminal = screen().press("[").see("W2 ───")
    assert [row[:16].strip("▸─ ") for row in terminal.rows[2:7]] == [
        *("W1", "0.80  about-a", "0.80  about-c"),
        *("W2", "0.80  about-b"),
    ]
    terminal.click("about-b").see("evidence-of-b").click("about-c").see("evidence-of-c")


@pytest.mark.parametrize(("page", "key", "verb"), [("1", "a", "Accept"), ("2", "r", "Retire")])
@pytest.mark.by_default("1-a-Accept")
def test_a_marked_row_that_has_scrolled_away_is_asked_about(repo, screen, page, key, verb):
    repo.queue.write(*map(proposal, "abcdefgh"))
    repo.learnings.write(*(learning(f"l{number}") for number in range(8)))
    before = repo.shared_bytes()
    terminal = screen(size=USUAL).press(f"{page} G").see(f"{key} {verb.lower()} 1 marked")
    terminal.press(key).see(f"{verb} 1 ", "y yes").press("n").quit()
    assert repo.shared_bytes() == before


def test_learnings_open_on_the_newest_and_attention_on_what_may_be_false(repo, screen):
    repo.learnings.write(
        learning("one", insight="Give each test worker its own seeded database"),
        learning("same", insight="Each test worker needs its own seeded database"),
        learning("dead", file_paths=["nowhere.py"]),
        learning("new", created_at=days_from_now(-1)),
    )
    terminal = screen().press("2").see("evidence-of-new", "conf  lesson", "Attention 3")
    assert "Expir" not in terminal.rows[1]
    terminal.press("]").see("evidence-of-dead", "file missing").press(f"/same{ENTER}").see("may repeat one")

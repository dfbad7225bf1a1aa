"""Working through the learnings that need attention, and Compare on every kind of pair."""

import pytest

from tests.support.records import TOKEN, days_from_now, learning, proposal
from tests.support.terminal import ENTER

SEEDED = "Give each test worker its own seeded database"
RESTATED = "Each test worker needs its own seeded database"
RETRY = "retry a failed payment with the same key"


def test_one_key_each_and_on_to_the_next(repo, screen):
    repo.learnings.write(
        learning("fine"),
        learning("weak", confidence=0.1),
        learning("dead", file_paths=["nowhere.py"]),
        learning("leak", evidence=TOKEN),
    )
    terminal = screen().see("3 learnings in doubt").press("2]").see("1 of 3", "credential")
    terminal.press(f"f{ENTER}").see("Not in the project").press("v").see("Dismissed").press("r")
    terminal.see("No learning needs attention").press("uu").see("Attention 2").press("v").quit()
    assert (repo.learnings.records[3]["evidence"], repo.archive.ids) == ("<redacted>", [])


def test_a_kept_warning_is_quiet_until_either_record_changes(repo, screen):
    repo.learnings.write(learning("a", insight=SEEDED), learning("b", insight=RESTATED))
    screen().see("2 learnings in doubt").press("2]v").see("No learning needs attention").quit()
    repo.run("learnings", "confirm", "b")
    assert repo.run("audit", "--json").json == []
    terminal = screen().press("2]").see("No learning needs attention")
    repo.run("learnings", "edit", "b", "--evidence", "Reworded")
    terminal.see("Attention 2")


@pytest.mark.parametrize(
    ("keys", "kept", "reason"),
    [("m1", "a", "merged"), ("m2", "b", "merged"), ("s", "a", "superseded"), ("d", "b", "superseded")],
)
@pytest.mark.by_default("m2-b-merged", "d-b-superseded")
def test_two_learnings(repo, screen, keys, kept, reason):
    repo.learnings.write(learning("a", insight=SEEDED), learning("b", insight=RESTATED))
    before = repo.shared_bytes()
    screen().press(f"2c{keys}").quit()
    assert (repo.learnings.ids, repo.archive.records[0]["_archive_reason"]) == ([kept], reason)
    repo.run("undo")
    assert repo.shared_bytes() == before


@pytest.mark.parametrize(("key", "kept", "gone"), [("s", "a", "b"), ("d", "b", "a")])
def test_two_proposals(repo, screen, key, kept, gone):
    repo.queue.write(proposal("a", insight=SEEDED), proposal("b", insight=RESTATED))
    screen().press(f"c{key}").quit()
    assert (repo.pending(), repo.rejected.ids) == ([kept], [gone])
    assert repo.rejected.records[0]["_rejected_note"] == f"In favour of “about-{kept}”"


def test_on_a_conflict_supersede_comes_first_and_merge_asks(repo, screen):
    repo.learnings.write(learning("old", insight=f"Always {RETRY}"))
    repo.queue.write(proposal("p", insight=f"Never {RETRY}"))
    terminal = screen(colours=True).press("c").see("are opposed")
    assert terminal.text.index("replace the learning") < terminal.text.index("merge into the learning")
    y, row = next((y, row) for y, row in enumerate(terminal.rows) if "Never retry" in row and "Always" in row)
    never, always, retry = (
        terminal.screen.buffer[y][row.index(word)].bg for word in ("Never", "Always", "retry")
    )
    assert never == always != retry
    terminal.press("m").see("though they may conflict?").press("n").see("are opposed").press("q").quit()
    assert repo.pending() == ["p"]


def test_a_passage_stands_beside_the_proposal(repo, screen):
    repo.write("CLAUDE.md", f"# Tests\n\n- {SEEDED}, please.\n")
    repo.queue.write(proposal("p", insight=SEEDED))
    screen().see("CLAUDE.md:3", "please").press("c").see("Instructions", "please").press("d").quit()
    assert repo.rejected.records[0]["_rejected_note"] == "See CLAUDE.md:3"


def test_ordering_searching_and_retiring_all_that_have_expired(repo, screen):
    stale = [learning(name, expires_at=days_from_now(-2)) for name in "xy"]
    repo.learnings.write(
        learning("a", insight="La migración"), learning("soon", expires_at=days_from_now(3)), *stale
    )
    terminal = screen(size=(100, 30)).press("2").see("Active 2", "Expired 2", "30 d", "any task")
    terminal.click("expiry").see("expiry▾", "in 3 d")
    assert terminal.text.index("  about-soon") < terminal.text.index("  about-a")
    terminal.press(f"/migracion{ENTER}").see("1 of 1").press("\x1b").see("of 2").press("[[*r").quit()
    assert repo.archive.ids == ["x", "y"]


def test_the_threshold_discards_only_what_the_search_finds(repo, screen):
    repo.queue.write(
        *(proposal(name, confidence=value) for name, value in (("xa", 0.5), ("xb", 0.9), ("c", 0.5)))
    )
    screen().press(f"/about-x{ENTER}+Ly").quit()
    assert repo.rejected.ids == ["xa"]


def test_a_key_of_another_page_says_so_and_the_cursor_follows_an_undo(repo, screen):
    repo.learnings.write(*map(learning, "abc"))
    terminal = screen().press("2").see("evidence-of-a").press("d").see("d is a key of Review")
    terminal.press("-").see("The threshold hides none")
    terminal.press("r").see("evidence-of-b").press("u").see("Undid", "evidence-of-a")

"""The inspector's tabs, and deciding in each."""

import pytest

from tests.support.records import learning, proposal
from tests.support.terminal import ENTER, ESC, TAB

STORY = "The gateway was slow for most of the second wave, and several charges timed out unseen. " * 2
POINT = "Retry with the same key."


def test_every_tab_accepts_as_the_card_does_and_discards_but_not_in_history(repo, screen):
    repo.write("pay.py", "def charge(): ...\n")
    repo.commit()
    kept = [proposal(f"a{n}", insight=f"{n}. {STORY}{POINT}", evidence="pay.py:1") for n in range(4)]
    repo.queue.write(*kept, *(proposal(f"d{n}") for n in range(5)))
    terminal = screen(size=(80, 24))
    for left, (key, text) in enumerate(
        ((ENTER, "def charge"), ("c", "another"), ("w", "told"), ("z", "wave_id"))
    ):
        terminal.see("Mended").press(key).see("Esc close", text).press("a").see(f"Accepted “about-a{left}")
    terminal.press(f"{ENTER}dcdwdzd").see("Discarded “about-d3")
    terminal.press("3z").see("schema_version").press("aq").lose("schema_version").quit()
    assert [(one["insight"][: len(POINT)], one["file_paths"]) for one in repo.learnings.records] == [
        (POINT, ["pay.py"])
    ] * 4
    assert (repo.rejected.ids, repo.pending()) == (["d0", "d1", "d2", "d3"], ["d4"])


def test_the_lesson_stays_above_the_code_and_a_tab_keeps_its_place(repo, screen):
    repo.write("pay.py", "".join(f"line{n} = 1\n" for n in range(1, 200)))
    repo.queue.write(proposal("p", insight=POINT, evidence="pay.py:3"))
    terminal = screen(size=(50, 20)).press(f"{ENTER}G").see("line199", POINT)
    terminal.press(TAB).see("No other lesson").press("[").see("line199", POINT)


def test_a_repeat_in_other_words_is_found_and_merged(repo, screen):
    repo.learnings.write(learning("other"), learning("old", insight="Idempotency tokens stop double billing"))
    repo.queue.write(proposal("p", subject="resend", insight=POINT))
    terminal = screen().press("c").see("/ searches").press("/add bill").see("No other lesson has all")
    terminal.press(ESC).see("/ searches").press(f"/double bill{ENTER}").see("Idempotency").press("m").quit()
    assert [one["confidence"] > learning("x")["confidence"] for one in repo.learnings.records] == [
        False,
        True,
    ]
    assert repo.run("show", "p", "--json").json["state"] == "merged"


@pytest.mark.exhaustive
def test_a_merge_gives_a_learning_without_text_the_mended_one(repo, screen):
    repo.learnings.write(learning("old", insight=""))
    repo.queue.write(proposal("p", insight=STORY + POINT))
    screen().press(f"c/about-old{ENTER}").see("It has no text", f"│ {POINT}").press("m").see("Merged").quit()
    assert [one["insight"] for one in repo.learnings.records] == [f"{POINT} {STORY.strip()}"]


@pytest.mark.exhaustive
def test_from_a_learning_a_proposal_replaces_it_with_its_mends(repo, screen):
    repo.learnings.write(learning("old"))
    repo.queue.write(proposal("first"), proposal("p", insight=STORY + POINT))
    screen().press(f"2c/gateway{ENTER}").see(f"│ {POINT}").press("s").see("in place of").quit()
    assert [one["insight"] for one in repo.learnings.records] == [f"{POINT} {STORY.strip()}"]

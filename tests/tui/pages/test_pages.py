"""Problems, Learnings, History, and switching projects."""

import random

import pytest

from proposals_tui.model import Learning
from proposals_tui.tui.input.bindings import BINDINGS, Keymap
from proposals_tui.tui.input.commands import Command
from tests.support.records import days_from_now, learning, older_shapes, proposal
from tests.support.repo import Repo
from tests.support.terminal import APART, CTRL_C, CTRL_U, DOWN, ENTER, TAB


def test_problems_are_mended_discarded_and_repaired(repo, screen):
    repo.queue.write(proposal("a", confidence="high"), proposal("b", type="odd"), b'{"torn', proposal("c"))
    terminal = screen().see("3 problems").press("!").see("proposals.jsonl:1", "Confidence must be")
    terminal.press(f"e{CTRL_U}0.6{ENTER}").see("2 problems").press(f"x{ENTER}").see("1 problem")
    terminal.press("r").see("free 1 lesson").press("y").see("No problems").quit()
    assert (repo.pending(), repo.rejected.ids) == (["a", "c"], ["b"])


@pytest.mark.exhaustive
def test_learnings_of_every_shape_show_their_text(repo, screen):
    repo.learnings.write(*older_shapes())
    terminal = screen().press("2").see("Active 5", "Expired 1")
    *undated, dated, expired, last = older_shapes()
    for record in (dated, *undated, last):
        terminal.see(f"{Learning.from_record(record).insight}").press("j")
    terminal.press("]]").see(expired["observation"])


@pytest.mark.exhaustive
def test_looking_after_learnings(repo, screen):
    repo.learnings.write(*map(learning, "abcd"))
    terminal = screen().press(f"2CjXje!{ENTER}jr").see("Archive 1")
    assert [(r["confidence"], r["subject"]) for r in repo.learnings.records] == [
        (0.75, "about-a"),
        (0.4, "about-b"),
        (0.6, "about-c!"),
    ]
    terminal.press("[P").see("Archive 0").press("uuuuu").quit()
    assert (repo.learnings.records, repo.archive.ids) == (list(map(learning, "abcd")), [])


@pytest.mark.exhaustive
def test_history_takes_back_and_puts_back(repo, screen):
    repo.rejected.write(proposal("hosts", _rejected_at=days_from_now(-1)))
    repo.queue.write(proposal("lost"), proposal("ours"))
    repo.run("accept", "--all")
    repo.learnings.write(repo.learnings.records[1])
    terminal = screen().press("3").see("Lost 1", "Accepted by confidence").press("s").see("By wave", "2/3")
    terminal.press("qbPjb").quit()
    assert (repo.learnings.ids, repo.pending(), repo.rejected.ids) == (["lost"], ["ours", "hosts"], [])


@pytest.mark.exhaustive
def test_the_theme_is_remembered_and_recent_projects_are_offered_outside_any(repo, screen, tmp_path, home):
    other = Repo(tmp_path / "blog")
    other.queue.write(proposal("x"), proposal("y"))
    screen(cwd=other.root).press(f"Tlight{ENTER}").quit()
    assert repo.run("config", "--json").json["theme"] == "light"
    terminal = screen(cwd=home).see("No project here").press("p").see("blog", "2 pending", "The demo")
    terminal.press(f"{ENTER}a").quit()
    assert other.learnings.ids == ["x"]
    assert not (home / ".orchestrator").exists()


@pytest.mark.exhaustive
def test_a_linked_worktree_opens_the_main_checkout_and_offers_its_own_copy(repo, screen):
    linked = repo.worktree()
    repo.queue.write(proposal("main"))
    terminal = screen(cwd=linked.root).see("about-main")
    terminal.press("p").see("worktree · 0 pending").press(ENTER).see("A linked worktree")


@pytest.mark.exhaustive
@pytest.mark.parametrize("seed", range(4))
def test_random_keys_neither_crash_nor_lose(repo, mine, screen, seed):
    rng, ids = random.Random(seed), [f"p{number}" for number in range(12)]
    queued = [proposal(id_, wave_id=f"W{rng.randint(1, 3)}", confidence=rng.random()) for id_ in ids]
    repo.queue.write(*queued, b"null\n", proposal("invalid", type=1))
    repo.learnings.write(learning("old", insight=queued[0]["insight"]), *older_shapes())
    keys = [key for binding in BINDINGS for key in binding.keys if len(key) == 1 and key not in "qEp:iS"]
    terminal = screen(size=rng.choice([(50, 20), (120, 36)]))
    for _ in range(25):
        burst = rng.choices([*keys, *"yyy ", ENTER, TAB, DOWN], k=12)
        terminal.press(APART.join(burst) + "\x1b").until(lambda: True)
    assert terminal.press(CTRL_C).exit_code() == 0
    held = b"".join([*repo.shared_bytes(), repo.private_queue.bytes, *mine.shared_bytes()])
    assert [held.count(f'"id":"{id_}"'.encode()) for id_ in ids] == [1] * len(ids)


@pytest.mark.exhaustive
def test_two_archived_copies_can_be_put_back_together(repo, screen):
    repo.archive.write(
        learning("twice", _archive_reason="pruned"), learning("twice", _archive_reason="expired")
    )
    screen().press("2[  P").see("Restored", "already in the store").quit()
    assert (repo.learnings.ids, repo.archive.ids) == (["twice"], [])


@pytest.mark.parametrize("change", ["reworded", "removed"])
@pytest.mark.by_default("reworded")
def test_a_key_changes_nothing_if_its_learning_has_changed_unseen(repo, screen, change):
    repo.learnings.write(learning("a"), learning("b"))
    terminal = screen().press("2").see("evidence-of-a")
    repo.learnings.write(*[learning("a", evidence="reworded")] * (change == "reworded"), learning("b"))
    terminal.lose("evidence-of-a").press("r").see("Nothing was done")
    assert repo.archive.ids == []
    terminal.press("r").see("Retired")


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("page", "commands"),
    [
        ("1", "accept discard accept_shown undo"),
        ("2", "confirm contradict extend retire"),
        ("3", "take_back"),
        ("!", "keep repair"),
    ],
)
def test_each_change_can_be_made_from_the_menu(repo, screen, page, commands):
    repo.queue.write(*map(proposal, "abcdefgh"), b"torn\n")
    repo.learnings.write(learning("l", insight="One"), learning("l", insight="Other"), *map(learning, "xyz"))
    repo.run("discard", "a")
    terminal, before = screen().press(f"{page}G"), repo.shared_bytes()
    for command in commands.split():
        terminal.press(APART.join(["", ":", Keymap().by_id[Command(command)].help, ENTER, "y"]))
    terminal.quit()
    assert repo.shared_bytes() != before

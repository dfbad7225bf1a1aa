"""The screen beside other writers."""

import pytest

from tests.support.records import days_from_now, proposal
from tests.support.terminal import ENTER


@pytest.fixture(autouse=True)
def wave(repo):
    repo.queue.write(*map(proposal, "abc"))


def test_arrivals_are_marked_and_do_not_move_the_cursor(repo, screen, configure):
    configure("bell = true")
    terminal = screen().press("j").see("evidence-of-b")
    quiet = len(terminal.output)
    repo.queue.append(proposal("early", created_at=days_from_now(-1)), proposal("next", wave_id="W2"))
    terminal.see("W2 1 left • new", "about-early", "evidence-of-b")
    assert terminal.output[quiet:].count(b"\a") > terminal.output[quiet:].count(b"\x1b]2;")
    terminal.press("a").quit()
    assert repo.learnings.ids == ["b"]


@pytest.mark.parametrize("noticed", [True, False], ids=["after the update", "before it"])
@pytest.mark.parametrize("change", ["gone", "changed", "discarded"])
@pytest.mark.by_default("gone-after the update", "changed-before it")
def test_a_key_decides_nothing_if_its_proposal_is_gone_or_changed(repo, screen, change, noticed):
    terminal = screen().see("evidence-of-a")
    if change == "discarded":
        repo.run("discard", "a")
    else:
        repo.queue.write(*[proposal("a", insight="Swapped")] * (change == "changed"), *map(proposal, "bc"))
    if noticed:
        terminal.see(change)
    terminal.press("a").see("“about-a”", change).insist("2", "No learnings yet").quit()
    assert repo.learnings.ids == []


def test_a_question_covers_only_what_it_listed(repo, screen):
    terminal = screen().press("A").see("Accept 3 proposals?")
    repo.queue.write(proposal("a", insight="Swapped"), *map(proposal, "bcd"))
    terminal.until(lambda: terminal.screen.title.startswith("4 pending")).press("y").see("Accepted 2").quit()
    assert repo.pending() == ["a", "d"]


def test_the_host_emptying_the_queue_leads_to_recovery(repo, screen):
    terminal = screen()
    repo.emptied.write(repo.queue.bytes)
    repo.queue.write()
    terminal.see("Nothing to review", "3 stranded proposals").press("rya").quit()
    assert (repo.learnings.ids, repo.pending()) == (["a"], ["b", "c"])


def test_a_run_is_followed_to_its_last_wave(repo, screen, configure):
    configure("notify = true")
    terminal = screen()
    repo.state(current_wave=1, total_waves=3)
    repo.summary("W1", dropped=2, fs_error=1)
    terminal.see("W1 has ended", "W2 running", "refused: W1 2 over quota, W1 1 by a lock or disk error")
    repo.state(current_wave=2, total_waves=3)
    terminal.see("W2 has ended: 3 to review in all.")
    assert terminal.output.count(b"\x1b]9;proposals-tui: W2 has ended: 3 to review in shop\a") == 1
    repo.state(current_wave=3, total_waves=3)
    assert "W4" not in terminal.see("all waves have ended").text


def test_a_wave_is_not_new_once_one_of_it_is_decided(repo, screen):
    terminal = screen().press("[").see("W1 ───")
    repo.queue.append(*(proposal(name, wave_id="W2") for name in "xy"))
    terminal.see("W2 2 left • new").press("jjja").see("W2 ✓1 1 left").lose("• new")


@pytest.mark.exhaustive
def test_a_worktrees_proposals_are_noticed_and_its_own_queue_is_offered(repo, screen):
    terminal = screen()
    linked = repo.worktree()
    repo.state()
    linked.queue.write(proposal("there"))
    terminal.see("1 stranded proposal")
    linked.state(session="feature-deep-1")
    terminal.see("1 pending in other worktrees").lose("stranded")
    terminal.press("p").see("worktree · 1 pending").press(ENTER).see("about-there")

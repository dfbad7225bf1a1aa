"""What the screen says after it has undone a batch."""

import pytest

from tests.support.records import learning, proposal


@pytest.mark.exhaustive
def test_a_batch_is_named_by_its_action_only_if_it_has_just_one(repo, screen):
    repo.learnings.write(learning("old"))
    repo.queue.write(proposal("new"), proposal("correction", replaces="old"))
    repo.run("discard", "new", "correction")
    terminal = screen().press("u").see("outside this window").press("y").see("Undid discard of 2 lessons.")
    repo.run("accept", "new", "correction")
    terminal.press("u").see("outside this window").press("y").see("Undid the changes to 2 lessons.")
    assert [record["id"] for record in repo.learnings.records] == ["old"]
    repo.run("accept", "new")
    terminal.press("u").see("outside this window", "accept of “about-new”").press("y").quit()
    assert repo.queue.ids == ["new", "correction"]

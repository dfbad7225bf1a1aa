"""Changes that touch the same line, in one request."""

import pytest

from proposals_tui.store import Project
from tests.support.records import learning, proposal, without


@pytest.mark.parametrize("dry_run", [False, True])
def test_two_archived_copies_are_restored_as_one(repo, dry_run):
    repo.archive.write(
        learning("twice", _archive_reason="pruned"), learning("twice", _archive_reason="expired")
    )
    project = Project(repo.root)
    result = project.store.restore(*project.read().tables["archive"].records, dry_run=dry_run)
    assert (result.done, [skip.code for skip in result.skipped]) == (["twice"], ["already-done"])
    assert (repo.learnings.ids, repo.archive.ids) == (([], ["twice"] * 2) if dry_run else (["twice"], []))


@pytest.mark.parametrize("action", ["confirm", "contradict", "extend", "retire"])
@pytest.mark.parametrize("record", [learning("twin"), without(learning("twin"), "id")], ids=["id", "no id"])
@pytest.mark.by_default("id-confirm", "no id-contradict", "id-extend", "no id-retire")
def test_twin_learnings_each_change_once_and_are_one_undo(repo, action, record):
    repo.learnings.write(record, record)
    before, project = repo.shared_bytes(), Project(repo.root)
    assert len(getattr(project.store, action)(*project.read().learnings.records).done) == 2
    assert record not in repo.learnings.records
    assert len({each["confidence"] for each in repo.learnings.records + repo.archive.records}) == 1
    assert project.undo().ok
    assert repo.shared_bytes() == before


@pytest.mark.parametrize("action", ["accept", "discard"])
def test_a_proposal_named_twice_is_decided_once(repo, action):
    repo.queue.write(proposal("a"))
    project = Project(repo.root)
    result = getattr(project, action)(*project.read().pending, "a")
    assert (result.done, result.ok, repo.learnings.ids + repo.rejected.ids) == (["a"], True, ["a"])


def test_two_merges_into_one_learning_are_taken_back_together(repo):
    repo.queue.write(proposal("a"), proposal("b"))
    repo.learnings.write(learning("old"))
    project = Project(repo.root)
    for id_ in "ab":
        project.queue.merge(id_, into="old")
    assert project.changes.take_back(*project.changes.decisions(project.read())).done == ["b", "a"]
    assert (sorted(repo.pending()), repo.learnings.records) == (["a", "b"], [learning("old")])

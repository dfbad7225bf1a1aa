"""What the decisions, restore and undo refuse, and the copies that they must not make."""

import time

import pytest

from proposals_tui.model.records.clock import DAY, parse_time
from proposals_tui.store import Project
from tests.support.records import TOKEN, days_from_now, learning, proposal

WAYS = {"merge": ("merge", "p", "--into"), "supersede": ("accept", "p", "--supersede")}
HELD = {"secret": {"evidence": TOKEN}, "hidden-text": {"insight": "Be nice\U000e0041"}}


def refused(repo, *command):
    before = repo.shared_bytes()
    (code,) = repo.run(*command, "--json", code=1).skipped.values()
    assert repo.shared_bytes() == before
    return code


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("code", HELD)
def test_what_holds_an_accept_holds_these_too(repo, way, code):
    repo.learnings.write(learning("old"))
    repo.queue.write(proposal("p", **HELD[code]))
    assert refused(repo, *WAYS[way], "old") == code
    repo.run(*WAYS[way], "old", "--force")
    assert repo.pending() == []


def test_supersede_stores_no_duplicate_of_a_third_learning(repo):
    repo.learnings.write(learning("old"), learning("twin"))
    repo.queue.write(proposal("twin") | {"id": "p"})
    assert refused(repo, *WAYS["supersede"], "old") == "duplicate"


@pytest.mark.parametrize("way", WAYS)
def test_the_same_decision_with_another_learning_is_no_repeat(repo, way):
    repo.learnings.write(learning("old"), learning("other"))
    repo.queue.write(proposal("p"))
    repo.run(*WAYS[way], "old")
    repo.run(*WAYS[way], "old")
    assert refused(repo, *WAYS[way], "other") == "decided"


def test_a_proposal_with_the_id_of_a_learning_is_not_accepted(repo):
    repo.learnings.write(learning("p", subject="another"))
    repo.queue.write(proposal("p"))
    assert refused(repo, "accept", "p", "--force") == "id-clash"


@pytest.mark.parametrize("command", ["accept", "discard"])
def test_deciding_one_of_two_with_one_id_and_date_would_drop_the_other(repo, command):
    repo.queue.write(proposal("p"), proposal("p", subject="another"))
    assert refused(repo, command, "p") == "id-clash"


def test_a_learning_that_has_changed_since_it_was_shown_is_left(repo):
    repo.learnings.write(learning("old"))
    project = Project(repo.root)
    (shown,) = project.read().learnings.records
    repo.learnings.write(learning("old", insight="The opposite"))
    assert [skip.code for skip in project.store.confirm(shown).skipped] == ["changed"]


@pytest.mark.parametrize(("command", "days"), [(("restore",), 90), (("extend", "--days", "5"), 5)])
def test_an_expired_learning_lives_from_now(repo, command, days):
    file = repo.archive if command[0] == "restore" else repo.learnings
    file.write(learning("old", expires_at=days_from_now(-20)))
    repo.run("learnings", *command, "old")
    expiry = parse_time(repo.learnings.records[0]["expires_at"])
    assert expiry == pytest.approx(time.time() + days * DAY, abs=600)


def test_restore_takes_the_copy_archived_last(repo):
    repo.archive.write(learning("old", insight="first"), learning("old", insight="last"))
    repo.run("learnings", "restore", "old")
    assert [record["insight"] for record in repo.learnings.records] == ["last"]


def test_what_is_discarded_is_not_restored(repo):
    repo.archive.write(proposal("p"))
    repo.rejected.write(proposal("p"))
    assert refused(repo, "learnings", "restore", "p") == "decided"


def test_undo_does_not_queue_a_second_copy(repo):
    repo.queue.write(proposal("p"))
    repo.run("accept", "p")
    repo.queue.write(proposal("p"))
    repo.run("undo")
    assert (repo.queue.ids, repo.learnings.ids) == (["p"], [])


def test_nor_does_taking_back_the_hosts_decision(repo):
    repo.queue.write(proposal("p"))
    repo.rejected.write(proposal("p", _rejected_at=days_from_now(0)))
    repo.run("undo", "p")
    assert (repo.queue.records, repo.rejected.ids) == ([proposal("p")], [])


def test_an_invalid_proposal_is_refused_as_such(repo):
    repo.queue.write(proposal("p", confidence=7))
    assert refused(repo, "accept", "p", "--force") == "invalid"


def test_undo_does_not_print_a_secret(repo):
    repo.queue.write(proposal("p", subject=TOKEN))
    repo.run("redact", "p")
    said = repo.run("undo").err
    assert said.startswith("Undid") and TOKEN not in said

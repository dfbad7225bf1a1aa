"""The journal, and undo."""

import json
import os
import stat

import pytest

from tests.support.records import learning, proposal


@pytest.fixture
def accepted(repo):
    repo.queue.write(proposal("a"), proposal("b"), proposal("c"))
    repo.run("accept", "b")
    return repo


def test_it_is_private_and_ignored_by_git(accepted):
    assert stat.S_IMODE(accepted.journal.path.stat().st_mode) == 0o600
    assert accepted.journal.records[0].items() >= {"version": 1, "action": "accept", "via": "cli"}.items()
    accepted.git("init")
    assert "review" not in accepted.git("status", "--porcelain", "--untracked-files=all").stdout


def test_undo_goes_back_step_by_step_in_a_new_process(accepted):
    accepted.run("discard", "--all")
    assert accepted.spawn("undo", "--json").json["done"] == ["a", "c"]
    assert "about-b" in accepted.spawn("undo").err
    assert accepted.queue.ids == ["a", "b", "c"]
    assert accepted.shared_bytes()[1:] == [b""] * 3
    assert accepted.spawn("undo").code == 1


def test_undo_of_one_record_leaves_the_rest_of_its_bulk(accepted):
    accepted.run("discard", "--all")
    accepted.run("undo", "c")
    assert (accepted.queue.ids, accepted.rejected.ids) == (["c"], ["a"])
    assert accepted.run("undo", "--json").json["done"] == ["a"]


def test_undo_finds_a_learning_that_the_host_archived(accepted):
    accepted.archive.write(accepted.learnings.records[0] | {"_archive_reason": "pruned"})
    accepted.learnings.write()
    accepted.run("undo")
    assert (accepted.pending(), accepted.archive.ids) == (["a", "b", "c"], [])


def test_undo_refuses_where_the_text_has_changed(accepted):
    accepted.learnings.write(accepted.learnings.records[0] | {"insight": "Reworded by someone"})
    before = accepted.shared_bytes()
    assert "text has changed since" in accepted.run("undo", code=1).err
    assert accepted.shared_bytes() == before


def test_undo_of_a_merge_keeps_the_hosts_decay(repo):
    repo.queue.write(proposal("a"))
    repo.learnings.write(learning("old", confidence=0.6))
    repo.run("merge", "a", "--into", "old")
    repo.learnings.write(repo.learnings.records[0] | {"confidence": 0.7})
    repo.run("undo")
    assert repo.learnings.records == [learning("old", confidence=0.55)]


@pytest.mark.parametrize(
    "damage", [b"\xff\n", b"null\n", b'{"version":1,"id":[]}\n', b'{"version":1,"id":"to']
)
def test_damage_stops_neither_reading_nor_undo(accepted, damage):
    accepted.journal.append(damage)
    assert [decision["id"] for decision in accepted.run("history", "--json").json] == ["b"]
    accepted.run("undo")
    assert accepted.pending() == ["a", "b", "c"]


def test_a_missing_journal_stops_nothing(accepted):
    accepted.journal.path.unlink()
    assert accepted.run("show", "b", "--json").json["state"] == "accepted"
    accepted.run("undo", "b")
    assert accepted.queue.records[-1] == proposal("b")


def test_a_newer_journal_is_read_around_and_never_written(accepted, screen):
    accepted.journal.append({"version": 2, "shape": "unknown"})
    before = accepted.all_bytes()
    assert (accepted.pending(), accepted.problems()) == (["a", "c"], ["journal"])
    assert json.loads(accepted.run("history", "--json").out)[0]["id"] == "b"
    assert "newer proposals-tui" in accepted.run("accept", "a", code=1).err
    screen().see("about-a").press("a").see("newer proposals-tui").quit()
    assert accepted.all_bytes() == before


def test_a_commit_reads_only_its_end(accepted, monkeypatch):
    pread, read = os.pread, []
    monkeypatch.setattr(os, "pread", lambda *arguments: read.append(arguments[1]) or pread(*arguments))
    accepted.journal.write(accepted.journal.bytes * 2000)
    accepted.run("accept", "a")
    assert 0 < sum(read) < len(accepted.journal.bytes) / 100

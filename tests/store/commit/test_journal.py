"""The journal, and undo."""

import json
import os
import stat

import pytest

from proposals_tui.store import Project
from proposals_tui.store.commit.journal import Journal
from proposals_tui.store.disk.store_folder import StoreFolder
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
    assert "about-b" in accepted.run("undo").err
    assert accepted.queue.ids == ["a", "b", "c"]
    assert accepted.shared_bytes()[1:] == [b""] * 3
    accepted.run("undo", code=1)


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
    accepted.journal.append({"version": 3, "shape": "unknown"})
    before = accepted.all_bytes()
    assert (accepted.pending(), accepted.problems()) == (["a", "c"], ["journal"])
    assert json.loads(accepted.run("history", "--json").out)[0]["id"] == "b"
    assert "newer proposals-tui" in accepted.run("accept", "a", code=1).err
    terminal = screen().see("about-a", "newer proposals-tui").press("0").lose("newer proposals-tui")
    terminal.press("a").see("newer proposals-tui").quit()
    assert accepted.all_bytes() == before


def test_a_journal_that_is_kept_open_reads_as_a_fresh_one(repo):
    ids = ["a", "ab", 'quo"te', "größe", *(f"p{number}" for number in range(40))]
    repo.queue.write(*(proposal(id_, evidence="long " * 900) for id_ in ids))
    repo.learnings.write(learning("old"))
    journal, project = Journal(StoreFolder.of(repo.root)), Project(repo.root)
    steps = [
        (lambda: project.queue.merge("a", into="old"), 1),
        (lambda: project.discard(*ids[1:]), 44),
        (lambda: repo.journal.append(b'{"version":1,"id":"a","chan'), 44),
        (lambda: project.undo("größe"), 43),
        (lambda: repo.journal.write(repo.journal.bytes.replace(b"\n", b"\r\n\n").rstrip()), 43),
        (project.undo, 1),
        (repo.journal.path.unlink, 0),
        (lambda: project.accept("ab"), 1),
    ]
    for step, standing in steps:
        step()
        kept, fresh = (
            [(one.key, one.stands) for one in j.recorded()]
            for j in (journal, Journal(StoreFolder.of(repo.root)))
        )
        assert kept == fresh and sum(stands for _, stands in kept) == standing


def test_a_learning_lost_in_a_run_with_no_start_is_found_behind_other_commits(repo):
    repo.state(session="this-run")
    repo.queue.write(*map(proposal, ["earlier", "lost", "undone", "other"]))
    repo.run("accept", "earlier", "--session", "another-run")
    for id_ in ("lost", "undone"):
        repo.run("accept", id_)
    project = Project(repo.root)
    assert project.repairs.check(project.read()) == []
    repo.learnings.write()
    repo.run("undo")
    repo.queue.write(proposal("other"))
    repo.run("discard", "other")
    assert [problem.message.split()[0] for problem in project.repairs.check(project.read())] == [
        "“about-lost”"
    ]


def test_a_person_reads_local_time_and_only_what_is_known(repo):
    repo.rejected.write(proposal("a", _rejected_at="2026-03-01T23:30:00.000Z"))
    tokyo = {"env": os.environ | {"TZ": "JST-9"}}
    assert "2026-03-02  elsewhere  discarded" in repo.spawn("history", **tokyo).out
    assert "2026-03-02 08:30  discard elsewhere" in repo.spawn("show", "a", **tokyo).out
    (decision,) = repo.spawn("history", "--json", **tokyo).json
    assert (decision["at"], decision["via"]) == ("2026-03-01T23:30:00.000Z", "host")


def test_a_commit_reads_only_its_end(accepted, monkeypatch):
    pread, read = os.pread, []
    monkeypatch.setattr(os, "pread", lambda *arguments: read.append(arguments[1]) or pread(*arguments))
    accepted.journal.write(accepted.journal.bytes * 2000)
    accepted.run("accept", "a")
    assert 0 < sum(read) < len(accepted.journal.bytes) / 100

"""No write leaves a line or a file that can't be read back."""

import pytest

from proposals_tui.model.files import plan, room
from proposals_tui.model.records.jsonline import MAX_LINE_BYTES
from proposals_tui.store import Project
from tests.support.records import learning, line, proposal, without

NEW = ("--type", "convention", "--subject", "new", "--insight", "I", "--evidence", "E", "--confidence", "0.9")


def brimming(record, spare=20):
    return record | {"more": " " * (MAX_LINE_BYTES - spare - len(line(record | {"more": ""})) + 1)}


def refused(repo, id_, *command):
    before = repo.all_bytes()
    dry, real = (repo.run(*command, "--json", *flags, code=1) for flags in (["--dry-run"], []))
    assert (real.skipped, real.json["done"]) == ({id_: "too-large"}, [])
    assert dry.json["skipped"] == real.json["skipped"]
    assert "try again" in real.err
    assert repo.all_bytes() == before
    return real.err


@pytest.mark.parametrize(
    ("id_", "command"),
    [
        ("big", ("accept", "big")),
        ("big", ("accept", "big", "--force")),
        ("big", ("discard", "big")),
        ("big", ("merge", "big", "--into", "old")),
        ("big", ("edit", "big", "--subject", "s" * 90)),
        ("small", ("merge", "small", "--into", "huge")),
        ("small", ("accept", "small", "--supersede", "huge")),
        ("huge", ("learnings", "edit", "huge", "--subject", "s" * 90)),
        ("huge", ("learnings", "confirm", "huge")),
        ("huge", ("learnings", "retire", "huge")),
    ],
)
def test_a_line_that_would_pass_the_limit(repo, id_, command):
    repo.queue.write(brimming(proposal("big")), proposal("small"))
    repo.learnings.write(learning("old"), brimming(learning("huge")))
    assert "longer than 1 MiB" in refused(repo, id_, *command)


def test_a_line_of_exactly_the_limit_is_written(repo):
    repo.queue.write(brimming(proposal("a", subject="s"), spare=1))
    repo.run("edit", "a", "--subject", "ss")
    assert (len(repo.queue.bytes), repo.pending()) == (MAX_LINE_BYTES + 1, ["a"])


def test_a_line_that_grows_by_being_recovered(repo):
    repo.emptied.write(line(brimming(proposal("a", n=11111), spare=0)).replace(b"11111", b"1e+20"))
    refused(repo, "a", "recover")


def test_a_line_nested_too_deep(repo):
    repo.learnings.write(learning("old"))
    nested = []
    for _ in range(70):
        nested = [nested]
    (skip,) = Project(repo.root).store.edit("old", fields={"more": nested}).skipped
    assert (skip.id, skip.code, repo.learnings.records) == ("old", "too-large", [learning("old")])


def test_the_others_go_ahead(repo):
    repo.queue.write(proposal("a"), brimming(proposal("big")), proposal("b"))
    assert repo.run("accept", "--all", "--json", code=1).skipped == {"big": "too-large"}
    assert (repo.learnings.ids, repo.pending(), repo.problems()) == (["a", "b"], ["big"], [])


def test_proposing_too_long_a_line(repo):
    before = repo.all_bytes()
    for flags in (["--dry-run"], []):
        (fault,) = repo.run("propose", *NEW, "--agent", "a" * 2**20, *flags, code=4).json["validation"]
        assert fault.startswith("too-large")
    assert repo.all_bytes() == before


@pytest.mark.parametrize("damage", [b"x" * 2**21 + b"\n", b"x" * 2**20 + line(proposal("glued"))], ids=len)
def test_a_line_that_was_too_long_already_is_quarantined_and_put_back(repo, damage):
    repo.queue.write(proposal("a"), damage)
    before = repo.queue.bytes
    repo.run("check", "--repair")
    assert repo.quarantine.bytes == damage
    repo.run("undo")
    assert (repo.queue.bytes, repo.quarantine.bytes) == (before, b"")


def test_undo_does_not_make_a_learning_unreadable(repo):
    repo.learnings.write(learning("old", file_paths=["p" * 100]))
    Project(repo.root).store.edit("old", fields={"file_paths": []})
    repo.learnings.write(brimming(without(repo.learnings.records[0], "file_paths")))
    stored = repo.learnings.bytes
    assert repo.run("undo", "--json", code=1).skipped == {"old": "too-large"}
    assert repo.learnings.bytes == stored


@pytest.mark.parametrize("per_commit", [1, 1000])
def test_a_file_takes_as_many_as_fit(repo, monkeypatch, per_commit):
    repo.queue.write(*map(proposal, "abcd"))
    repo.learnings.write(learning("old", more=" " * 5000))
    repo.run("accept", "a", "b")
    limit = len(repo.learnings.bytes) + 10
    repo.run("undo")
    monkeypatch.setattr(room, "MAX_FILE_BYTES", limit)
    monkeypatch.setattr(plan, "RECORDS_PER_COMMIT", per_commit)
    for flags in (["--dry-run"], []):
        ran = repo.run("accept", "--all", "--json", *flags, code=1)
        assert (ran.json["done"], ran.skipped) == (["a", "b"], {"c": "too-large", "d": "too-large"})
    assert repo.pending() == ["c", "d"]
    repo.run("learnings", "retire", "a")  # a full file can still shrink


def test_a_full_queue_or_quarantine(repo, monkeypatch):
    repo.queue.write(proposal("a"), b"null\n")
    repo.quarantine.write(repo.queue.bytes)
    monkeypatch.setattr(room, "MAX_FILE_BYTES", len(repo.queue.bytes) + 2)
    before = repo.all_bytes()
    assert "256 MiB" in repo.run("propose", *NEW, code=4).out
    assert "quarantine.log would grow" in repo.run("check", "--repair", code=1).err
    assert repo.all_bytes() == before

"""What must be on the disk before the next step, should the power fail; and rewrites by others."""

import os
import stat

import pytest

from proposals_tui.store import Project
from tests.store.commit.test_crashes import NEW, killed_midway
from tests.support.records import learning, proposal


@pytest.fixture
def steps(monkeypatch):
    """Each write, sync and rename from now on, with the inode that it acts on."""
    taken = []

    def recording(name, real):
        def call(target, *more):
            taken.append((name, os.stat(target).st_ino))
            return real(target, *more)

        return call

    for name in ("write", "fsync", "replace"):
        monkeypatch.setattr(os, name, recording(name, getattr(os, name)))
    return taken


def test_each_step_is_synced_before_the_one_that_relies_on_it(repo, steps):
    repo.queue.write(proposal("a"), proposal("b"))
    repo.run("accept", "a")
    paths = repo.journal.path, repo.learnings.path, repo.queue.path, repo.metrics
    journal, learnings, queue, folder = (path.stat().st_ino for path in paths)
    remaining = iter(steps)
    for step in (
        ("write", journal),
        ("fsync", journal),
        ("write", queue),
        ("fsync", queue),
        ("write", learnings),
        ("fsync", learnings),
        ("fsync", folder),  # the learnings' file is new
        ("replace", queue),
        ("fsync", folder),
        ("write", journal),
    ):
        assert step in remaining, step


@pytest.mark.parametrize("way", ["in place", "by rename"])
def test_a_rewrite_by_another_program_during_ours_survives(repo, monkeypatch, way):
    repo.learnings.write(learning("old"), learning("kept"))
    theirs = [learning("old"), learning("kept", confidence=0.5), learning("late")]
    fsync = os.fsync

    def rewritten_meanwhile(descriptor):
        if repo.archive.ids and repo.learnings.ids == ["old", "kept"]:
            if way == "by rename":
                repo.learnings.path.rename(repo.root / "earlier")
            repo.learnings.write(*theirs)
        fsync(descriptor)

    monkeypatch.setattr(os, "fsync", rewritten_meanwhile)
    repo.run("learnings", "retire", "old")
    assert repo.learnings.records == theirs[1:]


def test_a_rewrite_while_appends_are_copied_over_survives(repo, monkeypatch):
    repo.learnings.write(learning("old"))
    pread = os.pread

    def replaced_meanwhile(descriptor, *span):
        if (
            os.path.samestat(os.fstat(descriptor), repo.learnings.path.stat())
            and len(repo.learnings.ids) == 1
        ):
            repo.learnings.path.rename(repo.root / "earlier")
            repo.learnings.write(learning("old"), learning("late"))
        return pread(descriptor, *span)

    monkeypatch.setattr(os, "pread", replaced_meanwhile)
    repo.run("learnings", "retire", "old")
    assert repo.learnings.ids == ["late"]


def test_proposing_first_finishes_an_interrupted_commit(repo):
    repo.queue.write(proposal("a"))
    killed_midway(repo, "accept", "a")
    repo.run("propose", *NEW)
    assert (repo.learnings.ids, len(repo.queue.ids)) == (["a"], 1)


def test_a_replay_keeps_the_summary_of_a_wave_that_has_gone_on(repo):
    repo.queue.write(proposal("a"))
    summary = repo.summary("W1", queued=1)
    killed_midway(repo, "accept", "a")
    repo.queue.append(proposal("b"))
    Project(repo.root).files.settle()
    assert (repo.queue.ids, summary.path.exists()) == (["b"], True)


def test_a_queue_with_a_damaged_line_keeps_its_summaries(repo):
    repo.queue.write(proposal("a"), b'{"torn":\n')
    summary = repo.summary("W1", queued=2)
    repo.run("accept", "a")
    assert summary.path.exists()


def test_the_quarantine_is_private(repo):
    repo.queue.write(b"null\n")
    repo.run("check", "--repair")
    assert stat.S_IMODE(repo.quarantine.path.stat().st_mode) == 0o600

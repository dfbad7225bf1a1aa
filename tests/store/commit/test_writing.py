"""Writing beside other writers, and on file systems that refuse."""

import fcntl
import itertools
import json
import os
import resource
import socket
import stat
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from proposals_tui.model.files import plan
from proposals_tui.store import Project
from proposals_tui.store.commit import processes
from tests.support import sabotage
from tests.support.records import learning, line, proposal


def holder(pid, host=None):
    return json.dumps({"pid": pid, "host": host or socket.gethostname(), "acquiredAt": "2026-01-01"})


def dead_pid():
    with subprocess.Popen(["true"]) as process:
        return process.pid


@pytest.fixture
def queued(repo):
    repo.queue.write(proposal("a"), proposal("b"))
    repo.learnings.write(learning("old"))
    return repo


def refused(repo, *words, command=("accept", "a")):
    before = repo.shared_bytes()
    error = repo.run(*command, code=1).err
    assert all(word in error for word in words), error
    assert repo.shared_bytes() == before
    assert repo.pending() == ["a", "b"]


def test_two_processes_accepting_store_one_learning(queued):
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda _: queued.spawn("accept", "a", "--json"), range(4)))
    assert [run.code for run in runs] == [0] * 4
    assert [id_ for run in runs for id_ in run.json["done"]] == ["a"]
    assert queued.learnings.ids == ["old", "a"]


@pytest.mark.parametrize("name", ["lock", "guard"])
@pytest.mark.parametrize("body", [holder(1), holder(2**22 + 1, "elsewhere")], ids=["live", "foreign"])
@pytest.mark.by_default("live-lock", "foreign-guard")
def test_a_lock_that_stays_held(queued, name, body):
    getattr(queued, name).write_text(body)
    refused(queued, "locked", getattr(queued, name).name)
    assert getattr(queued, name).read_text() == body


def test_a_dead_lock_and_guard_are_cleared(queued):
    queued.lock.write_text(holder(dead_pid(), socket.gethostname().upper() + ".local"))
    queued.guard.write_text(holder(dead_pid()))
    assert queued.problems() == ["abandoned-guard", "dead-lock"]
    queued.run("accept", "a")
    assert queued.litter() == []


@pytest.fixture(params=["as this system tells", "by ps, as on macOS"])
def sleeper(request, tmp_path, monkeypatch):
    """Starts a child that waits, under a name that looks like a zombie's state."""
    if "ps" in request.param:
        if not os.path.exists("/bin/ps"):
            pytest.skip("there is no ps")
        monkeypatch.setattr(processes, "_PROC", str(tmp_path / "no-proc"))
    program = tmp_path / "a) Z (b"
    program.symlink_to("/bin/sh")
    with subprocess.Popen([program, "-c", "read line"], stdin=subprocess.PIPE) as child:
        yield child


def test_a_killed_process_that_is_not_yet_reaped_holds_nothing(queued, sleeper):
    for file in (queued.lock, queued.guard):
        file.write_text(holder(sleeper.pid))
        os.utime(file, (time.time() - 1,) * 2)
    assert queued.problems() == []
    sleeper.kill()
    while not processes.has_ended(sleeper.pid) and time.time() - queued.lock.stat().st_mtime < 8:
        time.sleep(0.01)
    os.kill(sleeper.pid, 0)  # raises unless it is still a zombie
    assert queued.problems() == ["abandoned-guard", "dead-lock"]
    queued.run("accept", "a")
    assert queued.learnings.ids == ["old", "a"]
    assert queued.litter() == []


@pytest.mark.exhaustive
def test_our_processes_clear_a_dead_guard_one_at_a_time(queued):
    queued.guard.write_text(holder(dead_pid()))
    turnstile = os.open(queued.metrics, os.O_RDONLY)
    fcntl.flock(turnstile, fcntl.LOCK_EX)
    refused(queued, "locked")
    os.close(turnstile)
    assert queued.guard.exists()


@pytest.mark.parametrize("name", ["queue", "learnings", "journal"])
def test_a_read_only_file(queued, name):
    queued.run("learnings", "confirm", "old")
    getattr(queued, name).path.chmod(0o444)
    refused(queued, getattr(queued, name).path.name, "read-only")


@pytest.mark.parametrize("name", ["learnings", "journal"])
def test_a_folder_where_a_file_should_be(repo, name):
    repo.queue.write(proposal("a"))
    getattr(repo, name).path.mkdir(parents=True)
    assert "Move the folder" in repo.run("accept", "a", code=1).err
    assert repo.queue.ids == ["a"]


@pytest.mark.parametrize("name", ["queue", "learnings", "journal"])
def test_a_symlink_that_leaves_the_project(queued, name, tmp_path):
    queued.run("learnings", "confirm", "old")
    path = getattr(queued, name).path
    path.symlink_to(path.rename(tmp_path / "outside"))
    before = queued.shared_bytes(), queued.journal.bytes
    assert f"{path.name} is a symlink" in queued.run("accept", "a", code=1).err
    assert (queued.shared_bytes(), queued.journal.bytes) == before


def test_a_symlink_that_the_user_made_inside_the_project_stays_one(queued):
    queued.commit()
    queued.queue.path.symlink_to(queued.queue.path.rename(queued.root / "real.jsonl"))
    queued.run("accept", "a")
    assert queued.queue.path.is_symlink() and queued.queue.ids == ["b"]


def test_an_append_that_the_kernel_cuts_short(queued):
    queued.learnings.write(*(learning(f"l{number}") for number in range(50)))
    before, limit = queued.shared_bytes(), len(queued.learnings.bytes) + 100
    ran = queued.spawn(
        "accept", "a", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
    )
    assert ran.code == 1 and "learnings.jsonl" in ran.err
    assert (queued.shared_bytes(), queued.problems()) == (before, [])


def test_an_unlocked_append_at_any_step_of_our_rewrite_survives(repo):
    def append(name, real, arguments):
        repo.learnings.append(learning("late"))
        return real(*arguments)

    for step in itertools.count(1):
        repo.learnings.write(learning("old"), learning("kept"))
        if sabotage.at_step(step, append, repo, "learnings", "retire", "old") == sabotage.NOT_REACHED:
            break
        assert repo.learnings.bytes == line(learning("kept")) + line(learning("late"))
    assert step > 10


def test_an_append_through_a_descriptor_opened_before_our_rename_survives(queued, monkeypatch):
    replace = os.replace

    def replace_and_append(source, target):
        replace(source, target)
        if os.path.basename(target) == queued.learnings.path.name:
            early.write(line(learning("late")))

    with queued.learnings.path.open("ab", buffering=0) as early:
        monkeypatch.setattr(os, "replace", replace_and_append)
        queued.run("learnings", "retire", "old")
    assert queued.learnings.ids == ["late"]


def test_a_rewrite_keeps_the_mode_and_the_bytes_of_other_lines(repo):
    others = [b"\xff\xfe?", b"", b"null", json.dumps(proposal("spaced")).encode() + b"\r", b'{"torn":']
    repo.queue.write(proposal("a"), b"\n".join(others))
    repo.queue.path.chmod(0o640)
    repo.run("accept", "a")
    assert repo.queue.bytes == b"\n".join([*others, b""])
    assert stat.S_IMODE(repo.queue.path.stat().st_mode) == 0o640


def test_an_append_never_glues_onto_a_torn_line(queued):
    queued.learnings.write(b'{"torn":')
    queued.run("accept", "a")
    assert queued.learnings.bytes.startswith(b'{"torn":\n{"id":"a",')


def test_a_huge_decision_is_several_commits_and_one_undo(repo, monkeypatch):
    monkeypatch.setattr(plan, "RECORDS_PER_COMMIT", 3)
    repo.queue.write(*(proposal(f"p{number}", confidence=number % 2) for number in range(14)))
    queued = repo.queue.bytes
    repo.run("accept", "--min-confidence", "0.5")
    assert [entry["action"] for entry in repo.journal.records] == ["accept", "done"] * 3
    repo.run("undo")
    assert (repo.queue.bytes, repo.learnings.bytes) == (queued, b"")


def test_emptying_the_queue_moves_the_summaries_to_the_journal(queued):
    summary = queued.summary("W1", queued=2, dropped=3)
    counts = summary.bytes
    queued.run("accept", "a")
    assert summary.path.exists()
    queued.run("discard", "b")
    assert (summary.path.exists(), queued.queue.path.stat().st_size) == (False, 0)
    assert queued.journal.records[-2]["summaries"] == {summary.path.name: counts.decode()}
    queued.run("undo")
    assert summary.bytes == counts


def test_a_leftover_is_not_pending_and_goes_with_the_next_commit(queued):
    queued.learnings.append(proposal("a", scope="local"))
    assert (queued.pending(), queued.problems()) == (["b"], ["leftover"])
    queued.run("discard", "b")
    assert (queued.queue.bytes, queued.learnings.ids) == (b"", ["old", "a"])
    assert (
        queued.journal.records[0]["changes"][1]["edits"][0]["before"] == line(proposal("a")).decode().strip()
    )


def test_deciding_one_line_never_removes_another_with_its_id(repo):
    other = proposal("a", subject="different", created_at="2026-01-01T00:00:00.000Z")
    repo.queue.write(proposal("a"), other)
    repo.run("discard", "a")
    assert (repo.queue.records, repo.problems()) == ([other], ["id-clash"])


def test_a_long_lived_project_sees_outside_changes(queued):
    opened = Project(queued.root)
    assert opened.accept("a").done == ["a"]
    queued.queue.append(proposal("c"))
    assert [found.id for found in opened.pending()] == ["b", "c"]

"""Proposals outside the queue: in worktrees, and emptied by the host's close."""

import pytest

from tests.host.test_settings import flags
from tests.support.records import days_from_now, proposal
from tests.support.repo import Repo


def elsewhere(repo):
    return repo.run("status", "--json").json["elsewhere"]


def recovered(repo):
    return repo.run("recover", "--json").json["done"]


def test_a_worktree_with_its_own_session_keeps_its_queue(host, repo):
    linked = repo.worktree()
    repo.state()
    linked.state(session="feature-deep-1", current_wave=2)
    assert host.propose(linked, *flags("theirs"))[1]["wave"] == "W3"
    answer = linked.run("propose", *flags("ours")).json
    assert (answer["root"], answer["position"]) == (str(linked.root), "2/5")
    assert (elsewhere(repo), recovered(repo)) == (2, [])
    linked.state(session="feature-deep-1", status="completed")
    assert (elsewhere(repo), recovered(repo), elsewhere(repo)) == (2, linked.queue.ids, 0)


def test_a_copy_of_the_main_state_is_no_session_of_its_own(repo):
    linked = repo.worktree()
    for checkout in (repo, linked):
        checkout.state(started_at=days_from_now(0))
    linked.queue.write(proposal("a"))
    assert linked.run("propose", *flags("S")).json["root"] == str(repo.root)
    assert recovered(repo) == ["a"]


def test_each_counts_once(repo):
    linked = repo.worktree()
    linked.state(session="feature-deep-1")
    repo.queue.write(proposal("both"), proposal("main"))
    linked.queue.write(proposal("both"), proposal("there"), proposal("there"))
    repo.emptied.write(proposal("there"), proposal("emptied"), proposal("emptied"))
    assert (elsewhere(repo), elsewhere(linked)) == (2, 1)
    assert (recovered(linked), recovered(repo)) == ([], ["emptied"])


@pytest.mark.parametrize("has_git", [True, False])
@pytest.mark.parametrize("layout", ["ordinary", "bare", "separate"])
@pytest.mark.by_default("ordinary-False", "ordinary-True", "bare-True", "separate-False")
def test_only_a_real_checkout_is_queued_into(repo, tmp_path, monkeypatch, layout, has_git):
    (repo.root / "README").write_text("tracked")
    repo.git("init")
    repo.git("add", "README")
    repo.git("commit", "-m", "start")
    proj = tmp_path.resolve() / "proj"
    proj.mkdir()
    if layout == "bare":
        repo.git("clone", "--bare", ".", proj / ".git")
    elif layout == "separate":
        repo.git("init", "--separate-git-dir", proj / ".git")
    repo.git("-C", proj if layout == "bare" else ".", "worktree", "add", proj / "feature")
    linked = Repo(proj / "feature")
    if not has_git:
        monkeypatch.setenv("PATH", "")
    expected = repo if layout == "ordinary" else linked
    assert linked.run("propose", *flags("S")).json["root"] == str(expected.root)
    assert repo.run("propose", *flags("T")).json["root"] == str(repo.root)
    assert not (proj / ".orchestrator").exists()


def close(host, repo, *approved):
    request = {"approved": approved, "repoRoot": repo.root, "sessionId": "main-deep-1"}
    assert host.call("memory-proposals/sink", "promoteAndClear", request)["cleared"]


@pytest.mark.parametrize("evidence", ["backup", "git", "rule"])
def test_a_learning_that_decay_dropped_is_not_stranded(host, repo, evidence):
    repo.queue.write(proposal("accepted"), proposal("weak", confidence=0.4))
    close(host, repo, proposal("accepted"))
    if evidence == "backup":
        host.call("learnings/io", "rewriteLearnings", repo.learnings.path, [])
    elif evidence == "git":
        repo.git("init")
        repo.git("add", repo.learnings.path)
        repo.git("commit", "-m", "close")
    else:
        (repo.root / ".claude/rules").mkdir(parents=True)
        (repo.root / ".claude/rules/it.md").write_text("- learning-id: `accepted`\n")
    repo.learnings.write()
    ran = repo.run("recover", "--json")
    assert ran.json["done"] == ["weak"] and "may have been decided" not in ran.err


def test_without_the_rejected_log_it_may_have_been_decided(host, repo):
    repo.queue.write(proposal("rejected"))
    request = {"rejected": repo.queue.records, "repoRoot": repo.root, "reason": "user-declined"}
    host.call("memory-proposals/sink", "archiveRejected", request)
    close(host, repo)
    assert elsewhere(repo) == 0
    repo.rejected.path.unlink()
    assert "1 proposal may have been decided" in repo.run("recover", "--dry-run").err

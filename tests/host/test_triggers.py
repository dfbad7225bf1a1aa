"""The real host takes every key that we add to a record, and keeps it."""

from tests.store.review.test_proposing import propose
from tests.support.records import days_from_now, learning

OURS = {"file_globs": ["src/**/*.py"], "cues": ["slow query", "느린 쿼리"], "replaces": "old"}
OURS["guards"] = ["run git stash"]
FLAGS = ("--file-globs", "src/**/*.py", "--cues", "slow query,느린 쿼리", "--replaces", "old")
FLAGS += ("--guard", "run git stash")


def ours_in(record):
    return {key: record.get(key) for key in OURS}


def test_it_shows_and_accepts_our_proposal(host, repo):
    repo.learnings.write(learning("old"))
    repo.run(*propose("S", *FLAGS))
    (queued,) = host.queue(repo)
    assert host.call("memory-proposals/schema", "validateProposalRecord", queued)["ok"]
    request = {"approved": [queued], "repoRoot": repo.root, "sessionId": "main-deep-1"}
    assert host.call("memory-proposals/sink", "writeApproved", request)["written"] == 1
    assert ours_in(repo.learnings.records[1]) == OURS


def test_its_rewrite_keeps_our_keys_and_undo_still_works(host, repo):
    spent = learning("spent", expires_at=days_from_now(-400))
    repo.learnings.write(learning("old"), spent)
    id_ = repo.run(*propose("S", *FLAGS)).json["id"]
    repo.run("accept", id_)
    merged = repo.run(*propose("T", "--cues", "timeout")).json["id"]
    repo.run("merge", merged, "--into", id_)
    host.sweep(repo)
    (kept,) = host.learnings(repo)
    assert ours_in(kept) == OURS | {"cues": [*OURS["cues"], "timeout"]}
    repo.run("undo")
    assert ours_in(repo.learnings.records[0]) == OURS

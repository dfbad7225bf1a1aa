"""`tie`, with a script in the agent's place."""

import json

import pytest

from tests.support.records import learning, proposal
from tests.support.scripted import opinion

SUGGESTED = {"paths": ["src/pay.py", "db/*.sql"], "cues": ["retry charge", "charged twice"]}
TIED = {"file_paths": ["src/pay.py"], "file_globs": ["db/*.sql"], "cues": ["retry charge", "charged twice"]}


@pytest.fixture(autouse=True)
def project(repo):
    for name in ("src/pay.py", "src/cart.py", "db/one.sql"):
        repo.write(name, "")
    repo.commit()
    repo.learnings.write(learning("old"))
    repo.queue.write(proposal("a"))


def current(repo, id_):
    return repo.run("show", id_, "--json").json["opinion"]


def test_proposals_and_learnings_are_tied_as_one_undo_and_keep_their_opinions(repo, judge):
    [stored], [pending], before = repo.learnings.records, repo.queue.records, repo.shared_bytes()
    judge.replies(
        [opinion("a", "repeats", other="old", **SUGGESTED), opinion("old", lead="Lead.", **SUGGESTED)]
    )
    repo.run("opinion", "a", "old")
    planned = repo.run("tie", "a", "old", "--dry-run")
    assert "src/pay.py, db/*.sql, “retry charge”" in planned.err and repo.shared_bytes() == before
    assert repo.run("tie", "a", "old", "--json").json == {
        "done": ["a", "old"],
        "skipped": [],
        "dry_run": False,
    }
    assert (repo.learnings.records, repo.queue.records) == ([stored | TIED], [pending | TIED])
    assert current(repo, "a")["verdict"] == "repeats" and current(repo, "old")["cues"] == SUGGESTED["cues"]
    assert list(repo.run("tie", "--learnings", "--json").skipped.values()) == ["already-done"]
    repo.run("undo")
    assert repo.shared_bytes() == before and current(repo, "a")


def test_own_triggers_stay_and_the_limits_hold(repo, judge):
    cues = ["Retry Charge", *(f"own {n}" for n in range(6))]
    repo.queue.write(proposal("a", file_paths=["src/cart.py"], cues=cues))
    judge.replies([opinion("a", paths=["src/pay.py"], cues=["retry charge", "charged twice", "one more"])])
    repo.run("opinion", "--all")
    repo.run("tie", "--all")
    [tied] = repo.queue.records
    assert (tied["file_paths"], tied["cues"]) == (["src/cart.py", "src/pay.py"], [*cues, "charged twice"])


def test_a_path_or_glob_that_has_since_gone_is_not_added(repo, judge):
    judge.replies([opinion("a", paths=["src/pay.py", "src/cart.py", "db/*.sql"])])
    repo.run("opinion", "a")
    (repo.root / "src/pay.py").unlink()
    (repo.root / "db/one.sql").unlink()
    repo.run("tie", "a")
    [tied] = repo.queue.records
    assert tied["file_paths"] == ["src/cart.py"] and "file_globs" not in tied


def test_a_record_without_a_current_opinion_is_named_and_the_others_go_ahead(repo, judge):
    repo.queue.append(proposal("edited"), proposal("general"))
    judge.replies([opinion("a", **SUGGESTED), opinion("edited", **SUGGESTED), opinion("general")])
    repo.run("opinion", "--all")
    repo.run("edit", "edited", "--insight", "Something else.")
    ran = repo.run("tie", "a", "edited", "general", "nobody", "--json", code=1)
    assert ran.json["done"] == ["a"] and "`proposals-tui opinion edited` asks for one" in ran.err
    assert ran.skipped == {"edited": "no-opinion", "general": "already-done", "nobody": "not-found"}


def test_an_agent_cannot_tie(repo, judge, monkeypatch):
    judge.replies([opinion("a", **SUGGESTED)])
    repo.run("opinion", "a")
    monkeypatch.setenv("SO_WAVE_AGENT", "1")
    assert "may only propose" in repo.run("tie", "a", code=1).err


def test_an_opinion_that_was_kept_without_cues_still_ties_its_paths(repo, judge):
    judge.replies([opinion("a", **SUGGESTED)])
    repo.run("opinion", "a")
    file = repo.metrics / "review/opinions.json"
    content = json.loads(file.read_text())
    [entry] = content["opinions"]
    del entry["cues"]
    file.write_text(json.dumps(content))
    assert "`opinion --again` asks" in repo.run("tie", "a").err
    [tied] = repo.queue.records
    assert tied["file_paths"] == ["src/pay.py"] and "cues" not in tied

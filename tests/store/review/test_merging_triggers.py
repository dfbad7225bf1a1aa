"""Globs and cues go wherever paths do: through merges, undo, replay and repair."""

import itertools

import pytest

from tests.support import sabotage
from tests.support.records import learning, proposal

each_kind = pytest.mark.parametrize("kind", ["file_paths", "file_globs", "cues"])


@each_kind
@pytest.mark.parametrize("command", [("merge", "new"), ("learnings", "merge", "other")])
def test_a_merge_keeps_those_of_both(repo, kind, command):
    repo.queue.write(proposal("new", **{kind: ["b", "c"]}))
    repo.learnings.write(learning("old", **{kind: ["a", "b"]}), learning("other", **{kind: ["b", "c"]}))
    before = repo.shared_bytes()
    repo.run(*command, "--into", "old")
    assert repo.learnings.records[0][kind] == ["a", "b", "c"]
    repo.run("undo")
    assert repo.shared_bytes() == before


@each_kind
def test_undo_leaves_those_that_a_teammate_has_changed(repo, kind):
    repo.learnings.write(learning("old"))
    repo.run("learnings", "edit", "old", f"--{kind.replace('_', '-')}", "a")
    repo.learnings.write(learning("old", **{kind: ["a", "b"]}))
    assert f"its {kind} has changed since" in repo.run("undo", code=1).err


@each_kind
def test_a_lower_confidence_with_other_triggers_is_not_the_hosts_decay(repo, kind):
    repo.learnings.write(learning("old"))
    repo.run("learnings", "contradict", "old")
    repo.learnings.write(learning("old", confidence=0.35, **{kind: ["a"]}))
    assert "its confidence has changed since" in repo.run("undo", code=1).err


@each_kind
def test_a_repair_merges_both_sides_of_a_conflict(repo, kind):
    ours, base, theirs = (learning("old", **{kind: values}) for values in (["a", "b"], ["a"], ["a", "c"]))
    repo.learnings.write(b"<<<<<<<\n", ours, b"|||||||\n", base, b"=======\n", theirs, b">>>>>>>\n")
    repo.run("check", "--repair")
    assert repo.learnings.records == [learning("old", **{kind: ["a", "b", "c"]})]


@pytest.mark.exhaustive
def test_an_interrupted_merge_is_finished_on_a_decayed_learning(repo):
    for step in itertools.count(1):
        repo.queue.write(proposal("new", cues=["b"]), proposal("next"))
        repo.learnings.write(learning("old", cues=["a"]))
        assert sabotage.at_step(step, sabotage.kill, repo, "merge", "new", "--into", "old") < 0
        if repo.journal.bytes:
            break
    repo.learnings.write(learning("old", cues=["a"], confidence=0.55))
    repo.run("discard", "next")
    (merged,) = repo.learnings.records
    assert (merged["cues"], merged["confidence"]) == (["a", "b"], 0.7)


def test_an_edit_is_held_to_the_limits(repo):
    repo.queue.write(proposal("new"))
    assert repo.run("edit", "new", "--cues", "x" * 61, "--json", code=1).skipped == {"new": "invalid"}

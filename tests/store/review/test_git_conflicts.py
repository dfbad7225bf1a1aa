"""Repairing a conflict that git left, with no merge driver installed."""

import pytest

from proposals_tui.model.files import plan
from proposals_tui.store import Project
from tests.support.branches import commit, decay, diverge
from tests.support.records import TOKEN, days_from_now, learning, line, proposal

PORT = learning("port", insight="The dev server listens on port 3000")
CORRECTED = PORT | {"insight": "The dev server listens on port 8080"}


def conflict(repo, base, ours, theirs, style="merge", file=None):
    file = file or repo.learnings
    if base is not None:
        file.write(*base)
    diverge(repo, lambda: file.write(*ours), lambda: file.write(*theirs))
    repo.git("-c", f"merge.conflictStyle={style}", "merge", "side", check=False)
    assert b"<<<<<<<" in file.bytes


def repaired(repo, file=None):
    """Checks on the way that no line is deleted, and that one undo brings back the conflict."""
    file = file or repo.learnings
    conflicted = file.bytes
    ran = repo.run("check", "--repair")
    assert set(conflicted.splitlines()) <= set((file.bytes + repo.quarantine.bytes).splitlines())
    records = file.records
    repo.run("undo")
    assert (file.bytes, repo.quarantine.bytes) == (conflicted, b"")
    return records, ran


@pytest.mark.parametrize(
    ("style", "committed"), [("merge", False), ("diff3", False), ("zdiff3", False), ("diff3", True)]
)
@pytest.mark.by_default("merge-False", "diff3-True")
def test_a_correction_wins_and_a_retired_learning_stays_retired(repo, style, committed):
    ours = [PORT | {"confidence": 0.75}, learning("retired", confidence=0.55), learning("ours")]
    conflict(repo, [PORT, learning("retired")], ours, [CORRECTED, learning("theirs")], style)
    if committed:
        commit(repo)
    assert set(repo.problems()) == {"conflict-marker", "duplicate-id"}
    records, ran = repaired(repo)
    expected = [learning("ours"), CORRECTED | {"confidence": 0.75}, learning("theirs")]
    assert (sorted(records, key=lambda record: record["id"]), ran.out) == (expected, "")
    assert (
        "merge “about-port”: insight “The dev server listens on port 8080” "
        "(ours “The dev server listens on port 3000”); confidence 0.75 (theirs 0.60)"
    ) in ran.err
    assert "move “about-retired” (" in ran.err


def test_it_gives_what_the_driver_gives(repo):
    repo.learnings.write(*(learning(f"l{number}") for number in range(12)))

    def work(*command):
        decay(repo.learnings)
        repo.run("learnings", *command)

    diverge(repo, lambda: work("confirm", "l1", "l9"), lambda: work("retire", "l2", "l11"))
    repo.git("merge", "side", check=False)
    records, _ = repaired(repo)
    repo.git("reset", "--hard")
    repo.run("merge-driver", "--install")
    repo.git("merge", "side")
    assert records == repo.learnings.records
    assert {record["confidence"] for record in records} == {0.55, 0.7}


@pytest.mark.parametrize("base", [[PORT], None], ids=["both reworded", "no base"])
def test_two_wordings_are_both_left(repo, base):
    other = PORT | {"insight": "The dev server listens on port 9000"}
    conflict(repo, base, [other], [CORRECTED])
    records, ran = repaired(repo)
    assert records == [other, CORRECTED]
    assert "leave both wordings of “about-port”" in ran.err and "port 9000” or “" in ran.err
    assert "duplicate-id" in ran.out


def test_without_any_base_nothing_counts_as_removed(repo):
    ours = [learning("same", confidence=0.5), PORT, learning("ours")]
    conflict(
        repo, [learning("same"), PORT, learning("ours")], ours, [learning("same", confidence=0.7), CORRECTED]
    )
    commit(repo)
    assert sorted(map(line, repaired(repo)[0])) == sorted(
        map(line, [learning("same", confidence=0.7), PORT, CORRECTED, learning("ours")])
    )


def test_what_was_written_since_the_conflict_arose_counts(repo):
    names = ("edited", "wanted", "retired")
    ours = [learning(name, confidence=0.55) for name in names]
    theirs = [learning("edited", confidence=0.5), learning("retired", confidence=0.5)]
    conflict(repo, list(map(learning, names)), [*ours, learning("new")], theirs)
    repo.queue.write(proposal("accepted"))
    repo.run("accept", "accepted")
    repo.run("learnings", "edit", "edited", "--insight", "later")
    repo.run("learnings", "confirm", "wanted")
    repo.run("learnings", "retire", "new")
    stored = {record["id"]: record for record in repaired(repo)[0]}
    confidences = {id_: record["confidence"] for id_, record in stored.items()}
    assert confidences == {"edited": 0.5, "wanted": 0.7, "retired": 0.5, "accepted": 0.8}
    assert stored["edited"]["insight"] == "later"


@pytest.mark.parametrize("committed", [False, True])
@pytest.mark.exhaustive
def test_a_repair_that_is_cut_short_counts_no_change_twice(repo, monkeypatch, committed):
    base, ours, theirs = ([learning(name, confidence=value) for name in "abc"] for value in (0.6, 0.7, 0.75))
    conflict(repo, base, ours, theirs, "diff3")
    if committed:
        commit(repo)
    monkeypatch.setattr(plan, "RECORDS_PER_COMMIT", 1)
    project = Project(repo.root)
    with project.files.reporting(lambda _done, _total: False):
        assert project.repairs.repair().was_stopped
    repo.run("check", "--repair")
    assert repo.learnings.records == [learning(name, confidence=0.85) for name in "abc"]


def test_the_queue_and_a_checkout_with_crlf(repo):
    repo.git("init", "--initial-branch", "main")
    repo.git("config", "core.autocrlf", "true")
    ours, theirs = [proposal("b"), proposal("ours")], [proposal("a"), proposal("theirs")]
    conflict(repo, [proposal("a"), proposal("b")], ours, theirs, file=repo.queue)
    assert b"\r\n" in repo.queue.bytes
    assert repaired(repo, repo.queue)[0] == [proposal("ours"), proposal("theirs")]


def test_a_proposal_whose_discard_one_side_took_back_is_no_leftover(repo):
    back, ours, theirs = (
        proposal(name, _rejected_at=days_from_now(0)) for name in ("back", "ours", "theirs")
    )
    conflict(repo, [back], [back, ours], [theirs], file=repo.rejected)
    repo.queue.write(proposal("back"))
    repo.run("check", "--repair")
    assert (repo.pending(), repo.rejected.ids) == (["back"], ["ours", "theirs"])


def test_the_plan_shows_where_long_texts_differ_but_no_secret(repo):
    start = "A long preamble that both wordings share, word for word, for well over a line. Use "
    base = learning("l", insight=start + TOKEN)
    conflict(repo, [base], [base | {"confidence": 0.7}], [base | {"insight": start + "the vault"}])
    said = repo.run("check", "--repair", "--dry-run", code=1).out
    assert "Use the vault”" in said and TOKEN[:8] not in said

"""learnings, history, stats and recover."""

import json
import time

import pytest

from proposals_tui.model.records.clock import DAY, parse_time
from tests.support.records import TOKEN, days_from_now, learning, older_shapes, proposal


def test_learnings_of_every_shape_are_listed_as_stored(repo):
    repo.learnings.write(*older_shapes())
    assert repo.run("learnings", "--json").json == older_shapes()
    rows = repo.run("learnings").out.splitlines()
    assert len(rows) == len(older_shapes()) and "No subject at all" in rows[2]
    assert "The key needs the locale" in repo.run("show", rows[0].split()[0]).out


@pytest.mark.parametrize(
    ("filters", "ids"),
    [
        (("--status", "active"), ["long", "soon"]),
        (("--status", "expiring"), ["soon"]),
        (("--status", "expired"), ["over"]),
        (("--type", "fragile-file"), ["soon"]),
        (("--min-confidence", "0.7"), ["over"]),
    ],
)
def test_filters(repo, filters, ids):
    soon = learning("soon", expires_at=days_from_now(3), type="fragile-file")
    repo.learnings.write(
        learning("long"), soon, learning("over", expires_at=days_from_now(-1), confidence=0.7)
    )
    assert [record["id"] for record in repo.run("learnings", "--json", *filters).json] == ids


@pytest.mark.parametrize(
    ("command", "changed", "days_left"),
    [
        (("confirm",), {"confidence": 0.75}, 90),
        (("contradict",), {"confidence": 0.4}, 60),
        (("extend",), {"confidence": 0.6}, 150),
        (("extend", "--days", "5"), {}, 65),
        (("edit", "--insight", "Reworded"), {"insight": "Reworded"}, 60),
    ],
)
def test_a_change_touches_only_its_line(repo, command, changed, days_left):
    spaced = json.dumps(learning("spaced")).encode() + b"\r\n"
    repo.learnings.write(spaced, learning("it"), *older_shapes())
    before = repo.learnings.bytes.splitlines(True)
    repo.run("learnings", *command, "it")
    after = repo.learnings.bytes.splitlines(True)
    record = json.loads(after.pop(1))
    assert after == before[:1] + before[2:]
    assert record.items() >= changed.items()
    assert parse_time(record["expires_at"]) == pytest.approx(time.time() + days_left * DAY, abs=3600)
    repo.run("undo")
    assert repo.learnings.bytes.splitlines(True) == before


def test_retire_and_restore(repo):
    repo.learnings.write(learning("it"))
    repo.run("learnings", "retire", "it")
    assert [r["_archive_reason"] for r in repo.run("learnings", "--archived", "--json").json] == ["pruned"]
    assert (repo.learnings.ids, repo.run("show", "it", "--json").json["state"]) == ([], "archived")
    assert repo.run("learnings", "--archived").out.split()[:2] == ["it", "archived"]
    repo.run("learnings", "restore", "it")
    assert (repo.learnings.records, repo.archive.ids) == ([learning("it")], [])


@pytest.fixture
def decided(repo):
    repo.learnings.write(learning("hosts", _provenance="agent-proposed@W1"), learning("not-proposed"))
    repo.rejected.write(proposal("refused", confidence=0.55, _rejected_at=days_from_now(-2)))
    repo.queue.write(proposal("a", proposed_by_agent="tester", wave_id="W2"), proposal("b"), proposal("c"))
    repo.run("edit", "a", "--subject", "Better")
    repo.run("accept", "a")
    repo.run("merge", "b", "--into", "a")
    repo.run("accept", "c", "--supersede", "a")
    return repo


def test_history_has_our_decisions_and_the_hosts_newest_first(decided):
    assert [(d["id"], d["via"], d["state"]) for d in decided.run("history", "--json").json] == [
        ("c", "cli", "accepted"),
        ("b", "cli", "merged"),
        ("a", "cli", "superseded"),
        ("refused", "host", "discarded"),
        ("hosts", "host", "accepted"),
    ]


def test_the_hosts_decisions_can_be_taken_back(decided):
    for id_ in ("hosts", "refused"):
        decided.run("undo", id_)
    assert decided.queue.records[1] == proposal("refused", confidence=0.55)
    assert (decided.pending(), decided.problems()) == (["hosts", "refused"], [])


def test_show_traces_a_learning_to_its_proposal(decided):
    provenance = decided.run("show", "a", "--json").json["provenance"]
    assert (provenance["wave_id"], provenance["agent"]) == ("W2", "tester")
    assert provenance["original"]["subject"] == "about-a"
    events = [(event["action"], event["other"]) for event in provenance["events"]]
    assert events == [("edit", None), ("accept", None), ("merge-in", "b"), ("superseded", "c")]
    assert provenance["events"][0]["changes"] == [
        {"field": "subject", "before": "about-a", "after": "Better"}
    ]


def test_stats(decided):
    stats = decided.run("stats", "--json").json
    assert [stats[key] for key in ("total", "accepted", "merged", "discarded")] == [5, 3, 1, 1]
    bands = [(band["name"], band["accepted"], band["total"]) for band in stats["by_confidence"]]
    assert bands == [("0.50-0.59", 0, 1), ("0.60-0.69", 1, 1), ("0.80-0.89", 2, 3)]
    assert [wave["total"] for wave in stats["by_wave"]] == [4, 1]
    assert "80%" in decided.run("stats").out


def test_recover(repo):
    linked = repo.worktree()
    linked.queue.write(proposal("elsewhere"), proposal("unseen"))
    ancient = proposal("ancient", created_at=days_from_now(-200))
    repo.emptied.write(*map(proposal, ("unseen", "unseen", "stored", "refused")), b"null\n", ancient)
    repo.learnings.write(proposal("stored"))
    repo.rejected.write(proposal("refused"))
    sources = linked.queue.bytes, repo.emptied.bytes
    assert repo.run("show", "unseen", "--json").json["state"] == "stranded"
    assert "about-elsewhere" in repo.run("recover", "--dry-run").out
    assert repo.queue.bytes == b""
    assert "--all" in repo.run("recover").err
    assert repo.run("recover", "--all", "--json").json["done"] == ["ancient"]
    assert repo.queue.ids == ["unseen", "elsewhere", "ancient"]
    assert (linked.queue.bytes, repo.emptied.bytes) == sources


def test_editing_a_secret_into_a_learning_is_pointed_out(repo):
    repo.learnings.write(learning("it"))
    assert "credential" in repo.run("learnings", "edit", "it", "--evidence", TOKEN).err


def test_a_flag_before_the_subcommand_counts_or_is_refused(repo):
    repo.learnings.write(learning("a"))
    assert repo.run("learnings", "--json", "confirm", "a").json["done"] == ["a"]
    assert "Filters only choose" in repo.run("learnings", "--status", "expired", "retire", "a", code=2).err
    assert repo.learnings.ids == ["a"]


@pytest.mark.parametrize(("typed", "meant"), [(["acept"], "accept"), (["learnings", "retir"], "retire")])
def test_a_mistyped_command_gets_a_suggestion(repo, typed, meant):
    assert f"'{meant}'" in repo.run(*typed, code=2).err.partition("Did you mean")[2]

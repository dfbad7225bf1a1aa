"""An agent corrects a learning, and a person settles the dispute."""

import pytest

from proposals_tui.store import Project
from tests.store.review.test_proposing import propose
from tests.support import sabotage
from tests.support.hook import read, told
from tests.support.records import learning, proposal, without

TRIGGERS = {"file_paths": ["src/pay.py"], "file_globs": ["*.sql"], "cues": ["retry charge"]}
OLD = learning("old-1234", **TRIGGERS)


@pytest.fixture
def disputed(repo):
    repo.learnings.write(OLD, learning("other"))
    repo.queue.write(proposal("fix", replaces="old-1234"), proposal("plain"))
    return repo


def triggers(record):
    return {name: record[name] for name in TRIGGERS if name in record}


@pytest.mark.parametrize("given", ["old-1234", "old", "[old-1]", "#old-1"])
def test_a_correction_is_queued_with_the_whole_id(repo, given):
    repo.learnings.write(OLD, learning("other"))
    repo.run(*propose("S", "--replaces", given))
    assert repo.queue.records[0]["replaces"] == "old-1234"
    assert list(Project(repo.root).read().disputes) == ["old-1234"]
    assert repo.learnings.records[0] == OLD


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ("o", "2 ids begin with"),
        ("nothing", "Give the id that came with the lesson"),
        ("", "Give the id that came with the lesson"),
        ("plain", "No learning has an id"),
        ("retired", "has been retired"),
        ("replaced", "The learning other has taken its place"),
    ],
)
def test_an_id_that_names_no_one_learning_is_an_error(disputed, given, words):
    disputed.archive.write(learning("retired"), learning("replaced", _superseded_by="other"))
    before = disputed.all_bytes()
    (fault,) = disputed.run(*propose("S", "--replaces", given), code=4).json["validation"]
    assert words in fault and disputed.all_bytes() == before


def test_a_correction_may_keep_the_text_and_is_queued_once(repo):
    repo.learnings.write(learning("old", subject="S", insight="I", file_paths=["wrong.py"]))
    correction = propose("S", "--replaces", "old", "--cues", "slow query")
    id_ = repo.run(*correction).json["id"]
    assert repo.run(*correction).json.items() >= {"status": "duplicate", "id": id_}.items()
    assert "duplicate" not in repo.warnings(id_)
    repo.run("accept", id_)
    assert repo.learnings.ids == [id_] and triggers(repo.learnings.records[0]) == {"cues": ["slow query"]}


def test_a_dispute_is_not_lost_as_a_duplicate_of_a_plain_proposal(repo):
    repo.learnings.write(OLD)
    repo.run(*propose("S"))
    answer = repo.run(*propose("S", "--replaces", "old")).json
    assert answer["status"] == "queued"
    repo.run("accept", answer["id"])
    assert repo.learnings.ids == [answer["id"]]


def test_accepting_supersedes_and_takes_over_the_triggers(disputed):
    before = disputed.shared_bytes()
    assert "in place of “about-old-1234”" in disputed.run("accept", "fix").err
    assert disputed.learnings.ids == ["other", "fix"] and triggers(disputed.learnings.records[1]) == TRIGGERS
    assert disputed.archive.records[0]["_superseded_by"] == "fix"
    assert disputed.run("accept", "fix", "--json").skipped == {"fix": "already-done"}
    disputed.run("undo")
    assert disputed.shared_bytes() == before


def test_the_python_interface_supersedes_too(disputed):
    assert Project(disputed.root).accept("fix", "plain").done == ["fix", "plain"]
    assert disputed.learnings.ids == ["other", "fix", "plain"]


def test_superseding_by_hand_takes_over_nothing(disputed):
    disputed.run("accept", "plain", "--supersede", "old")
    assert triggers(disputed.learnings.records[1]) == {}


def test_the_rule_that_outlives_the_learning_is_named(disputed):
    rule = disputed.rule(OLD)
    assert rule in disputed.run("accept", "fix").err


@pytest.mark.parametrize("bulk", [("--all",), ("--wave", "W1"), ("--all", "--force")])
def test_a_bulk_accept_leaves_it_pending(disputed, bulk):
    ran = disputed.run("accept", *bulk, "--json", code=1)
    assert ran.skipped == {"fix": "replaces"} and "would replace the learning “about-old-1234”" in ran.err
    assert "--force" not in ran.err
    assert (disputed.pending(), disputed.learnings.ids) == (["fix"], ["old-1234", "other", "plain"])


def test_a_bulk_accept_takes_one_whose_learning_has_gone(disputed):
    disputed.run("learnings", "retire", "old")
    assert "It replaces nothing" in disputed.run("accept", "--all").err
    assert disputed.pending() == []


def test_retiring_with_no_replacement_is_one_undo(disputed):
    before = disputed.shared_bytes()
    disputed.run("discard", "fix", "--retire", "--dry-run")
    assert disputed.shared_bytes() == before
    disputed.run("discard", "fix", "--retire")
    assert (disputed.learnings.ids, disputed.archive.ids) == (["other"], ["old-1234"])
    assert (disputed.pending(), disputed.rejected.ids) == (["plain"], ["fix"])
    assert "no replacement" in disputed.rejected.records[0]["_rejected_note"]
    disputed.run("undo")
    assert disputed.shared_bytes() == before


def test_nothing_is_retired_unless_both_can_be_done(disputed):
    disputed.queue.append(proposal("fix", insight="Another text under the same id."))
    before = disputed.shared_bytes()
    for id_, code in (("fix", "id-clash"), ("plain", "not-found"), ("nothing", "not-found")):
        assert disputed.run("discard", id_, "--retire", "--json", code=1).skipped == {id_: code}
    disputed.run("discard", "--all", "--retire", code=2)
    assert disputed.shared_bytes() == before


def test_a_learning_without_an_id_can_be_disputed(repo):
    repo.learnings.write(without(learning("old"), "id"))
    handle = Project(repo.root).learnings()[0].id
    id_ = repo.run(*propose("S", "--replaces", handle[:8])).json["id"]
    repo.run("accept", id_)
    assert repo.learnings.ids == [id_]


@pytest.mark.exhaustive
@pytest.mark.parametrize("step", range(1, 30))
def test_a_kill_leaves_both_or_neither(disputed, step):
    sabotage.at_step(step, sabotage.kill, disputed, "discard", "fix", "--retire")
    disputed.run("discard", "plain")
    outcome = disputed.pending(), disputed.learnings.ids, disputed.archive.ids
    assert outcome in [(["fix"], ["old-1234", "other"], []), ([], ["other"], ["old-1234"])]


@pytest.mark.parametrize("requests", [[["fix"], ["second"]], [["fix", "second"]]])
def test_of_two_corrections_the_second_is_set_against_the_first(disputed, requests):
    disputed.queue.append(proposal("second", replaces="old-1234"), proposal("third", replaces="old-1234"))
    for ids in requests:
        said = disputed.run("accept", *ids)
    assert "in place of “about-fix”" in said.out + said.err
    _, heir = disputed.learnings.records
    assert heir["id"] == "second" and triggers(heir) == TRIGGERS
    warnings = disputed.run("show", "third", "--json").json["warnings"]
    assert ("replaces", "second") in [(warning["code"], warning["id"]) for warning in warnings]
    assert "Disputed" in told(read(disputed))
